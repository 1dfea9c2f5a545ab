"""Sharing out jobs whose kernels release the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_SMALLEST_JOB, _LARGEST_JOB = 1000, 1_000_000  # values; a larger one would delay progress and interruption


def jobs(sizes: NDArray[np.intp], threads: int) -> Iterator[slice]:
    """Runs of rows with so many values each. They shrink near the end, where all wait for the last."""
    ends, first, done = np.cumsum(sizes), 0, 0
    while first < len(ends):
        values = min(
            max((ends[-1] - done) // (2 * threads if threads > 1 else 1), _SMALLEST_JOB), _LARGEST_JOB
        )
        stop = min(int(ends.searchsorted(done + values)) + 1, len(ends))
        yield slice(first, stop)
        first, done = stop, ends[stop - 1]


class Team:
    """So many threads, and the caller's is one of them, since waking it after each job would cost a tenth.

    Only that thread calls `progress`: a signal can stop it anywhere, even holding a progress bar's lock.
    """

    def __init__(self, threads: int, progress: Callable[[int], object]) -> None:
        self._helpers, self._pool, self._progress = threads - 1, ThreadPoolExecutor(threads), progress

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown()

    def run(self, work: Callable[[Any], int], jobs: Iterable[object]) -> None:
        """Do all jobs. `work` returns how much it has done. After an error or a signal, no more are begun."""
        waiting, taking, stopped, done = iter(jobs), threading.Lock(), threading.Event(), deque[int]()

        def take() -> object:
            with taking:
                return None if stopped.is_set() else next(waiting, None)

        def report() -> None:
            while done:
                self._progress(done.popleft())

        def help_out() -> None:
            try:
                for job in iter(take, None):
                    done.append(work(job))
            finally:
                stopped.set()

        try:
            helpers = [self._pool.submit(help_out) for _ in range(self._helpers)]
            for job in iter(take, None):
                done.append(work(job))
                report()
        finally:
            stopped.set()
        for helper in helpers:
            helper.result()
        report()
