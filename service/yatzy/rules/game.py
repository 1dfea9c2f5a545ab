"""One player's game as a series of moves. Whatever walks through a game does it with `Game.apply`."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from yatzy.errors import Code, Refusal
from yatzy.rules.dice import Dice, Places, as_dice, as_places, kept_faces, reroll
from yatzy.rules.outcomes import Outcome
from yatzy.rules.position import Position, require_declarable
from yatzy.rules.scorecard import Scorecard


class Declare(Struct, frozen=True):
    """Choose the turn's category ahead."""

    category: str


class Throw(Struct, frozen=True):
    """The move that chance makes: these dice now lie on the table, the held ones among them."""

    dice: Dice


class Hold(Struct, frozen=True):
    """Keep the dice at these places, to roll the others."""

    action: ClassVar[Literal["hold"]] = "hold"
    hold: Places


class Score(Struct, frozen=True):
    """Write the dice in a category, which ends the turn."""

    action: ClassVar[Literal["score"]] = "score"
    category: str


class Buy(Struct, frozen=True):
    """Add a roll to the turn, once its own have run out."""


Move: TypeAlias = Declare | Throw | Hold | Score | Buy


class Roll(Struct, frozen=True):
    """The dice after a roll, and the places that were then held. The last roll of a turn has no hold."""

    dice: Dice
    hold: Places | None = None


class Turn(Struct, frozen=True, omit_defaults=True):
    """The record of a turn. One with no `rolls` is known only by what was written on the card."""

    rolls: Sequence[Roll]
    category: str
    points: int | None = None
    extra_rolls: int = 0  # that were bought
    extra_bonus: int | None = None
    rolls_left: int | None = None  # that went unused, where they are saved


class PlayedTurn(Struct, frozen=True):
    """A turn that the rules have allowed. It has no `rolls` if only its outcome is known."""

    rolls: tuple[Roll, ...]
    outcome: Outcome
    before: Scorecard
    after: Scorecard

    @property
    def category(self) -> str:
        return self.before.rules.categories[self.outcome.category].id

    @property
    def declared(self) -> str | None:
        return self.category if self.before.rules.declared_by else None

    @property
    def record(self) -> Turn:
        """It replays to the same turn."""
        before, after = self.before, self.after
        bought, bonus = max(0, len(self.rolls) - before.rolls), after.extra_bonus - before.extra_bonus
        return Turn(
            self.rolls, self.category, self.outcome.points, bought, bonus or None, after.saved_rolls or None
        )


def _impossible(detail: str, *path: str) -> Refusal:
    return Refusal(Code.IMPOSSIBLE_GAME, detail, *path)


class Game(Struct, frozen=True):
    """Start one as `Game(scorecard)`."""

    scorecard: Scorecard
    turns: tuple[PlayedTurn, ...] = ()
    # The turn that is under way
    declared: str | None = None
    rolls: tuple[Roll, ...] = ()
    extra_rolls: int = 0

    @property
    def awaits(self) -> tuple[type[Move], ...]:
        """The kinds of move that can be next. A player declares before the first roll, an opponent after."""
        declared_by = self.scorecard.rules.declared_by
        if declared_by and self.declared is None and (self.rolls or declared_by == "player"):
            return (Declare,)
        if not self.rolls or self.rolls[-1].hold is not None:
            return (Throw,)
        return (Hold, Score) if self.rolls_left else (Score, Buy)

    @property
    def rolls_left(self) -> int:
        return self.scorecard.rolls + self.extra_rolls - len(self.rolls)

    @property
    def position(self) -> Position:
        """Once there are dice on the table, and nothing is left to declare."""
        return Position(self.scorecard, self.rolls[-1].dice, self.rolls_left, self.declared, self.extra_rolls)

    def apply(self, move: Move) -> "Game":
        """The game after a move. One that the rules forbid is refused."""
        self.scorecard.require_unfinished()
        if not isinstance(move, awaited := self.awaits):
            raise _impossible(
                f"The next move is to {' or '.join(kind.__name__.lower() for kind in awaited)}."
            )
        match move:
            case Throw():
                return self._throw(as_dice(move.dice, self.scorecard.rules.dice))
            case Hold():
                return self._hold(as_places(move.hold, self.scorecard.rules.dice))
            case Score():
                return self.end_turn(self.position.outcome(move.category), self.rolls_left)
            case Declare():
                require_declarable(self.scorecard, move.category, "category")
                return replace(self, declared=move.category)
            case Buy():
                return replace(self, extra_rolls=self.scorecard.rules.as_extra_rolls(self.extra_rolls + 1))

    def end_turn(self, outcome: Outcome, rolls_left: int) -> "Game":
        after = self.scorecard.after(outcome, rolls_left)
        return Game(after, (*self.turns, PlayedTurn(self.rolls, outcome, self.scorecard, after)))

    def throw_of(self, fresh: Dice) -> Throw:
        """The throw in which each die that is not held takes the fresh face at its place."""
        last = self.rolls[-1] if self.rolls else Roll(())
        return Throw(reroll(last.dice, last.hold or (), fresh))

    def _throw(self, dice: Dice) -> "Game":
        # Real dice move about, so the held faces need only reappear.
        if self.rolls and dice != self.throw_of(dice).dice:
            held = kept_faces(self.rolls[-1].dice, self.rolls[-1].hold or ())
            if Counter(held) - Counter(dice):
                raise _impossible(f"The held dice {list(held)} are not all in this roll.", "dice")
        return replace(self, rolls=(*self.rolls, Roll(dice)))

    def _hold(self, places: Places) -> "Game":
        dice = self.rolls[-1].dice
        if len(places) == len(dice):
            raise _impossible("Holding all dice is not a move.", "hold")
        return replace(self, rolls=(*self.rolls[:-1], Roll(dice, places)))
