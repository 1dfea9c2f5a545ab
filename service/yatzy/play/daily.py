"""The daily challenge: the same dice for everyone, from a secret that nobody but the operator knows."""

import hmac
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, timezone, tzinfo

from msgspec import Struct
from msgspec.structs import asdict

from yatzy.errors import Code, Refusal, invalid
from yatzy.play.computer import Computer
from yatzy.play.games import final_totals
from yatzy.play.replay import replay
from yatzy.play.review import Review, review
from yatzy.play.seeds import schedule
from yatzy.rules.dice import Dice
from yatzy.rules.game import Turn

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


class Challenge(Struct, frozen=True):
    """A day's dice, and what the computers score with them."""

    date: date
    ruleset: str
    revision: str
    series: str
    key_id: str
    seed: str
    schedule: list[list[Dice]]
    par: dict[str, int]  # by strategy


class VerifiedGame(Review, frozen=True):
    """The review of a finished game that is possible with a day's dice."""

    date: date
    ruleset: str
    revision: str
    series: str
    key_id: str


class Dealer:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self.key_id = self._sign("key_id")[:8]  # every seed's message has colons, so this reveals none

    def _sign(self, message: str) -> str:
        return hmac.digest(self._secret, message.encode(), "sha256").hex()

    def seed(self, series: str, ruleset: str, day: date) -> str:
        return self._sign(f"{series}:{ruleset}:{day}")

    def challenge(self, computer: Computer, series: str, day: date) -> Challenge:
        rules = computer.rules
        seed = self.seed(series, rules.id, day)
        dice = schedule(rules, seed)
        strategies = computer.strategies if computer.table or not rules.declared_by else ()
        par = dict(zip(strategies, final_totals(computer, strategies, dice), strict=True))
        return Challenge(day, rules.id, computer.compiled.revision, series, self.key_id, seed, dice, par)

    def verify(self, computer: Computer, series: str, day: date, turns: Iterable[Turn]) -> VerifiedGame:
        rules = computer.rules
        game = replay(rules, turns, self.seed(series, rules.id, day))
        if game.scorecard.turns_left:
            detail = f"A finished game has {len(rules.categories)} turns, not {len(game.turns)}."
            raise Refusal(Code.GAME_UNFINISHED, detail, "turns")
        if rules.declared_by == "opponent":
            computer.require_table("Verifying declarations")
        reviewed = review(computer, game)
        for index, turn in enumerate(reviewed.turns):
            if turn.declaration and turn.gift:
                detail = f"The saboteur declares {turn.declaration.best} here, not {turn.category}."
                raise Refusal(Code.DECLARATION_MISMATCH, detail, "turns", index, "category")
        return VerifiedGame(
            **asdict(reviewed), date=day, ruleset=rules.id, revision=computer.compiled.revision,
            series=series, key_id=self.key_id,
        )  # fmt: skip
