"""The rule sets: describing those that the server has, and taking a client's own."""

from functools import lru_cache
from typing import Any

from flask import Response
from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.delivery import REVALIDATE, Content, Shared, cacheable
from yatzy.api.descriptions import Ruleset, describe
from yatzy.api.documents import RulesetDocument, read_document
from yatzy.api.gate import give_way
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given
from yatzy.api.writing import as_json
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


def _tables(*engines: Engine) -> tuple[tuple[bool, bool], ...]:
    """Which ones are there. Nothing else in a description can change while the server runs."""
    return tuple([(bool(each.computer.table), bool(each.computer.chance_table)) for each in engines])


# Clients revalidate these at every use, and putting rules into words takes longer than a request.
@lru_cache(maxsize=8)
def _list(service: Service, language: str, tables: object) -> Content:
    descriptions = []
    for engine in service.engines.values():
        descriptions.append(describe(engine, language))
        give_way()
    return Content(Shared(as_json({"rulesets": descriptions})))


@lru_cache(maxsize=64)
def _description(service: Service, name: str, language: str, tables: object) -> Content:
    return Content(Shared(as_json(describe(service.named(name), language))))


@resource.operation("/rulesets", "listRulesets", RulesetList, query=LanguageQuery, errors=(304, 412))
def list_rulesets(service: Service, query: dict[str, Any]) -> Response:
    """List the rule sets

    The built-in ones and this server's house rules, the default first.
    """
    return _list(service, query["lang"], _tables(*service.engines.values())).send_if_wanted(REVALIDATE)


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
    return _description(service, id, query["lang"], _tables(_in_path(service, id))).send_if_wanted(REVALIDATE)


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
