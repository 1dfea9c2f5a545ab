"""Sharing out jobs whose kernels release the GIL."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self


class Team:
    """So many threads, and the caller's is one of them, since waking it after each job would cost a tenth."""

    def __init__(self, threads: int) -> None:
        self._helpers, self._pool = threads - 1, ThreadPoolExecutor(threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown()

    def run(self, work: Callable[[Any], object], jobs: Iterable[object]) -> None:
        """Returns when all jobs are done. After an error or a signal, no more are begun."""
        waiting, taking, stopped = iter(jobs), threading.Lock(), threading.Event()

        def take() -> object:
            with taking:
                return None if stopped.is_set() else next(waiting, None)

        def work_on() -> None:
            try:
                for job in iter(take, None):
                    work(job)
            finally:
                stopped.set()

        helpers = [self._pool.submit(work_on) for _ in range(self._helpers)]
        work_on()
        for helper in helpers:
            helper.result()
