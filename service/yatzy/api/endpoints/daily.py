"""The daily challenge over HTTP: its dice, its puzzles and the check of a result."""

from typing import Any

from flask import Response, request
from marshmallow import Schema, fields
from marshmallow.validate import Range

from yatzy.api import days, shapes
from yatzy.api.cards import read_turns
from yatzy.api.delivery import cacheable_for, uncacheable
from yatzy.api.endpoints.reviews import RecordedGame, Review
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, sometimes
from yatzy.errors import invalid
from yatzy.play.daily.puzzles import DEFAULT_PUZZLES, MAX_PUZZLES
from yatzy.rules.ruleset import RuleSet

resource = Resource("daily", __name__, url_prefix="/v1", description="The same dice for everyone, each day.")


class DailyQuery(Schema):
    ruleset = shapes.ruleset()
    series = days.series()
    tz = days.zone()


class PuzzleQuery(DailyQuery):
    count = shapes.QueryInteger(
        validate=Range(1, MAX_PUZZLES), load_default=DEFAULT_PUZZLES, **sometimes("How many puzzles.")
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

    ruleset = shapes.ruleset()
    series = days.series()


class VerifiedGame(DailyHeading, Review):
    """The review of a game that is possible with the day's dice. Its score is `totals.total`."""

    best_possible = fields.Integer(
        **given(
            "The highest total that these dice allow, for a player who knows them all in advance. Null "
            "where the rules are too large to work that out.",
            nullable=True,
        )
    )
    percentile = fields.Float(
        **given(
            "From 0 to 100: the share of computers, of all skills and with these dice, that scored less. "
            "A tie counts as half. Null without a table.",
            nullable=True,
        )
    )


class Puzzle(Schema):
    """A position with one clearly best move, which is not the tempting one. Advice gives the answer."""

    scorecard = fields.Nested(shapes.Scorecard, required=True)
    dice = shapes.dice()
    rolls_left = fields.Integer(**given("Rolls that may still be made this turn."))
    difficulty = fields.Float(
        **given("From 0 to 1: 1 over the points that a beginner's move loses, or 0 if none.")
    )
    declared = fields.String(**sometimes("The turn's category; preselect and sabotage only."))


class DailyPuzzles(DailyHeading):
    """A day's puzzles."""

    puzzles = fields.List(
        fields.Nested(Puzzle), **given("The easiest first. Fewer than `count` if the rules have few.")
    )


def _to_keep(rules: RuleSet, answer: object, seconds: int) -> Response:
    return (
        uncacheable(answer) if "Authorization" in request.headers else cacheable_for(rules, answer, seconds)
    )


@resource.operation(
    "/daily/<date>",
    "getDaily",
    DailyChallenge,
    query=DailyQuery,
    errors=(304, 403, 404, 412, 429),
    security=days.OPERATOR,
)
def get_daily(service: Service, query: dict[str, Any], date: str) -> Response:
    """Get a day's challenge

    A date is public once it has begun anywhere on Earth, or else in the zone that the operator has set.
    `today` may be cached until midnight in `tz`.
    """
    engine = service.engine(query)
    daily, seconds = days.open_day(service, engine, date, query)
    return _to_keep(engine.rules, daily.challenge(), seconds)


@resource.operation(
    "/daily/<date>/puzzles",
    "getPuzzles",
    DailyPuzzles,
    query=PuzzleQuery,
    errors=(304, 403, 404, 412, 429),
    security=days.OPERATOR,
)
def get_puzzles(service: Service, query: dict[str, Any], date: str) -> Response:
    """Get a day's puzzles

    Positions from played games, the same for everyone. They tell nothing of the challenge's dice, and
    open and may be cached as it does.
    """
    engine = service.engine(query)
    daily, seconds = days.open_day(service, engine, date, query)
    return _to_keep(engine.rules, daily.heading | {"puzzles": daily.puzzles(query["count"])}, seconds)


@resource.operation(
    "/daily/<date>/verify",
    "verifyDaily",
    VerifiedGame,
    body=VerifyRequest,
    errors=(403, 404),
    security=days.OPERATOR,
)
def verify_daily(service: Service, body: dict[str, Any], date: str) -> Response:
    """Verify a finished challenge

    Derives the score by replay. It proves that the score is possible with the day's dice, not that the
    player did not look ahead, of which a high `luck_z` is the sign. For ranked play, deal a private series
    through a match.

    `date` is the one that the challenge came with. `today` is refused, since midnight may have passed.
    """
    if date == "today":
        raise invalid("Send the game's own date, since today may have passed while it was played.", "date")
    engine = service.engine(body)
    daily, _ = days.open_day(service, engine, date, body)
    return uncacheable(daily.verify(read_turns(engine.computer.empty_card, body["turns"])))
