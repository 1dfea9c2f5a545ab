"""How `casual` and `greedy` choose: by what looks good, and not by what is best."""

from collections import Counter

import numpy as np

from yatzy.rules.dice import Faces
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import has, has_several, i64, only, routine, u64
from yatzy.solver.lattice import FACES_OF
from yatzy.solver.moves import SCORE, is_score, placement_of
from yatzy.solver.workspace import NEVER, Workspace

_OBVIOUS = 12  # with only one category to aim for, anyone sees what to hold, and the margin is this much less

# What pulls at a player, each so much less than the last that it only breaks its ties. Allure comes second.
_KEEPING_A_HAND, _A_POINT, _A_POINT_OF_VALUE = 1e6, 1e-4, 1e-9


def _allure(faces: Faces) -> int:
    """How tempting some dice are: the most of a kind, then the fewest other dice, then the highest face."""
    alike, face = max(((count, face) for face, count in Counter(faces).items()), default=(0, 0))
    return 100 * alike - 10 * (len(faces) - alike) + face


_ALLURE = np.array([*map(_allure, FACES_OF)], np.float64)
_ALL_ALIKE = np.array([len(set(faces)) == 1 for faces in FACES_OF])


@routine
def most_tempting(
    rules: Rules, work: Workspace, lane: int, roll: int, count: int, highest: float, margin: float
) -> int:
    """Of the listed moves within the margin, the one that keeps the most alluring dice, then scores most.

    A player with any limit to the margin also sees a hand that the dice make, and prefers to keep it.
    """
    _, legal = placement_of(rules, work, u64(lane), u64(roll))
    has_limit = margin < np.inf  # if not, the keeps have not been evaluated, and their values mean nothing
    floor = highest - (margin if has_several(legal) else margin / _OBVIOUS)
    scoring = legal if work.armed[lane] else legal & ~rules.dependent
    hands = scoring & rules.hands[roll] if has_limit else 0
    chosen, strongest = 0, NEVER
    for index in range(u64(count)):
        move, value = i64(work.moves[index]), work.values[index]
        if is_score(move):
            outcome = rules.outcomes[move - SCORE]
            category, points = i64(outcome.category), outcome.points + outcome.extra_bonus * work.armed[lane]
            if has(rules.yatzy & scoring, category) and _ALL_ALIKE[roll]:  # nobody passes up a Yatzy
                return move
            keeps_hand = hands & only(category)
            pull = _ALLURE[roll] + _A_POINT * points + _A_POINT_OF_VALUE * value
        else:
            keeps_hand, pull = hands & rules.hands[move], _ALLURE[move]
        if keeps_hand:
            pull = _KEEPING_A_HAND + value
        if pull > strongest and (value >= floor or not has_limit):
            chosen, strongest = move, pull
    return chosen
