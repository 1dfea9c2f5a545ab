"""Which states can follow from some cards, and how much it takes to solve their chances."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.ruleset import RuleSet
from yatzy.solver.chances import list_exits
from yatzy.solver.compiled import RULES, CompiledRules, Rules
from yatzy.solver.jit import Array, array, first_open, i64, inlined, kernel
from yatzy.solver.lanes import LANES
from yatzy.solver.layout import Level, States
from yatzy.solver.turn import work_of_turn
from yatzy.solver.workspace import WORKSPACE, this_thread


@inlined
def row_shape(rules: Rules, filled: int) -> tuple[int, int]:
    """A row's width, and how many of its states have no saved rolls."""
    width = i64(rules.upper_states[filled & rules.upper_categories, 0].width)
    return width, width * (2 if filled & rules.arming else 1)


@inlined
def state_at(rules: Rules, filled: int, index: int, width: int) -> tuple[int, int]:
    """An upper total for one of those states, and whether it is armed."""
    return i64(rules.slot_total[filled & rules.upper_categories, index % width]), index // width


@kernel(array(RULES), array(WORKSPACE), array("u4"), array("i8"), array("?"))
def spread(record: Array, workspace: Array, start: Array, rows: Array, reached: Array) -> None:
    """Mark the states that follow from marked ones. The `rows` come in the order of play."""
    rules, work = record[0], workspace[0]
    for filled in rows:
        (width, states), playable = row_shape(rules, filled), i64(first_open(rules.tiers, filled))
        for index in range(states):
            if reached[start[filled] + index]:
                upper, armed = state_at(rules, filled, index, width)
                for way in work.exits[: list_exits(rules, start, work, filled, upper, armed, playable)]:
                    reached[way.state] = True


class Plan:
    """The `levels` from the earliest root's to the full card's, with their states numbered from `start`.

    One evaluation serves every count of saved rolls, so only the states without any are marked `reached`.
    """

    def __init__(self, compiled: CompiledRules, roots: States) -> None:
        self.compiled, self.levels = compiled, list(_levels(compiled, roots))
        rows, sizes = (np.concatenate([level[field] for level in self.levels]) for field in (0, 1))
        self.start = np.zeros(compiled.rules.everything + 1, np.uint32)
        self.start[rows] = sizes.cumsum() - sizes
        self.reached = np.zeros(sizes.sum(), bool)
        unsaved = roots._replace(saved_rolls=np.zeros_like(roots.saved_rolls))
        self.reached[self.start[roots.filled] + compiled.layout.index_in_row(unsaved)] = True
        spread.run(compiled.record, this_thread.workspace, self.start, rows, self.reached)

    def room(self, level: Level) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """By row: how many values each of its curves may need, and all of them together."""
        first = self.start[level.filled]
        reached = self.reached[first[0] : first[-1] + level.sizes[-1]]
        length = curve_length(self.compiled.rules, level.filled)
        return length, length * np.add.reduceat(reached, first - first[0], dtype=np.intp) * level.saved_layers

    @property
    def work(self) -> float:
        """At most, in evaluations of a turn with five dice and three rolls. One takes about a microsecond."""
        rules, work = self.compiled.rules, 0.0
        for turns_left, level in enumerate(reversed(self.levels[:-1]), 1):
            evaluations = int(self.room(level)[1].sum()) / (LANES * level.saved_layers)
            work += evaluations * work_of_turn(rules, turns_left, level.saved_layers)
        return work


def _levels(compiled: CompiledRules, roots: States) -> Iterator[Level]:
    rules, played = compiled.rules, np.bitwise_count(roots.filled)
    categories = 1 << np.arange(len(rules.categories))
    rows, layers = np.zeros(0, np.intp), 0
    for turns in range(played.min(), len(rules.categories) + 1):
        here = played == turns
        rows = np.union1d(rows, roots.filled[here])
        layers = max(layers, int(roots.saved_rolls[here].max(initial=0)) + 1)
        yield compiled.layout.level(rows, layers)
        playable = np.zeros_like(rows)
        for tier in reversed(rules.tiers):
            playable = np.where(tier & ~rows, tier & ~rows, playable)
        rows = (rows[:, None] | categories)[playable[:, None] & categories != 0]
        layers += rules.saved(rules.rolls - 1)


def highest_gain(rules: RuleSet, filled: NDArray[np.intp]) -> NDArray[np.intp]:
    """By row: no state in it can gain more."""
    extra_bonus = rules.joker.extra_bonus if rules.joker else 0
    gain = np.where(rules.upper_categories & ~filled, rules.bonus_for(rules.upper_headroom[0]), 0)
    is_open = np.unpackbits((~filled).astype("<u4").view(np.uint8), bitorder="little").reshape(-1, 32)
    gain += is_open[:, : len(rules.categories)] @ np.add(rules.highest_points, extra_bonus)
    return gain


def curve_length(rules: RuleSet, filled: NDArray[np.intp]) -> NDArray[np.intp]:
    """In whole rows of lanes, with room for a tie."""
    return (highest_gain(rules, filled) // LANES + 1) * LANES


def table_room(compiled: CompiledRules) -> tuple[int, int]:
    """The most values that a chance table can have, and that two neighbouring levels of it can."""
    sizes = [
        int(level.sizes @ curve_length(compiled.rules, level.filled)) for level in compiled.layout.levels()
    ]
    return sum(sizes), max(map(sum, pairwise(sizes)))
