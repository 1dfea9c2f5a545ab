"""Dice from a seed, and the computer's turn with them."""

from functools import partial
from typing import Any

from flask import Response
from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.cards import read_card
from yatzy.api.delivery import cacheable_for, uncacheable
from yatzy.api.goals import read_goal, with_goal
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.play.seeds import seed_or_new

resource = Resource("turns", __name__, url_prefix="/v1", description="Seeded dice and computer opponents.")


class DiceQuery(Schema):
    ruleset = shapes.ruleset()
    seed = shapes.seed()


class DiceSchedule(Schema):
    """Every roll that a game can have."""

    seed = shapes.seed_used()
    revision = shapes.revision()
    schedule = shapes.schedule()


class ComputerTurnRequest(DiceQuery, shapes.WithGoal):
    """The computer's card, seed, strength and goal."""

    ruleset = shapes.ruleset_of_cards()
    scorecard = shapes.scorecard()
    strategy = shapes.strategy()
    declared = shapes.declared()


class ComputerTurn(shapes.Turn, shapes.WithCard):
    """The turn that the computer played, and its card afterwards."""

    seed = shapes.seed_used()
    turn = fields.Integer(**given("Which turn of the seed was played, from 1."))
    points = shapes.points()


@resource.operation("/dice", "getDice", DiceSchedule, query=DiceQuery, errors=(304, 412, 429))
def get_dice(service: Service, query: dict[str, Any]) -> Response:
    """Deal a game's dice

    Every roll that a game with this seed can have. The same seed always gives the same dice.
    """
    seed = seed_or_new(query.get("seed"))
    engine = service.engine(query)
    dealt = {"seed": seed, "revision": engine.revision, "schedule": engine.dice(seed)}
    return cacheable_for(engine.rules, dealt, 3600) if "seed" in query else uncacheable(dealt)


@resource.operation("/computer-turn", "playComputerTurn", ComputerTurn, body=ComputerTurnRequest)
def play_computer_turn(service: Service, body: dict[str, Any]) -> object:
    """Play the computer's turn

    Plays the card's next turn with the seed's dice, so a retry gives the same turn. In preselect and
    sabotage, the declarer's best choice is used unless `declared` is given. With `target` or `opponents`, it
    plays for that goal as advice does.
    """
    engine = service.engine(body, body["strategy"])
    card = read_card(engine.rules, body.get("scorecard"))
    play = partial(
        engine.computer_turn,
        card,
        seed=body.get("seed"),
        strategy=body["strategy"],
        declared=body.get("declared"),
    )
    goal = read_goal(engine.rules, body)
    return with_goal(service, engine, card, goal, play) if goal else play()
