"""Keeping score: where dice may go, what they earn, and whether a card adds up."""

from typing import Any

from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.cards import read_card
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional
from yatzy.rules.position import REASONS

resource = Resource("scoring", __name__, url_prefix="/v1", description="Points, legal categories and totals.")


class ScorecardRequest(Schema):
    """A card between turns."""

    ruleset = shapes.ruleset_of_cards()
    scorecard = shapes.scorecard()


class CategoriesRequest(ScorecardRequest):
    """Dice, and the card that they may go on."""

    dice = shapes.dice()
    declared = shapes.declared()


class ScoreRequest(CategoriesRequest):
    """Dice, a card, and the category to fill."""

    category = fields.String(**given("Where the dice go."))
    rolls_left = shapes.integer(
        0, **optional("Rolls that go unused. Required with saving, where they are saved.")
    )


class ScoreResult(shapes.WithCard):
    """The card after a turn."""

    points = shapes.points()


class CategoryOption(Schema):
    """What one category offers the dice."""

    id = shapes.category()
    legal = fields.Boolean(**given("Whether the dice may go here."))
    points = fields.Integer(**given("What the dice are worth here, legal or not."))
    reason = fields.String(
        **given(f"Null if legal; else a stable code: {', '.join(REASONS)}.", nullable=True)
    )


class CategoryOptions(Schema):
    """What each category offers the dice."""

    categories = fields.List(fields.Nested(CategoryOption), **given("Every category, in card order."))
    totals = fields.Nested(shapes.Totals, required=True)


class ScorecardSummary(Schema):
    """A possible card's totals and prospects."""

    totals = fields.Nested(shapes.Totals, required=True)
    expected_score = shapes.expected_score()


@resource.operation("/score", "scoreDice", ScoreResult, body=ScoreRequest)
def score(service: Service, body: dict[str, Any]) -> object:
    """Score dice in a category

    Ends a turn. Send the returned card with the next one.
    """
    engine = service.engine(body)
    card = read_card(engine.rules, body.get("scorecard"))
    return engine.score(
        body["dice"], body["category"], card, rolls_left=body.get("rolls_left"), declared=body.get("declared")
    )


@resource.operation("/categories", "listCategories", CategoryOptions, body=CategoriesRequest)
def list_categories(service: Service, body: dict[str, Any]) -> dict[str, Any]:
    """List where dice may go

    Every category with the points that the dice earn there, and the reason if they may not go there.
    """
    engine = service.engine(body)
    card = read_card(engine.rules, body.get("scorecard"))
    categories = engine.categories(body["dice"], card, declared=body.get("declared"))
    return {"categories": categories, "totals": card.totals}


@resource.operation("/scorecard", "checkScorecard", ScorecardSummary, body=ScorecardRequest)
def check_scorecard(service: Service, body: dict[str, Any]) -> dict[str, Any]:
    """Check and total a card

    For a card between turns, such as one that a scorekeeper has typed in. An impossible card is refused.
    """
    engine = service.engine(body)
    card = read_card(engine.rules, body.get("scorecard"))
    return {"totals": card.totals, "expected_score": engine.expected_score(card)}
