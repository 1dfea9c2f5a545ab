"""Clients' sockets, with deadlines, and the room that they share: so many places and so many bytes."""

import socket
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

import gevent
import gevent.socket

from yatzy.api.delivery import Shared
from yatzy.errors import Code, Refusal

CONNECTIONS = 1000  # for each worker
BYTES_IN_FLIGHT = 24 << 20
BUFFER_BYTES = 65_536
_GATHERED_BYTES = 16_384  # a larger answer is not worth copying
_POLL_SECONDS = 1.0  # how soon an idle connection notices a shutdown
_PATIENCE_SECONDS = 0.5  # until then a quiet client is likely about to speak, and keeps its place
_STALL_SECONDS = 2.0  # a download that moves less often than this has stalled


class Room:
    """When places or bytes run short, those who have kept the worker waiting longest give way."""

    def __init__(self, places: int, on_shed: Callable[[], object]) -> None:
        self.places, self._on_shed = places, on_shed
        self.connections: set[Connection] = set()
        self.bytes = 0
        self.closing = False

    @property
    def is_crowded(self) -> bool:
        return len(self.connections) > self.places

    def free_places(self) -> None:
        """Idle connections go first, since closing one loses no request."""
        while self.is_crowded:
            long_ago = monotonic() - _PATIENCE_SECONDS
            waiting = (each for each in self.connections if each.is_receiving or each.is_sending)
            if not (slow := [each for each in waiting if each.since < long_ago]):
                return
            min(slow, key=lambda each: (not each.idle, each.since)).drop()

    def free_bytes(self) -> None:
        """An upload can be told to try again. A download cannot, so only one that has stalled is cut off.

        A transfer that stays within an equal share is left alone.
        """
        while self.bytes > BYTES_IN_FLIGHT:
            long_ago = monotonic() - _STALL_SECONDS
            spare = [
                each
                for each in self.connections
                if each.held > BYTES_IN_FLIGHT // CONNECTIONS
                and (each.is_receiving or (each.is_sending and each.since < long_ago))
            ]
            if not spare:
                return
            min(spare, key=lambda each: each.since).shed()
            self._on_shed()

    def require_bytes(self) -> None:
        """Before making a large answer: downloads that are going well may have taken all the room."""
        self.free_bytes()
        if self.bytes > BYTES_IN_FLIGHT:
            self._on_shed()
            raise _no_room()


def _no_room() -> Refusal:
    return Refusal(Code.BUSY, "This worker has no room for another large transfer. Try again shortly.")


class Connection:
    """A client's socket as gunicorn uses it.

    A request has one deadline from its first byte to its last, however it trickles. Writes are
    gathered, so that headers and body cost one system call and one packet.
    """

    def __init__(self, client: socket.socket, room: Room, timeout: float) -> None:
        self._socket, self.room, self._timeout = client, room, timeout
        self.shutdown = client.shutdown
        loop = gevent.get_hub().loop
        self._readable, self._writable = loop.io(client.fileno(), 1), loop.io(client.fileno(), 2)
        self._unsent: list[bytes] = []
        self._sent_ahead = 0
        self._dropped = self._shed = False
        self.held = 0  # bytes of the request or of its answer
        self.await_request(timeout)
        room.connections.add(self)
        room.free_places()

    def await_request(self, seconds: float) -> None:
        self.idle, self.since = True, monotonic()  # and then when a request began, or its answer last moved
        self._deadline = self.since + seconds

    def begin_request(self) -> None:
        self.await_request(self._timeout)
        self.idle = False

    def hold(self, size: int) -> None:
        self.room.bytes += size - self.held
        self.held = size

    @property
    def is_receiving(self) -> bool:
        """Whether it is waiting for the client to send."""
        return bool(self._readable.active)

    @property
    def is_sending(self) -> bool:
        """Whether it is waiting for the client to read."""
        return bool(self._writable.active)

    def drop(self) -> None:
        """End it as if its time were up."""
        self._dropped = True
        self.room.connections.remove(self)
        self._wake()

    def shed(self) -> None:
        """Give up the transfer. An upload is told why."""
        self._shed = True
        self.hold(0)
        self._wake()

    def _wake(self) -> None:
        for watcher in self._readable, self._writable:
            gevent.get_hub().cancel_wait(watcher, TimeoutError())

    def _wait(self, watcher: Any, deadline: float) -> None:
        while not self._dropped and (remaining := deadline - monotonic()) > 0:
            if self._shed:
                self._shed = False
                raise _no_room()
            try:
                gevent.socket.wait(watcher, min(remaining, _POLL_SECONDS))
            except TimeoutError:
                if self.idle and self.room.closing:
                    break
            else:
                if not self._shed:
                    return
        raise TimeoutError

    def recv(self, size: int) -> bytes:
        # Even if data is there: else one busy connection or long upload starves the others.
        self._wait(self._readable, self._deadline)
        data = self._socket.recv(min(size, BUFFER_BYTES))
        if self.idle:
            self.begin_request()
        self.hold(self.held + len(data))
        self.room.free_bytes()
        return data

    def sendall(self, data: bytes) -> None:
        self._unsent.append(data)

    def send(self, data: bytes) -> None:
        """For "100 Continue", which cannot wait."""
        self._write(data)

    def flush(self) -> None:
        parts, self._unsent = self._unsent, []
        self.hold(sum([len(part) for part in parts if type(part) is not Shared]))
        self.room.free_bytes()
        for part in parts if sum(map(len, parts)) > _GATHERED_BYTES else [b"".join(parts)]:
            self._write(part)
        self.hold(0)

    def _write(self, data: bytes) -> None:
        """A client may read as slowly as it likes, but not stop."""
        rest, self._sent_ahead = memoryview(data)[self._sent_ahead :], 0
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except BlockingIOError:
                self.idle, self.since = False, monotonic()
                self._wait(self._writable, self.since + self._timeout)

    def client_has_left(self) -> bool:
        """A client that has only stopped sending still wants its answer, and only a write tells which it is.

        So it is sent the "H" of the answer's "HTTP", to which a closed socket replies with a reset.
        """
        try:
            if not self._sent_ahead and not self._socket.recv(1, socket.MSG_PEEK):
                self._sent_ahead = self._socket.send(b"H")
            return bool(self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def linger(self) -> None:
        """Hear the client out. Closing with input unread resets the connection, and can lose the answer."""
        with suppress(TimeoutError):
            self.shutdown(socket.SHUT_WR)
            while self.recv(BUFFER_BYTES):
                self.hold(0)

    def close(self) -> None:
        self.hold(0)
        self.room.connections.discard(self)
        self._readable.close()
        self._writable.close()
        self._socket.close()
