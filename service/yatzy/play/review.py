"""A game's analysis: what each roll gave and each decision cost.

Every step is the change in the expected score, so the steps add up from the first card's value to the total.
All such figures are in points, and None without a table.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from yatzy.play.advice import RatedHold, RatedMove, RatedScore, rate_played
from yatzy.play.computer import Computer
from yatzy.play.declarations import rate_declarations
from yatzy.play.positions import Start, pack_position
from yatzy.play.spread import variance_of_luck
from yatzy.rules.dice import kept_faces
from yatzy.rules.game import Game, PlayedTurn, Roll, Turn
from yatzy.rules.scorecard import Scorecard, Totals
from yatzy.solver.lattice import NO_DICE, NODE
from yatzy.solver.moves import SCORE

_NO_SPREAD = 0.01  # a variance of luck that is only rounding


class ReviewedRoll(Roll, frozen=True, kw_only=True):
    """A roll, and the decision after it."""

    played: RatedMove
    best: RatedMove | None = None
    luck: float | None = None  # what the roll gave or took
    loss: float | None = None  # what the move after it gave up
    gift: float | None = None  # what buying another roll then added


class ReviewedDeclaration(Struct, frozen=True):
    """The declarer's best choice, and what the declarer gave up."""

    best: str
    loss: float


class ReviewedTurn(Turn, frozen=True, kw_only=True):
    """A turn's luck and loss."""

    rolls: tuple[ReviewedRoll, ...]
    points: int
    declaration: ReviewedDeclaration | None
    luck: float | None
    loss: float | None
    gift: float | None  # what bought rolls added, and what a saboteur's declaration gave away
    unrated: float | None  # the whole change, if only the turn's score is known


class Review(Struct, frozen=True):
    """A game's luck and loss, turn by turn."""

    turns: tuple[ReviewedTurn, ...]
    scorecard: Scorecard
    totals: Totals
    complete: bool
    start_score: float | None
    expected_score: float | None  # start_score + luck - loss + gift + unrated
    luck: float | None
    loss: float | None
    gift: float | None
    unrated: float | None
    accuracy: float | None  # the share of decisions without loss
    luck_z: float | None  # the luck in standard deviations, for the rolls that were made


_CAUSES = "luck", "loss", "gift", "unrated"


def review(computer: Computer, game: Game) -> Review:
    card = game.scorecard
    start = computer.expected_score(game.turns[0].before if game.turns else card)
    ending = card, card.totals, not card.turns_left
    if start is None:
        return Review(tuple(map(_without_figures, game.turns)), *ending, *[None] * 8)
    rolled = [turn for turn in game.turns if turn.rolls]
    account = _Account(computer, rolled, start)
    turns = tuple(map(account.review_turn, game.turns))
    luck, loss, gift, unrated = (round(sum([getattr(turn, name) for turn in turns]), 4) for name in _CAUSES)
    accuracy = round(account.losses.count(0) / len(account.losses), 4) if rolled else None
    variance = variance_of_luck(computer, [throw for turn in rolled for throw in _packed_throws(turn)])
    luck_z = round(luck / variance**0.5, 2) + 0.0 if variance > _NO_SPREAD else None
    return Review(turns, *ending, start, account.expected, luck, loss, gift, unrated, accuracy, luck_z)


def _reviewed(
    turn: PlayedTurn, rolls: tuple[ReviewedRoll, ...], declaration: ReviewedDeclaration | None = None,
    luck: float | None = None, loss: float | None = None,
    gift: float | None = None, unrated: float | None = None,
) -> ReviewedTurn:  # fmt: skip
    record: dict[str, Any] = asdict(turn.record) | {"rolls": rolls}
    return ReviewedTurn(**record, declaration=declaration, luck=luck, loss=loss, gift=gift, unrated=unrated)


def _without_figures(turn: PlayedTurn) -> ReviewedTurn:
    def played(roll: Roll) -> RatedMove:
        if roll.hold is None:
            return RatedScore(turn.category, turn.outcome.points, None, None)
        return RatedHold(roll.hold, kept_faces(roll.dice, roll.hold), None, None)

    return _reviewed(
        turn, tuple([ReviewedRoll(each.dice, each.hold, played=played(each)) for each in turn.rolls])
    )


