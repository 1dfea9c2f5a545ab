"""The Python API, in this process, against yatzy-solver's."""

import os
import random
import secrets

import yatzy
from benchmarks import peers
from benchmarks.commands import peer, timed
from benchmarks.figures import alternate, row, table, target, targets
from tests.play.players import follow_hints, play_through
from tests.server import KERNELS

os.environ.setdefault("NUMBA_CACHE_DIR", str(KERNELS))


def play(engine, count):
    """The turns of games with fresh dice, and the dice, rolls left and card after every roll."""
    games, positions = [], []
    for number in range(count):
        card, seed, turns = engine.scorecard(), secrets.token_hex(8), []
        strategy = engine.strategies[number % len(engine.strategies)]
        while card.turns_left:
            turns.append(turn := engine.computer_turn(card, seed=seed, strategy=strategy))
            positions += [
                (list(roll.dice), card.rolls - made, card) for made, roll in enumerate(turn.rolls, 1)
            ]
            card = turn.scorecard
        games.append(turns)
    random.shuffle(positions)
    return games, positions


def microseconds(function, calls):
    def run():
        for arguments in calls:
            function(*arguments)

    return lambda: timed(run) / len(calls) * 1e6


def python():
    engine, solver = yatzy.load("yatzy", chances=True), peer()
    games, positions = play(engine, 200)
    plain = [(dice, left, dict(card.scores)) for dice, left, card in positions]
    situations = [(peers.situation(*position),) for position in plain]
    times = alternate(
        15,
        ours=microseconds(engine.advise, positions),
        peer=microseconds(solver.option_values, situations),
        ours_plain=microseconds(
            lambda dice, left, scores: engine.advise(dice, left, engine.scorecard(scores)), plain
        ),
        peer_plain=microseconds(lambda *position: solver.option_values(peers.situation(*position)), plain),
    )
    targets("Advice with all options through Python")
    for name, ours, theirs in (
        ("From a card", "ours", "peer"),
        ("From a dict of scores", "ours_plain", "peer_plain"),
    ):
        figures = f"{times[ours]:.2f} µs; yatzy-solver {times[theirs]:.2f}"
        target(name, figures, times[theirs] / times[ours], at_least=1)

    batch = [engine.position(*position) for position in positions[:1000]]
    first_legal = [(dice, card.totals.playable[0], card) for dice, _, card in positions]
    players = [yatzy.MatchPlayer(), yatzy.MatchPlayer(skill=0.8)]
    actions = [
        (state.match, follow_hints(state.view))
        for _ in range(10)
        for state in [*play_through(engine, engine.match(players, hints=True))][:-1]
    ]
    table("Microseconds for each call", "Call", "µs")
    for name, measure in {
        "`scorecard`": microseconds(engine.scorecard, [position[2:] for position in plain]),
        "`score`": microseconds(engine.score, first_legal),
        "`advise`, `limit` 1": microseconds(lambda *position: engine.advise(*position, limit=1), positions),
        "`advise`, `explain`": microseconds(
            lambda *position: engine.advise(*position, explain=True), positions
        ),
        "`advise`, an opponent": microseconds(
            lambda *each: engine.advise(*each, opponents=each[2:]), positions
        ),
        "`categories`, `odds`": microseconds(
            lambda dice, left, card: engine.categories(dice, card, rolls_left=left, odds=True), positions
        ),
        "`advise_batch` of 1,000": microseconds(engine.advise_batch, [(batch,)] * 20),
        "`computer_turn`": microseconds(engine.computer_turn, [position[2:] for position in positions]),
        "`act`, two seats": microseconds(engine.act, actions),
        "`act`, two seats, `hints`": microseconds(lambda *each: engine.act(*each, hints=True), actions),
        "`review` of a game": microseconds(engine.review, [(turns,) for turns in games]),
        "`simulate` of 100": microseconds(engine.simulate, [(100,)] * 20),
        "`simulate` of a million": microseconds(engine.simulate, [(10**6,)]),
    }.items():
        row(name, f"{alternate(3, it=measure)['it']:,.1f}")
