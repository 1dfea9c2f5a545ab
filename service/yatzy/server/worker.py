"""gunicorn's gevent worker, with room for every newcomer and a shutdown that loses no request."""

import contextlib
import resource
import signal
import socket
from functools import partial
from http import HTTPStatus
from typing import Any

import gevent
import gevent.socket
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http import errors
from gunicorn.http.unreader import SocketUnreader
from gunicorn.util import http_date
from gunicorn.workers.ggevent import GeventWorker

from yatzy.api.gate import let_others_run
from yatzy.api.problems import MEDIA_TYPE, problem_body
from yatzy.errors import Code, Refusal
from yatzy.monitoring.metrics import UNMATCHED
from yatzy.server.connection import BUFFER_BYTES, CONNECTIONS, Connection, Room
from yatzy.server.framing import MAX_HEADER_BYTES, MAX_LIST_ITEMS, Request

_MALFORMED = {
    errors.LimitRequestLine: (414, "The URL is too long."),
    errors.LimitRequestHeaders: (
        431,
        f"There may be 100 headers of 8 KiB each and {MAX_HEADER_BYTES // 1024} KiB in all, "
        f"with {MAX_LIST_ITEMS} items in their lists.",
    ),
    errors.ExpectationFailed: (417, "The only expectation that can be met is 100-continue."),
}


class Worker(GeventWorker):  # type: ignore[misc]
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
        # gunicorn reads a dozen settings for each request, each through a slow `__getattr__`.
        self.cfg.__dict__.update({name: setting.get() for name, setting in self.cfg.settings.items()})
        places = min(CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2)
        self._room = Room(places, partial(self.app.metrics.shed.add, "transfer"))
        (listener,) = self.sockets
        listener.setblocking(True)  # which for gevent means cooperative
        # The kernel would queue megabytes for a client that does not read, and charge them to the container.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, BUFFER_BYTES // 2)
        pool = Pool(places + places // 10)  # a newcomer is let in first, and then room is made
        handle = partial(self.handle, listener.getsockname())
        server = StreamServer(listener, handle, spawn=pool)
        server.max_accept = 1  # leaves the next connection to another worker
        server.start()
        while self.alive:
            self.notify()
            self._room.free_places()
            self._room.free_bytes()
            gevent.sleep(0.2)
        self._room.closing = True
        # Closing the listener would reset the connections that the kernel has already accepted.
        server.stop_accepting()
        backlog = list(iter(server.do_read, None))
        server.close()
        for connection in backlog:
            pool.spawn(handle, *connection)
        pool.join(self.cfg.graceful_timeout)

    def handle(self, address: Any, client: Any, peer: Any) -> None:
        plain = socket.socket(fileno=client.detach())  # the connection does its own waiting
        plain.setblocking(False)
        connection = Connection(plain, self._room, self.app.settings.read_timeout)
        with contextlib.closing(connection), contextlib.suppress(OSError, Refusal):
            try:
                ended_well = self._converse(address, connection, peer)
            except errors.ParseException as error:
                ended_well = False
                connection.sendall(self._malformed(error))
            if not ended_well:
                connection.flush()
                connection.linger()

    def _converse(self, address: Any, connection: Connection, peer: Any) -> bool:
        """Answer requests until the last. False if the client may still be sending."""
        source, last = SocketUnreader(connection), False
        while not last:
            # StopIteration is gunicorn's sign that the client has left, or that the response is the last.
            try:
                request = Request(self.cfg, source, peer)
            except StopIteration:
                break
            if self._room.is_crowded:
                request.force_close()
            try:
                self.handle_request(address, request, connection, peer)
            except StopIteration:
                last = True
            body, request.body = request.body, None  # a cycle would keep a failed upload in memory
            connection.flush()
            if not _skip(body, connection):
                return False
            if source.buf.tell():  # pipelined
                connection.begin_request()
                let_others_run()
            else:
                connection.await_request(self.cfg.keepalive)
        return True

    def _malformed(self, error: Exception) -> bytes:
        """The answer to what is not HTTP. The error's text may quote a token, so only its kind is used."""
        status, detail = _MALFORMED.get(
            type(error), (400, f"Not a valid HTTP request: {type(error).__name__}.")
        )
        self.app.metrics.count_request(UNMATCHED, "other", str(status), Code.BAD_REQUEST, 0)
        body = problem_body(Refusal(Code.BAD_REQUEST, detail), status)
        return (
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nDate: {http_date()}\r\nConnection: close\r\n"
            f"Content-Type: {MEDIA_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
        ).encode() + body


def _skip(body: Any, connection: Connection) -> bool:
    """Discard what the application left unread, by the request's deadline. True if the body ended well."""
    with contextlib.suppress(errors.ParseException, OSError, Refusal):
        while not body.failed and body.read(BUFFER_BYTES):
            connection.hold(0)
    return not body.failed
