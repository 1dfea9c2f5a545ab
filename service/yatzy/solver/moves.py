"""A roll's moves, for compiled code. A move is a keep's node, or SCORE plus an outcome's number."""

from collections.abc import Iterator

from yatzy.rules.bits import Categories
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import f32, first_open, has_all, i64, inlined, routine, u64
from yatzy.solver.lanes import LANES, gather, highest_lane, load, lowest_bit, maximum, splat, store
from yatzy.solver.lattice import MAX_KEEPS
from yatzy.solver.workspace import NEVER, Workspace

SCORE = MAX_KEEPS


@inlined
def members(categories: Categories) -> Iterator[int]:
    """As `bits.members`, without a test for each category."""
    rest = i64(categories)
    while rest:
        yield lowest_bit(rest)
        rest &= rest - 1


@inlined
def is_score(move: int) -> bool:
    return move >= SCORE


@inlined
def placement_of(rules: Rules, work: Workspace, lane: int, roll: int) -> tuple[int, Categories]:
    """The number of a roll's placement, and the categories that it may go in."""
    filled, number = i64(work.filled[lane]), u64(rules.by_roll[roll].placement)
    while not has_all(filled, rules.placements[number].needs):
        number += u64(1)
    return number, first_open(rules.placements[number].tiers, filled) & work.playable[lane]


@inlined
def larger(a: float, b: float) -> float:
    """`max` in one instruction, without its care for NaN."""
    return a if a > b else b


@routine
def list_moves(rules: Rules, work: Workspace, lane: int, roll: int, rolls_left: int) -> tuple[int, float]:
    """Fill `moves` and `values` in the order that breaks ties. Returns their count and the highest value."""
    lane, roll, rolls_left = u64(lane), u64(roll), u64(rolls_left)
    placement, legal = placement_of(rules, work, lane, roll)
    worth, count, highest = work.worth[rules.saved[rolls_left]], u64(0), f32(NEVER)
    is_served = i64(rolls_left) == rules.rolls - 1 + work.extra_rolls[lane]
    as_scored = rules.as_scored[u64(is_served), u64(work.armed[lane])]
    for category in members(legal):
        outcome = as_scored[rules.placements[placement].outcomes[category]]
        work.moves[count], work.values[count] = SCORE + outcome, worth[outcome, lane]
        count, highest = count + u64(1), larger(worth[outcome, lane], highest)
    if rolls_left:
        best_keep = splat(NEVER)
        # Here the lanes hold keeps. Running on into the padding, which repeats the last keep, makes the loop
        # equally long for every roll, and so easy for the CPU to predict.
        for first in range(u64(0), u64(1 << rules.dice), u64(LANES)):
            keeps = load(rules.by_roll[roll].keeps[first:])
            values = gather(work.keeps[rolls_left], keeps * LANES + lane)
            store(work.moves[count + first :], keeps)
            store(work.values[count + first :], values)
            best_keep = maximum(best_keep, values)
        count, highest = count + rules.by_roll[roll].keep_count, larger(highest_lane(best_keep), highest)
    return i64(count), highest
