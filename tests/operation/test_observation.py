"""Metrics and logs."""

import contextlib
import json
import os
import time

import psutil
import pytest

from tests.operation.processes import (
    ADVICE,
    events,
    eventually,
    json_lines,
    logged,
    metric,
    paused,
    samples,
    workers,
    yatzy,
)
from tests.operation.wire import HEALTH, Wire, ask, head, post
from tests.server import SECRET, TOKEN, YATZY, Server


def test_counts_hold_across_workers_and_outlive_one(data_dir):
    def advise_on_each(running):
        for worker in running:
            with paused(running - {worker}):
                assert [ask(server, post()).status for _ in range(5)] == [200] * 5

    def counts():
        return {
            metric(server, "yatzy_http_requests_total", route="/v1/advice", method="POST", status="200"),
            metric(server, "yatzy_http_request_duration_seconds_count", route="/v1/advice"),
            metric(server, "yatzy_uses_total", ruleset="yatzy", strategy="optimal"),
        }

    with Server(data_dir, workers=2) as server:
        eventually(lambda: len(workers(server)) == 2)
        advise_on_each(first := workers(server))
        assert counts() == {10}
        (victim := first.pop()).kill()
        eventually(lambda: len(workers(server) - {victim}) == 2)
        assert counts() == {10}
        advise_on_each(workers(server))
        assert counts() == {20}
        assert metric(server, "yatzy_build_info") == 1
        assert eventually(lambda: "SIGKILL" in server.log)


def test_no_label_grows_with_client_input(impatient):
    def series(word, day):
        for path in "/", "/v1/rulesets/", "/v1/daily/", "/v1/dice?seed=", "/docs/", "/web/", "/v1/dice?":
            impatient.get(path + word, headers={"X-Request-ID": word, "Origin": f"https://{word}.example"})
        impatient.get(f"/v1/daily/{day}?series={word}")
        impatient.session.request(word.upper(), impatient.url + "/healthz")
        ask(impatient, f"{word}\r\n\r\n".encode())
        for field in "ruleset", "strategy", "declared", word:
            impatient.post("/v1/advice", ADVICE | {field: word})
            impatient.post("/v1/advice/batch", {"positions": [ADVICE], field: word})
            impatient.post("/v1/advice/batch", {"positions": [], field: word})
            impatient.post("/v1/computer-turn", {field: word})
            impatient.post("/v1/simulations", {"games": 1, "players": [{field: word}]})
        samples(impatient)
        return {(sample.name, *sorted(sample.labels.items())) for sample in samples(impatient)}

    first = series("aardvark", "2020-01-01")
    assert "aardvark" not in str(first).lower()
    assert series("zebra", "2020-01-02") == first


def test_malformed_requests_are_counted(impatient):
    before = metric(impatient, "yatzy_http_errors_total", code="bad-request")
    ask(impatient, b"hello\r\n\r\n")
    assert metric(impatient, "yatzy_http_errors_total", code="bad-request") == before + 1


@pytest.mark.parametrize(("sent", "kept"), [("trace-7", True), ('"}\t\x9b{', False), ("a" * 129, False)])
def test_a_request_is_logged_under_its_id(impatient, sent, kept):
    request_id = impatient.get("/v1/rulesets/none", headers={"X-Request-ID": sent}).headers["X-Request-ID"]
    assert (request_id == sent) == kept
    (line,) = logged(impatient, request_id=request_id)
    assert line.items() >= {"event": "request", "level": "info", "method": "GET", "status": 404}.items()
    assert line["route"].startswith("/v1/rulesets/<")


def test_the_log_is_json_without_secrets(impatient):
    response = impatient.get(
        "/v1/daily/2999-01-01?series=private-league", headers={"Authorization": f"Bearer {TOKEN}"}
    )
    seed = response.json()["seed"]
    for path in f"/v1/dice?seed={seed}", f"/v1/dice?token={TOKEN}", f"/{TOKEN}", f"/v1/daily/{SECRET}":
        impatient.get(path)
    impatient.post("/v1/computer-turn", {"seed": seed})
    for data in f"{TOKEN}\r\n\r\n".encode(), head(f"Authorization Bearer {TOKEN}"):
        assert ask(impatient, data).status == 400
    logged(impatient, request_id=impatient.get("/healthz").headers["X-Request-ID"])  # and so all before it
    lines = json_lines(impatient.log)
    assert all(line.keys() >= {"event", "level", "time"} for line in lines)
    assert all(line["request_id"] for line in lines if line["event"] == "request")
    assert {line["level"] for line in lines} == {"info"}
    exposed = impatient.log + impatient.get("/metrics").text
    assert not [secret for secret in (SECRET, TOKEN, seed) if secret in exposed]


