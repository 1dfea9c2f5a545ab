"""Keeping score: where dice may go, what they earn, and whether a card adds up."""

from functools import partial
from typing import Any

from marshmallow import Schema, fields
from msgspec.structs import asdict

from yatzy.api import shapes
from yatzy.api.cards import read_card
from yatzy.api.goals import read_goal, with_goal
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional
from yatzy.rules.format import Flag
from yatzy.rules.position import REASONS

resource = Resource("scoring", __name__, url_prefix="/v1", description="Points, legal categories and totals.")


class _WithCard(Schema):
    ruleset = shapes.ruleset_of_cards()
    scorecard = shapes.scorecard()


class ScorecardRequest(_WithCard, shapes.WithGoal):
    """A card between turns."""


class _WithDice(_WithCard):
    dice = shapes.dice()
    declared = shapes.declared()
    extra_rolls = shapes.extra_rolls()


class CategoriesRequest(_WithDice):
    """Dice, and the card that they may go on."""

    rolls_left = shapes.integer(
        0,
        **optional(
            "Rolls that may still be made this turn. Required with `odds`, and where hands are served."
        ),
    )
    odds = Flag(**optional("Add to each open category how it can fare in this turn."))


class ScoreRequest(_WithDice):
    """Dice, a card, and the category to fill."""

    category = fields.String(**given("Where the dice go."))
    rolls_left = shapes.integer(
        0, **optional("Rolls that go unused. Required where they are saved, or hands are served.")
    )


class ScoreResult(shapes.WithCard):
    """The card after a turn."""

    points = shapes.points()


class Odds(Schema):
    """How a category can fare in this turn, for a player who goes for it. The figures are exact."""

    chance = fields.Float(**given("The best chance, from 0 to 1, of more than 0 points there."))
    expected_points = fields.Float(**given("The best mean there, zeros included and bonuses not."))
    hold = fields.List(
        fields.Integer(),
        **given(
            "The positions to hold: for that mean in the upper section, and for that chance elsewhere. "
            "All of them means that rolling cannot help."
        ),
    )
    keep = fields.List(fields.Integer(), **given("The held faces, ascending."))


class CategoryOption(Schema):
    """What one category offers the dice."""

    id = shapes.category()
    legal = fields.Boolean(**given("Whether the dice may go here."))
    points = fields.Integer(**given("What the dice are worth here, legal or not."))
    reason = fields.String(
        **given(f"Null if legal; else a stable code: {', '.join(REASONS)}.", nullable=True)
    )
    odds = fields.Nested(Odds)


class CategoryOptions(Schema):
    """What each category offers the dice."""

    categories = fields.List(fields.Nested(CategoryOption), **given("Every category, in card order."))
    totals = fields.Nested(shapes.Totals, required=True)


class ScorecardSummary(shapes.WithChance):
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
        body["dice"],
        body["category"],
        card,
        rolls_left=body.get("rolls_left"),
        declared=body.get("declared"),
        extra_rolls=body.get("extra_rolls", 0),
    )


@resource.operation("/categories", "listCategories", CategoryOptions, body=CategoriesRequest)
def list_categories(service: Service, body: dict[str, Any]) -> dict[str, Any]:
    """List where dice may go

    Every category with the points that the dice earn there, and the reason if they may not go there.
    With `odds`, each open one also says what to hold for it, and with what chance.
    """
    engine = service.engine(body)
    card = read_card(engine.rules, body.get("scorecard"))
    categories = engine.categories(
        body["dice"],
        card,
        declared=body.get("declared"),
        rolls_left=body.get("rolls_left"),
        extra_rolls=body.get("extra_rolls", 0),
        odds=body.get("odds", False),
    )
    return {"categories": categories, "totals": card.totals}


@resource.operation("/scorecard", "checkScorecard", ScorecardSummary, body=ScorecardRequest)
def check_scorecard(service: Service, body: dict[str, Any]) -> dict[str, Any]:
    """Check and total a card

    For a card between turns, such as one that a scorekeeper has typed in. An impossible card is refused.
    With `target` or `opponents`, the answer has the chance of that goal.
    """
    engine = service.engine(body)
    card = read_card(engine.rules, body.get("scorecard"))
    summary = {"totals": card.totals, "expected_score": engine.expected_score(card)}
    if goal := read_goal(engine.rules, body):
        return summary | asdict(with_goal(service, engine, card, goal, partial(engine.chance, card)))
    return summary
