"""The directories that tables are kept in."""

import contextlib
import errno
import math
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from yatzy.errors import SetupError
from yatzy.loading import locks
from yatzy.loading.machine import free_memory
from yatzy.loading.recipes import Recipe, T
from yatzy.loading.table_file import CHECKSUM_BYTES, TableFile, checksum

_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_WRITE_BYTES = 1 << 25  # a signal is heeded only between writes


class DiskFull(SetupError):
    pass


class Store:
    """A writable directory of tables, and perhaps a read-only one that came with the installation."""

    def __init__(self, directory: Path, prebuilt: Path | None = None) -> None:
        self.directory = directory
        self._searched = [directory, prebuilt] if prebuilt else [directory]

    def path(self, recipe: Recipe[Any]) -> Path:
        return self.directory / recipe.file_name

    def locate(self, recipe: Recipe[Any]) -> Path | None:
        """The file that is in use, sound or not."""
        return next(filter(os.path.exists, (place / recipe.file_name for place in self._searched)), None)

    def find(self, recipe: Recipe[T]) -> TableFile[T] | None:
        """That file, if it can be read and is sound."""
        if (path := self.locate(recipe)) and os.path.isfile(path):  # noqa: PTH113 (pathlib's can raise)
            with contextlib.suppress(OSError):
                with path.open("rb") as file:
                    found = TableFile(recipe, path, file)
                return found if found.is_intact() else None
        return None

    def fault(self, recipe: Recipe[Any]) -> tuple[str, Path]:
        """Why there is no sound table, in a word, and the file that this concerns."""
        if path := self.locate(recipe):
            return "damaged" if os.access(path, os.R_OK) else "unreadable", path
        stale = self._others(recipe)
        return ("stale", stale[0]) if stale else ("missing", self.path(recipe))

    def _files(self, recipe: Recipe[Any]) -> list[Path]:
        return _glob(self.directory, f"{recipe.ruleset}.*{recipe.suffix}")

    def _others(self, recipe: Recipe[Any]) -> list[Path]:
        return sorted(set(self._files(recipe)) - {self.path(recipe)})

    def require_writable(self, recipe: Recipe[Any]) -> None:
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.directory).close()
        except OSError as error:
            if error.errno not in _DISK_FULL:
                fault, path = self.fault(recipe)
                raise SetupError(
                    f"{path} is {fault}, and {self.directory} cannot be written: {error.strerror}."
                ) from None

    def require_room(self, recipe: Recipe[Any]) -> None:
        """Refuse a build that cannot finish, before it starts."""
        recipe.require_solvable()
        self.require_writable(recipe)
        disk = shutil.disk_usage(self.directory).free if self.directory.exists() else 0
        for resource, needed, free in (
            (f"free disk in {self.directory}", recipe.most_bytes + CHECKSUM_BYTES, disk),
            ("free memory", recipe.memory_needed, free_memory()),
        ):
            if needed > free:
                raise SetupError(
                    f"The {recipe.kind} of {recipe.ruleset} needs {math.ceil(needed / 1e6):,} MB of "
                    f"{resource}, and there is {free // 10**6:,} MB."
                )

    def save(self, recipe: Recipe[T], table: T) -> TableFile[T]:
        """Write a table in one step, in place of any for earlier rules of the same id that nobody maps."""
        path, arrays = self.path(recipe), recipe.arrays(table)
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            with locks.temporary(self.directory, f"{recipe.ruleset}.", ".partial") as (file, unfinished):
                for array in arrays:
                    pieces = np.array_split(array, array.nbytes // _WRITE_BYTES + 1)
                    file.writelines(piece.data for piece in pieces)
                file.write(checksum(path.name, arrays))
                file.flush()
                os.fchmod(file.fileno(), 0o644)
                os.fsync(file.fileno())
                if locks.is_held(path) and (in_use := self.find(recipe)):
                    return in_use
                # Opened first, as a process with other rules may remove it once it has its name.
                saved = TableFile(recipe, path, file)
                unfinished.replace(path)
        except OSError as error:
            kind = DiskFull if error.errno in _DISK_FULL else SetupError
            raise kind(f"{path} cannot be written: {error.strerror}.") from None
        self._remove_older(recipe)
        return saved

    def _remove_older(self, recipe: Recipe[Any]) -> None:
        """A newer table is not for this process to judge: its rules may be about to be served."""
        if len(self._files(recipe)) < 2:  # as is usual, and spares compiling the rules for the table's name
            return
        with contextlib.suppress(OSError):
            built = self.path(recipe).stat().st_mtime_ns
            locks.sweep([path for path in self._others(recipe) if path.stat().st_mtime_ns <= built])

    def sweep(self, recipes: Iterable[Recipe[Any]]) -> None:
        """Remove what killed writers left, and tables that were still mapped when they were replaced."""
        locks.sweep(_glob(self.directory, "*.partial"))
        for recipe in recipes:
            self._remove_older(recipe)


def _glob(directory: Path, pattern: str) -> list[Path]:
    """Nothing, if the directory is out of reach: that is reported when a table has to be written."""
    with contextlib.suppress(OSError):
        return list(directory.glob(pattern))
    return []
