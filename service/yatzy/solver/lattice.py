"""Every set of faces that the dice can show or a player can keep, and how they contain each other.

These are the *nodes*, numbered by size: (), (1,) to (6,), (1, 1) and so on. In a game with five dice the
nodes of five are its *rolls* and the smaller ones its *keeps*, so one lattice serves any number of dice.
"""

from collections.abc import Callable
from itertools import combinations
from math import factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.dice import FACES, MAX_DICE, Faces, all_rolls

FACES_OF: list[Faces] = [faces for size in range(MAX_DICE + 1) for faces in all_rolls(size)]
NODE = {faces: node for node, faces in enumerate(FACES_OF)}
NODES = len(FACES_OF)
NO_DICE = NODE[()]


def nodes_of_size(size: int) -> range:
    """The nodes with so many dice."""
    return range(NODE[(1,) * size], NODE[(6,) * size] + 1)


def within(faces: Faces, size: int) -> list[int]:
    """The nodes of a size that these faces contain."""
    return sorted({NODE[some] for some in combinations(faces, size)})


MAX_ROLL_NODES = len(nodes_of_size(MAX_DICE))
MAX_KEEPS = NODES - MAX_ROLL_NODES

PARENTS = [within(faces, len(faces) - 1) if faces else [] for faces in FACES_OF]
"""For each node, those with one die fewer."""

CHILDREN = np.array(
    [[NODE[tuple(sorted((*faces, face)))] for face in FACES] for faces in FACES_OF[:MAX_KEEPS]], np.uint16
)
"""For each keep, the six nodes with one die more."""

ORDERINGS = np.array(
    [factorial(len(faces)) // prod(factorial(faces.count(face)) for face in FACES) for faces in FACES_OF],
    np.float32,
)
"""For each node, in how many ways the dice can show it."""


def keeps_of(roll: Faces) -> list[int]:
    """What can be kept of a roll, in the order that breaks ties: the most dice, then the lowest faces."""
    return [keep for size in reversed(range(len(roll))) for keep in within(roll, size)]


def _extended(by_roll: NDArray[Any], dice: int, combine: Callable[..., Any]) -> NDArray[Any]:
    """Extend rows of numbers to all nodes. Each keep combines those of its children."""
    rows = np.concatenate([np.zeros((nodes_of_size(dice).start, by_roll.shape[1]), by_roll.dtype), by_roll])
    for size in reversed(range(dice)):
        rows[nodes_of_size(size)] = combine(rows[CHILDREN[nodes_of_size(size)]], axis=1)
    return rows


def least_above(by_roll: NDArray[np.intp], dice: int) -> NDArray[np.intp]:
    """A keep gets the least of any roll that contains it."""
    return _extended(by_roll, dice, np.min)


def mean_above(by_roll: NDArray[np.intp], dice: int) -> NDArray[np.float64]:
    """A keep gets the mean after rolling the other dice once."""
    return _extended(by_roll.astype(np.float64), dice, np.mean)
