"""Tables on disk.

A file is the table's arrays, little-endian, then an XXH3-128 checksum of its own name and those arrays.
The name has a digest of the compiled rules and FORMAT, so a stale or misplaced table fails the check too.
"""

import contextlib
import errno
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
from yatzy.play.computer import Computer
from yatzy.solver.build import is_packed, memory_needed
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.table import Table

FORMAT = 1  # raise it if the same compiled rules come to give another file
START_UP_STATES = 20_000_000  # a larger table is built only on request
MAX_STATES = 1_500_000_000
COPIED_BYTES = 16_000_000  # a larger table is mapped
_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_CHECKSUM_BYTES = 16
_WRITE_BYTES = 1 << 25  # a signal is heeded only between writes


class DiskFull(SetupError):
    pass


def is_large(compiled: CompiledRules) -> bool:
    return compiled.layout.states > START_UP_STATES


def file_name(compiled: CompiledRules) -> str:
    return f"{compiled.rules.id}.{xxhash.xxh3_64_hexdigest(compiled.record.data, seed=FORMAT)}.table"


def _sections(compiled: CompiledRules) -> dict[str, tuple[str, tuple[int, ...]]]:
    rows, states = compiled.rules.everything + 1, compiled.layout.states
    if is_packed(compiled.layout):
        return {"start": ("<u4", (rows,)), "scales": ("<f4", (rows, 2)), "packed": ("<u2", (states,))}
    return {"start": ("<u4", (rows,)), "values": ("<f4", (states,))}


