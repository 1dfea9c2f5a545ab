"""The daily challenge: the same dice for everyone, from a secret that nobody but the operator knows."""

import hmac
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict

from yatzy.errors import Code, Refusal, invalid
from yatzy.play.computer import Computer
from yatzy.play.daily.dates import parse_date
from yatzy.play.daily.hindsight import best_possible
from yatzy.play.daily.puzzles import DEFAULT_PUZZLES, MAX_PUZZLES, Puzzle, find_puzzles, spread_over
from yatzy.play.effort import Runner, on_the_spot
from yatzy.play.endgames import MOST_WORK
from yatzy.play.games import final_totals
from yatzy.play.matches.hosting import MatchState, open_match
from yatzy.play.matches.terms import Day, MatchPlayer, Source
from yatzy.play.replay import replay
from yatzy.play.review import Review, review
from yatzy.play.seeds import schedule
from yatzy.rules.dice import Dice
from yatzy.rules.game import Game, Turn
from yatzy.rules.values import as_integer

DEFAULT_SERIES = "default"
SERIES_PATTERN = r"[a-z0-9-]{1,64}"
FIELD = [hundredth / 100 for hundredth in range(101)]  # the skills that a result is ranked among
_REMEMBERED = 16

T = TypeVar("T")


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
    best_possible: int | None  # with hindsight
    percentile: float | None  # from 0 to 100, among computers of all skills on these dice


class Dealer:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self.key_id = self._sign("key_id")[:8]  # every seed's message has colons, so this reveals none

    def _sign(self, message: str) -> str:
        return hmac.digest(self._secret, message.encode(), "sha256").hex()

    def seed(self, series: str, ruleset: str, day: date) -> str:
        return self._sign(f"{series}:{ruleset}:{day}")


class Daily:
    """One day's challenge, in one series and rule set. Get it from `Engine.daily`."""

    def __init__(
        self, computer: Computer, dealer: Dealer, day: date | str, series: str, run: Runner = on_the_spot
    ) -> None:
        if not isinstance(series, str) or not re.fullmatch(SERIES_PATTERN, series):
            raise invalid(f"Must match {SERIES_PATTERN}.", "series")
        if not isinstance(day, date) or isinstance(day, datetime):
            day = parse_date(str(day))
        rules, self._computer, self._run = computer.rules, computer, run
        self._seed, revision = dealer.seed(series, rules.id, day), computer.compiled.revision
        self.heading: dict[str, Any] = {
            "date": day, "ruleset": rules.id, "revision": revision, "series": series, "key_id": dealer.key_id,
        }  # fmt: skip

    def challenge(self) -> Challenge:
        """The seed, its dice and the par of each strategy."""
        computer, dice = self._computer, schedule(self._computer.rules, self._seed)
        strategies = computer.strategies if computer.table or not computer.rules.declared_by else ()
        totals = final_totals(computer, [*map(computer.strategy, strategies)], dice)
        par = dict(zip(strategies, totals, strict=True))
        return Challenge(**self.heading, seed=self._seed, schedule=dice, par=par)

    def match(
        self, players: Sequence[MatchPlayer] = (MatchPlayer(),), *, hints: bool = False,
        target: int | None = None, max_extra_rolls: int | None = None,
    ) -> MatchState:  # fmt: skip
        """A match in which the first person has the day's dice."""
        source = Source(self._seed, daily=Day(str(self.heading["date"]), self.heading["series"]))
        return open_match(
            self._computer,
            players,
            source,
            self._run,
            hints=hints,
            target=target,
            max_extra_rolls=max_extra_rolls,
        )

    def verify(self, turns: Iterable[Turn]) -> VerifiedGame:
        """Derive a finished game's score by replay, and say what it means with these dice."""
        computer = self._computer
        game = replay(computer.empty_card, turns, self._seed)
        _require_whole(game)
        if computer.rules.declared_by == "opponent":
            computer.require_table("Verifying declarations")
        reviewed = review(computer, game)
        for index, turn in enumerate(reviewed.turns):
            if turn.declaration and turn.gift:
                detail = f"The saboteur declares {turn.declaration.best} here, not {turn.category}."
                raise Refusal(Code.DECLARATION_MISMATCH, detail, "turns", index, "category")
        best, field = self._remembered(_yardsticks)
        beaten = sum((game.scorecard.total > total) + (game.scorecard.total >= total) for total in field) / 2
        percentile = round(100 * beaten / len(field), 1) if field else None
        return VerifiedGame(**asdict(reviewed), **self.heading, best_possible=best, percentile=percentile)

    def puzzles(self, count: int = DEFAULT_PUZZLES) -> list[Puzzle]:
        """In rising difficulty. There are fewer if the rules have too few such positions."""
        if (wanted := as_integer(count)) is None or not 1 <= wanted <= MAX_PUZZLES:
            raise invalid(f"Must be an integer from 1 to {MAX_PUZZLES}.", "count")
        self._computer.require_table("Finding puzzles")
        return spread_over(self._remembered(find_puzzles), wanted)

    def _remembered(self, job: Callable[[Computer, str], T]) -> T:
        """Everyone asks about the same few days."""
        recent, key = self._computer.recent, (job, self._seed, self._computer.table is None)
        if (known := recent.get(key)) is None:
            known = self._run(MOST_WORK, lambda: recent.get(key) or job(self._computer, self._seed))
            if len(recent) >= _REMEMBERED:
                recent.clear()
            recent[key] = known
        return cast(T, known)


def _require_whole(game: Game) -> None:
    for index, turn in enumerate(game.turns):
        if not turn.rolls:
            raise invalid(
                "A challenge is verified by its rolls, so every turn needs them.", "turns", index, "rolls"
            )
        if turn.record.extra_rolls:
            detail = "No roll can be bought in a daily challenge."
            raise Refusal(Code.IMPOSSIBLE_GAME, detail, "turns", index, "extra_rolls")
    if left := game.scorecard.turns_left:
        detail = f"A finished game has {len(game.turns) + left} turns, not {len(game.turns)}."
        raise Refusal(Code.GAME_UNFINISHED, detail, "turns")


def _yardsticks(computer: Computer, seed: str) -> tuple[int | None, list[int]]:
    """The best possible total, and those of the FIELD."""
    dice = schedule(computer.rules, seed)
    field = final_totals(computer, [computer.skilled(FIELD)], dice) if computer.table else []
    return best_possible(computer, dice), field
