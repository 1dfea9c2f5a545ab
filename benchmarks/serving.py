"""The service over HTTP, with production defaults: metrics, the request log, CORS and compression all on."""

import time
from contextlib import contextmanager

from benchmarks import inputs, peers
from benchmarks.commands import DATA
from benchmarks.figures import alternate, row, table, target, targets
from benchmarks.load import BROWSER, clean, load, pin
from tests.server import Server

FAMILIES = ("yatzy", "yahtzee", "yatzy-half-forced", "yatzy-sabotage", "generala", "maxi-yatzy")


@contextmanager
def one_core(peer=None, data_dir=DATA):
    with Server(DATA, peers.command(peer)) if peer else Server(data_dir) as server:
        pin(server)
        yield server


def rate(server, requests, seconds=3, **options):
    return lambda: clean(load(server, requests, seconds, **options)).per_second


def serving():
    with one_core() as service, one_core("stock") as stock, one_core("echo") as echo:
        games = inputs.play(service, "yatzy", 60)
        advice = inputs.posts("/v1/advice", games, games.positions)
        rates = alternate(
            5,
            advice=rate(service, advice),
            stock=rate(stock, advice),
            echo=rate(echo, advice),
            browser=rate(service, advice, headers=BROWSER),
            browser_stock=rate(stock, advice, headers=BROWSER),
            batch=rate(service, inputs.batches(games, 1000), connections=4),
            review=rate(service, inputs.reviews(games)),
            daily=rate(service, inputs.dailies(games)),
        )
    targets("Serving, with one worker on one core")
    figures = "{advice:,.0f} requests/s; stock {stock:,.0f}; echo ceiling {echo:,.0f}".format(**rates)
    target("Advice with all options", figures, rates["advice"] / rates["stock"], at_least=2)
    figures = "{browser:,.0f} requests/s; stock {browser_stock:,.0f}".format(**rates)
    target("Advice with a browser's headers", figures, rates["browser"] / rates["browser_stock"], at_least=2)
    positions = 1000 * rates["batch"]
    target(
        "Batch advice, `limit` 1", f"{positions:,.0f} positions/s", positions / rates["stock"], at_least=10
    )
    for name, label in ("review", "A game's review"), ("daily", "A daily with par"):
        figures = f"{rates[name]:,.0f} requests/s"
        target(f"{label}, in advice requests", figures, rates["advice"] / rates[name], at_most=15)


def rule_sets():
    with one_core() as service:
        exact = [rules for rules in service.get("/v1/rulesets").json()["rulesets"] if rules["expected_score"]]
        advice = {rules["id"]: inputs.advice(inputs.play(service, rules["id"], 12)) for rules in exact}
        rates = alternate(3, **{name: rate(service, requests, 1) for name, requests in advice.items()})
    targets("Advice by rule set, as a share of `yatzy`'s speed")
    for dice, floor in (5, 0.75), (6, 0.5):
        if names := [rules["id"] for rules in exact if max(5, rules["dice"]) == dice]:
            slowest = min(names, key=rates.get)
            figures = f"`{slowest}`: {rates[slowest]:,.0f} requests/s; `yatzy` {rates['yatzy']:,.0f}"
            target(
                f"Slowest of {len(names)} with {'up to ' * (dice == 5)}{dice} dice",
                figures,
                rates[slowest] / rates["yatzy"],
                at_least=floor,
            )


def workers():
    with Server(DATA) as one, Server(DATA, workers=2) as two:
        advice = inputs.advice(inputs.play(one, "yatzy", 20))
        options = {"connections": 32, "pinned": False}
        rates = alternate(3, one=rate(one, advice, **options), two=rate(two, advice, **options))
        busy = load(two, advice, 3, **options).cpu_seconds / 3
    table("Workers, sharing the cores with wrk", "One", "Two", "Ratio", "Cores that wrk left the two")
    row(
        f"{rates['one']:,.0f} requests/s",
        f"{rates['two']:,.0f}",
        f"{rates['two'] / rates['one']:.2f}x",
        f"{busy:.2f}",
    )


def endpoints():
    def milliseconds(server, requests, name=""):
        if not requests:
            return ""
        if any(word in name for word in ("simulation", "six computers", "first")):  # too slow to count in 1 s
            began, some = time.perf_counter(), (requests * 3)[: max(3, min(20, len(requests)))]
            for path, body in some:
                (server.post(path, body) if body else server.get(path)).raise_for_status()
            return f"{(time.perf_counter() - began) / len(some) * 1000:.1f}"
        return f"{1000 / rate(server, requests, 1, connections=4)():.2f}"

    with one_core() as service, one_core("echo") as echo:
        families = [inputs.operations(service, inputs.play(service, name, 8)) for name in FAMILIES]
        table("Milliseconds for each request", "Operation", *(f"`{name}`" for name in FAMILIES))
        for name in families[0]:
            row(name, *(milliseconds(service, family[name], name) for family in families))
        table("Milliseconds for each request, whatever the rule set", "Operation", "ms")
        row("echo ceiling", milliseconds(echo, families[0]["advice"]))
        for path in ("/healthz", "/readyz", "/metrics", "/v1/rulesets", "/openapi.json", "/docs", "/"):
            row(f"`{path}`", milliseconds(service, [(path, None)]))
