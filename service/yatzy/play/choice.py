"""The one chooser: how every strategy picks among the moves of an evaluated turn, inside kernels."""

import numpy as np

from yatzy.play.temptation import most_tempting
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import f32, i64, inlined, u64
from yatzy.solver.lanes import LANES, as_bits, load, lowest_bit
from yatzy.solver.mean import value_outcomes
from yatzy.solver.table import Table
from yatzy.solver.turn import maximise
from yatzy.solver.workspace import Workspace

TIE = 1e-4  # values this close count as equal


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
    """The first listed move that ties with the highest.

    Comparing 48 at a time spares a branch for each. Old values past the list's end come too late to matter.
    """
    first, ties = -3 * LANES, 0
    while not ties:
        first += 3 * LANES
        for offset in range(0, 3 * LANES, LANES):
            ties |= as_bits(load(work.values[u64(first + offset) :]) >= tie_floor(highest)) << offset
    return i64(work.moves[u64(first) + lowest_bit(ties)])


@inlined
def choose(
    rules: Rules, work: Workspace, lane: int, roll: int, count: int, highest: float, margin: float
) -> int:
    """A strategy's move, among those that `list_moves` left."""
    if margin:
        return most_tempting(rules, work, lane, roll, count, highest, margin)
    return first_best(work, highest)
