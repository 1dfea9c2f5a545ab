"""`yatzy serve`: everything is loaded once, then gunicorn forks workers that share it."""

import contextlib
import gc
import logging
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from yatzy import litter, logs
from yatzy.errors import SetupError
from yatzy.settings import Settings

GRACE_SECONDS = 20
CONNECTIONS = 1000  # for each worker; more wait their turn
_SCRATCH_BYTES = 1 << 18  # for each worker's metrics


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
            "worker_connections": CONNECTIONS,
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

    def run(self) -> None:
        # A new worker has its master's handlers for a moment, and would miss a signal to stop.
        stops = signal.SIGTERM, signal.SIGINT, signal.SIGQUIT
        os.register_at_fork(
            before=partial(signal.pthread_sigmask, signal.SIG_BLOCK, stops),
            after_in_parent=partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, stops),
        )
        files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError):  # the hard limit is lower
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, 2 * CONNECTIONS), most))
        super().run()


def serve(settings: Settings) -> None:
    _require_free_port(settings)
    logs.configure_standard_logging()
    gc.disable()  # start-up makes much that lasts and little garbage
    from yatzy.play.daily import Dealer
    from yatzy.startup import Startup

    log = logging.getLogger("yatzy")
    startup = Startup(settings, log.info, bars=sys.stderr.isatty())
    dealer = Dealer(settings.find_daily_secret(log.warning))
    engines = startup.engines(background=True)
    with litter.temporary(partial(_scratch_directory, settings)) as (_, scratch):
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(scratch)  # before the metrics are imported
        from yatzy.api.app import create_app
        from yatzy.api.service import Service

        app = create_app(Service(settings, engines, dealer))
        gc.freeze()  # so that collections in workers do not copy the pages that they share
        gc.enable()
        Server(app, settings, str(scratch)).run()


def _require_free_port(settings: Settings) -> None:
    """Say so now, and not after the tables are built."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((settings.host, settings.port))
    except (OSError, TypeError) as error:
        place = f"host {settings.host!r}, port {settings.port} (YATZY_HOST, YATZY_PORT, --host, --port)"
        raise SetupError(f"Cannot listen on {place}: {getattr(error, 'strerror', error)}.") from None


def _scratch_directory(settings: Settings) -> tuple[int, str]:
    """For workers' metrics. They are mapped, so a full disk would kill a worker, and memory comes first."""
    parents = Path("/dev/shm"), Path(os.environ.get("TMPDIR") or "/tmp"), settings.data_dir
    for parent in parents:
        with contextlib.suppress(OSError):
            litter.sweep(parent.glob(".yatzy-run-*"))
            if shutil.disk_usage(parent).free > _SCRATCH_BYTES * settings.workers:
                path = tempfile.mkdtemp(prefix=".yatzy-run-", dir=parent)
                return os.open(path, os.O_RDONLY), path
    raise SetupError(f"Metrics need a writable directory with room: one of {', '.join(map(str, parents))}.")
