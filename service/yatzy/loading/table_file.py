"""A table's file: its arrays, little-endian, then an XXH3-128 checksum of its name and those arrays."""

import logging
import mmap
import os
import weakref
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, Generic

import xxhash

from yatzy.loading import locks
from yatzy.loading.recipes import Recipe, T
from yatzy.play.computer import Kept

COPIED_BYTES = 16_000_000  # a larger table is mapped
CHECKSUM_BYTES = 16


def checksum(name: str, parts: Iterable[Any]) -> bytes:
    digest = xxhash.xxh3_128(name.encode())
    for part in parts:
        digest.update(part)
    return digest.digest()


class TableFile(Generic[T]):
    """Its `table` may not be read until `is_intact` says so.

    A small one is copied into memory, out of harm's way. A large one is mapped, so that all processes on a
    machine share it and the kernel can page it out. It then shows whatever is done to the file.
    """

    def __init__(self, recipe: Recipe[T], path: Path, file: BinaryIO) -> None:
        self._recipe, self.path, self._mapped, self._loss_reported = recipe, path, None, False
        self._opened = os.fstat(file.fileno())
        self.size = self._opened.st_size
        if self.size <= COPIED_BYTES:
            self._bytes = memoryview(os.pread(file.fileno(), self.size, 0))
        else:
            locks.hold(file)  # on a network volume, removing a file takes it from those who map it
            self._mapped = os.dup(file.fileno())
            weakref.finalize(self, os.close, self._mapped)
            self._differs, self._checked_ns = False, self._opened.st_ctime_ns
            self._bytes = memoryview(mmap.mmap(self._mapped, self.size, access=mmap.ACCESS_READ))

    def is_intact(self) -> bool:
        return checksum(self.path.name, [self._bytes[:-CHECKSUM_BYTES]]) == self._bytes[-CHECKSUM_BYTES:]

    @cached_property
    def table(self) -> T:
        return self._recipe.read(self._bytes)

    @property
    def kept(self) -> Kept[T]:
        return Kept(self.table, None if self._mapped is None else self._is_lost)

    def _is_lost(self) -> bool:
        """Whether the table may differ from what was checked. Reading a truncated one would be fatal."""
        if (lost := self._has_changed()) and not self._loss_reported:
            self._loss_reported = True
            logging.getLogger("yatzy").error(
                f"{self.path} was changed while in use, and is no longer served. "
                f"Run `{self._recipe.command}` and restart."
            )
        return lost

    def _has_changed(self) -> bool:
        assert self._mapped is not None
        try:
            now = os.fstat(self._mapped)
        except OSError:  # a network volume has lost the file
            return True
        if (now.st_size, now.st_mtime_ns) != (self._opened.st_size, self._opened.st_mtime_ns):
            return True
        if now.st_ctime_ns != self._checked_ns:  # a new owner or name, or a write that put the time back
            self._differs, self._checked_ns = not self.is_intact(), now.st_ctime_ns
        return self._differs
