"""One JSON object a line on stderr, from the service and from the libraries that it runs on."""

import logging
import os
import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from queue import SimpleQueue
from typing import Any

import msgspec
from gunicorn.glogging import Logger
from structlog.processors import JSONRenderer, TimeStamper, add_log_level, format_exc_info
from structlog.stdlib import ExtraAdder, ProcessorFormatter

from yatzy.monitoring.counts import Counts

MAX_WAITING_LINES = 10_000
DROPPED = Counts()
_GATHER_SECONDS = 0.005
_EXIT_SECONDS = 1.0


class _Stderr:
    """Writes on a thread, since a write lasts as long as the reader likes. Lines that find no room are lost.

    Making stderr non-blocking instead would change it for every program that shares it, the shell too.
    """

    def __init__(self) -> None:
        self._lines: SimpleQueue[bytes | None] = SimpleQueue()

    def start(self) -> None:
        self._lines = SimpleQueue()  # after a fork, the lines that wait are the parent's
        self._writer = threading.Thread(target=self._write_all, daemon=True)
        self._writer.start()

    def finish(self) -> None:
        self._lines.put(None)
        self._writer.join(_EXIT_SECONDS)

    def put(self, line: bytes) -> None:
        if self._lines.qsize() < MAX_WAITING_LINES:
            self._lines.put(line + b"\n")
        else:
            DROPPED.add()

    def write(self, line: str) -> None:
        """What the `logging` module calls."""
        self.put(line.encode())

    def _write_all(self) -> None:
        gathered = b""
        while (line := self._lines.get()) is not None:
            if len(gathered) + len(line) > select.PIPE_BUF:  # a longer write may mingle with another worker's
                _write(gathered)
                gathered = b""
            gathered += line
            if self._lines.empty():
                _write(gathered)
                gathered = b""
                time.sleep(_GATHER_SECONDS)  # waking for every line would slow the requests
        _write(gathered)


def _write(lines: bytes) -> None:
    try:
        while lines:
            lines = lines[os.write(2, lines) :]
    except OSError:  # the disk is full, or the reader has gone
        DROPPED.add(amount=lines.count(b"\n"))


_stderr = _Stderr()


def request(**fields: object) -> None:
    """The line about each request, which `logging` and structlog's processors are too slow for."""
    fields.update(event="request", level="info", time=datetime.now(UTC))
    _stderr.put(msgspec.json.encode(fields))


@contextmanager
def to_stderr() -> Iterator[None]:
    """Write the log, with that of `logging` and of warnings, in this process and in those that it forks."""
    handler = logging.StreamHandler(_stderr)
    handler.setFormatter(
        ProcessorFormatter(
            foreign_pre_chain=[add_log_level, TimeStamper("iso", key="time"), ExtraAdder(["request_id"])],
            processors=[ProcessorFormatter.remove_processors_meta, format_exc_info, JSONRenderer()],
        )
    )
    handler.terminator = ""
    logging.basicConfig(handlers=[handler])
    logging.getLogger("yatzy").setLevel(logging.INFO)
    logging.captureWarnings(True)
    _stderr.start()
    os.register_at_fork(after_in_child=_stderr.start)
    try:
        yield
    finally:
        _stderr.finish()


class GunicornLogger(Logger):  # type: ignore[misc]
    """Hands gunicorn's messages to the root logger. Requests are logged by the application."""

    def setup(self, cfg: Any) -> None:
        self.error_log.setLevel(logging.INFO)
        self.error_log.propagate = True

    def access(self, *args: Any) -> None:
        pass
