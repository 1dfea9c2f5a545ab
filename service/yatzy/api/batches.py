"""Advice for many positions, in steps that let other requests in."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

import msgspec

from yatzy.api.gate import beside_the_loop, give_way
from yatzy.api.goals import with_null_chances
from yatzy.api.resource import OutOfLine
from yatzy.api.service import Service
from yatzy.api.writing import as_json
from yatzy.errors import Code, Refusal
from yatzy.play.advice import Advice
from yatzy.play.endgames import MOST_WORK
from yatzy.play.engine import Engine
from yatzy.play.foresight import goal_work
from yatzy.rules.position import Position

MAX_POSITIONS = 1000
MAX_BATCH_MOVES = 10_000
MAX_BATCH_SOLVES = 100  # of the largest size
_CHUNK = 32  # positions between chances for other requests

Advise: TypeAlias = Callable[[list[Position]], list[Advice]]


def answer_batch(
    service: Service, engine: Engine, entries: list[Any], read: Callable[[object], Position], advise: Advise
) -> dict[str, Any] | OutOfLine:
    chunks: Iterable[list[Position]] = _chunks(entries, read)
    if any(type(entry) is dict and ("target" in entry or "opponents" in entry) for entry in entries):
        chunks, work = _weigh(engine, chunks)  # before any of it is done
        if work > MAX_BATCH_SOLVES * MOST_WORK:
            detail = (
                f"These goals take the work of {math.ceil(work / MOST_WORK)} early positions without a "
                f"chance table, and a batch may take that of {MAX_BATCH_SOLVES}."
            )
            raise Refusal(Code.LIMIT_EXCEEDED, detail, "positions")
        if work:
            size = max(work / (MAX_BATCH_SOLVES * MOST_WORK), len(entries) / MAX_POSITIONS)
            return OutOfLine(partial(_solve_each, service, size, chunks, advise))
    results: list[msgspec.Raw] = []
    for chunk in chunks:
        results += map(_as_text, advise(chunk))
        give_way()
    return {"results": results}


def _chunks(entries: list[Any], read: Callable[[object], Position]) -> Iterator[list[Position]]:
    for first in range(0, len(entries), _CHUNK):
        chunk = []
        for index, entry in enumerate(entries[first : first + _CHUNK], first):
            try:
                chunk.append(read(entry))
            except Refusal as refusal:
                raise refusal.under("positions", index) from None
        yield chunk


def _weigh(engine: Engine, chunks: Iterable[list[Position]]) -> tuple[list[list[Position]], float]:
    kept, work = [], 0.0
    for chunk in chunks:
        kept.append(chunk)
        work += sum(goal_work(engine.computer, each.scorecard, goal) for each in chunk if (goal := each.goal))
        give_way()
    return kept, work


def _solve_each(service: Service, size: float, chunks: Iterable[list[Position]], advise: Advise) -> object:
    results: list[msgspec.Raw] = []
    with service.solving_batches.admit(size) as step:
        for position in (position for chunk in chunks for position in chunk):
            with step():
                results += map(_as_text, beside_the_loop(partial(advise, [position])))
    return {"results": results}


def _as_text(advice: Advice) -> msgspec.Raw:
    """That takes less room, and none of the collector's time."""
    return msgspec.Raw(as_json(with_null_chances(advice)))
