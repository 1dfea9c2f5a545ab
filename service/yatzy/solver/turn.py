"""The record in which kernels work on a turn, a lane for each state, and the moves that a roll has there."""

import threading
from typing import Any, TypeAlias

import numpy as np

from yatzy.rules import ruleset
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_ROLLS
from yatzy.solver.encoding import FIELD_BITS, HOLDS, NODES, TARGETS, Rules
from yatzy.solver.jit import f32, i64, inlined, routine, u64
from yatzy.solver.lanes import LANES, lowest_bit

DEPTH = (MAX_ROLLS - 1) * MAX_CATEGORIES + 2  # counts of rolls left, if every turn saves all that it can
MOVES = 6 * LANES  # room for every category and 63 holds
NEVER = -np.inf
HOLD = 32  # a move is a category, or HOLD + a node

TURN = np.dtype(
    [
        ("nodes", "f4", (NODES, LANES)),
        ("holds", "f4", (DEPTH, HOLDS, LANES)),  # a hold's value, by the rolls left before it
        ("futures", "f4", (DEPTH, TARGETS, LANES)),  # a target's value, by the rolls that it saves
        ("worst", "f4", (NODES, LANES)),
        # each lane's state
        *((name, "i8", LANES) for name in ("filled", "upper", "layer", "declared", "roll", "chosen")),
        ("playable", "i4", LANES),
        ("declarations", "f4", (LANES, MAX_CATEGORIES)),
        # links from `futures` into the table
        *((name, "u4", TARGETS * LANES) for name in ("link_cell", "link_index", "link_stride")),
        *((name, "f4", TARGETS * LANES) for name in ("link_base", "link_step")),
        # the moves of the position that was listed last
        ("moves", "u2", MOVES),
        ("values", "f4", MOVES),
    ],
    align=True,
)

Turn: TypeAlias = Any
"""A record of type TURN."""

first_open = inlined(ruleset.first_open)


class _Workspace(threading.local):
    """A TURN for each thread. Greenlets share their thread's, since none can switch within a kernel."""

    def __init__(self) -> None:
        memory = np.zeros(TURN.itemsize + 64, np.uint8)
        aligned = -memory.ctypes.data % 64
        self.turn = memory[aligned : aligned + TURN.itemsize].view(TURN)


workspace = _Workspace()


@inlined
def field(fields: int, i: int) -> int:
    return fields >> FIELD_BITS * i & (1 << FIELD_BITS) - 1


@inlined
def larger(a: float, b: float) -> float:
    """`max` in one instruction, without its care for NaN."""
    return a if a > b else b


@inlined
def playable(rules: Rules, turn: Turn, lane: int) -> int:
    return turn.declared[lane] or first_open(rules.tiers, turn.filled[lane])


@inlined
def place(rules: Rules, turn: Turn, lane: int, roll: int) -> tuple[int, int]:
    """A roll's placement, and the categories that it may go in."""
    filled, face = turn.filled[lane], rules.alike[roll]
    if face and filled & rules.joker:
        own_filled = not rules.own[face] & ~filled
        placement = rules.nodes - rules.holds + 2 * (i64(face) - 1) + own_filled
        return placement, first_open(rules.extra_tiers[face], filled)
    return roll, playable(rules, turn, lane)


@inlined
def extra_bonus(rules: Rules, turn: Turn, lane: int, placement: int, category: int) -> int:
    earned: int = rules.extra_bonus * turn.layer[lane]
    return earned if earned and rules.paying[placement] >> category & 1 else 0


@routine
def list_moves(rules: Rules, turn: Turn, lane: int, roll: int, rolls_left: int) -> tuple[int, float]:
    """Fill `moves` and `values` in the order that breaks ties. Returns their count and the highest value."""
    placement, legal = place(rules, turn, lane, roll)
    futures, moves, values = turn.futures[rolls_left * rules.saving], turn.moves, turn.values
    count, highest = u64(0), f32(NEVER)
    while legal:
        category = lowest_bit(legal)
        legal &= legal - 1
        points = rules.points[placement, category] + extra_bonus(rules, turn, lane, placement, category)
        value = futures[rules.target[placement, category], lane] + f32(points)
        moves[count], values[count], highest = category, value, larger(value, highest)
        count += u64(1)
    if rolls_left:
        holds, nodes = turn.holds[rolls_left], rules.moves[roll]
        for i in range(u64(rules.move_count[roll])):
            value = holds[nodes[i], lane]
            moves[count], values[count], highest = HOLD + nodes[i], value, larger(value, highest)
            count += u64(1)
    return i64(count), highest
