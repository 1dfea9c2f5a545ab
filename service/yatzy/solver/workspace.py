"""The record in which kernels work on a turn. It has sixteen *lanes*, and each holds one state."""

import mmap
import threading
from typing import Any, TypeAlias

import numpy as np

from yatzy.rules.bits import Categories
from yatzy.rules.dice import MAX_DICE
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_OUTCOMES, MAX_TOTAL
from yatzy.solver.compiled import DEPTH
from yatzy.solver.jit import i64, inlined, only
from yatzy.solver.lanes import LANES, load, store
from yatzy.solver.lattice import MAX_KEEPS, NODES

MAX_MOVES = 2 * LANES + 2**MAX_DICE  # every category and keep, in whole rows
NEVER = -np.inf  # the worth of what cannot happen

_EXIT = np.dtype([("outcome", "u2"), ("width", "u2"), ("state", "u4"), ("gain", "i4")])

WORKSPACE = np.dtype(
    [
        # An objective fills `worth`, which is all that the evaluation of a turn knows of it.
        ("worth", "f4", (DEPTH, MAX_OUTCOMES, LANES)),  # by the rolls that are saved
        # The evaluation
        ("nodes", "f4", (NODES, LANES)),
        ("keeps", "f4", (DEPTH, MAX_KEEPS, LANES)),  # the value of a keep, by the rolls left before it
        ("squares", "f4", (NODES, LANES)),  # see `play/spread.py`
        ("declarations", "f4", (MAX_CATEGORIES, NODES, LANES)),
        ("policy", "u2", (DEPTH, NODES, LANES)),  # the move that is made, by the rolls left and the roll
        # Each lane's state, and the categories that it may score in this turn
        *((name, "i4", LANES) for name in ("filled", "upper_total", "armed", "playable")),
        ("extra_rolls", "i4", LANES),  # bought in this turn, so that its first roll has more left
        # The moves of the roll that was listed last
        ("moves", "i4", MAX_MOVES),
        ("values", "f4", MAX_MOVES),
        ("chances", "f4", MAX_MOVES),
        # For goals: see `chances.list_exits` and `goal.weigh_totals`
        ("exits", _EXIT, MAX_OUTCOMES),
        *((name, "f4", MAX_TOTAL + 3 * LANES) for name in ("payoff", "rise")),
    ],
    align=True,
)

Workspace: TypeAlias = Any
"""A record of type WORKSPACE."""


@inlined
def seat(work: Workspace, lane: int, filled: int, upper_total: int, armed: int, playable: int) -> None:
    """Give a lane its state."""
    work.filled[lane], work.upper_total[lane] = filled, upper_total
    work.armed[lane], work.playable[lane] = armed, playable


@inlined
def seat_everywhere(work: Workspace, filled: int, upper_total: int, armed: int, playable: int) -> None:
    store(work.filled, filled)
    store(work.upper_total, upper_total)
    store(work.armed, armed)
    store(work.playable, playable)


@inlined
def empty_lanes(work: Workspace) -> None:
    """Lanes that get no state are still evaluated, and must not have one from other rules."""
    seat_everywhere(work, i64(0), i64(0), i64(0), i64(0))


@inlined
def playable_in(work: Workspace, category: int) -> Any:
    """For each lane, whether it may score in a category."""
    return (load(work.playable) & only(category)) != 0


@inlined
def playable_in_any_lane(work: Workspace) -> Categories:
    categories = 0
    for lane in range(LANES):
        categories |= work.playable[lane]
    return categories


class _OfThread(threading.local):
    """Greenlets share their thread's, since none can switch within a kernel."""

    def __init__(self) -> None:
        # Fresh pages are aligned for vectors, and the many that a game never touches take no memory.
        self.workspace = np.frombuffer(mmap.mmap(-1, WORKSPACE.itemsize, flags=mmap.MAP_PRIVATE), WORKSPACE)


this_thread = _OfThread()
