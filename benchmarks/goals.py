"""Playing for goals: building chance tables, what they win, and what requests with a goal cost."""

import json
import os
import secrets
from unittest import mock

import numpy as np

import yatzy
from benchmarks import inputs
from benchmarks.commands import BARE, DATA, peer_solve_seconds, run
from benchmarks.figures import alternate, goal_of, row, table, target, targets
from benchmarks.serving import one_core, rate
from tests.play.matches import calibration_errors, moments

MEAN, WIN = yatzy.Player(), yatzy.Player(goal="win")
PUBLISHED_MINUTES = 48  # arclabs561/games, for Yahtzee's targets


def chance_tables():
    def build(name):
        result = run(f"tables build --force --json --chances {name}")
        reports[name] = json.loads(result.output), result.peak_mb
        return reports[name][0]["solve_seconds"]

    reports, yahtzee = {}, "yahtzee-free-joker"
    seconds = alternate(
        3, peer=peer_solve_seconds, yatzy=lambda: build("yatzy"), yahtzee=lambda: build(yahtzee)
    )
    for file in DATA.glob(f"tables/{yahtzee}.*.chances"):
        file.unlink()  # the other sections measure what a default server has
    targets("Chance tables")
    figures = "{yatzy:.1f} s; yatzy-solver {peer:.2f} s".format(**seconds)
    target(
        "`yatzy`, in the peer's solves of the mean", figures, seconds["yatzy"] / seconds["peer"], at_most=2.5
    )
    report, peak = reports["yatzy"]
    target("Its size", f"peak memory {peak:,.0f} MB", report["bytes"] / 1e6, " MB", at_most=330)
    report, peak = reports[yahtzee]
    figures = f"{report['bytes'] / 1e6:.0f} MB, peak memory {peak:,.0f} MB"
    row(f"`{yahtzee}`", figures, f"**{seconds['yahtzee']:.1f} s**", f"published: {PUBLISHED_MINUTES} minutes")


def engines():
    """`yatzy` with its chance table, and without."""
    run("tables build --chances yatzy")
    for name, data_dir in ("With a table", DATA), ("Without", BARE):
        yield name, load_with(data_dir, "yatzy")


def load_with(data_dir, ruleset):
    with mock.patch.dict(os.environ, YATZY_DATA_DIR=str(data_dir)):
        return yatzy.load(ruleset)


def winning():
    both, seed = dict(engines()), secrets.token_hex(8)
    table("Share of wins against `optimal`, ties shared, and mean total", "Seat", *both, "Target")
    for name, players, least in (
        ("First of two", [WIN, MEAN], 51.5),
        ("Second of two", [MEAN, WIN], 52.1),
        ("First of four", [WIN, MEAN, MEAN, MEAN], 25),
        ("Last of four", [MEAN, MEAN, MEAN, WIN], 25),
    ):
        tabled, bare = (
            each.simulate(2 * 10**6, players).players[players.index(WIN)] for each in both.values()
        )
        verdict = goal_of(name, 100 * tabled.win_share, "%", at_least=least)
        row(name, *(f"{each.win_share:.2%}, {each.mean:.1f}" for each in (tabled, bare)), verdict)

    positions = list(moments(both["With a table"], 4000, seed))
    table(
        "Wins less predicted wins, in points, by tenth",
        "Opponent",
        *(f"{10 * n}%" for n in range(10)),
        "Target",
    )
    for name, engine in both.items():
        for goal, label in ("win", "plays to win"), ("mean", "plays for the mean"):
            errors = 100 * calibration_errors(engine, positions, 300, goal)
            verdict = goal_of(name, np.abs(errors).max(), "", at_most=2) if goal == "win" else ""
            row(f"{name}, {label}", *(f"{error:+.1f}" for error in errors), verdict)


def goal_requests():
    run("tables build --chances yatzy")
    targets("Advice with a goal, in plain advice requests")
    with one_core() as tabled, one_core(data_dir=BARE) as bare:
        for server, ruleset, most in (
            (tabled, "yatzy", 2),
            *((bare, name, 100) for name in ("yatzy", "yahtzee", "yatzy-sabotage", "maxi-yatzy")),
        ):
            games = inputs.play(server, ruleset, 20)
            loads = {"plain": inputs.advice(games)} | {
                name: inputs.advice(inputs.with_goals(games, **goal))
                for name, goal in {
                    "a target": {},
                    "an opponent": {"opponents": 1},
                    "a finished opponent": {"opponents": 1, "finished": True},
                    "five opponents": {"opponents": 5},
                }.items()
            }
            rates = alternate(
                3, **{name: rate(server, each, 2, connections=4) for name, each in loads.items()}
            )
            costs = {name: rates["plain"] / rates[name] for name in loads if name != "plain"}
            figures = "; ".join(f"{name} {cost:.3g}" for name, cost in costs.items())
            target(
                f"`{ruleset}`, {'with a' if server is tabled else 'no'} table",
                figures,
                max(costs.values()),
                at_most=most,
            )
        costliest = inputs.posts("/v1/advice", games._replace(ruleset="yatzy"), inputs.costliest_endgames())
        plain = inputs.advice(inputs.play(bare, "yatzy", 20))
        rates = alternate(3, plain=rate(bare, plain, 2), costliest=rate(bare, costliest, 2, connections=4))
        figures = f"{1000 / rates['costliest']:.1f} ms: six cards with five upper categories open"
        target("`yatzy`'s costliest endgame", figures, rates["plain"] / rates["costliest"], at_most=100)
