"""Tables on disk.

A file is the table's arrays, little-endian, then an XXH3-128 checksum of its own name and those arrays.
The name holds a hash of the rules and of FORMAT, so a stale or misplaced table fails the check too.
"""

import contextlib
import errno
import hashlib
import logging
import math
import mmap
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash

from yatzy.errors import SetupError
from yatzy.loading import locks
from yatzy.loading.machine import free_memory
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.build import is_packed, memory_needed
from yatzy.solver.layout import count_states
from yatzy.solver.table import Table

FORMAT = 1  # raise it with any release that changes the layout or the values
START_UP_STATES = 20_000_000  # a larger table is built only on request
MAX_STATES = 1_500_000_000
COPIED_BYTES = 16_000_000  # a larger table is mapped
_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_CHECKSUM_BYTES = 16
_WRITE_BYTES = 1 << 25  # a signal is heeded only between writes


class DiskFull(SetupError):
    pass


def is_large(rules: RuleSet) -> bool:
    return count_states(rules) > START_UP_STATES


def file_name(rules: RuleSet) -> str:
    patterns = [category.pattern for category in rules.categories]
    settings = rules.dice, rules.rolls, rules.order, rules.declared_by, rules.saving, rules.upper_bonus
    digest = hashlib.sha256(repr((FORMAT, patterns, settings, rules.joker, rules.joker_category)).encode())
    return f"{rules.id}.{digest.hexdigest()[:16]}.table"


def _sections(rules: RuleSet) -> dict[str, tuple[str, tuple[int, ...]]]:
    rows, states = rules.everything + 1, count_states(rules)
    if is_packed(rules):
        return {"start": ("<u4", (rows,)), "scales": ("<f4", (rows, 2)), "packed": ("<u2", (states,))}
    return {"start": ("<u4", (rows,)), "values": ("<f4", (states,))}


def file_size(rules: RuleSet) -> int:
    arrays = sum(np.dtype(kind).itemsize * math.prod(shape) for kind, shape in _sections(rules).values())
    return arrays + _CHECKSUM_BYTES


def _checksum(name: str, parts: Iterable[Any]) -> bytes:
    digest = xxhash.xxh3_128(name.encode())
    for part in parts:
        digest.update(part)
    return digest.digest()


class TableFile:
    """A table from a file. Its values are not to be trusted until `is_intact` says so.

    A small one is copied into memory, out of harm's way. A large one is mapped, so that all processes on a
    machine share it and the kernel can page it out. It then shows whatever is done to the file.
    """

    def __init__(self, rules: RuleSet, path: Path, file: BinaryIO) -> None:
        self.path, self._mapped, size = path, None, file_size(rules)
        self._ruleset, self._loss_reported = rules.id, False
        if size <= COPIED_BYTES:
            self._bytes = memoryview(os.pread(file.fileno(), size, 0).ljust(size))
        else:
            locks.hold(file)  # on a network volume, removing a file takes it from those who map it
            self._mapped = os.dup(file.fileno())
            weakref.finalize(self, os.close, self._mapped)
            self._opened = os.fstat(self._mapped)
            self._differs, self._checked_ns = False, self._opened.st_ctime_ns
            self._bytes = memoryview(mmap.mmap(self._mapped, size, access=mmap.ACCESS_READ))
        offset, arrays = 0, {}
        for name, (kind, shape) in _sections(rules).items():
            arrays[name] = np.ndarray(shape, kind, self._bytes, offset)
            offset += arrays[name].nbytes
        self.table = Table(**arrays)

    def is_intact(self) -> bool:
        body, checksum = self._bytes[:-_CHECKSUM_BYTES], self._bytes[-_CHECKSUM_BYTES:]
        return _checksum(self.path.name, [body]) == checksum

    def is_lost(self) -> bool:
        """Whether the table may differ from what was checked. Reading a truncated one would be fatal."""
        if (lost := self._has_changed()) and not self._loss_reported:
            self._loss_reported = True
            logging.getLogger("yatzy").error(
                f"{self.path} was changed while in use, and is no longer served. "
                f"Run `yatzy tables build {self._ruleset}` and restart."
            )
        return lost

    def _has_changed(self) -> bool:
        if self._mapped is None:
            return False
        try:
            now = os.fstat(self._mapped)
        except OSError:  # a network volume has lost the file
            return True
        if (now.st_size, now.st_mtime_ns) != (self._opened.st_size, self._opened.st_mtime_ns):
            return True
        if now.st_ctime_ns != self._checked_ns:  # a new owner or name, or a write that put the time back
            self._differs, self._checked_ns = not self.is_intact(), now.st_ctime_ns
        return self._differs


