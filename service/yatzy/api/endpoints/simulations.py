"""Simulations, run beside the request loop and capped at under a second of work."""

from functools import partial
from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length

from yatzy.api import shapes
from yatzy.api.cards import read_card
from yatzy.api.gate import beside_the_loop
from yatzy.api.goals import solve
from yatzy.api.reading import Fields
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional
from yatzy.errors import Code, Refusal, within
from yatzy.play.endgames import MOST_WORK
from yatzy.play.seeds import seed_or_new
from yatzy.play.simulation import (
    GOAL_WEIGHT,
    MAX_PLAYERS,
    PLAYER_GOALS,
    Player,
    Simulator,
    may_solve,
    require_players,
)
from yatzy.play.statistics import PERCENTILES
from yatzy.play.strategies import as_strength, name_of

DEFAULT_GAMES = 10_000
_STEPS = 10  # in the largest simulation

resource = Resource("simulations", __name__, url_prefix="/v1", description="Many games between computers.")


class SimulatedPlayer(Schema):
    """A computer, and the card that it plays on from."""

    strategy = shapes.strategy()
    skill = shapes.skill()
    scorecard = shapes.scorecard()
    goal = shapes.Choice(
        "goal",
        PLAYER_GOALS,
        **optional("What it plays for: `mean`, the request's `target`, or to `win`.", load_default="mean"),
    )
    dice = shapes.dice(**optional("To start in the middle of a turn: the faces on the table."))
    rolls_left = shapes.integer(0, **optional("Required with `dice`: the rolls that may still be made."))
    extra_rolls = shapes.extra_rolls()
    declared = shapes.declared()


class SimulationRequest(Schema):
    """Who plays, and how many games."""

    ruleset = shapes.ruleset_of_cards()
    games = shapes.integer(
        1,
        **optional(
            "Games times players is at most the rule set's `max_simulated_games`. A player with a goal "
            f"counts as {GOAL_WEIGHT}. "
            f"If absent, {DEFAULT_GAMES} or as many as fit."
        ),
    )
    seed = shapes.seed()
    target = shapes.integer(
        0, **optional("A total for `target_rate` and the goal `target`. To beat a record, add 1 to it.")
    )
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

    strategy = fields.String(**given("The strategy that played, or `skill`."))
    skill = fields.Float(**shapes.sometimes("For a player with a skill."))
    goal = fields.String(**given("What it played for."))
    mean = fields.Float(**given("The mean final total, in points."))
    standard_error = fields.Float(**given("Of the mean, in points."))
    std_dev = fields.Float(**given("Of the final totals, in points."))
    percentiles = fields.Nested(Percentiles, required=True)
    histogram = fields.List(fields.Nested(ScoreCount), **given("Every total that occurred, ascending."))
    bonus_rate = fields.Float(**given("The share of games, from 0 to 1, with the upper bonus."))
    categories = fields.Dict(fields.String(), fields.Nested(CategoryStatistics), **given("By category id."))
    win_rate = fields.Float(
        **given("The share of games won outright: on points, or at once by a served hand.")
    )
    win_share = fields.Float(**given("As `win_rate`, with each shared win split among those who share it."))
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


@resource.operation("/simulations", "simulate", Simulation, body=SimulationRequest)
def run_simulation(service: Service, body: dict[str, Any]) -> object:
    """Simulate games

    Plays on from each player's card with independent dice, taking turns in the order listed. The rates say
    what happened to these players, who aim to win or to reach `target` only if that is their `goal`. For the
    best chance from a position, send the goal to advice or to `/v1/scorecard`.
    """
    entries = body.get("players", [{}])
    require_players(entries)
    engine, players = service.find_engine(body), []
    for index, entry in enumerate(entries):
        with within("players", index):
            given = _load_player(entry)
            given["scorecard"] = read_card(engine.rules, given.get("scorecard"))
            players.append(Player(**given))
    prepare = partial(Simulator, engine.computer, players, seed_or_new(body.get("seed")), body.get("target"))
    simulator = solve(service, MOST_WORK * may_solve(engine.computer, players), prepare)
    most = simulator.most_games
    games = body.get("games", min(DEFAULT_GAMES, most))
    if games > most:
        detail = f"At most {most} games with these rules and players. `yatzy simulate` has no limit."
        raise Refusal(Code.LIMIT_EXCEEDED, detail, "games")
    # Games that solve their endgames on the way share that work, and so are played in one step.
    size = games if simulator.solves_endgames else most * len(players) // _STEPS
    with service.simulations.admit(games / most) as step:
        for player in players:
            service.metrics.count_use(engine.rules, name_of(as_strength(player.strategy, player.skill)))
        for some in simulator.steps(games, size):
            with step():
                beside_the_loop(partial(simulator.play, some))
    return simulator.result()
