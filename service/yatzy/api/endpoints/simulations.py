"""Simulations, run beside the request loop and capped at under a second of work."""

import os
import sys
import threading
from typing import Any

import gevent
from marshmallow import Schema, fields
from marshmallow.validate import Length

from yatzy.api import shapes
from yatzy.api.cards import read_card
from yatzy.api.reading import Fields
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional
from yatzy.errors import Code, Refusal, within
from yatzy.play.seeds import seed_or_new
from yatzy.play.simulation import MAX_PLAYERS, Player, Simulator, max_simulated_games, require_players
from yatzy.play.statistics import PERCENTILES

DEFAULT_GAMES = 10_000
_STEPS = 10  # in the largest simulation

resource = Resource("simulations", __name__, url_prefix="/v1", description="Many games between computers.")


class SimulatedPlayer(Schema):
    """A computer, and the card that it plays on from."""

    strategy = shapes.strategy()
    scorecard = shapes.scorecard()


class SimulationRequest(Schema):
    """Who plays, and how many games."""

    ruleset = shapes.ruleset_of_cards()
    games = shapes.integer(
        1,
        **optional(
            "Games times players is at most the rule set's `max_simulated_games`. "
            f"If absent, {DEFAULT_GAMES} or as many as fit."
        ),
    )
    seed = shapes.seed()
    target = shapes.integer(0, **optional("A total to reach. To beat a record, add 1 to it."))
    players = shapes.Items(
        fields.Nested(SimulatedPlayer),
        validate=Length(max=MAX_PLAYERS),
        **optional("One optimal player if absent."),
    )


Percentiles = Schema.from_dict(
    {
        f"p{percent}": fields.Integer(**given(f"At least {percent}% of games ended on this total or below."))
        for percent in PERCENTILES
    },
    name="Percentiles",
)
Percentiles.__doc__ = "The spread of the final totals, in points."


class ScoreCount(Schema):
    """A bar of the histogram."""

    score = fields.Integer(**given("A final total, in points."))
    games = fields.Integer(**given("How many games ended on this total."))


class CategoryStatistics(Schema):
    """How one category fared."""

    mean = fields.Float(**given("Mean points."))
    hit_rate = fields.Float(**given("The share of games in which it holds more than 0."))


class PlayerStatistics(Schema):
    """How one player fared."""

    strategy = fields.String(**given("The strategy that played."))
    mean = fields.Float(**given("The mean final total, in points."))
    standard_error = fields.Float(**given("Of the mean, in points."))
    std_dev = fields.Float(**given("Of the final totals, in points."))
    percentiles = fields.Nested(Percentiles, required=True)
    histogram = fields.List(fields.Nested(ScoreCount), **given("Every total that occurred, ascending."))
    bonus_rate = fields.Float(**given("The share of games, from 0 to 1, with the upper bonus."))
    categories = fields.Dict(fields.String(), fields.Nested(CategoryStatistics), **given("By category id."))
    win_rate = fields.Float(**given("The share of games won outright."))
    target_rate = fields.Float(
        **given("The share of games with `target` or more; null without one.", nullable=True)
    )


class Simulation(Schema):
    """The outcome of many games. The same seed gives the same outcome."""

    ruleset = shapes.ruleset_used()
    seed = shapes.seed_used()
    games = fields.Integer(**given("How many games were played."))
    tie_rate = fields.Float(**given("The share of games in which the highest total was shared."))
    players = fields.List(fields.Nested(PlayerStatistics), **given("In the order of the request."))


_load_player = Fields(SimulatedPlayer)


def _play_politely(simulator: Simulator, games: range) -> None:
    """Where requests and a simulation share a core, the requests go first."""
    if sys.platform == "linux":  # elsewhere a priority is the whole process's
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), max(8, os.nice(0)))
    simulator.play(games)


@resource.operation("/simulations", "simulate", Simulation, body=SimulationRequest)
def run_simulation(service: Service, body: dict[str, Any]) -> object:
    """Simulate games

    Plays on from each player's card with independent dice. With the cards of a game in progress,
    `win_rate` is the chance to win and `target_rate` the chance to reach `target`.
    """
    entries = body.get("players", [{}])
    require_players(entries)
    engine, players = service.find_engine(body), []
    for index, entry in enumerate(entries):
        with within("players", index):
            given = _load_player(entry)
            players.append(Player(given["strategy"], read_card(engine.rules, given.get("scorecard"))))
    most = max_simulated_games(engine.rules) // len(players)
    games = body.get("games", min(DEFAULT_GAMES, most))
    if games > most:
        detail = f"At most {most} games with these rules and players. `yatzy simulate` has no limit."
        raise Refusal(Code.LIMIT_EXCEEDED, detail, "games")
    simulator = Simulator(engine.computer, players, games, seed_or_new(body.get("seed")))
    with service.simulations.admit(games / most) as step:
        for player in players:
            service.metrics.uses.add(engine.ruleset, player.strategy)
        for some in simulator.steps(max_simulated_games(engine.rules) // _STEPS):
            with step():
                gevent.get_hub().threadpool.apply(_play_politely, (simulator, some))
    return simulator.result(body.get("target"))
