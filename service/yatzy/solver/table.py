"""The worth of every state between turns: the points that are still to come."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from yatzy.rules.ruleset import MAX_CATEGORIES
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.jit import array


class Table(NamedTuple):
    """Rows as `Layout` describes them, either in `values` or, at half the size, in `packed`.

    A guess can stand in for a solution. It shares rows between states, and puts a `cost` on using up
    each category.
    """

    start: NDArray[np.uint32]  # of each row, by its filled categories
    values: NDArray[np.float32] = np.zeros(0, np.float32)
    packed: NDArray[np.uint16] = np.zeros(0, np.uint16)
    scales: NDArray[np.float32] = np.zeros((0, 2), np.float32)  # by row: the worth of 0, and of each step
    cost: NDArray[np.float32] = np.zeros(MAX_CATEGORIES, np.float32)

    def read_only(self) -> "Table":
        """As kernels take it."""
        views = [numbers.view() for numbers in self]
        for view in views:
            view.flags.writeable = False
        return Table._make(views)

    def expected_score(self, compiled: CompiledRules, card: Scorecard) -> float:
        index = self.start[card.filled] + compiled.layout.place_in_row(card)
        if not len(self.packed):
            return card.total + float(self.values[index])
        low, step = self.scales[card.filled]
        return card.total + float(low + step * self.packed[index])

    def game_value(self, compiled: CompiledRules) -> float:
        return self.expected_score(compiled, Scorecard(compiled.rules))


_ARRAYS = ("u4", 1), ("f4", 1), ("u2", 1), ("f4", 2), ("f4", 1)
TABLE = numba.types.NamedTuple([array(*kind, readonly=True) for kind in _ARRAYS], Table)