def file_size(compiled: CompiledRules) -> int:
    arrays = sum(np.dtype(kind).itemsize * math.prod(shape) for kind, shape in _sections(compiled).values())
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

    def __init__(self, compiled: CompiledRules, path: Path, file: BinaryIO) -> None:
        self.path, self._mapped, size = path, None, file_size(compiled)
        self._ruleset, self._loss_reported = compiled.rules.id, False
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
        for name, (kind, shape) in _sections(compiled).items():
            arrays[name] = np.ndarray(shape, kind, self._bytes, offset)
            offset += arrays[name].nbytes
        self.table = Table(**arrays)

    def is_intact(self) -> bool:
        body, checksum = self._bytes[:-_CHECKSUM_BYTES], self._bytes[-_CHECKSUM_BYTES:]
        return _checksum(self.path.name, [body]) == checksum

    def computer(self, compiled: CompiledRules) -> Computer:
        return Computer(compiled, self.table, None if self._mapped is None else self._is_lost)

    def _is_lost(self) -> bool:
        """Whether the table may differ from what was checked. Reading a truncated one would be fatal."""
        if (lost := self._has_changed()) and not self._loss_reported:
            self._loss_reported = True
            logging.getLogger("yatzy").error(
                f"{self.path} was changed while in use, and is no longer served. "
                f"Run `yatzy tables build {self._ruleset}` and restart."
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


class Store:
    """A writable directory of tables, and perhaps a read-only one that came with the installation."""

    def __init__(self, directory: Path, prebuilt: Path | None = None) -> None:
        self.directory = directory
        self._searched = [directory, prebuilt] if prebuilt else [directory]

    def path(self, compiled: CompiledRules) -> Path:
        return self.directory / file_name(compiled)

    def locate(self, compiled: CompiledRules) -> Path | None:
        """The file that is in use, sound or not."""
        return next(filter(os.path.exists, (place / file_name(compiled) for place in self._searched)), None)

    def find(self, compiled: CompiledRules) -> TableFile | None:
        """That file, if it can be read and is sound."""
        if path := self.locate(compiled):
            with contextlib.suppress(OSError):
                if path.stat().st_size == file_size(compiled):
                    with path.open("rb") as file:
                        found = TableFile(compiled, path, file)
                    return found if found.is_intact() else None
        return None

    def fault(self, compiled: CompiledRules) -> tuple[str, Path]:
        """Why there is no sound table, in a word, and the file that this concerns."""
        if path := self.locate(compiled):
            return "damaged" if os.access(path, os.R_OK) else "unreadable", path
        stale = self._others(compiled)
        return ("stale", stale[0]) if stale else ("missing", self.path(compiled))

    def _files(self, compiled: CompiledRules) -> list[Path]:
        return _glob(self.directory, f"{compiled.rules.id}.*.table")

    def _others(self, compiled: CompiledRules) -> list[Path]:
        return sorted(set(self._files(compiled)) - {self.path(compiled)})

    def require_writable(self, compiled: CompiledRules) -> None:
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.directory).close()
        except OSError as error:
            if error.errno not in _DISK_FULL:
                fault, path = self.fault(compiled)
                raise SetupError(
                    f"{path} is {fault}, and {self.directory} cannot be written: {error.strerror}."
                ) from None

    def require_room(self, compiled: CompiledRules) -> None:
        """Refuse a build that cannot finish, before it starts."""
        self.require_writable(compiled)
        disk = shutil.disk_usage(self.directory).free if self.directory.exists() else 0
        for resource, needed, free in (
            (f"free disk in {self.directory}", file_size(compiled), disk),
            ("free memory", memory_needed(compiled.layout), free_memory()),
        ):
            if needed > free:
                raise SetupError(
                    f"{compiled.rules.id} needs {math.ceil(needed / 1e6):,} MB of {resource}, "
                    f"and there is {free // 10**6:,} MB."
                )

    def save(self, compiled: CompiledRules, table: Table) -> TableFile:
        """Write a table in one step, in place of any for earlier rules of the same id that nobody maps."""
        path, arrays = self.path(compiled), [getattr(table, name) for name in _sections(compiled)]
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            with locks.temporary(self.directory, f"{compiled.rules.id}.", ".partial") as (file, unfinished):
                for array in arrays:
                    pieces = np.array_split(array, array.nbytes // _WRITE_BYTES + 1)
                    file.writelines(piece.data for piece in pieces)
                file.write(_checksum(path.name, arrays))
                file.flush()
                os.fchmod(file.fileno(), 0o644)
                os.fsync(file.fileno())
                if locks.is_held(path) and (in_use := self.find(compiled)):
                    return in_use
                # Opened first, as a process with other rules may remove it once it has its name.
                saved = TableFile(compiled, path, file)
                unfinished.replace(path)
        except OSError as error:
            kind = DiskFull if error.errno in _DISK_FULL else SetupError
            raise kind(f"{path} cannot be written: {error.strerror}.") from None
        self._remove_older(compiled)
        return saved

    def _remove_older(self, compiled: CompiledRules) -> None:
        """A newer table is not for this process to judge: its rules may be about to be served."""
        if len(self._files(compiled)) < 2:  # as is usual, and spares compiling the rules for the table's name
            return
        with contextlib.suppress(OSError):
            built = self.path(compiled).stat().st_mtime_ns
            locks.sweep([path for path in self._others(compiled) if path.stat().st_mtime_ns <= built])

    def sweep(self, rulesets: Iterable[CompiledRules]) -> None:
        """Remove what killed writers left, and tables that were still mapped when they were replaced."""
        locks.sweep(_glob(self.directory, "*.partial"))
        for compiled in rulesets:
            self._remove_older(compiled)


def _glob(directory: Path, pattern: str) -> list[Path]:
    """Nothing, if the directory is out of reach: that is reported when a table has to be written."""
    with contextlib.suppress(OSError):
        return list(directory.glob(pattern))
    return []


def require_solvable(compiled: CompiledRules) -> None:
    if (states := compiled.layout.states) > MAX_STATES:
        raise SetupError(
            f"Rule set {compiled.rules.id} has {states:,} states, and the solver's limit is {MAX_STATES:,}. "
            "Remove categories, or turn saving off."
        )
