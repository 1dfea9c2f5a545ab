"""How many of a game's last turns can be solved within a request. It depends on the rules alone."""

from collections.abc import Iterator

import numpy as np

from yatzy.rules.bits import members, only
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.layout import States
from yatzy.solver.plan import Plan

ENDGAME_WORK = 6000  # for one card, in the units of `Plan.work`


def work_by_turns_left(compiled: CompiledRules) -> tuple[float, ...]:
    """The work of the costliest endgame, for as many turns as stay within ENDGAME_WORK."""
    costs = [0.0]
    for turns in range(1, len(compiled.rules.categories) + 1):
        cost = max(Plan(compiled, card).work for card in _costly_cards(compiled, turns))
        if cost > ENDGAME_WORK and turns > 1:
            break
        costs.append(cost)
    return tuple(costs)


def _costly_cards(compiled: CompiledRules, turns_left: int) -> Iterator[States]:
    """For each number of upper categories: the richest open, the bonus undecided, and all rolls saved."""
    rules, later = compiled.rules, 0
    for tier in reversed(rules.tiers):
        if (later | tier).bit_count() >= turns_left:
            break
        later |= tier
    wanted = turns_left - later.bit_count()
    upper, lower = (
        sorted(members(tier & part), key=rules.highest_points.__getitem__, reverse=True)
        for part in (rules.upper_categories, ~rules.upper_categories)
    )
    saved = compiled.layout.saved_layers(len(rules.categories) - turns_left) - 1
    for count in range(max(0, wanted - len(lower)), min(wanted, len(upper)) + 1):
        filled = rules.everything & ~later & ~sum(map(only, upper[:count] + lower[: wanted - count]))
        section = filled & rules.upper_categories
        upper_total = compiled.layout.total[section, compiled.layout.width[section] // 2]
        yield States(*np.array([[filled], [upper_total], [filled & rules.arming != 0], [saved]]))
