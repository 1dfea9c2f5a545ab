"""`yatzy serve`: everything is loaded once, then gunicorn forks workers that share it."""

import gc
import logging
import os
import resource
import signal
import socket
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from yatzy.errors import SetupError
from yatzy.loading.secret import find_daily_secret
from yatzy.loading.settings import Settings
from yatzy.monitoring import counts, logs
from yatzy.server.connection import CONNECTIONS

if TYPE_CHECKING:
    from yatzy.monitoring.metrics import Metrics

GRACE_SECONDS = 20


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: WSGIApplication, settings: Settings, metrics: "Metrics") -> None:
        self.app, self.settings, self.metrics = app, settings, metrics
        super().__init__()

    def load_config(self) -> None:
        host, port = self.settings.host, self.settings.port
        options: dict[str, Any] = {
            "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": self.settings.workers,
            "worker_class": "yatzy.server.worker.Worker",
            "logger_class": logs.GunicornLogger,
            "preload_app": True,
            "keepalive": self.settings.idle_timeout,
            "graceful_timeout": GRACE_SECONDS,
            "worker_tmp_dir": _heartbeat_directory(self.settings),
            "pre_fork": _give_row,
            "post_fork": lambda master, worker: counts.use_row(worker.row),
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
        wanted = 2 * CONNECTIONS if most == resource.RLIM_INFINITY else min(most, 2 * CONNECTIONS)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, wanted), most))
        super().run()


def _give_row(master: Any, worker: Any) -> None:
    worker.row = counts.free_row({other.row for other in master.WORKERS.values()})


def serve(settings: Settings) -> None:
    _require_free_port(settings)
    gc.disable()  # start-up makes much that lasts and little garbage
    from yatzy.api.app import create_app
    from yatzy.loading.loader import Loader
    from yatzy.play.daily.dealer import Dealer

    with logs.to_stderr():
        log = logging.getLogger("yatzy")
        loader = Loader(settings, log.info, bars=sys.stderr.isatty())
        dealer = Dealer(find_daily_secret(settings, log.warning))
        app = create_app(settings, loader.engines(), dealer)
        gc.freeze()  # so that collections in workers do not copy the pages that they share
        gc.enable()
        Server(app, settings, app.extensions["yatzy"].metrics).run()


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


def _heartbeat_directory(settings: Settings) -> str:
    """gunicorn gives each worker a file without a name, and touches it often, so memory comes first."""
    places = Path("/dev/shm"), Path(os.environ.get("TMPDIR") or "/tmp"), settings.data_dir
    for place in places:
        if os.access(place, os.W_OK | os.X_OK):
            return str(place)
    raise SetupError(f"Workers need a writable directory: one of {', '.join(map(str, places))}.")
