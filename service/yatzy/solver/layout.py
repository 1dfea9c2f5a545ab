"""Where each state between turns has its place in a table.

A *state* is all that the rest of a game depends on: the filled categories, the upper total and a *layer*,
which is the saved rolls, or 1 on a card that is armed. Each set of filled categories has
a *row* of `layers x slots` values. A value counts only the points still to come, so upper totals share a
*slot* if the same gains would earn them the bonus. Slot 0 is for those whose bonus is earned or lost.

    index = table.start[filled] + layer * width + slot

No rule set both saves rolls and arms a card, so the layer is their sum. `mean` reads rows by this
formula, and `build` writes them.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from math import comb
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.bits import Categories, has_all, members, only
from yatzy.rules.dice import FACES, MAX_DICE
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard

UPPER_TOTALS = MAX_DICE * sum(FACES) + MAX_DICE * 6 + 1  # kernels add up to six sixes to any threshold


class States(NamedTuple):
    """What the rest of a game depends on, for many cards. A `Scorecard` has the same attributes for one."""

    filled: NDArray[np.integer]
    upper_total: NDArray[np.integer]
    armed: NDArray[np.integer]
    saved_rolls: NDArray[np.integer]

    @classmethod
    def of(cls, cards: Iterable[Scorecard]) -> "States":
        return cls(*np.array([*map(attrgetter(*cls._fields), cards)]).T)


class Level(NamedTuple):
    """The rows of the cards that have played the same number of turns."""

    filled: NDArray[np.intp]
    sizes: NDArray[np.intp]
    saved_layers: int


class Layout:
    """Its arrays are indexed first by the filled upper categories."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        threshold = rules.upper_bonus.threshold if rules.upper_bonus else 0
        shape = rules.upper_categories + 1, UPPER_TOTALS
        self.width = np.ones(rules.upper_categories + 1, np.intp)  # the number of slots
        self.slot = np.zeros(shape, np.uint8)  # by upper total
        self.total = np.full(shape, threshold, np.uint8)  # by slot: an upper total that belongs there
        sums = [{0}]  # what each set of upper categories can add up to
        for points in rules.possible_points[: rules.upper_categories.bit_count()]:
            sums += [{total + more for total in totals for more in points} for totals in sums]
        for filled, totals in enumerate(sums):
            gains = sorted(sums[rules.upper_categories & ~filled])
            by_gain: dict[int, int] = {}  # the least gain that earns the bonus, and its slot
            for total in sorted(totals.intersection(range(threshold - gains[-1], threshold))):
                slot = by_gain.setdefault(bisect_left(gains, threshold - total), len(by_gain) + 1)
                self.slot[filled, total], self.total[filled, slot] = slot, total
            self.width[filled] += len(by_gain)

    def index_in_row(self, cards: Scorecard | States) -> Any:
        section = cards.filled & self._rules.upper_categories
        return (cards.saved_rolls + cards.armed) * self.width[section] + self.slot[section, cards.upper_total]

    def saved_layers(self, turns_played: int) -> int:
        return self._rules.most_rolls(turns_played) - self._rules.rolls + 1

    def levels(self) -> list[Level]:
        """By the number of turns played."""
        rules, earlier, parts = self._rules, 0, [np.array([0])]
        for tier in rules.tiers:
            parts.append(_subsets(tier)[1:] | earlier)
            earlier |= tier
        filled = np.concatenate(parts)
        played = np.bitwise_count(filled)
        every_count = range(len(rules.categories) + 1)
        return [self.level(filled[played == turns], self.saved_layers(turns)) for turns in every_count]

    def level(self, filled: NDArray[np.intp], saved_layers: int) -> Level:
        layers = np.where(filled & self._rules.arming, 2, saved_layers)
        return Level(filled, self.width[filled & self._rules.upper_categories] * layers, saved_layers)

    def states_in(self, level: Level) -> States:
        """In their order in the table."""
        filled = level.filled.repeat(level.sizes)
        section = filled & self._rules.upper_categories
        index = np.arange(len(filled)) - (level.sizes.cumsum() - level.sizes).repeat(level.sizes)
        layer, slot = np.divmod(index, self.width[section])
        armed = np.where(filled & self._rules.arming, layer, 0)
        return States(filled, self.total[section, slot], armed, layer - armed)

    @cached_property
    def states_by_turn(self) -> list[int]:
        """The size of each level, without listing the million rows that a free order can have."""
        rules, earlier = self._rules, 0
        counts = [0] * (len(rules.categories) + 1)
        for tier in (*rules.tiers, 0):  # the last is for the full card
            shaping = tier & (rules.upper_categories | rules.arming)  # the others do not change a row's size
            rows, others = _subsets(shaping) | earlier, (tier & ~shaping).bit_count()
            for filled, size in zip(rows.tolist(), self.level(rows, 1).sizes.tolist(), strict=True):
                is_whole = tier and has_all(filled, shaping)  # then the next tier starts with its last row
                for more in range(others if is_whole else others + 1):
                    turns = filled.bit_count() + more
                    counts[turns] += size * comb(others, more) * self.saved_layers(turns)
            earlier |= tier
        return counts

    @cached_property
    def states(self) -> int:
        return sum(self.states_by_turn)


def _subsets(categories: Categories) -> NDArray[np.intp]:
    """In ascending order."""
    subsets = np.zeros(1, np.intp)
    for category in members(categories):
        subsets = np.concatenate([subsets, subsets | only(category)])
    return subsets
