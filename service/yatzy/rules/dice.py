"""Dice as they lie on the table, and the distinct rolls that they can show."""

from functools import cache
from itertools import combinations_with_replacement
from typing import TypeAlias

from yatzy.errors import invalid

FACES = range(1, 7)
MAX_DICE = 6

Dice: TypeAlias = tuple[int, ...]
"""Faces in table order."""

Roll: TypeAlias = tuple[int, ...]
"""Faces in ascending order: all that matters to a score."""


@cache
def all_rolls(count: int) -> tuple[Roll, ...]:
    return tuple(combinations_with_replacement(FACES, count))


def parse_dice(value: object, count: int) -> Dice:
    if type(value) is not list or len(value) != count:
        raise invalid(f"Must be a list of {count} dice.", "dice")
    for position, face in enumerate(value):
        if type(face) is not int or not 1 <= face <= 6:
            raise invalid("A die is an integer from 1 to 6.", "dice", position)
    return tuple(value)


def parse_hold(value: object, count: int) -> tuple[int, ...]:
    """The positions of held dice, ascending."""
    if type(value) is not list or len(value) > count:
        raise invalid(f"Must be a list of fewer than {count} positions.", "hold")
    for index, position in enumerate(value):
        if type(position) is not int or not 0 <= position < count:
            raise invalid(f"A position is an integer from 0 to {count - 1}.", "hold", index)
        if position in value[:index]:
            raise invalid(f"Position {position} is held twice.", "hold", index)
    return tuple(sorted(value))


def reroll(dice: Dice, hold: tuple[int, ...], fresh: Dice) -> Dice:
    """Each die that is not held takes the fresh face at its position."""
    return tuple([dice[i] if i in hold else face for i, face in enumerate(fresh)])