def _packed_decisions(computer: Computer, turn: PlayedTurn) -> Iterator[bytes]:
    """The position after each roll, with the move that was made. Where one was bought, first without it."""
    card, declared = turn.before, turn.declared
    score = SCORE + computer.compiled.outcome_number[turn.outcome]
    for made, roll in enumerate(turn.rolls, 1):
        bought = max(0, made - card.rolls)
        if roll.hold is not None and made >= card.rolls:
            yield pack_position(card, roll.dice, 0, declared, bought)
            bought += 1
        move = score if roll.hold is None else NODE[kept_faces(roll.dice, roll.hold)]
        yield pack_position(card, roll.dice, card.rolls + bought - made, declared, bought, move)


def _packed_throws(turn: PlayedTurn) -> Iterator[bytes]:
    """As `variance_of_luck` takes them."""
    card, keep = turn.before, NO_DICE
    declared = turn.declared if card.rules.declared_by == "player" else None
    for made, roll in enumerate(turn.rolls, 1):
        yield pack_position(card, (), max(0, card.rolls - made), declared, 0, keep)
        keep, declared = NODE[kept_faces(roll.dice, roll.hold or ())], turn.declared


class _Account:
    """Follows the expected score through a game, whose turns it must be given in order."""

    def __init__(self, computer: Computer, rolled: list[PlayedTurn], start: float) -> None:
        self.expected, self.losses = start, list[float]()  # the loss of each of the player's decisions
        self._computer, self._declared_by = computer, computer.rules.declared_by
        decisions = [packed for turn in rolled for packed in _packed_decisions(computer, turn)]
        self._rated: Iterator[Any] = rate_played(computer, decisions)
        first_rolls = [Start(turn.before, turn.rolls[0].dice) for turn in rolled]
        self._declarations = iter(rate_declarations(computer, first_rolls) if self._declared_by else ())

    def review_turn(self, turn: PlayedTurn) -> ReviewedTurn:
        if not turn.rolls:
            after = self._computer.require_expected_score(turn.after)
            unrated, self.expected = round(after - self.expected, 4), after
            return _reviewed(turn, (), None, 0.0, 0.0, 0.0, unrated)
        earlier, free = len(self.losses), turn.before.rolls
        declaration = self._review_declaration(turn.category) if self._declared_by else None
        rolls = tuple([self._review_roll(roll, made >= free) for made, roll in enumerate(turn.rolls, 1)])
        luck, loss = sum([roll.luck or 0.0 for roll in rolls]), sum(self.losses[earlier:])
        gift = sum([roll.gift or 0.0 for roll in rolls])
        gift += declaration.loss if declaration and self._declared_by == "opponent" else 0.0
        return _reviewed(turn, rolls, declaration, round(luck, 4), round(loss, 4), round(gift, 4), 0.0)

    def _review_declaration(self, category: str) -> ReviewedDeclaration:
        options = next(self._declarations)
        (declared,) = (option for option in options if option.category == category)
        difference = round(declared.expected_score - options[0].expected_score, 4)
        self.expected += difference
        if self._declared_by == "player":
            self.losses.append(abs(difference))
        return ReviewedDeclaration(options[0].category, abs(difference))

    def _review_roll(self, roll: Roll, has_run_out: bool) -> ReviewedRoll:
        """Once the turn `has_run_out` of rolls, a hold takes a bought one."""
        played, best = next(self._rated)
        luck, gift = round(best.expected_score - self.expected, 4), 0.0
        if roll.hold is not None:
            if has_run_out:
                without, (played, best) = best, next(self._rated)
                gift = round(best.expected_score - without.expected_score, 4)
            played = replace(played, hold=roll.hold)  # the very dice, where equal faces leave a choice
        self.expected = played.expected_score
        self.losses.append(played.loss)
        return ReviewedRoll(
            roll.dice, roll.hold, played=played, best=best, luck=luck, loss=played.loss, gift=gift
        )
