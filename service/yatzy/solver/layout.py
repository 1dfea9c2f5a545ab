"""Where each state between turns has its place in a table.

A state is the filled categories, the upper total and a *layer*: the saved rolls, or 1 on a card that
is armed for the extra bonus. Each set of filled categories has a row of `layers x slots` values. Upper
totals that can still decide the bonus have a slot each. All others share slot 0, because a value counts
only the points still to come.
"""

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
    result = Slots(np.zeros(shape[0], np.intp), np.zeros(shape, np.intp), np.full(shape, threshold))
    reachable = [{0}]
    for filled in range(shape[0]):
        if filled:
            last = filled.bit_length() - 1
            before = reachable[filled ^ 1 << last]
            reachable.append({total + points for total in before for points in rules.possible_points[last]})
        live = sorted(
            reachable[filled].intersection(range(threshold - rules.upper_headroom[filled], threshold))
        )
        result.width[filled] = len(live) + 1
        result.slot[filled, live] = range(1, len(live) + 1)
        result.total[filled, 1 : len(live) + 1] = live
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
