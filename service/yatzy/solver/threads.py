"""Sharing out jobs whose kernels release the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self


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
