"""The kernel behind advice and reviews: what the moves of a position are worth."""

from typing import NamedTuple

import numpy as np
from numba import boolean, int64, types

from yatzy.play.choice import TEMPER, Temper, choose, tie_floor, value_keeps
from yatzy.play.positions import POSITION, UNDECIDED, places_of, roll_of, seat_next
from yatzy.solver.compiled import RULES, Rules
from yatzy.solver.jit import Array, Record, array, i64, inlined, kernel, routine, u64
from yatzy.solver.mean import value_outcomes
from yatzy.solver.moves import SCORE, is_score, larger, list_moves
from yatzy.solver.table import TABLE, Table
from yatzy.solver.workspace import WORKSPACE, Workspace


class Rated(NamedTuple):
    """Rated moves, a column for each of their fields."""

    move: Array
    detail: Array  # the packed places of a hold, or the points of a score
    expected_score: Array
    loss: Array
    extra_roll_value: Array  # of the position, in the row of its own move


TYPE_CODES = "iiddd"  # of those columns
_RATED = types.NamedTuple([*map(array, TYPE_CODES)], Rated)


@inlined
def _in_ten_thousandths(position: Record, value: float) -> float:
    """The final total. The points so far are added in float64, so that they cost no precision."""
    return np.floor((position.total + np.float64(value)) * 1e4 + 0.5)


@inlined
def _rate_move(
    rules: Rules, position: Record, move: int, value: float, highest: float, out: Rated, row: int
) -> None:
    own, best, at = _in_ten_thousandths(position, value), _in_ten_thousandths(position, highest), u64(row)
    out.move[at], out.expected_score[at], out.loss[at] = move, own / 1e4, (best - own) / 1e4
    out.detail[at] = (
        rules.outcomes[move - SCORE].points if is_score(move) else places_of(rules, position.dice, move)
    )


@routine
def _rate_position(
    rules: Rules, work: Workspace, position: Record, temper: Temper, limit: int, out: Rated, row: int
) -> float:
    """Returns the highest value."""
    position.roll = roll_of(rules, position.dice)
    lane, roll = i64(position.lane), i64(position.roll)
    count, highest = list_moves(rules, work, lane, roll, i64(position.rolls_left))
    if position.move == UNDECIDED:
        position.move = choose(rules, work, temper, position, count, highest)
    moves, values = work.moves[:count], work.values[:count]
    for index in range(u64(count)):
        values[index] = highest if values[index] >= tie_floor(highest) else values[index]
    for index in range(u64(count)):
        move, value, rank = i64(moves[index]), values[index], 0
        if move == position.move:
            _rate_move(rules, position, move, value, highest, out, row)
        if limit > 1 or value == highest:
            for other in range(u64(count)):  # counting takes no branches, which makes it faster than sorting
                rank += (values[other] > value) | ((values[other] == value) & (other < index))
            if rank < limit:
                _rate_move(rules, position, move, value, highest, out, row + 1 + rank)
    position.options = min(count, limit)
    return highest


@inlined
def _extra_roll_value(rules: Rules, work: Workspace, position: Record, highest: float) -> float:
    """One more roll changes what the keeps are worth, and not what the dice score."""
    roll, keeps, more = rules.by_roll[u64(position.roll)], work.keeps[u64(position.rolls_left + 1)], highest
    for index in range(u64(roll.keep_count)):
        more = larger(keeps[u64(roll.keeps[index]), u64(position.lane)], more)
    if highest >= tie_floor(more):
        return 0.0
    return (_in_ten_thousandths(position, more) - _in_ten_thousandths(position, highest)) / 1e4


@kernel(array(RULES), array(WORKSPACE), TABLE, TEMPER, array(POSITION), int64, int64, boolean, _RATED)
def rate_positions(
    record: Array, workspace: Array, table: Table, temper: Temper,
    buffer: Array, count: int, limit: int, may_buy: bool, out: Rated,
) -> int:  # fmt: skip
    """Rate the first `count` positions in the buffer, and return how many rows of `out` that fills.

    Each gets its `move`, which the strategy chooses unless it is given, and then up to `limit` best moves.
    Their number is left in its `options`. Moves that tie for best all get the highest value.
    There is an `extra_roll_value` if the player `may_buy`.
    """
    rules, work, positions = record[0], workspace[0], buffer[:count]
    first = written = i64(0)
    while first < count:
        end, rolls_left = seat_next(rules, work, positions, first, i64(1))
        value_outcomes(rules, table, work, rolls_left)
        value_keeps(rules, work, rolls_left + may_buy, temper.margin, np.inf)
        for number in range(first, end):
            highest = _rate_position(rules, work, positions[number], temper, limit, out, written)
            if may_buy:
                out.extra_roll_value[written] = _extra_roll_value(rules, work, positions[number], highest)
            written += 1 + positions[number].options
        first = end
    return written
