"""gunicorn's gevent worker, with deadlines on slow clients and a shutdown that loses no request."""

import contextlib
import signal
import socket
from functools import partial
from http import HTTPStatus
from time import monotonic
from typing import Any

import gevent
import gevent.socket
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http import errors, message
from gunicorn.http.unreader import SocketUnreader
from gunicorn.util import http_date
from gunicorn.workers.ggevent import GeventWorker

from yatzy.api import metrics
from yatzy.api.problems import MEDIA_TYPE, problem_body
from yatzy.api.service import let_others_run
from yatzy.errors import Refusal

_POLL_SECONDS = 1.0  # how soon an idle connection notices a shutdown
_BUFFER_BYTES = 65_536
_STATUSES = {errors.LimitRequestLine: 414, errors.LimitRequestHeaders: 431, errors.ExpectationFailed: 417}


class Connection:
    """A client's socket as gunicorn uses it.

    A request has one deadline from its first byte to its last, however it trickles. Writes are
    gathered, so that headers and body cost one system call and one packet.
    """

    def __init__(self, worker: "Worker", client: Any) -> None:
        self._worker, self._socket = worker, client
        self._unsent = b""
        self.send = client.send  # for "100 Continue", which cannot wait
        self.shutdown = client.shutdown
        self._readable = gevent.get_hub().loop.io(client.fileno(), 1)
        client.settimeout(worker.read_timeout)  # for writes
        self.await_request(worker.read_timeout)

    def await_request(self, seconds: float) -> None:
        self._idle, self._deadline = True, monotonic() + seconds

    def begin_request(self) -> None:
        self._idle, self._deadline = False, monotonic() + self._worker.read_timeout

    def recv(self, size: int) -> bytes:
        while (remaining := self._deadline - monotonic()) > 0:
            try:
                # Even if data is there: else one busy connection or long upload starves the others.
                gevent.socket.wait(self._readable, min(remaining, _POLL_SECONDS))
                data: bytes = self._socket.recv(size)
            except TimeoutError:
                if self._idle and not self._worker.alive:
                    break
            else:
                if self._idle:
                    self.begin_request()
                return data
        raise TimeoutError

    def sendall(self, data: bytes) -> None:
        self._unsent += data
        if len(self._unsent) > _BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._unsent:
            data, self._unsent = self._unsent, b""
            self._socket.sendall(data)

    def linger(self) -> None:
        """Hear the client out. Closing with input unread resets the connection, and can lose the answer."""
        self.shutdown(socket.SHUT_WR)
        while self.recv(_BUFFER_BYTES):
            pass

    def close(self) -> None:
        self._readable.close()
        self._socket.close()


class Request(message.Request):  # type: ignore[misc]
    def should_close(self) -> bool:
        """After a body that was late or malformed, nobody knows where the next request starts."""
        return self.body.failed or message.Request.should_close(self)  # type: ignore[no-any-return]


class Worker(GeventWorker):  # type: ignore[misc]
    @property
    def read_timeout(self) -> int:
        return self.app.settings.read_timeout  # type: ignore[no-any-return]

    def patch(self) -> None:
        """Only sockets wait here, so the standard library, with its real threads, is left unpatched."""
        self.sockets: list[Any] = [gevent.socket.socket(fileno=each.sock.detach()) for each in self.sockets]

    def init_signals(self) -> None:
        super().init_signals()
        signal.pthread_sigmask(signal.SIG_SETMASK, ())  # the master blocked some while it forked

    def _log_exception(self, context: object, *exc_info: Any) -> None:
        self.log.error("unhandled exception", exc_info=exc_info)

    def run(self) -> None:
        gevent.get_hub().print_exception = self._log_exception  # gevent's own prints plain text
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
        with contextlib.closing(Connection(self, client)) as connection, contextlib.suppress(OSError):
            try:
                self._converse(address, connection, peer)
            except errors.ParseException as error:
                connection.sendall(_malformed(error))
                connection.flush()
                connection.linger()

    def _converse(self, address: Any, connection: Connection, peer: Any) -> None:
        source, last = SocketUnreader(connection), False
        while not last:
            # StopIteration is gunicorn's sign that the client has left, or that the response is the last.
            try:
                request = Request(self.cfg, source, peer)
            except StopIteration:
                return
            try:
                self.handle_request(address, request, connection, peer)
            except StopIteration:
                last = True
            connection.flush()
            if not _skip(request.body):
                connection.linger()
                return
            if source.buf.tell():  # pipelined
                connection.begin_request()
                let_others_run()
            else:
                connection.await_request(self.cfg.keepalive)


def _skip(body: Any) -> bool:
    """Discard what the application left unread, by the request's deadline. True if the body ended well."""
    try:
        while not body.failed and body.read(_BUFFER_BYTES):
            pass
    except (errors.ParseException, OSError):
        return False
    return not body.failed


def _malformed(error: Exception) -> bytes:
    """The answer to what is not HTTP. The error's text may quote a token, so only its kind is used."""
    status = _STATUSES.get(type(error), 400)
    metrics.count_request("unmatched", "other", str(status), "bad-request", 0)
    body = problem_body(Refusal("bad-request", f"Not a valid HTTP request: {type(error).__name__}."), status)
    return (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nDate: {http_date()}\r\nConnection: close\r\n"
        f"Content-Type: {MEDIA_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body
