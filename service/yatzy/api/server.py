"""`yatzy serve`: everything is loaded once, then gunicorn forks workers that share it."""

import gc
import os
import shutil
import socket
import sys
import tempfile
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from yatzy import logs
from yatzy.errors import SetupError
from yatzy.settings import Settings

GRACE_SECONDS = 20


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: WSGIApplication, settings: Settings, scratch: str | None = None) -> None:
        self.app, self.settings, self.scratch = app, settings, scratch
        super().__init__()

    def load_config(self) -> None:
        host, port = self.settings.host, self.settings.port
        options: dict[str, Any] = {
            "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": self.settings.workers,
            "worker_class": "yatzy.api.worker.Worker",
            "logger_class": logs.GunicornLogger,
            "preload_app": True,
            "keepalive": self.settings.idle_timeout,
            "graceful_timeout": GRACE_SECONDS,
            "worker_tmp_dir": self.scratch,
            "control_socket_disable": True,
            "sendfile": False,
            "http_parser": "python",
            "forwarded_allow_ips": "",  # no answer depends on the scheme or on a proxy's prefix
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self.app


def serve(settings: Settings) -> None:
    _require_free_port(settings)
    logs.configure_standard_logging()
    master, scratch = os.getpid(), _scratch_directory(settings)
    try:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = scratch
        gc.disable()  # start-up makes much that lasts and little garbage
        app = _load(settings)
        gc.freeze()  # so that collections in workers do not copy the pages that they share
        gc.enable()
        Server(app, settings, scratch).run()
    finally:
        if os.getpid() == master:  # workers leave through here too
            shutil.rmtree(scratch, ignore_errors=True)


def _load(settings: Settings) -> WSGIApplication:
    from yatzy.api.app import create_app
    from yatzy.api.service import Service
    from yatzy.play.daily import Dealer
    from yatzy.startup import Startup

    log = logs.logger()
    startup = Startup(settings, log.info, bars=sys.stderr.isatty())
    dealer = Dealer(settings.find_daily_secret(log.warning))
    return create_app(Service(settings, startup.engines(background=True), dealer))


def _require_free_port(settings: Settings) -> None:
    """Say so now, and not after the tables are built."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((settings.host, settings.port))
    except (OSError, TypeError) as error:
        raise SetupError(
            f"Cannot listen on --host {settings.host} --port {settings.port}: {error}."
        ) from None


def _scratch_directory(settings: Settings) -> str:
    """For workers' metrics and heartbeats. On a read-only root, only the data directory can hold it."""
    try:
        return tempfile.mkdtemp(prefix="yatzy-")
    except OSError:
        return tempfile.mkdtemp(prefix=".run-", dir=settings.data_dir)
