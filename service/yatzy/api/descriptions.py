"""A rule set as clients see it: enough to teach its rules, draw its card and score it offline."""

from typing import Any

from marshmallow import Schema, fields
from msgspec.structs import asdict

from yatzy.api import shapes
from yatzy.api.shapes import given
from yatzy.play.engine import Engine
from yatzy.play.simulation import max_simulated_games
from yatzy.rules import wording
from yatzy.rules.order import NAMED_ORDERS

_IN_LANGUAGE = "Plain text, in the language asked for."


class UpperBonus(Schema):
    """The bonus for the upper section."""

    threshold = fields.Integer(**given("The upper total that earns the bonus."))
    points = fields.Integer(**given("What the bonus is worth."))


class Joker(Schema):
    """What becomes of an extra Yahtzee."""

    category = fields.String(**given("Once this is filled, all dice alike is an extra Yahtzee."))
    tiers = fields.List(
        fields.String(),
        **given("It must go in the first of these with an open category: own, upper, lower, fixed, any."),
    )
    when = fields.String(**given("When it scores as a joker: `own-filled`, `always` or `never`."))
    scores_upper = fields.Boolean(**given("If false, a joker scores 0 in the upper section."))
    extra_bonus = fields.Integer(**given("Points for each extra Yahtzee, if `category` holds points."))
    extra_bonus_in = fields.String(**given("Where it must go to earn them: `any` or `own`."))


class Example(Schema):
    """A roll that fits a category."""

    dice = fields.List(fields.Integer(), **given("The faces."))
    points = fields.Integer(**given("What they score there, unless they are served."))


class Hand(Schema):
    """A kind of poker hand. Show people its name in place of the points, which are only a rank."""

    name = fields.String(**given(_IN_LANGUAGE))
    lowest = fields.Integer(**given("The points of the worst such hand."))
    highest = fields.Integer(**given("The points of the best."))


class Category(Schema):
    """A row of the card."""

    id = shapes.category()
    name = fields.String(**given(_IN_LANGUAGE))
    description = fields.String(**given(f"What it needs and scores. {_IN_LANGUAGE}"))
    example = fields.Nested(Example, required=True)
    hands = fields.List(fields.Nested(Hand), **given("The best first, if hands are ranked. Else empty."))
    section = fields.String(**given("`upper` or `lower`."))
    possible_points = fields.List(fields.Integer(), **given("Everything that it can hold, ascending."))
    served = fields.Integer(**given("Further points if the dice fit on the turn's first roll."))
    wins_if_served = fields.Boolean(**given("Whether that wins a match of two or more at once."))
    requires = fields.String(**given("A category that must hold points before this one can.", nullable=True))


class Ruleset(Schema):
    """A game: its dice, its card and its order of play."""

    id = fields.String(**given("What requests send as `ruleset`."))
    revision = shapes.revision()
    name = fields.String(**given(_IN_LANGUAGE))
    family = fields.String(**given("The same for variants of one game, such as `yatzy` or `yahtzee`."))
    description = fields.String(**given(f"Whose rules they are, and how to play by them. {_IN_LANGUAGE}"))
    dice = fields.Integer(**given("The number of dice."))
    faces = fields.List(fields.String(), **given("What to show for the faces from 1 to 6."))
    rolls = fields.Integer(**given("Rolls in a turn, without saved ones."))
    order = fields.String(**given(f"The kind of `order_of_play`: {', '.join(NAMED_ORDERS)} or listed."))
    order_of_play = fields.List(
        fields.List(fields.String()), **given("A turn goes in the first of these that has an open category.")
    )
    declared_by = fields.String(
        **given("`player` before the first roll, `opponent` after it, or null.", nullable=True)
    )
    saving = fields.Boolean(**given("Whether unused rolls are kept for later turns."))
    upper_bonus = fields.Nested(UpperBonus, required=True, allow_none=True)
    joker = fields.Nested(Joker, required=True, allow_none=True)
    categories = fields.List(fields.Nested(Category), **given("In card order."))
    expected_score = shapes.expected_score()
    strategies = fields.List(fields.String(), **given("Those that are available, strongest first."))
    chance_table = fields.Boolean(**given("Whether goals are played for from the first turn."))
    endgame_turns = fields.Integer(
        **given(
            "Without a chance table, a card with at most so many turns left is still played for its goal."
        )
    )
    max_simulated_games = fields.Integer(
        **given("The most games times players in one simulation. A goal counts for more.")
    )


def describe(engine: Engine, language: str) -> dict[str, Any]:
    rules, joker, text = engine.rules, engine.rules.joker, wording.describe(engine.rules, language)
    return {
        "id": rules.id,
        "revision": engine.revision,
        "name": text.name,
        "family": rules.family,
        "description": text.description,
        "dice": rules.dice,
        "faces": rules.faces,
        "rolls": rules.rolls,
        "order": rules.order if isinstance(rules.order, str) else "listed",
        "order_of_play": rules.order_of_play,
        "declared_by": rules.declared_by,
        "saving": rules.saving,
        "upper_bonus": rules.upper_bonus and rules.upper_bonus._asdict(),
        "joker": joker and vars(joker) | {"tiers": (*joker.tiers, "any")},
        "categories": [
            {
                "id": category.id,
                **asdict(words),
                "section": category.section,
                "possible_points": points,
                "served": category.served,
                "wins_if_served": category.wins_if_served,
                "requires": category.requires,
            }
            for category, words, points in zip(
                rules.categories, text.categories, rules.possible_points, strict=True
            )
        ],
        "expected_score": engine.expected_score(),
        "strategies": engine.strategies,
        "chance_table": engine.computer.chance_table is not None,
        "endgame_turns": engine.computer.endgame_turns,
        "max_simulated_games": max_simulated_games(rules),
    }
