"""Counts that a server's processes add to and any of them can total.

They are in anonymous shared memory, made before workers fork, so there is no file to lose or to fill a
disk. Each process adds to a row of its own and needs no lock. A new worker carries on a dead one's row.
"""

import mmap
from collections.abc import Collection, Iterable
from itertools import count, product

ROWS = 1024  # for the most workers there can be, while they are replaced. An unused row takes no memory.


def _shared(numbers: int) -> "memoryview[float]":
    return memoryview(mmap.mmap(-1, 8 * max(1, numbers))).cast("d")


_last_row = _shared(1)
_own_row = 0  # the master's


def free_row(taken: Collection[int]) -> int:
    """For the master: the row of a new worker."""
    row = next(row for row in count(1) if row not in taken)
    _last_row[0] = max(row, _last_row[0])
    return row


def use_row(row: int) -> None:
    global _own_row
    _own_row = row


class Counts:
    """A number for each combination of labels. All are listed ahead, so no client can add one."""

    def __init__(self, **labels: Iterable[str]) -> None:
        self.labels = list(labels)
        self._columns = {values: column for column, values in enumerate(product(*labels.values()))}
        self._width = len(self._columns)
        self._numbers = _shared(ROWS * self._width)

    def add(self, *values: str, amount: float = 1) -> None:
        self._numbers[_own_row * self._width + self._columns[values]] += amount

    def totals(self) -> dict[tuple[str, ...], float]:
        """Over all processes, by the labels' values. Those that are still 0 are left out."""
        width = self._width
        rows = [self._numbers[row * width :][:width] for row in range(int(_last_row[0]) + 1)]
        totals = map(sum, zip(*rows, strict=True))
        return {values: total for values, total in zip(self._columns, totals, strict=True) if total}
