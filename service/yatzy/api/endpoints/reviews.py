"""A played game, analysed move by move."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length

from yatzy.api import shapes
from yatzy.api.cards import read_turns
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.rules.ruleset import MAX_CATEGORIES

resource = Resource("reviews", __name__, url_prefix="/v1", description="Luck and skill in a played game.")


def _exact(description: str) -> fields.Float:
    return fields.Float(**given(f"{description} Null without a table.", nullable=True))


class RecordedGame(Schema):
    ruleset = shapes.ruleset()
    turns = shapes.Items(
        fields.Nested(shapes.Turn),
        validate=Length(max=MAX_CATEGORIES),
        **given("From the first turn, in order."),
    )


class ReviewRequest(RecordedGame):
    """A whole or partial game."""

    seed = shapes.seed("If given, the dice must be this seed's. If not, held faces need only reappear.")


class ReviewedRoll(shapes.Roll):
    """A roll, and the decision after it."""

    played = fields.Nested(shapes.Move, **given("What the player did."))
    best = fields.Nested(shapes.Move, **given("The optimal move. Null without a table.", nullable=True))
    luck = _exact("Expected points that this roll gave or took.")
    loss = _exact("Expected points that the move after it gave up.")


class ReviewedDeclaration(Schema):
    """A turn's declaration; preselect and sabotage only."""

    best = fields.String(**given("The declarer's best choice."))
    loss = fields.Float(**given("Expected points that the declarer gave up."))


class Account(Schema):
    luck = _exact("Expected points that the dice gave or took.")
    loss = _exact("Expected points that the player's decisions gave up.")
    gift = _exact("Expected points that a saboteur's declarations gave away.")


class ReviewedTurn(Account):
    """A turn's luck and loss."""

    rolls = fields.List(fields.Nested(ReviewedRoll), **given("In the order of the request."))
    category = shapes.category()
    points = shapes.points()
    declaration = fields.Nested(ReviewedDeclaration, required=True, allow_none=True)


class Review(Account, shapes.WithCard):
    """A game's luck and loss, turn by turn."""

    turns = fields.List(fields.Nested(ReviewedTurn), **given("In the order of the request."))
    complete = fields.Boolean(**given("Whether the game is finished."))
    start_score = _exact("The empty card's expected score.")
    expected_score = _exact(
        "`start_score + luck - loss + gift`, which is the total once the game is finished."
    )
    accuracy = _exact("The share of decisions, from 0 to 1, without loss.")


@resource.operation("/reviews", "reviewGame", Review, body=ReviewRequest)
def review_game(service: Service, body: dict[str, Any]) -> object:
    """Review a game

    Replays a whole or partial game, and gives each roll's luck and each decision's loss. An impossible
    game is refused with a pointer to the turn and roll.
    """
    engine = service.engine(body)
    return engine.review(read_turns(engine.rules, body["turns"]), seed=body.get("seed"))
