"""Files that stay while a process needs them, and do not outlast even a SIGKILL for long.

Whoever needs one holds a shared lock on it, which ends with the process. `sweep` removes the others.
"""

import fcntl
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def hold(file: BinaryIO) -> None:
    with suppress(OSError):  # where there are no locks, `sweep` removes nothing either
        fcntl.flock(file, fcntl.LOCK_SH)


@contextmanager
def _unheld(path: Path) -> Iterator[None]:
    """Raises BlockingIOError if the file is held."""
    descriptor = os.open(path, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK)  # NFS needs writing, to lock
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    try:
        with _unheld(path):
            return False
    except OSError as error:
        return isinstance(error, BlockingIOError)


def sweep(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError), _unheld(path):
            path.unlink()


@contextmanager
def temporary(directory: Path, prefix: str, suffix: str) -> Iterator[tuple[BinaryIO, Path]]:
    """A new file, which is removed afterwards unless it has been renamed."""
    while True:
        descriptor, name = tempfile.mkstemp(suffix, prefix, directory)
        try:
            with os.fdopen(descriptor, "r+b") as file:
                hold(file)
                if os.path.lexists(name):  # else a sweep came before the lock
                    yield file, Path(name)
                    return
        finally:
            Path(name).unlink(missing_ok=True)
