"""What to do in a position, and how good each move is."""

import threading
from array import array
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from yatzy.play.computer import Computer
from yatzy.play.positions import PLACES, POSITION
from yatzy.play.rating import TYPE_CODES, Rated, rate_positions
from yatzy.rules.dice import Faces
from yatzy.rules.game import Hold, Score
from yatzy.solver.lattice import FACES_OF
from yatzy.solver.moves import SCORE
from yatzy.solver.workspace import MAX_MOVES

_AT_ONCE = 64  # positions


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


def advise(computer: Computer, strategy: str, position: bytes, limit: int) -> Advice:
    """For a packed position with an unfinished card."""
    moves = _rate(computer, strategy, position, 1, limit)
    return Advice(moves.pop(0), tuple(moves))


def advise_many(computer: Computer, strategy: str, positions: Sequence[bytes], limit: int) -> list[Advice]:
    computer.strategy(strategy)  # refused if unavailable, even with no positions
    advice = []
    for packed, count in _in_chunks(positions):
        moves, at = tuple(_rate(computer, strategy, packed, count, limit)), 0
        for options in _this_thread.buffers.positions["options"][:count].tolist():
            advice.append(Advice(moves[at], moves[at + 1 : at + 1 + options]))
            at += 1 + options
    return advice


def rate_played(computer: Computer, positions: Sequence[bytes]) -> Iterator[tuple[RatedMove, RatedMove]]:
    """For packed positions that have their `move`: that move, and the best."""
    for packed, count in _in_chunks(positions):
        moves = _rate(computer, "optimal", packed, count, 1)
        yield from zip(moves[::2], moves[1::2], strict=True)


def rate_every_move(computer: Computer, position: bytes) -> tuple[list[int], list[RatedMove]]:
    """For a packed position that has its `move`: that move and then all of them, and their numbers."""
    moves = _rate(computer, "optimal", position, 1, MAX_MOVES)
    return _this_thread.buffers.columns[0][: len(moves)].tolist(), moves


def _in_chunks(positions: Sequence[bytes]) -> Iterator[tuple[bytes, int]]:
    for first in range(0, len(positions), _AT_ONCE):
        chunk = positions[first : first + _AT_ONCE]
        yield b"".join(chunk), len(chunk)


def _rate(computer: Computer, name: str, packed: bytes, count: int, limit: int) -> list[RatedMove]:
    """For each position in turn: its `move` or else the strategy's, and then its options."""
    buffers, strategy = _this_thread.buffers, computer.strategy(name)
    buffers.position_bytes[: len(packed)] = packed
    positions, out, exact = buffers.positions, buffers.rated, strategy.table if strategy.is_exact else None
    if not exact:  # the guess only chooses, which leaves each position's `move` for the exact table to rate
        written = computer.run(rate_positions, strategy.table, strategy.margin, positions, count, 0, out)
        exact = computer.table
    if exact:
        margin = strategy.margin if strategy.is_exact else 0.0
        written = computer.run(rate_positions, exact, margin, positions, count, limit, out)
    numbers, details, scores, losses = buffers.columns
    scored_in = computer.scored_in
    moves: list[RatedMove] = [
        RatedHold(PLACES[detail], FACES_OF[move], expected, loss)
        if move < SCORE
        else RatedScore(scored_in[move], detail, expected, loss)
        for move, detail, expected, loss in zip(numbers[:written], details, scores, losses)  # noqa: B905
    ]
    return moves if exact else [replace(move, expected_score=None, loss=None) for move in moves]
