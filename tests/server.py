"""The real `yatzy` command and server as child processes, for tests and benchmarks."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

ROOT = Path(__file__).parents[1]
CACHE = ROOT / ".cache"
KERNELS = CACHE / "kernels"  # shared, so that only the first process compiles
SECRET = "example-secret-0123456789abcdef0"
TOKEN = "operator-token-0123456789abcdef0"
YATZY = [sys.executable, "-m", "yatzy"]


def environment(data_dir, **settings):
    """`settings` are lower-case for YATZY_* settings and upper-case for other variables. None unsets."""
    settings = {
        "data_dir": data_dir,
        "daily_secret": SECRET,
        "chance_tables": "none",
        "NUMBA_CACHE_DIR": KERNELS,
    } | settings
    variables = {name: value for name, value in os.environ.items() if not name.startswith("YATZY_")}
    variables |= {
        name if name.isupper() else f"YATZY_{name.upper()}": value for name, value in settings.items()
    }
    return {name: str(value) for name, value in variables.items() if value is not None}


def run_yatzy(*arguments, data_dir, timeout=600, **settings):
    command = [*YATZY, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(data_dir, **settings), capture_output=True, text=True, timeout=timeout
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """`with Server(data_dir, workers=2) as server:` waits until it is ready, and stops it afterwards."""

    def __init__(self, data_dir, command=(*YATZY, "serve"), **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command, self._environment = (
            command,
            environment(data_dir, **{"port": self.port, "workers": 1} | settings),
        )

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self._log = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "log"
            self.session = stack.enter_context(requests.Session())
            self.session.trust_env = False
            began = time.perf_counter()
            with self._log.open("wb") as log:
                self.process = subprocess.Popen(
                    self._command, env=self._environment, stdout=log, stderr=log, start_new_session=True
                )
            stack.callback(self._stop)
            while not self._answers():
                assert self.process.poll() is None, self.log
                assert time.perf_counter() - began < 180, self.log
                time.sleep(0.02)
            self.ready_seconds = time.perf_counter() - began
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()

    def _answers(self):
        with contextlib.suppress(requests.ConnectionError):
            return self.get("/readyz", headers={"Connection": "close"}).ok

    def _stop(self):
        self.session.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            raise

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path, **options):
        return self.session.get(self.url + path, timeout=60, **options)

    def post(self, path, json=None, **options):
        return self.session.post(self.url + path, json=json, timeout=60, **options)
