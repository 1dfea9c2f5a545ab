"""The daily challenge over HTTP: who may see a date, and how long a CDN may keep it."""

import hmac
import zoneinfo
from datetime import UTC, date, datetime
from typing import Any

from flask import Response, request
from marshmallow import Schema, fields

from yatzy.api import shapes
from yatzy.api.cards import read_turns
from yatzy.api.delivery import cacheable_for, uncacheable
from yatzy.api.endpoints.reviews import RecordedGame, Review
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional, sometimes
from yatzy.errors import Code, Refusal, invalid
from yatzy.play.daily import DEFAULT_SERIES, SERIES_PATTERN, is_public, parse_date, today

_DATE_SECONDS = 86_400
_OPERATOR: list[dict[str, list[str]]] = [{}, {"operatorToken": []}]

zoneinfo.reset_tzpath([])  # only the tzdata package, so that all replicas agree on when a day ends

resource = Resource("daily", __name__, url_prefix="/v1", description="The same dice for everyone, each day.")


def _series() -> fields.String:
    description = "Gives an app or league its own dice. One that starts `private` needs the operator token."
    return shapes.text(SERIES_PATTERN, **optional(description, load_default=DEFAULT_SERIES))


class DailyQuery(Schema):
    ruleset = shapes.ruleset()
    series = _series()
    tz = shapes.Choice(
        "time zone",
        zoneinfo.available_timezones(),
        load_default="UTC",
        **sometimes("An IANA name. It only resolves `today`."),
    )


class DailyHeading(Schema):
    date = fields.String(**given("YYYY-MM-DD."))
    ruleset = shapes.ruleset_used()
    revision = shapes.revision()
    series = fields.String(**given("The series that the dice belong to."))
    key_id = fields.String(
        **given("A fingerprint of the daily secret. Replicas that agree on it deal the same dice.")
    )


class DailyChallenge(DailyHeading):
    """A day's dice, and what the computers score with them."""

    seed = shapes.seed_used()
    schedule = shapes.schedule()
    par = fields.Dict(
        fields.String(), fields.Integer(), **given("Each available strategy's total with these dice.")
    )


class VerifyRequest(RecordedGame):
    """A finished game."""

    series = _series()


class VerifiedGame(DailyHeading, Review):
    """The review of a game that is possible with the day's dice. Its score is `totals.total`."""


def now() -> datetime:
    return datetime.now(UTC)


def _authorise(service: Service, series: str, day: date) -> None:
    if is_public(series, day, now()):
        return
    token = service.settings.operator_token
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    if not (
        token
        and scheme.lower() == "bearer"
        and hmac.compare_digest(offered.strip().encode("latin-1"), token.encode())
    ):
        raise Refusal(
            Code.FORBIDDEN,
            "A private series, or a date that has not begun anywhere, needs the operator token.",
        )


@resource.operation(
    "/daily/<date>",
    "getDaily",
    DailyChallenge,
    query=DailyQuery,
    errors=(304, 403, 404, 412, 429),
    security=_OPERATOR,
)
def get_daily(service: Service, query: dict[str, Any], date: str) -> Response:
    """Get a day's challenge

    A date is public once it has begun anywhere on Earth. `today` may be cached until midnight in `tz`.
    """
    engine = service.engine(query)
    day, seconds = (
        today(zoneinfo.ZoneInfo(query["tz"]), now()) if date == "today" else (parse_date(date), _DATE_SECONDS)
    )
    _authorise(service, query["series"], day)
    challenge = service.dealer.challenge(engine.computer, query["series"], day)
    if "Authorization" in request.headers:
        return uncacheable(challenge)
    return cacheable_for(engine.rules, challenge, seconds)


@resource.operation(
    "/daily/<date>/verify",
    "verifyDaily",
    VerifiedGame,
    body=VerifyRequest,
    errors=(403, 404),
    security=_OPERATOR,
)
def verify_daily(service: Service, body: dict[str, Any], date: str) -> Response:
    """Verify a finished challenge

    Derives the score by replay. It proves that the score is possible with the day's dice, not that the
    player did not look ahead. For ranked play, deal a private series roll by roll.

    `date` is the one that the challenge came with. `today` is refused, since midnight may have passed.
    """
    if date == "today":
        raise invalid("Send the game's own date, since today may have passed while it was played.", "date")
    engine, day = service.engine(body), parse_date(date)
    _authorise(service, body["series"], day)
    turns = read_turns(engine.rules, body["turns"])
    return uncacheable(service.dealer.verify(engine.computer, body["series"], day, turns))
