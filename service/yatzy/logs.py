"""One JSON object a line on stderr, from the service and from the libraries that it runs on."""

import logging
import os
from typing import Any

import orjson
import structlog
from gunicorn.glogging import Logger
from structlog.processors import JSONRenderer, TimeStamper, add_log_level, format_exc_info
from structlog.stdlib import ExtraAdder, ProcessorFormatter

_STAMPS: list[Any] = [add_log_level, TimeStamper("iso", key="time")]


class _Stderr:
    def info(self, line: bytes) -> None:
        """In one write, so that workers' lines do not mingle."""
        try:  # noqa: SIM105 (cheaper for each request)
            os.write(2, line)
        except OSError:  # a log that is full or closed must not fail the request
            pass


def logger() -> Any:
    """For the line about each request, which the `logging` module is too slow for."""
    processors = [*_STAMPS, JSONRenderer(orjson.dumps, option=orjson.OPT_APPEND_NEWLINE)]
    bound_logger: Any = structlog.make_filtering_bound_logger(logging.INFO)
    return bound_logger(_Stderr(), processors, {})


def configure_standard_logging() -> None:
    """Give the `logging` module, and warnings, the same format."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        ProcessorFormatter(
            foreign_pre_chain=[*_STAMPS, ExtraAdder(["request_id"])],
            processors=[ProcessorFormatter.remove_processors_meta, format_exc_info, JSONRenderer()],
        )
    )
    logging.basicConfig(handlers=[handler])
    logging.getLogger("yatzy").setLevel(logging.INFO)
    logging.captureWarnings(True)


class GunicornLogger(Logger):  # type: ignore[misc]
    """Hands gunicorn's messages to the root logger. Requests are logged by the application."""

    def setup(self, cfg: Any) -> None:
        self.error_log.setLevel(logging.INFO)
        self.error_log.propagate = True

    def access(self, *args: Any) -> None:
        pass
