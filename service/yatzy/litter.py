"""Temporary files and directories that do not outlast even a SIGKILL for long.

Their owner holds a lock on them, which ends with its process, and `sweep` removes the unlocked ones.
"""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def temporary(create: Callable[[], tuple[int, str]]) -> Iterator[tuple[int, Path]]:
    """Own the descriptor and path that `create` returns, and remove what is left at that path."""
    owner = os.getpid()
    while True:
        descriptor, name = create()
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            if os.path.lexists(name):  # else a sweep came before the lock
                yield descriptor, Path(name)
                return
        finally:
            if os.getpid() == owner:  # forked workers leave through here too
                _remove(Path(name))
            os.close(descriptor)


def sweep(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
                _remove(path)
            finally:
                os.close(descriptor)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
