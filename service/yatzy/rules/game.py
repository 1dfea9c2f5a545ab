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


Move: TypeAlias = Declare | Throw | Hold | Score


class Roll(Struct, frozen=True):
    """The dice after a roll, and the places that were then held. The last roll of a turn has no hold."""

    dice: Dice
    hold: Places | None = None


class Turn(Struct, frozen=True):
    """The record of a turn."""

    rolls: Sequence[Roll]
    category: str


class PlayedTurn(Turn, frozen=True):
    """A turn that the rules have allowed."""

    before: Scorecard
    outcome: Outcome


def _impossible(detail: str, *path: str) -> Refusal:
    return Refusal(Code.IMPOSSIBLE_GAME, detail, *path)


class Game(Struct, frozen=True):
    """Start one as `Game(scorecard)`."""

    scorecard: Scorecard
    turns: tuple[PlayedTurn, ...] = ()
    # The turn that is under way
    declared: str | None = None
    rolls: tuple[Roll, ...] = ()

    @property
    def awaits(self) -> tuple[type[Move], ...]:
        """The kinds of move that can be next. A player declares before the first roll, an opponent after."""
        declared_by = self.scorecard.rules.declared_by
        if declared_by and self.declared is None and (self.rolls or declared_by == "player"):
            return (Declare,)
        if not self.rolls or self.rolls[-1].hold is not None:
            return (Throw,)
        return (Hold, Score) if self.rolls_left else (Score,)

    @property
    def rolls_left(self) -> int:
        return self.scorecard.rolls - len(self.rolls)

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
                return self._score(move.category)
            case Declare():
                require_declarable(self.scorecard, move.category, "category")
                return replace(self, declared=move.category)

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

    def _score(self, category: str) -> "Game":
        card, rolls_left = self.scorecard, self.rolls_left
        outcome = Position(card, self.rolls[-1].dice, rolls_left, self.declared).outcome(category)
        turn = PlayedTurn(self.rolls, category, card, outcome)
        return Game(card.after(outcome, rolls_left), (*self.turns, turn))
