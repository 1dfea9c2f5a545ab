"""Where work is done that may take a while. A server must not do it on its request loop."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Runner(Protocol):
    def __call__(self, work: float, job: Callable[[], T], /) -> T:
        """`work` is in the units of `Plan.work`, and 0 for a job as quick as advice."""


def on_the_spot(work: float, job: Callable[[], T]) -> T:
    return job()
