"""Debian's Firefox and WebKit, which Playwright cannot drive, each through its own remote protocol."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import time

import requests

from tests.server import free_port

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to one


def eventually(attempt, *errors):
    """The first true result of `attempt`, which may raise `errors` until then."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(*errors):
            if result := attempt():
                return result
        time.sleep(0.02)
    raise TimeoutError


@contextlib.contextmanager
def _running(command, home):
    environment = os.environ | {"HOME": str(home)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=environment, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


class Firefox:
    """Marionette: JSON with its length in front, over a socket."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()  # the greeting
        self._send("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def open(self, url):
        self._send("Navigate", url=url)

    def run(self, script):
        return self._send("ExecuteScript", script=script, args=[])

    def click(self, selector):
        self._send(
            "ElementClick", id=self._send("FindElement", using="css selector", value=selector)[_ELEMENT]
        )


class WebKit:
    """WebDriver: JSON over HTTP."""

    def __init__(self, http, url):
        self._http, self._url = http, f"{url}/session"
        self._url += "/" + self._send("", capabilities={})["sessionId"]

    def _send(self, path, **parameters):
        response = self._http.post(self._url + path, json=parameters, timeout=60)
        assert response.ok, response.text
        return response.json()["value"]

    def open(self, url):
        self._send("/url", url=url)

    def run(self, script):
        return self._send("/execute/sync", script=script, args=[])

    def click(self, selector):
        element = self._send("/element", using="css selector", value=selector)[_ELEMENT]
        self._send(f"/element/{element}/click")


@contextlib.contextmanager
def firefox(home):
    port = free_port()
    (home / "user.js").write_text(f'user_pref("marionette.port", {port});\n')
    with (
        _running(["firefox-esr", "--headless", "--marionette", "--profile", home], home),
        eventually(
            lambda: socket.create_connection(("127.0.0.1", port), timeout=60), ConnectionError
        ) as line,
        line.makefile("rwb") as stream,
    ):
        yield Firefox(stream)


@contextlib.contextmanager
def webkit(home):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with _running(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], home), requests.Session() as http:
        http.trust_env = False
        eventually(lambda: http.get(f"{url}/status", timeout=60), requests.ConnectionError)
        yield WebKit(http, url)
