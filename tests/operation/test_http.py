"""The server below the endpoints: framing, limits and slow clients."""

import contextlib
import json
import socket

import pytest

from tests.operation.processes import ADVICE
from tests.operation.wire import BODY, CHUNKED, HEALTH, Wire, ask, chunked, head, post
from tests.server import TOKEN, Server
from yatzy.api.reading import MAX_BATCH_BYTES, MAX_BODY_BYTES
from yatzy.server.framing import MAX_CHUNKS

BATCH = json.dumps({"positions": [ADVICE]}).encode()


@pytest.mark.parametrize("frame", [post, chunked])
@pytest.mark.parametrize(
    ("path", "body", "most"),
    [("/v1/advice", BODY, MAX_BODY_BYTES), ("/v1/advice/batch", BATCH, MAX_BATCH_BYTES)],
    ids=["advice", "batch"],
)
def test_a_body_may_reach_its_limit_and_not_pass_it(server, frame, path, body, most):
    with Wire(server, frame(body=body.ljust(most + 1), path=path)) as wire:
        answer = wire.answer()
        assert answer.problem == (413, "too-large")
        assert f"{most:,}".encode() in answer.body
        wire.send(frame(body=body.ljust(most), path=path))
        assert wire.answer().status == 200


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    assert ask(server, head(f"Content-Length: {10**30}")).problem == (413, "too-large")


def test_an_endless_chunked_body_is_refused_before_it_ends(server):
    request = head(CHUNKED) + b"ffffffffff\r\n" + b" " * 2 * MAX_BODY_BYTES
    assert ask(server, request).problem == (413, "too-large")


@pytest.mark.parametrize("connection", ["keep-alive", "close"])
def test_a_client_that_sends_everything_first_still_hears_the_refusal(server, connection):
    request = post(f"Connection: {connection}", body=b" " * 20_000_000)
    assert ask(server, request).problem == (413, "too-large")


