"""Dice as they lie on the table, and the distinct rolls that they can show."""

from functools import cache
from itertools import combinations_with_replacement
from typing import TypeAlias

from yatzy.errors import invalid
from yatzy.rules.values import as_integer, as_tuple

FACES = range(1, 7)
MAX_DICE = 6

Dice: TypeAlias = tuple[int, ...]
"""Faces in table order."""

Faces: TypeAlias = tuple[int, ...]
"""Faces in ascending order: all that matters to a score."""

Places: TypeAlias = tuple[int, ...]
"""Where some dice lie on the table, from 0 and ascending."""


@cache
def all_rolls(count: int) -> tuple[Faces, ...]:
    return tuple(combinations_with_replacement(FACES, count))


def runs(length: int) -> list[Faces]:
    """So many faces in a row, the lowest first."""
    return [tuple(FACES[start : start + length]) for start in range(len(FACES) - length + 1)]


def as_dice(value: object, count: int) -> Dice:
    dice = tuple(value) if type(value) is list else as_tuple(value)
    if dice is None or len(dice) != count:
        raise invalid(f"Must be a list of {count} dice.", "dice")
    for face in dice:
        if type(face) is not int or not 1 <= face <= 6:
            return tuple([_as_face(face, place) for place, face in enumerate(dice)])
    return dice


def _as_face(value: object, place: int) -> int:
    if (face := as_integer(value)) is None or face not in FACES:
        raise invalid("A die is an integer from 1 to 6.", "dice", place)
    return face


def as_places(value: object, count: int) -> Places:
    given = as_tuple(value)
    if given is None or len(given) > count:
        raise invalid(f"Must be a list of fewer than {count} positions.", "hold")
    places: list[int] = []
    for index, place in enumerate(map(as_integer, given)):
        if place is None or not 0 <= place < count:
            raise invalid(f"A position is an integer from 0 to {count - 1}.", "hold", index)
        if place in places:
            raise invalid(f"Position {place} is held twice.", "hold", index)
        places.append(place)
    return tuple(sorted(places))


def kept_faces(dice: Dice, hold: Places) -> Faces:
    return tuple(sorted([dice[place] for place in hold]))


def reroll(dice: Dice, hold: Places, fresh: Dice) -> Dice:
    """Each die that is not held takes the fresh face at its place."""
    return tuple([dice[place] if place in hold else face for place, face in enumerate(fresh)])