def test_failures_are_logged_as_json_and_survived(data_dir):
    faulty = "import yatzy.play.daily.dealer; yatzy.play.daily.dealer.schedule = None"
    with Server(data_dir, yatzy("serve", after=faulty)) as server:
        answer = ask(server, b"GET /v1/daily/today HTTP/1.1\r\nHost: yatzy\r\n\r\n")
        assert answer.problem == (500, "internal-error")
        (line,) = logged(server, level="error")
        assert line["request_id"] == answer.headers["X-Request-ID"]
        assert "TypeError" in line["exception"]

        (worker,) = workers(server)
        worker.rlimit(psutil.RLIMIT_NOFILE, (100, 100))
        with contextlib.ExitStack() as stack:
            for _ in range(100):
                stack.enter_context(Wire(server))
            eventually(lambda: "Too many open files" in server.log)
        assert ask(server, HEALTH).status == 200
        assert events(server).count("unhandled exception") > 1


@pytest.mark.parametrize(
    "scene",
    [
        "reader, writer = os.pipe(); os.dup2(writer, 2); os.close(reader)",
        "os.dup2(os.open('/dev/full', 1), 2)",
    ],
    ids=["no reader", "full disk"],
)
def test_a_log_that_cannot_be_written_fails_no_request(data_dir, scene):
    with Server(data_dir, yatzy("serve", after=scene)) as server:
        assert json.loads(ask(server, post()).body)["best"]["action"] == "hold"
        eventually(lambda: metric(server, "yatzy_log_lines_dropped_total"))


def test_a_log_that_nobody_reads_loses_lines_and_stalls_nothing(data_dir):
    unread = "os.dup2(os.pipe()[1], 2); from yatzy.monitoring import logs; logs.MAX_WAITING_LINES = 100"
    with Server(data_dir, yatzy("serve", after=unread)) as server:
        with Wire(server) as wire:
            for _ in range(1000):
                wire.send(HEALTH)
                assert wire.answer().status == 200
        assert 0 < metric(server, "yatzy_log_lines_dropped_total") < 1000
        (worker,) = workers(server)
        worker.kill()  # which the master logs
        assert ask(server, HEALTH).status == 200
        server.process.terminate()
        assert server.process.wait(15) == 0


@pytest.mark.parametrize("closed", ["2>&-", "<&- >&- 2>&-"])
def test_the_server_runs_with_its_streams_closed(data_dir, closed):
    with Server(data_dir, ["sh", "-c", f'exec "$@" {closed}', "sh", *YATZY, "serve"]) as server:
        assert ask(server, post()).status == 200
        (worker,) = workers(server)
        assert os.path.samefile(f"/proc/{worker.pid}/fd/2", os.devnull)  # noqa: PTH121


def test_a_slow_upload_is_not_the_applications_time(impatient):
    seconds = "yatzy_http_request_duration_seconds_sum"
    before, began = metric(impatient, seconds, route="/v1/advice"), time.monotonic()
    with Wire(impatient, post()[:-1]) as wire:
        time.sleep(1)
        wire.send(post()[-1:])
        assert wire.answer().status == 200
    assert 0 < metric(impatient, seconds, route="/v1/advice") - before < time.monotonic() - began - 0.5


def test_metrics_and_new_workers_need_no_file_that_a_cleaner_could_remove(data_dir):
    with Server(data_dir) as server:
        assert ask(server, post()).status == 200
        (worker,) = workers(server)
        for process in worker, worker.parent():
            shared = [each.path for each in process.memory_maps(False) if each.perms == "rw-s"]
            assert [path for path in shared if not path.startswith("/dev/zero")] == []
