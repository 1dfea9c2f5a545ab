"""The rule sets: describing those that the server has, and taking a client's own."""

from typing import Any

from flask import Response
from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.delivery import cacheable
from yatzy.api.descriptions import Ruleset, describe
from yatzy.api.documents import RulesetDocument, read_document
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.errors import Code, Refusal
from yatzy.play.engine import Engine
from yatzy.rules.language import ENGLISH, LANGUAGE_PATTERN
from yatzy.rules.wording import LANGUAGES

resource = Resource("rulesets", __name__, url_prefix="/v1", description="The built-in games, and your own.")


class LanguageQuery(Schema):
    lang = shapes.text(
        LANGUAGE_PATTERN,
        load_default=ENGLISH,
        **shapes.sometimes(
            "A language tag, such as `da` or `de-AT`. Text comes in the nearest language that it has. "
            f"The built-in names and the rules' own sentences have: {', '.join(LANGUAGES)}."
        ),
    )


class CustomRuleset(Ruleset):
    """A rule set whose id holds its rules."""

    notices = fields.List(
        fields.String(),
        **given("What the document did that may not have been meant, for a developer to read."),
    )


class RulesetList(Schema):
    """The rule sets of this server."""

    rulesets = fields.List(fields.Nested(Ruleset), **given("The default first."))


class RollPoints(Schema):
    """One roll's points in every category."""

    dice = fields.List(fields.Integer(), **given("Faces, ascending."))
    points = fields.List(fields.Integer(), **given("In the order of `categories`."))


class PointsTable(Schema):
    """Every roll's usual points."""

    ruleset = shapes.ruleset_used()
    revision = shapes.revision()
    categories = fields.List(fields.String(), **given("Ids in card order."))
    rolls = fields.List(fields.Nested(RollPoints), **given("Every distinct roll."))


def _in_path(service: Service, name: str) -> Engine:
    try:
        return service.named(name)
    except Refusal as refusal:
        if refusal.code == Code.UNKNOWN_RULESET:
            raise Refusal(Code.NOT_FOUND, refusal.detail, *refusal.path) from None
        raise


@resource.operation("/rulesets", "listRulesets", RulesetList, query=LanguageQuery, errors=(304, 412))
def list_rulesets(service: Service, query: dict[str, Any]) -> Response:
    """List the rule sets

    The built-in ones and this server's house rules, the default first.
    """
    return cacheable({"rulesets": [describe(engine, query["lang"]) for engine in service.engines.values()]})


@resource.operation(
    "/rulesets", "createRuleset", CustomRuleset, body=RulesetDocument, read=read_document, query=LanguageQuery
)
def create_ruleset(service: Service, body: dict[str, Any]) -> object:
    """Make a rule set from your own rules

    The body has the keys of a rule file. Nothing is stored: the `id` in the answer holds the rules, and works
    as `ruleset` on any replica and in later releases. Equal documents give equal ids. Rules that would take
    too long to solve are refused with `limit-exceeded`.
    """
    engine, notices = service.custom.define(body["document"])
    return describe(engine, body["lang"]) | {"notices": notices}


@resource.operation("/rulesets/<id>", "getRuleset", Ruleset, query=LanguageQuery, errors=(304, 404, 412, 429))
def get_ruleset(service: Service, query: dict[str, Any], id: str) -> Response:
    """Describe a rule set

    Its rules in words and as data, its card, and the strategies that can play it.
    """
    return cacheable(describe(_in_path(service, id), query["lang"]))


@resource.operation("/rulesets/<id>/points", "getPoints", PointsTable, errors=(304, 404, 412, 429))
def get_points(service: Service, query: dict[str, Any], id: str) -> Response:
    """Get every roll's points

    For scoring offline: sort the dice and look them up. What depends on the card or the moment is left to
    you: jokers, and a category's `served` and `requires`.
    """
    engine = _in_path(service, id)
    rolls = [{"dice": roll, "points": points} for roll, points in engine.rules.points.items()]
    heading = {"ruleset": id, "revision": engine.revision, "categories": list(engine.rules.index)}
    return cacheable(heading | {"rolls": rolls})
