"""A game's analysis: what each roll gave and each decision cost.

Every step is the change in the expected score, so the steps add up from the empty card's value to the total.
All such figures are in points, and None without a table.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from yatzy.play.advice import RatedHold, RatedMove, RatedScore, rate_played
from yatzy.play.computer import Computer
from yatzy.play.declarations import rate_declarations
from yatzy.play.positions import Start, pack_position
from yatzy.rules.dice import kept_faces
from yatzy.rules.game import Game, PlayedTurn, Roll, Turn
from yatzy.rules.scorecard import Scorecard, Totals
from yatzy.solver.lattice import NODE
from yatzy.solver.moves import SCORE


class ReviewedRoll(Roll, frozen=True, kw_only=True):
    """A roll, and the decision after it."""

    played: RatedMove
    best: RatedMove | None = None
    luck: float | None = None  # what the roll gave or took
    loss: float | None = None  # what the move after it gave up


class ReviewedDeclaration(Struct, frozen=True):
    """The declarer's best choice, and what the declarer gave up."""

    best: str
    loss: float


class ReviewedTurn(Turn, frozen=True):
    """A turn's luck and loss."""

    rolls: tuple[ReviewedRoll, ...]
    points: int
    declaration: ReviewedDeclaration | None = None
    luck: float | None = None
    loss: float | None = None
    gift: float | None = None  # what a saboteur's declaration gave away


class Review(Struct, frozen=True):
    """A game's luck and loss, turn by turn."""

    turns: tuple[ReviewedTurn, ...]
    scorecard: Scorecard
    totals: Totals
    complete: bool
    start_score: float | None
    expected_score: float | None  # start_score + luck - loss + gift
    luck: float | None
    loss: float | None
    gift: float | None
    accuracy: float | None  # the share of decisions without loss


def review(computer: Computer, game: Game) -> Review:
    card, start = game.scorecard, computer.expected_score(computer.empty_card)
    ending = card, card.totals, not card.turns_left
    if start is None:
        return Review(tuple(map(_unrated, game.turns)), *ending, None, None, None, None, None, None)
    account = _Account(computer, game, start)
    turns = tuple(map(account.review_turn, game.turns))
    luck, loss, gift = (
        round(sum(getattr(turn, name) for turn in turns), 4) for name in ("luck", "loss", "gift")
    )
    accuracy = round(account.losses.count(0) / len(account.losses), 4) if turns else None
    return Review(turns, *ending, start, account.expected, luck, loss, gift, accuracy)


def _unrated(turn: PlayedTurn) -> ReviewedTurn:
    def played(roll: Roll) -> RatedMove:
        if roll.hold is None:
            return RatedScore(turn.category, turn.outcome.points, None, None)
        return RatedHold(roll.hold, kept_faces(roll.dice, roll.hold), None, None)

    rolls = tuple([ReviewedRoll(roll.dice, roll.hold, played=played(roll)) for roll in turn.rolls])
    return ReviewedTurn(rolls, turn.category, turn.outcome.points)


def _packed_decisions(computer: Computer, turn: PlayedTurn) -> Iterator[bytes]:
    """The position after each roll, with the move that was made."""
    card, declared = turn.before, turn.category if computer.rules.declared_by else None
    score = SCORE + computer.compiled.outcome_number[turn.outcome]
    for made, roll in enumerate(turn.rolls, 1):
        move = score if roll.hold is None else NODE[kept_faces(roll.dice, roll.hold)]
        yield pack_position(card, roll.dice, card.rolls - made, declared, move)


class _Account:
    """Follows the expected score through a game, whose turns it must be given in order."""

    def __init__(self, computer: Computer, game: Game, start: float) -> None:
        self.expected, self.losses = start, list[float]()  # the loss of each of the player's decisions
        self._declared_by = computer.rules.declared_by
        decisions = [packed for turn in game.turns for packed in _packed_decisions(computer, turn)]
        self._rated: Iterator[Any] = rate_played(computer, decisions)
        first_rolls = [Start(turn.before, turn.rolls[0].dice) for turn in game.turns]
        self._declarations = iter(rate_declarations(computer, first_rolls) if self._declared_by else ())

    def review_turn(self, turn: PlayedTurn) -> ReviewedTurn:
        earlier = len(self.losses)
        declaration = self._review_declaration(turn.category) if self._declared_by else None
        rolls = tuple([self._review_roll(roll) for roll in turn.rolls])
        luck, loss = sum([roll.luck or 0.0 for roll in rolls]), sum(self.losses[earlier:])
        gift = declaration.loss if declaration and self._declared_by == "opponent" else 0.0
        points = turn.outcome.points
        return ReviewedTurn(rolls, turn.category, points, declaration, round(luck, 4), round(loss, 4), gift)

    def _review_declaration(self, category: str) -> ReviewedDeclaration:
        options = next(self._declarations)
        (declared,) = (option for option in options if option.category == category)
        difference = round(declared.expected_score - options[0].expected_score, 4)
        self.expected += difference
        if self._declared_by == "player":
            self.losses.append(abs(difference))
        return ReviewedDeclaration(options[0].category, abs(difference))

    def _review_roll(self, roll: Roll) -> ReviewedRoll:
        played, best = next(self._rated)
        if roll.hold is not None:  # the very dice that were held, where equal faces leave a choice
            played = replace(played, hold=roll.hold)
        luck, self.expected = round(best.expected_score - self.expected, 4), played.expected_score
        self.losses.append(played.loss)
        return ReviewedRoll(roll.dice, roll.hold, played=played, best=best, luck=luck, loss=played.loss)