MALFORMED = {
    "not HTTP": (b"hello\r\n\r\n", 400),
    "TLS": (b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03\r\n\r\n", 400),
    "HTTP/2": (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400),
    "bare line feeds": (b"GET /healthz HTTP/1.1\nHost: yatzy\n\n", 400),
    "no colon": (head(f"Authorization Bearer {TOKEN}"), 400),
    "null in a header": (head(f"Authorization: Bearer {TOKEN}\0"), 400),
    "negative length": (head("Content-Length: -1"), 400),
    "5,000-digit length": (head("Content-Length: " + "9" * 5000), 400),
    "two lengths": (post("Content-Length: 1"), 400),
    "length and chunks": (post(CHUNKED), 400),
    "unknown coding": (head("Transfer-Encoding: rot13"), 400),
    "bad chunk size": (head(CHUNKED) + b"zz\r\n" + HEALTH, 400),
    "bad chunk end": (head(CHUNKED) + b"2\r\n{}xx" + HEALTH, 400),
    "bad trailer": (head(CHUNKED) + b"2\r\n{}\r\n0\r\nno colon\r\n\r\n" + HEALTH, 400),
    "long URL": (head(path="/" + "a" * 10_000), 414),
    "unknown expectation": (post("Expect: miracles"), 417),
    "long header": (head("Cookie: " + "a" * 10_000), 431),
    "many headers": (head(*["Cookie: a"] * 200), 431),
    "many long headers": (head(*["Cookie: " + "a" * 8000] * 6), 431),
    "long lists": (head(*["Accept-Encoding: " + "a," * 100] * 3), 431),
    "long trailers": (head(CHUNKED) + b"2\r\n{}\r\n0\r\n" + b"A: %s\r\n" % (b"a" * 8000) * 20 + b"\r\n", 400),
    "endless headers": (head("Cookie: " + "a" * 10_000_000), 431),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_malformed_http_gets_one_problem_and_ends_the_connection(server, case):
    data, status = MALFORMED[case]
    with Wire(server, data) as wire:
        answer = wire.answer()
        assert answer.problem == (status, "bad-request")
        assert answer.headers["Connection"] == "close"
        assert TOKEN.encode() not in answer.body
        assert wire.rest() == b""


def test_headers_may_reach_their_limit(server):
    assert ask(server, post(*["Cookie: " + "a" * 8000] * 4, body=BODY.ljust(MAX_BODY_BYTES))).status == 200


def test_a_body_may_come_in_tiny_chunks_but_not_in_too_many(server):
    assert ask(server, chunked(BODY.ljust(MAX_CHUNKS), size=1)).status == 200
    answer = ask(server, chunked(BODY.ljust(MAX_CHUNKS + 1), size=1))
    assert (answer.problem, answer.headers["Connection"]) == ((413, "too-large"), "close")
    assert b"4,096 chunks" in answer.body


@pytest.mark.parametrize(
    "data",
    [post(body=BODY + b" ")[:-1], chunked(BODY)[:-5], chunked(BODY)[:-2]],
    ids=["length", "chunks", "end"],
)
def test_a_body_that_is_cut_short_is_refused_though_it_parses(server, data):
    with Wire(server, data) as wire:
        wire.socket.shutdown(socket.SHUT_WR)
        assert wire.answer().problem == (400, "bad-request")


def test_a_malformed_body_that_nobody_reads_gets_no_second_answer(server):
    with Wire(server, head(CHUNKED, path="/nowhere") + b"zz\r\n" + HEALTH) as wire:
        assert wire.answer().status == 404
        assert wire.rest() == b""


@pytest.mark.parametrize(
    "start", [b"OPTIONS *", b"CONNECT yatzy:80", b"GET /%ff%00", b"GET //", b"BREW /healthz", b"GET /?%"]
)
@pytest.mark.parametrize("host", [b"yatzy", b"[", b"\xff..:x", b""])
def test_odd_requests_are_no_server_errors(server, start, host):
    assert ask(server, start + b" HTTP/1.1\r\nHost: " + host + b"\r\n\r\n").status < 500


def test_expect_continue(server):
    with Wire(server, head(f"Content-Length: {len(BODY)}", "Expect: 100-continue")) as wire:
        assert wire.answer().status == 100
        wire.send(BODY)
        assert json.loads(wire.answer().body) == server.post("/v1/advice", ADVICE).json()


def test_pipelined_requests_are_answered_in_order(server):
    requests = [
        post(f"X-Request-ID: number-{n}", path="/nowhere" if n % 3 else "/v1/advice") for n in range(30)
    ]
    with Wire(server, b"".join(requests)) as wire:
        wire.socket.shutdown(socket.SHUT_WR)
        for n in range(30):
            answer = wire.answer()
            assert (answer.status, answer.headers["X-Request-ID"]) == (404 if n % 3 else 200, f"number-{n}")
        assert wire.rest() == b""


@pytest.mark.parametrize("path", ["/v1/rulesets", "/v1/daily/2020-01-01", "/docs", "/nowhere"])
def test_head_is_get_without_the_body(server, path):
    request = f" {path} HTTP/1.1\r\nHost: yatzy\r\n\r\n".encode()
    with Wire(server, b"HEAD" + request + b"GET" + request) as wire:
        bare, full = wire.answer(to_head=True), wire.answer()
    assert bare.status == full.status
    assert int(bare.headers["Content-Length"]) == len(full.body) > 0


def test_http_1_0(server):
    with Wire(server, b"GET /healthz HTTP/1.0\r\n\r\n") as wire:
        assert wire.answer().status == 200
        assert wire.rest() == b""


def test_stalled_connections_are_closed_while_others_are_served(impatient):
    stalls = (
        [  # what is sent, and the statuses that come before the end
            (b"", []),
            (post()[:30], []),
            (post()[:-1], [408]),
            (chunked(BODY)[:-9], [408]),
            (post(path="/nowhere")[:-1], [404]),
            (HEALTH + post()[:30], [200]),
            (HEALTH + post()[:-1], [200, 408]),
        ]
        * 29
    )
    with contextlib.ExitStack() as stack:
        idle = stack.enter_context(Wire(impatient, HEALTH))
        assert idle.answer().status == 200
        wires = [stack.enter_context(Wire(impatient, data)) for data, _ in stalls]
        trickle = stack.enter_context(Wire(impatient, head("Content-Length: 300")))
        for _ in range(299):
            assert ask(impatient, post()).status == 200
            if trickle.has_spoken(0.1):
                break
            trickle.send(b" ")
        else:
            pytest.fail("Each byte renewed the deadline.")
        answer = trickle.answer()
        assert (answer.problem, answer.headers["Connection"]) == ((408, "request-timeout"), "close")
        for wire, (_, statuses) in zip(wires, stalls, strict=True):
            assert [wire.answer().status for _ in statuses] == statuses
            assert wire.rest() == b""
        idle.send(HEALTH)  # between requests, the longer deadline holds
        assert idle.answer().status == 200


def test_an_idle_connection_is_closed(data_dir):
    with Server(data_dir, idle_timeout=1, read_timeout=600, access_log="false") as server:
        with Wire(server, HEALTH) as wire:
            assert wire.answer().status == 200
            assert wire.rest() == b""
        assert "/healthz" not in server.log
