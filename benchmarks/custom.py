"""Rule sets that come in requests: how soon they give advice, and what many of them do to a worker."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from benchmarks import inputs
from benchmarks.commands import BARE, peer_solve_seconds, timed
from benchmarks.figures import alternate, target, targets
from benchmarks.load import clean, load, megabytes
from benchmarks.serving import one_core, rate
from tests.server import Server

FIRST_ROLL = {"dice": [1, 3, 3, 5, 6], "rolls_left": 2}


def make(server, document):
    answer = server.post("/v1/rulesets", document)
    answer.raise_for_status()
    return answer.json()["id"]


def advise(server, ruleset):
    server.post("/v1/advice", FIRST_ROLL | {"ruleset": ruleset}).raise_for_status()


def custom_rulesets():
    documents = inputs.documents()
    targets("Custom rule sets of `yatzy`'s size")
    with one_core(data_dir=BARE) as one, one_core(data_dir=BARE) as other:
        ids = [make(other, each) for each in islice(documents, 5)]
        seconds = alternate(
            5,
            peer=peer_solve_seconds,
            document=lambda: timed(lambda: advise(one, make(one, next(documents)))),
            id=lambda: timed(lambda: advise(one, ids.pop())),
            refusal=lambda: timed(lambda: one.post("/v1/rulesets", {"extends": "maxi-yatzy"})),
        )
        for name, label in (
            ("document", "From a new document to its first advice"),
            ("id", "First advice on a server that has only the id"),
            ("refusal", "Refusing Maxi Yatzy"),
        ):
            figures = f"{1000 * seconds[name]:.0f} ms; yatzy-solver solves in {seconds['peer']:.2f} s"
            target(label, figures, seconds[name] / seconds["peer"], at_most=0.1)

        long_names = dict.fromkeys(("en", "da", "sv", "de"), "x" * 450)
        ids = [make(one, next(documents) | more) for more in ({}, {"description": long_names})]
        advice = {name: inputs.advice(inputs.play(one, name, 20)) for name in ("yatzy", *ids)}
        rates = alternate(5, **{name: rate(one, requests, 2) for name, requests in advice.items()})
        for name in ids:
            figures = f"{rates[name]:,.0f} requests/s; `yatzy` {rates['yatzy']:,.0f}"
            label = f"Later advice, with an id of {len(name):,} characters"
            target(label, figures, rates[name] / rates["yatzy"], at_least=0.75)
    a_thousand(documents, advice["yatzy"])


def a_thousand(documents, advice):
    """The worker and its solves share both cores with wrk."""

    def send_all():
        for count, document in enumerate(islice(documents, 1000), 1):
            advise(server, make(server, document))
            if count % 100 == 0:
                memory.append(megabytes(server))

    memory, slowest = [], 0
    with Server(BARE) as server, ThreadPoolExecutor() as pool:
        sending = pool.submit(send_all)
        while not sending.done():
            slowest = max(slowest, clean(load(server, advice, 10, pinned=False)).p99_ms)
        sending.result()
    figures = f"{memory[0]:.0f} MB after 100, and at most {max(memory):.0f} MB up to 1,000 (PSS)"
    target("Memory over 1,000 in a row", figures, max(memory) / memory[0], at_most=1.05)
    target("Others' advice p99 meanwhile", "in the worst ten seconds", slowest, " ms", at_most=50)
