"""gunicorn's gevent worker, with deadlines on slow clients and a shutdown that loses no request."""

import contextlib
from functools import partial
from http import HTTPStatus
from time import monotonic
from typing import Any

import gevent
import gevent.socket
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http import RequestParser, errors
from gunicorn.workers.ggevent import GeventWorker

from yatzy.api.problems import MEDIA_TYPE, problem_body
from yatzy.errors import Refusal

_POLL_SECONDS = 1.0  # how soon an idle connection notices a shutdown
_BUFFER_BYTES = 65_536
_STATUSES = {errors.LimitRequestLine: 414, errors.LimitRequestHeaders: 431, errors.ExpectationFailed: 417}


class Connection:
    """A client's socket as gunicorn uses it.

    A request has one deadline from its first byte to its last, however it trickles, and so has a
    response. Writes are gathered, so that headers and body cost one system call and one packet.
    """

    def __init__(self, worker: "Worker", socket: Any) -> None:
        self._worker, self._socket = worker, socket
        self._unsent = b""
        self.send = socket.send  # for "100 Continue", which cannot wait
        self.expired = False
        self.await_request(worker.read_timeout)

    def await_request(self, seconds: float) -> None:
        self._idle, self._deadline = True, monotonic() + seconds

    def recv(self, size: int) -> bytes:
        if not self._idle:
            gevent.sleep(0)  # a long upload must not keep the worker to itself
        while (remaining := self._deadline - monotonic()) > 0:
            self._socket.settimeout(min(remaining, _POLL_SECONDS))
            try:
                data: bytes = self._socket.recv(size)
            except TimeoutError:
                if self._idle and not self._worker.alive:
                    break
            else:
                if self._idle:
                    self._idle, self._deadline = False, monotonic() + self._worker.read_timeout
                return data
        self.expired = True
        raise TimeoutError

    def sendall(self, data: bytes) -> None:
        self._unsent += data
        if len(self._unsent) > _BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._unsent:
            data, self._unsent = self._unsent, b""
            self._socket.settimeout(self._worker.read_timeout)
            self._socket.sendall(data)


class Worker(GeventWorker):  # type: ignore[misc]
    @property
    def read_timeout(self) -> int:
        return self.app.settings.read_timeout  # type: ignore[no-any-return]

    def patch(self) -> None:
        """Only sockets wait here, so the standard library, with its real threads, is left unpatched."""
        self.sockets: list[Any] = [gevent.socket.socket(fileno=each.sock.detach()) for each in self.sockets]

    def run(self) -> None:
        (listener,) = self.sockets
        listener.setblocking(True)  # which for gevent means cooperative
        pool, handle = Pool(self.worker_connections), partial(self.handle, listener.getsockname())
        server = StreamServer(listener, handle, spawn=pool)
        server.max_accept = 1  # leaves the next connection to another worker
        server.start()
        while self.alive:
            self.notify()
            gevent.sleep(0.2)
        # Closing the listener would reset the connections that the kernel has already accepted.
        server.stop_accepting()
        backlog = list(iter(server.do_read, None))
        server.close()
        for connection in backlog:
            pool.spawn(handle, *connection)
        pool.join(self.cfg.graceful_timeout)

    def handle(self, address: Any, client: Any, peer: Any) -> None:
        connection = Connection(self, client)
        with client, contextlib.suppress(OSError):
            try:
                for request in RequestParser(self.cfg, connection, peer):
                    self.handle_request(address, request, connection, peer)
                    connection.flush()
                    if connection.expired:
                        break
                    connection.await_request(self.cfg.keepalive)
                    gevent.sleep(0)  # else one busy keep-alive connection starves the others
            except errors.ParseException as error:
                connection.sendall(_malformed(error))
            except StopIteration:  # gunicorn's sign that the response ends the connection
                pass
            connection.flush()


def _malformed(error: Exception) -> bytes:
    """The answer to a request that is not HTTP. The error's text may quote a token, so only its kind is used."""
    status = _STATUSES.get(type(error), 400)
    body = problem_body(Refusal("bad-request", f"Not a valid HTTP request: {type(error).__name__}."), status)
    head = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nConnection: close\r\nContent-Type: {MEDIA_TYPE}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body
