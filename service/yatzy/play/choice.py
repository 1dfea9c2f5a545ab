"""The one chooser: how every strategy picks among the moves of an evaluated turn, inside kernels."""

from collections import Counter

import numpy as np

from yatzy.rules.dice import Faces
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import f32, has, has_several, i64, inlined, only, routine, u64
from yatzy.solver.lanes import LANES, as_bits, load, lowest_bit
from yatzy.solver.lattice import FACES_OF
from yatzy.solver.mean import value_outcomes
from yatzy.solver.moves import SCORE, place
from yatzy.solver.table import Table
from yatzy.solver.turn import maximise
from yatzy.solver.workspace import NEVER, Workspace

TIE = 1e-4  # values this close count as equal
_KEEPS_HAND = 1e6  # more than any allure


def _allure(faces: Faces) -> int:
    """How tempting some dice are: the most of a kind, then the fewest other dice, then the highest face."""
    alike, face = max(((count, face) for face, count in Counter(faces).items()), default=(0, 0))
    return 100 * alike - 10 * (len(faces) - alike) + face


_ALLURE = np.array([*map(_allure, FACES_OF)], np.float64)
_ALL_ALIKE = np.array([len(set(faces)) == 1 for faces in FACES_OF])


@inlined
def evaluate(rules: Rules, table: Table, work: Workspace, rolls_left: int, margin: float) -> None:
    """Evaluate as much as a strategy looks at. With no limit to its margin, no keep's value matters."""
    value_outcomes(rules, table, work, rolls_left)
    if margin < np.inf:
        maximise(rules, work, rolls_left)


@inlined
def tie_floor(highest: float) -> float:
    """The least value that ties with the highest."""
    return f32(highest) - f32(TIE)


@inlined
def first_best(work: Workspace, highest: float) -> int:
    """The first listed move that ties with the highest. Comparing 48 at a time spares a branch for each."""
    first, ties = -3 * LANES, 0
    while not ties:
        first += 3 * LANES
        for offset in range(0, 3 * LANES, LANES):
            ties |= as_bits(load(work.values[u64(first + offset) :]) >= tie_floor(highest)) << offset
    return i64(work.moves[u64(first) + lowest_bit(ties)])


@routine
def most_tempting(
    rules: Rules, work: Workspace, lane: int, roll: int, count: int, highest: float, margin: float
) -> int:
    """Of the listed moves within the margin, the one that keeps the most alluring dice, then scores most.

    A player with any limit to the margin also sees a hand that the dice make, and prefers to keep it.
    """
    _, legal = place(rules, work, u64(lane), u64(roll))
    # With one category to aim for, anyone can see what to hold.
    floor = highest - (margin if has_several(legal) else margin / 12)
    hands = legal & rules.hands[roll] if margin < np.inf else 0
    chosen, strongest = 0, NEVER
    for index in range(u64(count)):
        move, value = i64(work.moves[index]), work.values[index]
        if move < SCORE:
            keeps_hand, pull = hands & rules.hands[move], _ALLURE[move]
        else:
            outcome = rules.outcomes[move - SCORE]
            category, points = i64(outcome.category), outcome.points + outcome.extra_bonus * work.armed[lane]
            if has(rules.yatzy, category) and _ALL_ALIKE[roll]:  # nobody passes up a Yatzy
                return move
            keeps_hand, pull = hands & only(category), _ALLURE[roll] + 1e-4 * points + 1e-9 * value
        if keeps_hand:
            pull = _KEEPS_HAND + value
        if pull > strongest and not value < floor:
            chosen, strongest = move, pull
    return chosen


@inlined
def choose(
    rules: Rules, work: Workspace, lane: int, roll: int, count: int, highest: float, margin: float
) -> int:
    """A strategy's move, among those that `list_moves` left."""
    if margin:
        return most_tempting(rules, work, lane, roll, count, highest, margin)
    return first_best(work, highest)
