"""Every set of dice that can be held, from none to a whole roll, and how they contain each other."""

from functools import cache, cached_property
from itertools import combinations
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.dice import FACES, Roll, all_rolls


class Lattice:
    """Nodes are numbered by size. The first `holds` are true holds; the rest are whole rolls."""

    def __init__(self, dice: int) -> None:
        self.dice = dice
        self.faces: list[Roll] = [faces for size in range(dice + 1) for faces in all_rolls(size)]
        self.node = {faces: node for node, faces in enumerate(self.faces)}
        self.holds = len(self.faces) - len(all_rolls(dice))

    @cached_property
    def children(self) -> NDArray[np.intp]:
        """For each hold, the six nodes with one more die."""
        holds = self.faces[: self.holds]
        return np.array([[self.node[tuple(sorted((*hold, face)))] for face in FACES] for hold in holds])

    @cached_property
    def parents(self) -> NDArray[np.intp]:
        """For each node, the holds with one die fewer."""
        return _padded([self._within(faces, len(faces) - 1) if faces else [] for faces in self.faces])[0]

    @cached_property
    def moves(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each roll, its distinct holds: the most dice first, then the lowest faces."""
        sizes = range(self.dice - 1, -1, -1)
        rolls = self.faces[self.holds :]
        return _padded([[hold for size in sizes for hold in self._within(roll, size)] for roll in rolls])

    @cached_property
    def orderings(self) -> list[int]:
        """For each roll, the number of ways in which the dice can show it."""
        rolls = self.faces[self.holds :]
        return [factorial(self.dice) // prod(factorial(roll.count(face)) for face in FACES) for roll in rolls]

    def _within(self, faces: Roll, size: int) -> list[int]:
        return sorted({self.node[hold] for hold in combinations(faces, size)})

    def fewest(self, by_roll: NDArray[np.intp]) -> NDArray[np.intp]:
        """Extend values by roll to all nodes: a hold gets the least of any roll that contains it."""
        values = np.concatenate([np.zeros((self.holds, by_roll.shape[1]), np.intp), by_roll])
        for size in reversed(range(self.dice)):
            level = slice(self.node[(1,) * size], self.node[(6,) * size] + 1)
            values[level] = values[self.children[level]].min(axis=1)
        return values


def _padded(rows: list[list[int]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Ragged rows as an array that is filled up with the empty hold, and their lengths."""
    lengths = np.array([len(row) for row in rows])
    width = lengths.max()
    return np.array([row + [0] * (width - len(row)) for row in rows]), lengths


lattice = cache(Lattice)
