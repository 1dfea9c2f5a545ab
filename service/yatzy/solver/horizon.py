"""How many of a game's last turns can be solved within a request. It depends on the rules alone."""

from collections.abc import Iterator
from math import comb

import numpy as np

from yatzy.rules.bits import Categories, members, only
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.layout import States
from yatzy.solver.plan import Plan

ENDGAME_WORK = 6000  # for one card, in the units of `Plan.work`
_MOST_ROWS = 10_000  # in a level, since the many games of a simulation reach nearly all of them


def work_by_turns_left(compiled: CompiledRules) -> tuple[float, ...]:
    """The work of the costliest endgame, for as many turns as stay within the limits."""
    rules, costs = compiled.rules, [0.0]
    for turns in range(1, len(rules.categories) + 1):
        tier, later = _tier_in_play(rules, turns)
        cost = max(Plan(compiled, card).work for card in _costly_cards(compiled, turns))
        rows = comb(tier.bit_count(), turns - later.bit_count())
        if turns > 1 and (cost > ENDGAME_WORK or rows > _MOST_ROWS):
            break
        costs.append(cost)
    return tuple(costs)


def _tier_in_play(rules: RuleSet, turns_left: int) -> tuple[Categories, Categories]:
    """That tier, and the categories of those after it."""
    later = 0
    for tier in reversed(rules.tiers):
        if (later | tier).bit_count() >= turns_left:
            break
        later |= tier
    return tier, later


def _costly_cards(compiled: CompiledRules, turns_left: int) -> Iterator[States]:
    """For each number of upper categories: the richest open, the bonus undecided, and all rolls saved."""
    rules = compiled.rules
    tier, later = _tier_in_play(rules, turns_left)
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
