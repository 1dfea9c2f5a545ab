"""Which day of the daily challenge a request means, and who may see it."""

import hmac
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from flask import request
from marshmallow import fields

from yatzy.api import shapes
from yatzy.api.goals import solve_in_steps
from yatzy.api.service import Service
from yatzy.errors import Code, Refusal
from yatzy.loading.zones import zone_named, zone_names
from yatzy.play.daily.dates import is_public, parse_date, today
from yatzy.play.daily.dealer import DEFAULT_SERIES, SERIES_PATTERN, Daily
from yatzy.play.engine import Engine

OPERATOR: list[dict[str, list[str]]] = [{}, {"operatorToken": []}]
_DATE_SECONDS = 86_400


def series() -> fields.String:
    description = "Gives an app or league its own dice. One that starts `private` needs the operator token."
    return shapes.text(SERIES_PATTERN, **shapes.optional(description, load_default=DEFAULT_SERIES))


def zone() -> fields.String:
    description = "An IANA name, which only resolves `today`. If absent, the operator's zone, or else UTC."
    return shapes.Choice("time zone", zone_names(), **shapes.optional(description))


def now() -> datetime:
    return datetime.now(UTC)


def open_day(service: Service, engine: Engine, text: str, given: dict[str, Any]) -> tuple[Daily, int]:
    """The day, and for how many seconds the request will mean it. `given` has `series`, and may have `tz`."""
    moment, home = now(), service.settings.daily_zone
    day, seconds = (
        _today(given.get("tz"), home, moment) if text == "today" else (parse_date(text), _DATE_SECONDS)
    )
    if not is_public(given["series"], day, moment, home) and not _is_operator(service):
        where = f"in {home}" if home else "anywhere"
        detail = f"A private series, or a date that has not begun {where}, needs the operator token."
        raise Refusal(Code.FORBIDDEN, detail)
    return Daily(engine.computer, service.dealer, day, given["series"], solve_in_steps(service)), seconds


def _today(name: str | None, home: tzinfo | None, moment: datetime) -> tuple[date, int]:
    """A player who is ahead of the operator's zone has that zone's day, until the next one opens."""
    own = today(zone_named(name) if name else home or UTC, moment)
    at_home = today(home, moment) if home else own
    return at_home if at_home[0] < own[0] else own


def _is_operator(service: Service) -> bool:
    token = service.settings.operator_token
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    if not token or scheme.lower() != "bearer":
        return False
    return hmac.compare_digest(offered.strip().encode("latin-1"), token.encode())
