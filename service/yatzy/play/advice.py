"""What to do in a position, and what each move is worth."""

import threading
from array import array
from collections.abc import Sequence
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


class HoldOutcome(Struct, frozen=True, gc=False):
    """One way for the turn to end after a hold, under optimal play."""

    category: str
    probability: float
    hit_probability: float  # that it ends there with more than 0 points
    expected_points: float  # when it ends there


class RatedHold(Hold, frozen=True, gc=False, omit_defaults=True, tag_field="action", tag=Hold.action):
    """A hold and its worth. The values are None without a table, and the last two without `explain`."""

    keep: Faces
    expected_score: float | None
    loss: float | None
    outcomes: tuple[HoldOutcome, ...] | None = None
    aim: str | None = None


class RatedScore(Score, frozen=True, gc=False, tag_field="action", tag=Score.action):
    """A score and its worth. The values are None without a table."""

    points: int
    expected_score: float | None
    loss: float | None


RatedMove: TypeAlias = RatedHold | RatedScore


class Advice(Struct, frozen=True, gc=False):
    """The strategy's move, and the exact value of the alternatives."""

    best: RatedMove
    options: tuple[RatedMove, ...]  # best first; none without a table


class _Buffers(threading.local):
    """Making these for each call would take as long as the evaluation."""

    def __init__(self) -> None:
        positions = np.zeros(_AT_ONCE, POSITION)
        columns = [array(code, [0]) * _AT_ONCE * (1 + MAX_MOVES) for code in TYPE_CODES]
        # Each as the kernel takes it, and as Python writes or reads it fastest
        self.views = positions, positions.view(np.uint8).data, Rated(*map(np.asarray, columns)), *columns


_buffers = _Buffers()


def advise(computer: Computer, strategy: str, position: bytes, limit: int) -> Advice:
    """For a packed position with an unfinished card. If it has a `move`, that takes the place of `best`."""
    moves = _rate(computer, strategy, position, 1, limit)
    return Advice(moves.pop(0), tuple(moves))


def advise_many(computer: Computer, strategy: str, positions: Sequence[bytes], limit: int) -> list[Advice]:
    computer.strategy(strategy)  # refused if unavailable, even with no positions
    advice = []
    for first in range(0, len(positions), _AT_ONCE):
        some = positions[first : first + _AT_ONCE]
        moves, at = tuple(_rate(computer, strategy, b"".join(some), len(some), limit)), 0
        for options in _buffers.views[0]["options"][: len(some)].tolist():
            advice.append(Advice(moves[at], moves[at + 1 : at + 1 + options]))
            at += 1 + options
    return advice


def _rate(computer: Computer, name: str, packed: bytes, count: int, limit: int) -> list[RatedMove]:
    positions, position_bytes, out, numbers, details, scores, losses = _buffers.views
    position_bytes[: len(packed)] = packed
    strategy = computer.strategy(name)
    table, is_exact = strategy.table, strategy.is_exact
    written = computer.run(rate_positions, table, strategy.margin, positions, count, limit * is_exact, out)
    if not is_exact and (exact := computer.table):  # a guess has chosen, and the exact table gives the worth
        written, is_exact = computer.run(rate_positions, exact, 0.0, positions, count, limit, out), True
    scored_in = computer.scored_in
    moves: list[RatedMove] = [
        RatedHold(PLACES[detail], FACES_OF[move], expected, loss)
        if move < SCORE
        else RatedScore(scored_in[move], detail, expected, loss)
        for move, detail, expected, loss in zip(numbers[:written], details, scores, losses)  # noqa: B905 (which takes time)
    ]
    return moves if is_exact else [replace(move, expected_score=None, loss=None) for move in moves]
