"""The rule sets, described well enough for a client to draw a card and score it offline."""

from typing import Any

from flask import Response
from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.delivery import cacheable
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.errors import Code
from yatzy.play.engine import Engine
from yatzy.play.simulation import max_simulated_games
from yatzy.rules.language import in_language

resource = Resource("rulesets", __name__, url_prefix="/v1", description="The games that this server knows.")
_FRESH_SECONDS = 300


class LanguageQuery(Schema):
    lang = shapes.Choice(
        "language", ("en", "da", "sv"), load_default="en", **shapes.sometimes("For names: en, da or sv.")
    )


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
    when = fields.String(**given("When it scores as a joker: `own-filled` or `always`."))
    scores_upper = fields.Boolean(**given("If false, a joker scores 0 in the upper section."))
    extra_bonus = fields.Integer(**given("Points for each extra Yahtzee, if `category` holds points."))
    extra_bonus_in = fields.String(**given("Where it must go to earn them: `any` or `own`."))


class Category(Schema):
    """A row of the card."""

    id = shapes.category()
    name = fields.String(**given("Plain text, in the language asked for."))
    section = fields.String(**given("`upper` or `lower`."))
    possible_points = fields.List(fields.Integer(), **given("Everything that it can hold, ascending."))


class Ruleset(Schema):
    """A game: its dice, its card and its order of play."""

    id = fields.String(**given("What requests send as `ruleset`."))
    name = fields.String(**given("Plain text, in the language asked for."))
    dice = fields.Integer(**given("The number of dice."))
    rolls = fields.Integer(**given("Rolls in a turn, without saved ones."))
    order = fields.String(**given("The order of play: `free`, `forced` or `half-forced`."))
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


class RulesetList(Schema):
    """The rule sets of this server."""

    rulesets = fields.List(fields.Nested(Ruleset), **given("The default first."))


class RollPoints(Schema):
    """One roll's points in every category."""

    dice = fields.List(fields.Integer(), **given("Faces, ascending."))
    points = fields.List(fields.Integer(), **given("In the order of `categories`."))


class PointsTable(Schema):
    """Every roll's points, jokers aside."""

    ruleset = shapes.ruleset_used()
    categories = fields.List(fields.String(), **given("Ids in card order."))
    rolls = fields.List(fields.Nested(RollPoints), **given("Every distinct roll."))


def _describe(engine: Engine, language: str) -> dict[str, Any]:
    rules, joker = engine.rules, engine.rules.joker
    return {
        "id": rules.id,
        "name": in_language(rules.name, language, rules.id),
        "dice": rules.dice,
        "rolls": rules.rolls,
        "order": rules.order,
        "declared_by": rules.declared_by,
        "saving": rules.saving,
        "upper_bonus": rules.upper_bonus and rules.upper_bonus._asdict(),
        "joker": joker and vars(joker) | {"tiers": (*joker.tiers, "any")},
        "categories": [
            {
                "id": category.id,
                "name": in_language(category.name, language, category.id),
                "section": category.section,
                "possible_points": points,
            }
            for category, points in zip(rules.categories, rules.possible_points, strict=True)
        ],
        "expected_score": engine.expected_score(),
        "strategies": engine.strategies,
        "chance_table": engine.computer.chance_table is not None,
        "endgame_turns": engine.computer.endgame_turns,
        "max_simulated_games": max_simulated_games(rules),
    }


@resource.operation("/rulesets", "listRulesets", RulesetList, query=LanguageQuery, errors=(304, 412))
def list_rulesets(service: Service, query: dict[str, Any]) -> Response:
    """List the rule sets

    The built-in ones and this server's house rules, the default first.
    """
    engines = service.engines.values()
    return cacheable({"rulesets": [_describe(engine, query["lang"]) for engine in engines]}, _FRESH_SECONDS)


@resource.operation("/rulesets/<id>", "getRuleset", Ruleset, query=LanguageQuery, errors=(304, 404, 412))
def get_ruleset(service: Service, query: dict[str, Any], id: str) -> Response:
    """Describe a rule set

    Its card, its settings and the strategies that can play it.
    """
    engine = service.named(id, Code.NOT_FOUND)
    return cacheable(_describe(engine, query["lang"]), _FRESH_SECONDS)


@resource.operation("/rulesets/<id>/points", "getPoints", PointsTable, errors=(304, 404, 412))
def get_points(service: Service, query: dict[str, Any], id: str) -> Response:
    """Get every roll's points

    For scoring offline: sort the dice and look them up. Jokers depend on the card and are not included.
    """
    rules = service.named(id, Code.NOT_FOUND).rules
    rolls = [{"dice": roll, "points": points} for roll, points in rules.points.items()]
    return cacheable({"ruleset": id, "categories": list(rules.index), "rolls": rolls}, _FRESH_SECONDS)
