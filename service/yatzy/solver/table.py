"""The value of every state between turns: the points that are still to come."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from yatzy.rules.ruleset import MAX_CATEGORIES
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.jit import array, inlined, read_only
from yatzy.solver.lanes import gather, minimum, splat


class Table(NamedTuple):
    """Rows as `Layout` describes them, either in `values` or, at half the size, in `packed`.

    A guess can stand in for a solution. It shares rows between states, and puts a `cost` on using up
    each category.
    """

    start: NDArray[np.uint32]  # of each row, by its filled categories
    values: NDArray[np.float32] = np.zeros(0, np.float32)
    packed: NDArray[np.uint16] = np.zeros(0, np.uint16)
    scales: NDArray[np.float32] = np.zeros((0, 2), np.float32)  # by row: the value of 0, and of each step
    cost: NDArray[np.float32] = np.zeros(MAX_CATEGORIES, np.float32)

    def read_only(self) -> "Table":
        """As kernels take it."""
        return Table._make(map(read_only, self))

    def expected_score(self, compiled: CompiledRules, card: Scorecard) -> float:
        index = self.start[card.filled] + compiled.layout.index_in_row(card)
        if not len(self.packed):
            return card.total + float(self.values[index])
        low, step = self.scales[card.filled]
        return card.total + float(low + step * self.packed[index])

    def game_value(self, compiled: CompiledRules) -> float:
        return self.expected_score(compiled, Scorecard(compiled.rules))


_ARRAYS = ("u4", 1), ("f4", 1), ("u2", 1), ("f4", 2), ("f4", 1)
TABLE = numba.types.NamedTuple([array(*kind, readonly=True) for kind in _ARRAYS], Table)


@inlined
def rows_of(table: Table, filled: Any) -> tuple[Any, Any, Any]:
    """For each lane: where its row starts, the value that 0 stands for there, and that of each step."""
    start = gather(table.start, filled)
    if len(table.packed):
        return start, gather(table.scales, filled * 2), gather(table.scales, filled * 2 + 1)
    return start, splat(0.0), splat(1.0)


@inlined
def steps_at(table: Table, index: Any) -> Any:
    """What is stored at each lane's index. A lane that has no use for the answer may point past the table."""
    if len(table.packed):
        return splat(0.0) + gather(table.packed, minimum(index, len(table.packed) - 1))
    return gather(table.values, minimum(index, len(table.values) - 1))
