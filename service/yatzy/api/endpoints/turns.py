"""Dice from a seed, and the computer's turn with them."""

from typing import Any

from flask import Response
from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.delivery import cacheable, uncacheable
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.play.games import computer_turn
from yatzy.play.seeds import new_seed, schedule
from yatzy.rules.position import parse_declared
from yatzy.rules.scorecard import Scorecard

resource = Resource("turns", __name__, url_prefix="/v1", description="Seeded dice and computer opponents.")


class DiceQuery(Schema):
    ruleset = shapes.ruleset()
    seed = shapes.seed()


class DiceSchedule(Schema):
    """Every roll that a game can have."""

    seed = shapes.seed_used()
    schedule = shapes.schedule()


class ComputerTurnRequest(DiceQuery):
    """The computer's card, seed and strength."""

    ruleset = shapes.ruleset_of_cards()
    scorecard = shapes.scorecard()
    strategy = shapes.strategy()
    declared = shapes.declared()


class ComputerTurn(shapes.Turn, shapes.WithCard):
    """The turn that the computer played, and its card afterwards."""

    seed = shapes.seed_used()
    turn = fields.Integer(**given("Which turn of the seed was played, from 1."))
    points = shapes.points()


@resource.operation("/dice", "getDice", DiceSchedule, query=DiceQuery, errors=(304, 412))
def get_dice(service: Service, query: dict[str, Any]) -> Response:
    """Deal a game's dice

    Every roll that a game with this seed can have. The same seed always gives the same dice.
    """
    seed = query.get("seed") or new_seed()
    dealt = {"seed": seed, "schedule": schedule(service.engine(query).rules, seed)}
    return cacheable(dealt, 3600) if "seed" in query else uncacheable(dealt)


@resource.operation("/computer-turn", "playComputerTurn", ComputerTurn, body=ComputerTurnRequest)
def play_computer_turn(service: Service, body: dict[str, Any]) -> dict[str, Any]:
    """Play the computer's turn

    Plays the card's next turn with the seed's dice, so a retry gives the same turn. In preselect and
    sabotage, the declarer's best choice is used unless `declared` is given.
    """
    engine = service.engine(body, body["strategy"])
    card = Scorecard.parse(engine.rules, body.get("scorecard"))
    declared = parse_declared(card, body.get("declared"))
    return computer_turn(engine, body["strategy"], card, body.get("seed") or new_seed(), declared)
