"""Tables on disk.

A file is the table's arrays, little-endian, then an XXH3-128 checksum of its own name and those arrays.
The name holds a hash of the rules and of FORMAT, so a stale or misplaced table fails the check too.
"""

import contextlib
import errno
import fcntl
import hashlib
import math
import mmap
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from yatzy.errors import SetupError
from yatzy.machine import free_memory
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.build import is_packed, memory_needed
from yatzy.solver.layout import count_states
from yatzy.solver.table import Table

FORMAT = 1
START_UP_STATES = 20_000_000  # a larger table is built only on request
MAX_STATES = 1_500_000_000
DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_CHECKSUM_BYTES = 16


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
    """A table that is mapped read-only. Its values are not to be trusted until `is_intact` says so."""

    def __init__(self, rules: RuleSet, path: Path) -> None:
        with path.open("rb") as file:
            self._bytes = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        self.path, offset, arrays = path, 0, {}
        for name, (kind, shape) in _sections(rules).items():
            arrays[name] = np.ndarray(shape, kind, self._bytes, offset)
            offset += arrays[name].nbytes
        self.table = Table(**arrays)

    def is_intact(self) -> bool:
        body, checksum = self._bytes[:-_CHECKSUM_BYTES], self._bytes[-_CHECKSUM_BYTES:]
        return _checksum(self.path.name, [body]) == checksum


class Store:
    """A writable directory of tables, and perhaps a read-only one that came with the installation."""

    def __init__(self, directory: Path, prebuilt: Path | None = None) -> None:
        self.directory = directory
        self._searched = [directory, prebuilt] if prebuilt else [directory]

    def path(self, rules: RuleSet) -> Path:
        return self.directory / file_name(rules)

    def candidates(self, rules: RuleSet) -> Iterator[TableFile]:
        """The files that have the right name and size."""
        for directory in self._searched:
            path = directory / file_name(rules)
            with contextlib.suppress(OSError):
                if path.stat().st_size == file_size(rules):
                    yield TableFile(rules, path)

    def find(self, rules: RuleSet) -> TableFile | None:
        return next((file for file in self.candidates(rules) if file.is_intact()), None)

    def require_writable(self, rules: RuleSet) -> None:
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.directory).close()
        except OSError as error:
            if error.errno not in DISK_FULL:
                state = "is damaged" if os.path.exists(self.path(rules)) else "is missing"  # noqa: PTH110
                raise SetupError(
                    f"{self.path(rules)} {state}, and cannot be written: {error.strerror}."
                ) from None

    def require_room(self, rules: RuleSet) -> None:
        """Refuse a build that cannot finish, before it starts."""
        self.require_writable(rules)
        disk = shutil.disk_usage(self.directory).free
        for resource, needed, free in (
            (f"free disk in {self.directory}", file_size(rules), disk),
            ("free memory", memory_needed(rules), free_memory()),
        ):
            if needed > free:
                raise SetupError(
                    f"{rules.id} needs {needed / 1e6:,.0f} MB of {resource}, and there is {free / 1e6:,.0f} MB."
                )

    def save(self, rules: RuleSet, table: Table) -> TableFile:
        """Write a table in one step, in place of any for earlier rules of the same id."""
        path, arrays = self.path(rules), [getattr(table, name) for name in _sections(rules)]
        descriptor, partial = tempfile.mkstemp(".partial", f"{rules.id}.", self.directory)
        try:
            with os.fdopen(descriptor, "wb") as file:
                fcntl.flock(file, fcntl.LOCK_EX)  # tells `sweep` that its writer is alive
                file.writelines([*arrays, _checksum(path.name, arrays)])
                file.flush()
                os.fchmod(descriptor, 0o644)
                os.fsync(descriptor)
                Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
        saved = TableFile(rules, path)
        for old in set(self.directory.glob(f"{rules.id}.*.table")) - {path}:
            old.unlink(missing_ok=True)
        return saved

    def sweep(self) -> None:
        """Remove what killed writers left. An empty file may belong to one that is about to lock it."""
        for partial in self.directory.glob("*.partial"):
            with contextlib.suppress(OSError), partial.open("rb") as file:
                status = partial.stat()
                if status.st_size or status.st_mtime < time.time() - 60:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    partial.unlink()


def require_solvable(rules: RuleSet) -> None:
    if (states := count_states(rules)) > MAX_STATES:
        raise SetupError(
            f"Rule set {rules.id} has {states:,} states, and the solver's limit is {MAX_STATES:,}. "
            "Remove categories, or turn saving off."
        )
