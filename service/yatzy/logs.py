"""One JSON object a line on stderr, from the service and from the libraries that it runs on."""

import logging
import sys
from typing import Any

import orjson
import structlog
from gunicorn.glogging import Logger
from structlog.processors import JSONRenderer, TimeStamper, add_log_level, format_exc_info
from structlog.stdlib import ExtraAdder, ProcessorFormatter

_STAMPS: list[Any] = [add_log_level, TimeStamper("iso", key="time")]


def logger() -> Any:
    processors = [*_STAMPS, JSONRenderer(orjson.dumps, default=str)]
    return structlog.make_filtering_bound_logger(logging.INFO)(
        structlog.BytesLogger(sys.stderr.buffer), processors, {}
    )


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
    logging.captureWarnings(True)


class GunicornLogger(Logger):  # type: ignore[misc]
    """Hands gunicorn's messages to the root logger. Requests are logged by the application."""

    def setup(self, cfg: Any) -> None:
        self.error_log.setLevel(logging.INFO)
        self.error_log.propagate = True

    def access(self, *args: Any) -> None:
        pass