class Store:
    """A writable directory of tables, and perhaps a read-only one that came with the installation."""

    def __init__(self, directory: Path, prebuilt: Path | None = None) -> None:
        self.directory = directory
        self._searched = [directory, prebuilt] if prebuilt else [directory]

    def path(self, rules: RuleSet) -> Path:
        return self.directory / file_name(rules)

    def locate(self, rules: RuleSet) -> Path | None:
        """The file that is in use, sound or not."""
        return next(filter(os.path.exists, (place / file_name(rules) for place in self._searched)), None)

    def find(self, rules: RuleSet) -> TableFile | None:
        """That file, if it can be read and is sound."""
        if path := self.locate(rules):
            with contextlib.suppress(OSError):
                if path.stat().st_size == file_size(rules):
                    with path.open("rb") as file:
                        found = TableFile(rules, path, file)
                    return found if found.is_intact() else None
        return None

    def fault(self, rules: RuleSet) -> tuple[str, Path]:
        """Why there is no sound table, in a word, and the file that this concerns."""
        if path := self.locate(rules):
            return "damaged" if os.access(path, os.R_OK) else "unreadable", path
        stale = self._others(rules)
        return ("stale", stale[0]) if stale else ("missing", self.path(rules))

    def _others(self, rules: RuleSet) -> list[Path]:
        return sorted(set(_glob(self.directory, f"{rules.id}.*.table")) - {self.path(rules)})

    def require_writable(self, rules: RuleSet) -> None:
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.directory).close()
        except OSError as error:
            if error.errno not in _DISK_FULL:
                fault, path = self.fault(rules)
                raise SetupError(
                    f"{path} is {fault}, and {self.directory} cannot be written: {error.strerror}."
                ) from None

    def require_room(self, rules: RuleSet) -> None:
        """Refuse a build that cannot finish, before it starts."""
        self.require_writable(rules)
        disk = shutil.disk_usage(self.directory).free if self.directory.exists() else 0
        for resource, needed, free in (
            (f"free disk in {self.directory}", file_size(rules), disk),
            ("free memory", memory_needed(rules), free_memory()),
        ):
            if needed > free:
                raise SetupError(
                    f"{rules.id} needs {math.ceil(needed / 1e6):,} MB of {resource}, "
                    f"and there is {free // 10**6:,} MB."
                )

    def save(self, rules: RuleSet, table: Table) -> TableFile:
        """Write a table in one step, in place of any for earlier rules of the same id that nobody maps."""
        path, arrays = self.path(rules), [getattr(table, name) for name in _sections(rules)]
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            with locks.temporary(self.directory, f"{rules.id}.", ".partial") as (file, unfinished):
                for array in arrays:
                    pieces = np.array_split(array, array.nbytes // _WRITE_BYTES + 1)
                    file.writelines(piece.data for piece in pieces)
                file.write(_checksum(path.name, arrays))
                file.flush()
                os.fchmod(file.fileno(), 0o644)
                os.fsync(file.fileno())
                if locks.is_held(path) and (in_use := self.find(rules)):
                    return in_use
                # Opened first, as a process with other rules may remove it once it has its name.
                saved = TableFile(rules, path, file)
                unfinished.replace(path)
        except OSError as error:
            kind = DiskFull if error.errno in _DISK_FULL else SetupError
            raise kind(f"{path} cannot be written: {error.strerror}.") from None
        self._remove_older(rules)
        return saved

    def _remove_older(self, rules: RuleSet) -> None:
        """A newer table is not for this process to judge: its rules may be about to be served."""
        with contextlib.suppress(OSError):
            built = self.path(rules).stat().st_mtime_ns
            locks.sweep([path for path in self._others(rules) if path.stat().st_mtime_ns <= built])

    def sweep(self, rulesets: Iterable[RuleSet]) -> None:
        """Remove what killed writers left, and tables that were still mapped when they were replaced."""
        locks.sweep(_glob(self.directory, "*.partial"))
        for rules in rulesets:
            self._remove_older(rules)


def _glob(directory: Path, pattern: str) -> list[Path]:
    """Nothing, if the directory is out of reach: that is reported when a table has to be written."""
    with contextlib.suppress(OSError):
        return list(directory.glob(pattern))
    return []


def require_solvable(rules: RuleSet) -> None:
    if (states := count_states(rules)) > MAX_STATES:
        raise SetupError(
            f"Rule set {rules.id} has {states:,} states, and the solver's limit is {MAX_STATES:,}. "
            "Remove categories, or turn saving off."
        )
