"""A played game, analysed move by move."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length

from yatzy.api import shapes
from yatzy.api.cards import read_card, read_turns
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional
from yatzy.rules.ruleset import MAX_CATEGORIES

resource = Resource("reviews", __name__, url_prefix="/v1", description="Luck and skill in a played game.")


def _exact(description: str) -> fields.Float:
    return fields.Float(**given(f"{description} Null without a table.", nullable=True))


class RecordedGame(Schema):
    turns = shapes.Items(
        fields.Nested(shapes.Turn),
        validate=Length(max=MAX_CATEGORIES),
        **given("In the order that they were played."),
    )


class ReviewRequest(RecordedGame):
    """A whole or partial game."""

    ruleset = shapes.ruleset_of_cards()
    scorecard = shapes.Object(
        shapes.Scorecard, **optional("The card before the first of `turns`; empty if absent.")
    )
    seed = shapes.seed("If given, the dice must be this seed's. If not, held faces need only reappear.")


class ReviewedRoll(shapes.Roll):
    """A roll, and the decision after it."""

    played = fields.Nested(shapes.Move, **given("What the player did."))
    best = fields.Nested(shapes.Move, **given("The optimal move. Null without a table.", nullable=True))
    luck = _exact("Expected points that this roll gave or took.")
    loss = _exact("Expected points that the move after it gave up.")
    gift = _exact("Expected points that a roll added, if one was bought after this one.")


class ReviewedDeclaration(Schema):
    """A turn's declaration; preselect and sabotage only."""

    best = fields.String(**given("The declarer's best choice."))
    loss = fields.Float(**given("Expected points that the declarer gave up."))


class Account(Schema):
    luck = _exact("Expected points that the dice gave or took.")
    loss = _exact("Expected points that the player's decisions gave up.")
    gift = _exact("Expected points that bought rolls added, and that a saboteur's declarations gave away.")
    unrated = _exact("The change in expected points from turns that have no rolls.")


class ReviewedTurn(Account, shapes.PlayedTurn):
    """A turn's luck and loss."""

    rolls = fields.List(fields.Nested(ReviewedRoll), **given("In the order of the request."))
    declaration = fields.Nested(ReviewedDeclaration, required=True, allow_none=True)


class Review(Account, shapes.WithCard):
    """A game's luck and loss, turn by turn."""

    turns = fields.List(fields.Nested(ReviewedTurn), **given("In the order of the request."))
    complete = fields.Boolean(**given("Whether the game is finished."))
    start_score = _exact("The first card's expected score.")
    expected_score = _exact(
        "`start_score + luck - loss + gift + unrated`, which is the total once the game is finished."
    )
    accuracy = _exact("The share of decisions, from 0 to 1, without loss. Null with no decision.")
    luck_z = _exact(
        "`luck` in standard deviations, for the rolls that were made. Null if they could change nothing."
    )


@resource.operation("/reviews", "reviewGame", Review, body=ReviewRequest)
def review_game(service: Service, body: dict[str, Any]) -> object:
    """Review a game

    Replays a whole or partial game, and gives each roll's luck and each decision's loss. An impossible
    game is refused with a pointer to the turn and roll. It may start from a `scorecard`, and a turn of
    which only the score is known has a `category` and `points`.
    """
    engine = service.engine(body)
    card = read_card(engine.rules, body.get("scorecard"))
    return engine.review(read_turns(card, body["turns"]), card, seed=body.get("seed"))
