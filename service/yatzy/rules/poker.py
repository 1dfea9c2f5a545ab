"""The hands of poker dice, from the worst to the best."""

from collections import Counter

from yatzy.rules.dice import Faces, all_rolls, runs

POKER_DICE = 5

_STRAIGHT = ()
_KINDS = {  # by the sizes of a roll's groups
    (1, 1, 1, 1, 1): "nothing",
    (2, 1, 1, 1): "one_pair",
    (2, 2, 1): "two_pairs",
    (3, 1, 1): "three_of_a_kind",
    _STRAIGHT: "straight",
    (3, 2): "full_house",
    (4, 1): "four_of_a_kind",
    (5,): "five_of_a_kind",
}
KINDS = tuple(_KINDS.values())


def kind_of(roll: Faces) -> str:
    is_straight = roll in runs(POKER_DICE)
    return _KINDS[_STRAIGHT if is_straight else tuple(sorted(Counter(roll).values(), reverse=True))]


def _strength(roll: Faces) -> tuple[int, list[int]]:
    """Within a kind, the larger group's face decides, and then the other dice from the highest."""
    return KINDS.index(kind_of(roll)), sorted(roll, key=lambda face: (roll.count(face), face), reverse=True)


RANKS = {roll: rank for rank, roll in enumerate(sorted(all_rolls(POKER_DICE), key=_strength), 1)}
"""From 1 to 252, in that order."""
