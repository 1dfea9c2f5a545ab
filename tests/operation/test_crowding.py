"""A worker with more connections, bytes or heavy jobs than it has room for."""

import contextlib
import json
import resource
import socket

import pytest

from tests.operation.processes import ADVICE, eventually, limit, logged, metric, paused, workers, yatzy
from tests.operation.wire import BUNDLE, HEALTH, Wire, ask, post
from tests.server import Server
from yatzy.api.reading import MAX_BATCH_BYTES
from yatzy.api.service import SIMULATIONS_AT_ONCE
from yatzy.server.connection import BYTES_IN_FLIGHT, CONNECTIONS


def simulation(games):
    return post(body=json.dumps({"games": games}).encode(), path="/v1/simulations")


def batch(positions, size=0, **fields):
    body = json.dumps({"positions": [ADVICE] * positions, **fields}).encode()
    return post(body=body.ljust(size), path="/v1/advice/batch")


@pytest.fixture(scope="module")
def patient(data_dir):
    """One worker with deadlines so long that only crowding ends a connection."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * CONNECTIONS), most))
    with Server(data_dir, idle_timeout=600, read_timeout=600) as server:
        yield server


@pytest.fixture
def connect(patient):
    with contextlib.ExitStack() as stack:
        yield lambda data, server=patient: stack.enter_context(Wire(server, data))


def at_once(server, connect, requests):
    wires = [connect(HEALTH) for _ in requests]
    assert {wire.answer().status for wire in wires} == {200}
    with paused(workers(server)):
        for wire, data in zip(wires, requests, strict=True):
            wire.send(data)
    return wires


def test_idle_connections_make_room_oldest_first_and_before_any_request(patient, connect):
    uploading, idle = connect(post()[:-1]), []
    for _ in range(CONNECTIONS - 1):
        idle.append(connect(HEALTH))
        assert idle[-1].answer().status == 200
    assert not uploading.has_spoken(0.5)  # for so long, a connection that has just spoken keeps its place
    assert not any(map(Wire.has_spoken, idle))
    for _ in range(CONNECTIONS // 5):
        connect(b"")
    assert ask(patient, HEALTH).status == 200
    assert idle[0].has_spoken()
    for wire, data in (uploading, post()[-1:]), (idle[-1], HEALTH):
        wire.send(data)
        assert wire.answer().status == 200


@pytest.mark.parametrize("stall", [b"", post()[:30], post()[:-1]], ids=["silent", "headers", "body"])
def test_stalled_connections_make_room_too(patient, connect, stall):
    for _ in range(CONNECTIONS * 6 // 5):
        connect(stall)
    assert ask(patient, HEALTH).status == 200


def test_room_is_made_before_the_files_run_out(data_dir, connect):
    with Server(data_dir, yatzy("serve", after=limit("NOFILE", 100)), idle_timeout=600) as server:
        for _ in range(150):
            assert connect(HEALTH, server).answer().status == 200
        assert "Too many open files" not in server.log


@pytest.mark.parametrize(
    ("stall", "waves", "count"),
    [(batch(1, MAX_BATCH_BYTES)[:-1], 1, 200), (batch(1000, limit=10), 6, 16)],
    ids=["uploads", "answers"],
)
def test_stalled_transfers_take_bounded_memory(patient, connect, stall, waves, count):
    (worker,) = workers(patient)
    before, shed = worker.memory_info().rss, metric(patient, "yatzy_shed_total", work="transfer")
    small = connect(post()[:-1])
    for _ in range(waves):
        wires = [connect(stall) for _ in range(count)]
        eventually(wires[count // 2].has_spoken)
    eventually(lambda: ask(patient, batch(1000, MAX_BATCH_BYTES)).status == 200)
    assert worker.memory_info().rss - before < 3 * BYTES_IN_FLIGHT
    assert metric(patient, "yatzy_shed_total", work="transfer") > shed
    small.send(post()[-1:])
    assert small.answer().status == 200


def test_downloads_of_a_page_share_one_copy_and_are_all_finished(patient, connect):
    (worker,) = workers(patient)
    whole, before = ask(patient, BUNDLE).body, worker.memory_info().rss
    wires = [connect(BUNDLE) for _ in range(200)]
    eventually(lambda: all(map(Wire.has_spoken, wires)))
    assert worker.memory_info().rss - before < BYTES_IN_FLIGHT
    assert ask(patient, batch(1000)).status == 200
    assert all(wire.answer().body == whole for wire in wires)


def test_answers_that_are_being_read_are_finished_and_new_batches_wait(patient, connect):
    request, reading = batch(1000, limit=10), {}
    whole = ask(patient, request).body

    def read_on(size):
        for wire, received in reading.items():
            if wire.has_spoken():
                received += (data := wire.socket.recv(size))
                assert data, "cut off"

    for _ in range(100):
        wire = connect(request)
        if (start := wire.socket.recv(12)) != b"HTTP/1.1 200":
            break
        reading[wire] = bytearray()
        read_on(10_000)
    assert start == b"HTTP/1.1 429"
    while any(len(received) < len(whole) for received in reading.values()):
        read_on(len(whole))
    assert len(reading) >= BYTES_IN_FLIGHT // len(whole)


def test_an_upload_that_is_cut_off_is_told_to_try_again(connect):
    first, *_, last = [connect(batch(1, MAX_BATCH_BYTES)[:-1]) for _ in range(50)]
    answer = first.answer()
    assert (answer.problem, answer.headers["Retry-After"]) == ((429, "busy"), "1")
    last.send(b" ")
    assert last.answer().status == 200


@pytest.mark.parametrize(
    ("work", "large", "small", "count"),
    [("simulation", simulation(100_000), simulation(100), 6), ("batch", batch(1000), batch(10), 60)],
    ids=["simulations", "batches"],
)
def test_large_jobs_are_shed_and_small_ones_are_not(patient, connect, work, large, small, count):
    before = metric(patient, "yatzy_shed_total", work=work)
    answers = [wire.answer() for wire in at_once(patient, connect, [*[large] * count, *[small] * 4, post()])]
    shed = [answer for answer in answers[:count] if answer.status != 200]
    assert {answer.status for answer in answers[count:]} == {200}
    assert 0 < len(shed) < count
    assert {(answer.problem, answer.headers["Retry-After"]) for answer in shed} == {((429, "busy"), "1")}
    assert metric(patient, "yatzy_shed_total", work=work) == before + len(shed)
    assert ask(patient, large).status == 200


def test_a_small_simulation_goes_in_between_the_steps_of_large_ones(patient, connect):
    large = at_once(patient, connect, [simulation(100_000)] * SIMULATIONS_AT_ONCE)
    assert ask(patient, simulation(100)).status == 200
    assert not any(map(Wire.has_spoken, large))
    assert {wire.answer().status for wire in large} == {200}


def test_a_small_batch_does_not_wait_for_a_line_of_large_ones(patient, connect):
    answers = [wire.answer() for wire in at_once(patient, connect, [*[batch(1000)] * 16, batch(10)])]
    assert {answer.status for answer in answers} == {200}
    *large, small = (
        logged(patient, request_id=answer.headers["X-Request-ID"])[0]["time"] for answer in answers
    )
    assert small < sorted(large)[4]


@pytest.mark.parametrize("job", [simulation(100_000), batch(1000)], ids=["simulation", "batch"])
def test_work_stops_for_a_client_that_has_left(patient, job):
    before = metric(patient, "yatzy_http_errors_total", code="client-left")
    with paused(workers(patient)), Wire(patient, job):
        pass
    eventually(lambda: metric(patient, "yatzy_http_errors_total", code="client-left") == before + 1)
    logged(patient, code="client-left")


def test_work_goes_on_for_a_client_that_has_only_stopped_sending(connect):
    wire = connect(simulation(10_000) + simulation(5000))
    wire.socket.shutdown(socket.SHUT_WR)
    assert [json.loads(wire.answer().body)["games"] for _ in range(2)] == [10_000, 5000]
