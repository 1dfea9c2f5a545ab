"""Advice, and the worker's memory, while other clients make trouble."""

import contextlib
import json
import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks import inputs
from benchmarks.commands import BARE
from benchmarks.figures import alternate, target, targets
from benchmarks.load import CORES, clean, load, peak_megabytes, pin, processes
from benchmarks.serving import one_core, rate
from tests.operation.processes import yatzy
from tests.operation.wire import BODY, BUNDLE, HEALTH, Wire, ask, chunked, post
from tests.server import Server
from yatzy.api.reading import MAX_BATCH_BYTES, MAX_BODY_BYTES

SECONDS = 14  # enough for a slow machine to answer all the batches that then go unread
SIX_COMPUTERS = "/v1/matches", {"players": [{"skill": 0.8}] * 6}
UNREAD_LOG = "a log that nobody reads"
LARGEST = {
    "dice": 6,
    "order": "forced",
    "categories": {f"more_{i}": {"run": 3} for i in range(6)},
}  # in memory
TOO_LARGE = {"extends": "maxi-yatzy"}


def raw(request, size=0):
    path, body = request
    return post(body=json.dumps(body, separators=(",", ":")).encode().ljust(size), path=path)


def stall(data, connections, server, advice, answered=False):
    """Connections that send `data` and then nothing, and never read. They come while advice is under way."""
    with contextlib.ExitStack() as stack:
        for _ in range(connections):
            wire = stack.enter_context(Wire(server, data))
            if answered:
                assert wire.has_spoken(10)
        assert not advice.done(), "the trouble came too late to count"
        assert ask(server, HEALTH).status == 200
        advice.result()


def repeat(data, statuses, server, advice):
    """`data` may be a function that makes it anew each time."""

    def client(_):
        while not advice.done():
            assert ask(server, data() if callable(data) else data).status in statuses

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(client, range(4)))


def new_rules(**changes):
    documents = [*islice(inputs.documents(**changes), 1000)]
    return lambda: raw(("/v1/rulesets", documents.pop()))


def new_puzzles():
    series = count()
    return lambda: (
        b"GET /v1/daily/2024-01-01/puzzles?series=%d HTTP/1.1\r\nHost: yatzy\r\n\r\n" % next(series)
    )


def troubles(requests, costly_cards, without_table):
    simulation, batch = (
        requests[name][0] for name in ("simulation at the limit", "batch of 1,000, `limit` 10")
    )
    estimate, endgame, matches = without_table
    cookie = "Cookie: " + "a" * 8000
    return {
        "nothing else": lambda server, advice: None,
        "200 connections stalled in headers": partial(stall, post()[:30], 200),
        "200 connections stalled in bodies": partial(stall, post()[:-1], 200),
        "1,200 idle connections": partial(stall, HEALTH, 1200),
        "400 uploads stalled at 1 MB": partial(stall, raw(batch, MAX_BATCH_BYTES)[:-1], 400),
        "200 unread downloads of the Swagger bundle": partial(stall, BUNDLE, 200),
        "40 unread answers to batches at the limit": partial(stall, raw(batch), 40, answered=True),
        "4 clients with 32 KB of headers": partial(repeat, post(*[cookie] * 4), [200]),
        "4 clients with 800 KB of headers": partial(repeat, post(*[cookie] * 96), [431]),
        "4 clients with 4,000 one-byte chunks": partial(repeat, chunked(BODY.ljust(4000), size=1), [200]),
        "4 clients with 65,536 one-byte chunks": partial(
            repeat, chunked(BODY.ljust(MAX_BODY_BYTES), size=1), [413]
        ),
        "4 clients with simulations at the limit": partial(repeat, raw(simulation), [200]),
        "4 clients with batches at the limit": partial(repeat, raw(batch), [200]),
        "4 clients with batches of the costliest cards": partial(repeat, raw(costly_cards), [200]),
        "4 clients with goals that are estimated": partial(repeat, raw(estimate), [200]),
        "4 clients with the costliest endgames": partial(repeat, raw(endgame), [200]),
        "4 clients with simulations that solve endgames": partial(repeat, raw(matches), [200]),
        "4 clients with matches of six computers": partial(repeat, raw(SIX_COMPUTERS), [200]),
        "4 clients with new puzzles": partial(repeat, new_puzzles(), [200]),
        "4 clients with new custom rule sets": partial(repeat, new_rules(), [200]),
        "4 clients with the largest custom rule sets": partial(repeat, new_rules(**LARGEST), [200, 429]),
        "4 clients with rules that are too large": partial(repeat, raw(("/v1/rulesets", TOO_LARGE)), [422]),
        UNREAD_LOG: lambda server, advice: None,
    }


