"""Where each state between turns has its place in a table.

A state is the filled categories, the upper total and a *layer*: the saved rolls, or 1 on a card that
is armed for the extra bonus. Each set of filled categories has a row of `layers x slots` values. A value
counts only the points still to come, so upper totals share a slot if the same gains would earn them the
bonus. Slot 0 is for those whose bonus is earned or lost.
"""

from bisect import bisect_left
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard

UPPER_TOTALS = 126 + 36 + 1  # a kernel adds up to six sixes to any total that a threshold can be


class Slots(NamedTuple):
    """Indexed by the filled upper categories."""

    width: NDArray[np.intp]
    slot: NDArray[np.intp]  # by upper total
    total: NDArray[np.intp]  # by slot


@cache
def slots(rules: RuleSet) -> Slots:
    threshold = rules.upper_bonus.threshold if rules.upper_bonus else 0
    shape = rules.upper + 1, UPPER_TOTALS
    result = Slots(np.ones(shape[0], np.intp), np.zeros(shape, np.intp), np.full(shape, threshold))
    sums = [{0}]  # what each set of upper categories can add up to
    for points in rules.possible_points[: rules.upper.bit_count()]:
        sums += [{total + more for total in totals for more in points} for totals in sums]
    for filled, totals in enumerate(sums):
        gains = sorted(sums[rules.upper ^ filled])
        by_gain: dict[int, int] = {}  # the least gain that earns the bonus, and its slot
        for total in sorted(totals.intersection(range(threshold - gains[-1], threshold))):
            slot = by_gain.setdefault(bisect_left(gains, threshold - total), len(by_gain) + 1)
            result.slot[filled, total], result.total[filled, slot] = slot, total
        result.width[filled] += len(by_gain)
    return result


def layer(card: Scorecard) -> int:
    return card.saved_rolls or card.armed


def arming_category(rules: RuleSet) -> int:
    return rules.joker_category if rules.joker and rules.joker.extra_bonus else 0


def saved_layers(rules: RuleSet, turns_played: int) -> int:
    return rules.most_rolls(turns_played) - rules.rolls + 1


def levels(rules: RuleSet) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """By the number of turns played: the sets of filled categories, and the sizes of their rows."""
    subsets = [np.array([0])]
    for tier in rules.tiers:
        lowest = tier & -tier
        subsets.append(np.arange(lowest, tier + 1, lowest) | (lowest - 1))
    masks = np.concatenate(subsets)
    played = np.bitwise_count(masks)
    sizes = slots(rules).width[masks & rules.upper] << (masks & arming_category(rules) > 0)
    return [
        (masks[played == turns], sizes[played == turns] * saved_layers(rules, turns))
        for turns in range(len(rules.categories) + 1)
    ]


@cache
def count_states(rules: RuleSet) -> int:
    """The size of the table, without listing the million rows that a free order can have."""
    if rules.order != "free" or rules.joker:
        return sum(int(sizes.sum()) for _, sizes in levels(rules))
    lower = (rules.everything & ~rules.upper).bit_count()
    return sum(
        int(width) * comb(lower, turns) * saved_layers(rules, filled.bit_count() + turns)
        for filled, width in enumerate(slots(rules).width)
        for turns in range(lower + 1)
    )
