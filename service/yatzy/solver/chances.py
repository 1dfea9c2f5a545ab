"""For each state between turns, the best chance of gaining each number of points.

The states are numbered as `Layout` says, and each has a *curve*, which falls from 1 to 0 as more points are
needed. Only the slope is stored:

    chance(needed) = 1 if needed <= low else 0 if needed > high else values[start + needed - low - 1]
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from yatzy.rules.bits import Categories
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import Array, Record, array, i64, inlined, only, read_only, routine, span, u64
from yatzy.solver.lanes import LANE_NUMBERS, LANES, load, splat, where
from yatzy.solver.layout import Layout, States
from yatzy.solver.moves import members
from yatzy.solver.workspace import Workspace

CERTAIN = 65520  # a stored chance of 1: the most that 16 bits hold and that up to six can share evenly
CURVE = np.dtype([("start", "<u4"), ("low", "<u2"), ("high", "<u2")])
MARGIN = LANES  # unused values at each end, so that a whole row of lanes can be loaded anywhere


class Chances(NamedTuple):
    """Of every state, in a *chance table*, or of those that follow from a few cards, in an *endgame*."""

    start: NDArray[np.uint32]  # the number of each row's first state, by its filled categories
    curves: NDArray[np.void]  # by state
    values: NDArray[np.uint16]

    def read_only(self) -> "Chances":
        """As kernels take them."""
        return Chances._make(map(read_only, self))

    def curve_of(self, layout: Layout, cards: Scorecard | States) -> Any:
        return self.curves[self.start[cards.filled] + layout.index_in_row(cards)]


class ChanceTable(NamedTuple):
    """`with_ties` has only the last turns, and counts a game that ends one point short as a half."""

    chances: Chances
    with_ties: Chances


CHANCES = numba.types.NamedTuple([array(kind, readonly=True) for kind in ("u4", CURVE, "u2")], Chances)
NO_CHANCES = Chances(np.zeros(0, np.uint32), np.zeros(0, CURVE), np.zeros(2 * MARGIN, np.uint16)).read_only()


@inlined
def chances_from(values: Array, curve: Record, needed: int, certain: float) -> Any:
    """A curve at `needed` and the next counts of points, one in each lane, on a scale up to `certain`."""
    past_low, length = needed - i64(curve.low) - 1, i64(curve.high) - i64(curve.low)
    stored = splat(0.0) + load(values[u64(i64(curve.start) + min(max(past_low, -MARGIN), length)) :])
    place = load(LANE_NUMBERS) + past_low
    return where(place >= 0, where(place >= length, splat(0.0), stored), certain)


@routine
def list_exits(
    rules: Rules, start: Array, work: Workspace, filled: int, upper: int, armed: int, playable: Categories
) -> int:
    """Fill `exits` with a state's outcomes, and return their count.

    Each has its `gain`, with bonuses, and the `state` that follows. Each saved roll adds `width` to that.
    """
    count, bonus_so_far = u64(0), i64(rules.upper_states[0, upper].bonus)
    for category in members(playable):
        after = u64(filled | only(i64(category)))
        for number in span(rules.categories[category].links):
            link = rules.links[number]
            place = rules.upper_states[after & u64(rules.upper_categories), u64(upper + link.upper_gain)]
            state = i64(start[after]) + (armed | link.arms) * place.width + place.slot
            for i in span(link.outcomes):
                outcome, way = rules.outcomes[i], work.exits[count]
                way.outcome, way.state, way.width = i, state, place.width
                way.gain = outcome.sure_gain + armed * outcome.armed_gain + place.bonus - bonus_so_far
                count += u64(1)
    return i64(count)
