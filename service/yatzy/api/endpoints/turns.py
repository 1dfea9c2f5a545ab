"""Dice from a seed, and the computer's turn with them."""

from functools import partial
from typing import Any

from flask import Response
from marshmallow import Schema, fields
from marshmallow.validate import Range

from yatzy.api import shapes
from yatzy.api.cards import read_card
from yatzy.api.delivery import cacheable_for, uncacheable
from yatzy.api.goals import read_goal, with_goal
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.play.seeds import seed_or_new
from yatzy.rules.ruleset import MAX_EXTRA_ROLLS

resource = Resource("turns", __name__, url_prefix="/v1", description="Seeded dice and computer opponents.")


class DiceQuery(Schema):
    ruleset = shapes.ruleset()
    seed = shapes.seed()
    extra_rolls = shapes.QueryInteger(
        validate=Range(0, MAX_EXTRA_ROLLS), **shapes.sometimes("Deal so many bought rolls for each turn too.")
    )


class DiceSchedule(Schema):
    """Every roll that a game can have."""

    seed = shapes.seed_used()
    revision = shapes.revision()
    schedule = shapes.schedule()


class ComputerTurnRequest(shapes.WithGoal):
    """The computer's card, seed, strength and goal."""

    ruleset = shapes.ruleset_of_cards()
    seed = shapes.seed()
    scorecard = shapes.scorecard()
    strategy = shapes.strategy()
    skill = shapes.skill()
    declared = shapes.declared()


class ComputerTurn(shapes.PlayedTurn, shapes.WithCard):
    """The turn that the computer played, and its card afterwards."""

    seed = shapes.seed_used()
    turn = fields.Integer(**given("Which turn of the seed was played, from 1."))


@resource.operation("/dice", "getDice", DiceSchedule, query=DiceQuery, errors=(304, 412, 429))
def get_dice(service: Service, query: dict[str, Any]) -> Response:
    """Deal a game's dice

    Every roll that a game with this seed can have. The same seed always gives the same dice.
    """
    seed = seed_or_new(query.get("seed"))
    engine = service.engine(query)
    schedule = engine.dice(seed, extra_rolls=query.get("extra_rolls", 0))
    dealt = {"seed": seed, "revision": engine.revision, "schedule": schedule}
    return cacheable_for(engine.rules, dealt, 3600) if "seed" in query else uncacheable(dealt)


@resource.operation("/computer-turn", "playComputerTurn", ComputerTurn, body=ComputerTurnRequest)
def play_computer_turn(service: Service, body: dict[str, Any]) -> object:
    """Play the computer's turn

    Plays the card's next turn with the seed's dice, so a retry gives the same turn. In preselect and
    sabotage, the declarer's best choice is used unless `declared` is given. With `target` or `opponents`, it
    plays for that goal as advice does.
    """
    engine = service.engine(body, "optimal")
    card = read_card(engine.rules, body.get("scorecard"))
    play = partial(
        engine.computer_turn,
        card,
        seed=body.get("seed"),
        strategy=body.get("strategy"),
        skill=body.get("skill"),
        declared=body.get("declared"),
    )
    goal = read_goal(engine.rules, body)
    return with_goal(service, engine, card, goal, play) if goal else play()
