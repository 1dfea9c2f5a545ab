"""Stopping and restarting the server."""

import contextlib
import os
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.operation.processes import events, eventually, json_lines, metric, paused, workers, yatzy
from tests.operation.wire import HEALTH, Wire, ask, post
from tests.server import Server


def assert_clean_exit(server):
    """Workers that outstay the grace period are killed, and then never say that they are exiting."""
    assert server.process.wait(60) == 0
    said = [event.split()[0] for event in events(server)]
    assert said.count("Booting") == said.count("Worker"), server.log
    assert {line["level"] for line in json_lines(server.log)} == {"info"}, server.log


@contextlib.contextmanager
def load(server):
    """Clients on new and on kept connections. Yields, for each request, when it was sent and its status."""
    results, stopped = [], False

    def client(keep):
        while not stopped:
            sent = float("inf")
            try:
                with Wire(server) as wire:
                    while not stopped:
                        sent = float("inf")
                        wire.send(post(f"Connection: {'keep-alive' if keep else 'close'}"))
                        sent, answer = time.monotonic(), wire.answer()
                        results.append((sent, answer.status))
                        if answer.headers["Connection"] == "close":
                            break
            except ConnectionRefusedError:
                results.append((sent, "refused"))
                return
            except ConnectionError:
                results.append((sent, "reset"))

    with ThreadPoolExecutor(8) as pool:
        clients = [pool.submit(client, keep) for keep in [True, False] * 4]
        try:
            eventually(lambda: len(results) > 200)
            yield results
        finally:
            stopped = True
    for finished in clients:
        finished.result()


def test_sigterm_under_load_loses_no_request(data_dir):
    with Server(data_dir, workers=2, idle_timeout=600) as server:
        with load(server) as results:
            signalled = time.monotonic()
            server.process.terminate()
            assert_clean_exit(server)
        assert {status for sent, status in results if sent <= signalled} == {200}
        statuses = [status for _, status in results]
        logged = Counter(line["status"] for line in json_lines(server.log) if "status" in line)
        assert statuses.count(200) == server.log.count('"/v1/advice"'), (Counter(statuses), logged)
        # Only a connection made in the instant that the port closes is reset: one for each client at most.
        assert statuses.count("reset") <= statuses.count("refused") == 8
        assert set(statuses) <= {200, "reset", "refused"}


def test_sigterm_finishes_queued_and_running_requests_and_drops_idle_connections(data_dir):
    with Server(data_dir, idle_timeout=600) as server, contextlib.ExitStack() as stack:
        (worker,) = workers(server)
        idle, uploading, simulating = wires = [stack.enter_context(Wire(server, HEALTH)) for _ in range(3)]
        assert {wire.answer().status for wire in wires} == {200}
        uploading.send(post()[:-5])
        simulating.send(post(body=b'{"games": 100000}', path="/v1/simulations"))
        with paused([worker]):
            queued = [stack.enter_context(Wire(server, post())) for _ in range(50)]
            worker.terminate()  # so that it knows of the shutdown before it sees the queue
            server.process.terminate()
        assert {wire.answer().status for wire in [*queued, simulating]} == {200}
        assert idle.rest() == b""
        with pytest.raises(ConnectionRefusedError):
            ask(server, HEALTH)
        uploading.send(post()[-5:])
        assert uploading.answer().status == 200
        assert_clean_exit(server)


def test_sigterm_reaches_a_worker_that_is_still_booting(data_dir):
    slow_second = "forks = []; os.register_at_fork(before=lambda: forks.append(1), after_in_child=dawdle)"
    dawdle = "def dawdle(): len(forks) > 1 and time.sleep(1)"
    with Server(data_dir, yatzy("serve", after=f"{dawdle}\n{slow_second}"), workers=2) as server:
        eventually(lambda: len(workers(server)) == 2)
        server.process.terminate()
        assert_clean_exit(server)


def test_ctrl_c_stops_at_once(data_dir):
    with Server(data_dir, yatzy("serve"), read_timeout=600) as server, Wire(server, HEALTH) as wire:
        assert wire.answer().status == 200
        wire.send(post()[:-5])
        os.killpg(server.process.pid, signal.SIGINT)  # as a terminal does
        assert_clean_exit(server)


def test_sighup_replaces_the_workers_and_loses_nothing(impatient):
    (old,) = workers(impatient)
    before = metric(impatient, "yatzy_http_requests_total", route="/v1/advice")
    with load(impatient) as results:
        impatient.process.send_signal(signal.SIGHUP)
        eventually(lambda: old not in workers(impatient))
    assert {status for _, status in results} == {200}
    assert metric(impatient, "yatzy_http_requests_total", route="/v1/advice") == before + len(results)


def test_workers_follow_a_killed_master(data_dir):
    with Server(data_dir) as server:
        (worker,) = workers(server)
        server.process.kill()

        def gone():
            with contextlib.suppress(psutil.NoSuchProcess):
                return worker.status() == psutil.STATUS_ZOMBIE
            return True

        eventually(gone)
