"""The worth of every state between turns: the points that are still to come."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from yatzy.rules.ruleset import MAX_CATEGORIES, RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.jit import array
from yatzy.solver.layout import layer, slots


class Table(NamedTuple):
    """Rows as `layout` describes them, either in `values` or, at half the size, in `packed`.

    A guess can stand in for a solution. It shares rows between states, and puts a `cost` on using up
    each category.
    """

    start: NDArray[np.uint32]  # by filled categories
    values: NDArray[np.float32] = np.zeros(0, np.float32)
    packed: NDArray[np.uint16] = np.zeros(0, np.uint16)
    scales: NDArray[np.float32] = np.zeros((0, 2), np.float32)  # by row: the worth of 0, and of each step
    cost: NDArray[np.float32] = np.zeros(MAX_CATEGORIES, np.float32)

    def expected_score(self, card: Scorecard) -> float:
        width, slot, _ = slots(card.rules)
        upper = card.filled & card.rules.upper
        index = self.start[card.filled] + layer(card) * width[upper] + slot[upper, card.upper]
        if not len(self.packed):
            return card.total + float(self.values[index])
        low, step = self.scales[card.filled]
        return card.total + float(low + step * self.packed[index])

    def game_value(self, rules: RuleSet) -> float:
        return self.expected_score(Scorecard(rules, {}))


# Kernels take a table as a plain tuple, which numba recognises several times faster than a named one.
TABLE = numba.types.Tuple(
    [array(kind, dimensions, readonly=True) for kind, dimensions in
     (("u4", 1), ("f4", 1), ("u2", 1), ("f4", 2), ("f4", 1))]
)  # fmt: skip
