"""Heavy jobs share a worker in short steps, so that a small one never waits for the whole of a large one."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import TypeVar

import gevent
from flask import request
from gevent.lock import Semaphore

from yatzy.errors import Code, Refusal
from yatzy.monitoring.counts import Counts

SMALL = 1 / 2  # smaller jobs wait in a line of their own
SMALLEST = 1 / 16  # a job counts as at least this large, which bounds their number

T = TypeVar("T")


def let_others_run() -> None:
    """Go once round the event loop. `gevent.sleep(0)` comes back up to 50 times before sockets are polled."""
    hub = gevent.get_hub()
    with hub.loop.timer(0) as timer:
        hub.wait(timer)


def give_way() -> None:
    """Between the steps of a job: let other requests in, and stop if nobody awaits the answer."""
    let_others_run()
    if (connection := request.environ.get("gunicorn.socket")) and connection.client_has_left():
        raise Refusal(Code.CLIENT_LEFT, "The client closed the connection before the work was done.")


def beside_the_loop(job: Callable[[], T]) -> T:
    """On a thread, which yields to the requests where they share a core."""

    def politely() -> T | Refusal:
        if sys.platform == "linux":  # elsewhere a priority is the whole process's
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), max(8, os.nice(0)))
        try:
            return job()
        except Refusal as refusal:  # gevent would log it as a crash
            return refusal

    result: T | Refusal = gevent.get_hub().threadpool.apply(politely)
    if isinstance(result, Refusal):
        raise result
    return result


def require_room_for_answer() -> None:
    if connection := request.environ.get("gunicorn.socket"):
        connection.room.require_bytes()


class Gate:
    """Admits a job unless it would take longer than `room` jobs of the largest size, which is 1."""

    def __init__(self, work: str, room: int, shed: Counts) -> None:
        self._work, self._room, self._shed = work, room, shed
        self._sizes: list[float] = []
        self._small_line, self._large_line = Semaphore(), Semaphore()

    @contextmanager
    def admit(self, size: float) -> Iterator[Callable[[], AbstractContextManager[None]]]:
        """Gives a context in which to take each short step of the job, once its place in line comes up."""
        size = min(1, max(SMALLEST, size))
        # Since jobs alternate in short steps, a larger job delays this one about as much as an equal one.
        if size + sum(min(size, other) for other in self._sizes) > self._room:
            self._shed.add(self._work)
            raise Refusal(Code.BUSY, f"This worker has no room for another {self._work}. Try again shortly.")
        self._sizes.append(size)
        try:
            yield partial(_step, self._small_line if size < SMALL else self._large_line)
        finally:
            self._sizes.remove(size)


@contextmanager
def _step(line: Semaphore) -> Iterator[None]:
    give_way()  # to a job that waits, which the semaphore would let this one pass
    with line:
        yield
