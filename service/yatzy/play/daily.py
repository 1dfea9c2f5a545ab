"""The daily challenge: the same dice for everyone, from a secret that nobody but the operator knows."""

import hmac
import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import Any

from yatzy.errors import Code, Refusal, invalid
from yatzy.play.choice import BANKED
from yatzy.play.engine import Engine
from yatzy.play.games import pack_game, play
from yatzy.play.replay import replay
from yatzy.play.review import review
from yatzy.play.seeds import schedule
from yatzy.rules.scorecard import Scorecard

DEFAULT_SERIES = "default"
SERIES_PATTERN = r"[a-z0-9-]{1,64}"
FIRST_ZONE = timezone(timedelta(hours=14))  # where each date begins


def parse_date(text: str) -> date:
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        raise invalid("Must be a date of the form YYYY-MM-DD.", "date")
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise invalid(f"There is no such date as {text}: {error}.", "date") from None


def is_public(series: str, day: date, now: datetime) -> bool:
    return not series.startswith("private") and day <= now.astimezone(FIRST_ZONE).date()


def today(zone: tzinfo, now: datetime) -> tuple[date, int]:
    """The date in `zone`, and the whole seconds that are left of it."""
    day = now.astimezone(zone).date()
    # Timestamps, because subtracting local times would ignore a change of daylight saving.
    midnight = datetime.combine(day + timedelta(days=1), time.min, zone).timestamp()
    return day, max(0, int(midnight - now.timestamp()))


class Dealer:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self.key_id = self._sign("key_id")[:8]  # every seed's message has colons, so this reveals none

    def _sign(self, message: str) -> str:
        return hmac.digest(self._secret, message.encode(), "sha256").hex()

    def seed(self, series: str, ruleset: str, day: date) -> str:
        return self._sign(f"{series}:{ruleset}:{day}")

    def _heading(self, engine: Engine, series: str, day: date) -> dict[str, Any]:
        return {"date": day.isoformat(), "ruleset": engine.rules.id, "series": series, "key_id": self.key_id}

    def challenge(self, engine: Engine, series: str, day: date) -> dict[str, Any]:
        rules = engine.rules
        seed = self.seed(series, rules.id, day)
        turns = schedule(rules, seed)
        dice, card = pack_game(turns), Scorecard(rules, {})
        strategies = engine.strategies if engine.table or not rules.declared_by else ()
        par = {name: int(play(engine, name, card, dice).ends[0, BANKED]) for name in strategies}
        return {**self._heading(engine, series, day), "seed": seed, "schedule": turns, "par": par}

    def verify(self, engine: Engine, series: str, day: date, turns: object) -> dict[str, Any]:
        """The review of a finished game that is possible with the day's dice."""
        rules = engine.rules
        played = replay(rules, turns, self.seed(series, rules.id, day))
        if len(played) < len(rules.categories):
            detail = f"A finished game has {len(rules.categories)} turns, not {len(played)}."
            raise Refusal(Code.GAME_UNFINISHED, detail, "turns")
        if rules.declared_by == "opponent":
            engine.require_table("Verifying declarations")
        result = review(engine, played)
        for number, turn in enumerate(result["turns"]):
            if turn["gift"]:
                detail = f"The saboteur declares {turn['declaration']['best']} here, not {turn['category']}."
                raise Refusal(Code.DECLARATION_MISMATCH, detail, "turns", number, "category")
        return self._heading(engine, series, day) | result
