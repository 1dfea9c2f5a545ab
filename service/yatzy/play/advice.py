"""What to do in a position, and how good each move is."""

import threading
from array import array
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from yatzy.play.choice import FLAWLESS
from yatzy.play.computer import Computer
from yatzy.play.positions import PLACES, POSITION
from yatzy.play.rating import TYPE_CODES, Rated, rate_positions
from yatzy.play.strategies import Strength
from yatzy.rules.dice import Faces
from yatzy.rules.game import Hold, Score
from yatzy.solver.lattice import FACES_OF
from yatzy.solver.moves import SCORE
from yatzy.solver.workspace import MAX_MOVES

_AT_ONCE = 64  # positions
_UNKNOWN = (None,) * _AT_ONCE * (1 + MAX_MOVES)


class Ending(Struct, frozen=True, gc=False):
    """One way for the turn to end after a hold, under optimal play."""

    category: str
    probability: float
    hit_probability: float  # that it ends there with more than 0 points
    expected_points: float  # when it ends there


class RatedHold(Hold, frozen=True, gc=False, omit_defaults=True, tag_field="action", tag=Hold.action):
    """A hold and what it leads to. The figures need a table, `chance` a goal, and the rest `explain`."""

    keep: Faces
    expected_score: float | None
    loss: float | None
    chance: float | None = None
    outcomes: tuple[Ending, ...] | None = None
    aim: str | None = None


class RatedScore(Score, frozen=True, gc=False, omit_defaults=True, tag_field="action", tag=Score.action):
    """A score and what it leads to. The figures need a table, and `chance` a goal."""

    points: int
    expected_score: float | None
    loss: float | None
    chance: float | None = None


RatedMove: TypeAlias = RatedHold | RatedScore


class Advice(Struct, frozen=True, gc=False, omit_defaults=True):
    """The strategy's move, and the exact value of the alternatives."""

    best: RatedMove
    options: tuple[RatedMove, ...]  # best first; none without a table
    extra_roll_value: (
        float | None
    )  # what one more roll is worth here, if there is a table and one can be bought
    chance: float | None = None  # of reaching the goal, if there is one
    exact: bool | None = None  # whether that is the true optimum


class _Buffers:
    """What the kernel reads and writes. Making them for each call would take as long as the evaluation."""

    def __init__(self) -> None:
        self.positions = np.zeros(_AT_ONCE, POSITION)
        self.columns = [array(code, [0]) * _AT_ONCE * (1 + MAX_MOVES) for code in TYPE_CODES]
        # The same memory, in the other form: Python is quickest without numpy, and the kernel needs it.
        self.position_bytes, self.rated = (
            self.positions.view(np.uint8).data,
            Rated(*map(np.asarray, self.columns)),
        )


class _OfThread(threading.local):
    def __init__(self) -> None:
        self.buffers = _Buffers()


_this_thread = _OfThread()


def advise(computer: Computer, strength: Strength, position: bytes, limit: int) -> Advice:
    """For a packed position with an unfinished card."""
    moves, extra_roll_values = _rate(computer, strength, position, 1, limit)
    return Advice(moves.pop(0), tuple(moves), extra_roll_values[0])


def advise_many(
    computer: Computer, strength: Strength, positions: Sequence[bytes], limit: int
) -> list[Advice]:
    computer.strategy(strength)  # refused if unavailable, even with no positions
    advice = []
    for packed, count in _in_chunks(positions):
        listed, extra_roll_values = _rate(computer, strength, packed, count, limit)
        moves, at = tuple(listed), 0
        for options in _this_thread.buffers.positions["options"][:count].tolist():
            advice.append(Advice(moves[at], moves[at + 1 : at + 1 + options], extra_roll_values[at]))
            at += 1 + options
    return advice


def rate_played(computer: Computer, positions: Sequence[bytes]) -> Iterator[tuple[RatedMove, RatedMove]]:
    """For packed positions that have their `move`: that move, and the best."""
    for packed, count in _in_chunks(positions):
        moves, _ = _rate(computer, "optimal", packed, count, 1)
        yield from zip(moves[::2], moves[1::2], strict=True)


def advise_on_every_move(computer: Computer, position: bytes) -> tuple[Advice, list[int]]:
    """For a packed position that has its `move` as `best`. Also the numbers of that and of the options."""
    advice = advise(computer, "optimal", position, MAX_MOVES)
    return advice, _this_thread.buffers.columns[0][: 1 + len(advice.options)].tolist()


def _in_chunks(positions: Sequence[bytes]) -> Iterator[tuple[bytes, int]]:
    for first in range(0, len(positions), _AT_ONCE):
        chunk = positions[first : first + _AT_ONCE]
        yield b"".join(chunk), len(chunk)


def _rate(
    computer: Computer, strength: Strength, packed: bytes, count: int, limit: int
) -> tuple[list[RatedMove], Sequence[float | None]]:
    """For each position in turn: its `move` or else the strategy's, and then its options.

    Beside each position's first move stands its `extra_roll_value`, until the next call.
    """
    buffers, strategy, may_buy = _this_thread.buffers, computer.strategy(strength), computer.rules.sells_rolls
    buffers.position_bytes[: len(packed)] = packed
    positions, out, exact = buffers.positions, buffers.rated, strategy.table if strategy.is_exact else None
    temper = strategy.temper
    if not exact:  # the guess only chooses, which leaves each position's `move` for the exact table to rate
        written = computer.run(rate_positions, strategy.table, temper, positions, count, 0, False, out)
        exact, temper = computer.table, FLAWLESS
    if exact:
        written = computer.run(rate_positions, exact, temper, positions, count, limit, may_buy, out)
    numbers, details, scores, losses, extra_roll_values = buffers.columns
    scored_in = computer.scored_in
    moves: list[RatedMove] = [
        RatedHold(PLACES[detail], FACES_OF[move], expected, loss)
        if move < SCORE
        else RatedScore(scored_in[move], detail, expected, loss)
        for move, detail, expected, loss in zip(numbers[:written], details, scores, losses)  # noqa: B905
    ]
    if exact:
        return moves, extra_roll_values if may_buy else _UNKNOWN
    return [replace(move, expected_score=None, loss=None) for move in moves], _UNKNOWN
