"""HTTP byte by byte, for what a client library would not send or would hide."""

import contextlib
import json
import select
import socket
from http.client import parse_headers
from typing import Any, NamedTuple

from tests.operation.processes import ADVICE

BODY = json.dumps(ADVICE).encode()
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: yatzy\r\n\r\n"
BUNDLE = b"GET /docs/swagger/swagger-ui-bundle.js HTTP/1.1\r\nHost: yatzy\r\n\r\n"
CHUNKED = "Transfer-Encoding: chunked"


def head(*headers, path="/v1/advice"):
    lines = f"POST {path} HTTP/1.1", "Host: yatzy", "Content-Type: application/json", *headers
    return "\r\n".join([*lines, "", ""]).encode()


def post(*headers, body=BODY, path="/v1/advice"):
    return head(f"Content-Length: {len(body)}", *headers, path=path) + body


def chunked(body, path="/v1/advice", size=5000):
    pieces = [body[first : first + size] for first in range(0, len(body), size)]
    return head(CHUNKED, path=path) + b"".join(b"%x\r\n%s\r\n" % (len(p), p) for p in [*pieces, b""])


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes

    @property
    def problem(self):
        """Its status and code."""
        assert self.headers["Content-Type"] == "application/problem+json"
        problem = json.loads(self.body)
        assert problem["status"] == self.status
        return self.status, problem["code"]


class Wire(contextlib.AbstractContextManager):
    def __init__(self, server, data=b""):
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        self._file = self.socket.makefile("rb")
        self.send = self.socket.sendall
        try:
            self.send(data)
        except OSError:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self._file.close()
        self.socket.close()

    def answer(self, to_head=False):
        if not (line := self._file.readline()):
            raise ConnectionResetError("closed without an answer")
        assert line.startswith(b"HTTP/1."), line
        headers = parse_headers(self._file)
        length = 0 if to_head else int(headers.get("Content-Length", 0))
        body = self._file.read(length)
        assert len(body) == length
        return Answer(int(line.split()[1]), headers, body)

    def has_spoken(self, seconds=0):
        """Whether the server sends something, or closes the connection, within this time."""
        poll = select.poll()  # select() cannot take the numbers of a thousand sockets
        poll.register(self.socket, select.POLLIN)
        return bool(poll.poll(1000 * seconds))

    def rest(self):
        """All that comes until the server closes the connection."""
        return self._file.read()


def ask(server, data):
    with Wire(server, data) as wire:
        return wire.answer()