def worker_peak(server):
    _, worker = processes(server)
    return peak_megabytes(Path(f"/proc/{worker.pid}/status").read_text())


def hardship():
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with one_core() as service:
        requests = inputs.operations(service, inputs.play(service, "yatzy", 20))
        (costly_cards,) = inputs.last_turns(service, "yahtzee", 1000, costly=True)
    match = {"ruleset": "yahtzee", "players": [{"goal": "win"}, {}]}
    without_table = (
        ("/v1/scorecard", {"ruleset": "yahtzee", "opponents": [{}] * 5}),
        ("/v1/advice", inputs.costliest_endgames()[0]),
        ("/v1/simulations", match),
    )
    targets("Advice p99 on 16 connections, while the one worker also has")
    peaks = {}
    for name, trouble in troubles(requests, costly_cards, without_table).items():
        scene = "os.dup2(os.pipe()[1], 2)" if name == UNREAD_LOG else ""
        patient = Server(BARE, yatzy("serve", after=scene), read_timeout=SECONDS + 1)  # no staller is cut off
        with patient as server, ThreadPoolExecutor() as pool:
            pin(server)
            advice = pool.submit(load, server, requests["advice"], SECONDS)
            pool.submit(beside_wrk, trouble, server, advice).result()
            result, peaks[name] = clean(advice.result()), worker_peak(server)
        figures = f"{result.per_second:,.0f} requests/s; worker {peaks[name]:.0f} MB"
        target(name, figures, result.p99_ms, " ms", at_most=50)
    target("The worker's peak resident memory", "the highest above", max(peaks.values()), " MB", at_most=250)


def beside_wrk(trouble, server, advice):
    os.sched_setaffinity(0, CORES[-1:])  # this thread, and those that it starts
    time.sleep(0.3)  # for wrk to connect
    trouble(server, advice)


def costly_cards():
    targets("The costliest valid card, in times of an ordinary one that is as full")
    with one_core() as service:
        for label, size in ("One request", 0), ("A batch of 1,000", 1000):
            ordinary, costly = (
                inputs.last_turns(service, "yahtzee", size, costly) for costly in (False, True)
            )
            rates = alternate(
                3,
                ordinary=rate(service, ordinary, 2, connections=4),
                costly=rate(service, costly, 2, connections=4),
            )
            figures = f"{1000 / rates['costly']:.2f} ms; ordinary {1000 / rates['ordinary']:.2f} ms"
            target(label, figures, rates["ordinary"] / rates["costly"], at_most=2)


def small_jobs():
    targets("100 simulations of 100 games, while 4 clients loop simulations at the limit")
    with one_core() as service, ThreadPoolExecutor() as pool:
        requests = inputs.operations(service, inputs.play(service, "yatzy", 1))

        def small():
            time.sleep(0.3)
            return [service.post(*requests["simulation of 100"][0]) for _ in range(100)]

        answers = pool.submit(small)
        repeat(raw(requests["simulation at the limit"][0]), [200, 429], service, answers)
    slowest = max(answer.elapsed.total_seconds() for answer in answers.result()) * 1000
    refused = sum(not answer.ok for answer in answers.result())
    target("Refused", f"the slowest took {slowest:.0f} ms", refused, "", at_most=0)
