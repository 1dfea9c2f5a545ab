"""The command line against yatzy-solver, and how the server starts."""

import json
import secrets
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import yatzy_solver

from benchmarks import inputs
from benchmarks.figures import alternate, row, table, target, targets
from benchmarks.load import load, megabytes, peak_megabytes
from benchmarks.peers import VARIANT
from tests.operation.processes import yatzy
from tests.server import CACHE, Server, environment

DATA = CACHE / "maxi"  # where `make test-maxi` keeps its tables too
BARE = CACHE / "bare"  # with no chance table, and none for Maxi
MAXI = {"maxi-yatzy-no-saving": 1.5, "maxi-yatzy-75-no-saving": 1.5, "maxi-yatzy": 8, "maxi-yatzy-75": 8}


class Run(NamedTuple):
    output: str
    seconds: float
    peak_mb: float


def run(command):
    # The process reports its own peak, since the one that `wait4` gives starts from its parent's size.
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    began = time.perf_counter()
    printed = subprocess.check_output(
        yatzy(*command.split(), after=report), env=environment(DATA), stderr=subprocess.DEVNULL, text=True
    )
    output, _, status = printed.rpartition("Name:\t")
    return Run(output, time.perf_counter() - began, peak_megabytes(status))


def timed(function):
    began = time.perf_counter()
    function()
    return time.perf_counter() - began


def solve_seconds(names=""):
    lines = run(f"tables build --force --json {names}").output.splitlines()
    return sum(json.loads(line)["solve_seconds"] for line in lines)


def peer_solve_seconds():
    return timed(lambda: yatzy_solver.Solver.build(VARIANT))


@cache
def peer():
    return yatzy_solver.Solver.build(VARIANT)


def solving():
    seconds = alternate(3, peer=peer_solve_seconds, ours=lambda: solve_seconds("yatzy"), every=solve_seconds)
    targets("Solving")
    against = f"yatzy-solver {seconds['peer']:.2f} s"
    target(
        "Solve `yatzy`", f"{seconds['ours']:.3f} s; {against}", seconds["peer"] / seconds["ours"], at_least=90
    )
    share = seconds["every"] / seconds["peer"]
    target("All tables but Maxi's, in solves of the peer", f"{seconds['every']:.2f} s", share, at_most=1)


def maxi():
    before = peer_solve_seconds()
    builds = {name: run(f"tables build --force --json {name}") for name in MAXI}
    unit = (before + peer_solve_seconds()) / 2
    targets(f"Maxi Yatzy, in solves of `yatzy` by yatzy-solver ({unit:.2f} s)")
    for name, build in builds.items():
        result = json.loads(build.output)
        figures = (
            f"value {result['expected_score']:.4f}; solve {result['solve_seconds']:.1f} s, whole command "
            f"{build.seconds:.1f} s; {result['bytes'] / 1e6:,.0f} MB on disk, peak {build.peak_mb:,.0f} MB"
        )
        target(f"`{name}`", figures, result["solve_seconds"] / unit, at_most=MAXI[name])


def simulating():
    run("tables build")
    solver, games = peer(), 3_000_000
    rates = alternate(
        3,
        peer=lambda: 50_000 / timed(lambda: solver.simulate(50_000, secrets.randbits(32))),
        # The same command with one game stands for start-up, which the peer's figure leaves out too.
        ours=lambda: games / (run(f"simulate --games {games}").seconds - run("simulate --games 1").seconds),
    )
    targets("Simulating")
    figures = f"{rates['ours']:,.0f} games/s; yatzy-solver {rates['peer']:,.0f}"
    target("Optimal `yatzy` games", figures, rates["ours"] / rates["peer"], at_least=75)
    small, large = (run(f"simulate --games {count}").peak_mb for count in (10**6, 10**7))
    target(
        "Memory, 10 million games to 1 million",
        f"{large:.0f} MB; {small:.0f} MB",
        large / small,
        at_most=1.05,
    )


def starting():
    def ready(data_dir, **settings):
        with Server(data_dir, workers=2, **settings) as server:
            return server.ready_seconds

    def cold():
        with tempfile.TemporaryDirectory() as directory:
            first, again = (
                ready(Path(directory), NUMBA_CACHE_DIR=None, chance_tables=None) for _ in range(2)
            )
        restarts.append(again)
        return first

    def memory(workers):
        with Server(DATA, workers=workers) as server:
            requests = inputs.operations(server, inputs.play(server, "yatzy", 4))
            for name in ("advice", "review of a game", "daily with par", "batch of 1,000"):
                load(server, requests[name], 2, pinned=False)
            return megabytes(server)

    run("tables build")
    run("tables build --chances yatzy")
    restarts = []
    seconds, large = alternate(3, cold=cold, warm=lambda: ready(DATA)), len(list(DATA.glob("tables/maxi*")))
    one, four = memory(1), memory(4)
    targets("Starting")
    target(
        "Cold start", "compiles, and builds 20 tables and a chance table", seconds["cold"], " s", at_most=35
    )
    target("Warm start", "with those", median(restarts), " s", at_most=2)
    target("Warm start with Maxi", f"with {large} Maxi tables too", seconds["warm"], " s", at_most=2)
    figures = f"{one:,.0f} MB with one, {four:,.0f} MB with four (PSS after load)"
    target("Each added worker", figures, (four - one) / 3, " MB", at_most=60)


def commands():
    run("tables build")
    table("Commands, start-up included", "`yatzy ...`", "Seconds", "Peak MB")
    for command in (
        "--help",
        "openapi",
        "tables list",
        "tables build",
        "tables build --force",
        "daily --from 2027-01-01 --to 2027-01-01",
        "daily --from 2027-01-01 --to 2036-12-31",
        "simulate --games 100",
        *(
            f"simulate --games 1000000 --strategy {name}"
            for name in ("optimal", "classic", "casual", "greedy")
        ),
        *(
            f"simulate --games 100000 --ruleset {name}"
            for name in ("yahtzee", "yatzy-forced", "yatzy-sabotage")
        ),
        "simulate --games 1000000 --skill 0.5",
        "simulate --games 100000 --strategy optimal --goal win --strategy optimal --goal mean",
        "simulate --games 100000 --ruleset yahtzee --goal target --target 250",
        "simulate --games 100000 --ruleset maxi-yatzy --strategy classic",
    ):
        result = run(command)
        row(f"`{command}`", f"{result.seconds:.2f}", f"{result.peak_mb:,.0f}")
