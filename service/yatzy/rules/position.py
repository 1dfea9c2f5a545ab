"""A moment within a turn: a card, the dice on the table and the rolls that remain."""

from collections.abc import Sequence
from typing import final

from msgspec import Struct
from msgspec.structs import force_setattr

from yatzy.errors import Code, Refusal, invalid
from yatzy.rules.bits import Categories, first_open, has, only
from yatzy.rules.dice import Dice, Faces, Places, as_dice
from yatzy.rules.goal import Goal, as_goal
from yatzy.rules.outcomes import Outcome
from yatzy.rules.scorecard import Scorecard, Totals, not_a_card
from yatzy.rules.values import at_least

REASONS = {
    "filled": "is already filled",
    "out-of-order": "is not next in the order of play",
    "not-declared": "is not the declared category",
    "joker-restricted": "is closed to this extra Yahtzee",
}

_NOBODY: tuple[Scorecard, ...] = ()


class Odds(Struct, frozen=True):
    """How a category can fare in this turn, for a player who goes for it."""

    chance: float  # the best chance of more than 0 points
    expected_points: float  # the best mean
    hold: Places  # for that mean in the upper section, and for that chance elsewhere; all dice means stop
    keep: Faces


class CategoryOption(Struct, frozen=True, omit_defaults=True):
    """What one category offers the dice."""

    id: str
    legal: bool
    points: int
    reason: str | None  # a key of REASONS, unless it is legal
    odds: Odds | None = None


class ScoreResult(Struct, frozen=True):
    """The points that a turn wrote, and the card with them."""

    points: int
    scorecard: Scorecard
    totals: Totals


def require_declarable(card: Scorecard, category: str, key: str) -> None:
    rules = card.rules
    if not rules.declared_by:
        raise invalid(f"{rules.label} has no declarations.", key)
    if not has(card.playable, rules.find(category, key)):
        card.require_unfinished()
        choices = ", ".join(rules.ids(card.playable))
        raise Refusal(Code.ILLEGAL_CATEGORY, f"{category} cannot be declared. Open now: {choices}.", key)


def declarable(card: Scorecard, dice: Dice) -> tuple[CategoryOption, ...]:
    """Every category as a choice to declare, with the points of the first roll if there is one yet."""
    rules, options = card.rules, []
    for index, name in enumerate(rules.index):
        points = 0
        if dice:
            usual = rules.placement(tuple(sorted(dice)), card.filled).outcomes[index]
            points = rules.as_scored(usual, True, card.armed).points
        reason = why_closed(card, index)
        options.append(CategoryOption(name, reason is None, points, reason))
    return tuple(options)


def why_closed(card: Scorecard, category: int) -> str | None:
    """A key of REASONS, if the card's next turn cannot end in the category whatever the dice show."""
    if has(card.filled, category):
        return "filled"
    return None if has(card.playable, category) else "out-of-order"


def _rolls_that_can_be_left(card: Scorecard, extra_rolls: int) -> str:
    if (rolls := card.rolls + extra_rolls) == 1:
        return f"A turn of {card.rules.label} has only one roll, so none can be left."
    saved = f" with the card's {card.saved_rolls} saved_rolls" if card.rules.saving else ""
    bought = f" with its {extra_rolls} extra_rolls" if extra_rolls else ""
    return f"This turn has {rolls} rolls{saved}{bought}. One is made, so 0 to {rolls - 1} can be left."


def check_position(
    card: Scorecard, dice: object, rolls_left: object, declared: str | None, extra_rolls: object
) -> tuple[Dice, int, int]:
    """The dice, the rolls left and those bought as plain values, if the rules allow them on this card."""
    rules = card.rules
    dice = as_dice(dice, rules.dice)
    if declared is not None:
        require_declarable(card, declared, "declared")
    elif rules.declared_by and card.turns_left:
        raise invalid(f"{rules.label} needs the category that was declared for this turn.", "declared")
    left = rolls_left if type(rolls_left) is int else at_least(0, rolls_left, "rolls_left")
    bought = 0 if type(extra_rolls) is int and not extra_rolls else rules.as_extra_rolls(extra_rolls)
    if not 0 <= left < card.rolls + bought:
        raise invalid(_rolls_that_can_be_left(card, bought), "rolls_left")
    return dice, left, bought


@final
class Position(Struct, frozen=True):
    """A moment after a roll. Making one that the rules do not allow raises a Refusal."""

    scorecard: Scorecard
    dice: Dice
    rolls_left: int = 0
    declared: str | None = None  # the category that was chosen ahead for this turn
    extra_rolls: int = 0  # bought in this turn. `rolls_left` counts those that are not yet used.
    target: int | None = None
    opponents: tuple[Scorecard, ...] = _NOBODY

    def __post_init__(self) -> None:
        if type(self.scorecard) is not Scorecard:
            raise not_a_card()
        dice, rolls_left, bought = check_position(
            self.scorecard, self.dice, self.rolls_left, self.declared, self.extra_rolls
        )
        force_setattr(self, "dice", dice)
        force_setattr(self, "rolls_left", rolls_left)
        force_setattr(self, "extra_rolls", bought)
        if self.target is not None or self.opponents is not _NOBODY:
            goal = self.goal
            force_setattr(self, "target", goal and goal.target)
            force_setattr(self, "opponents", goal.opponents if goal else ())

    @property
    def goal(self) -> Goal | None:
        return as_goal(self.scorecard.rules, self.target, self.opponents)

    @property
    def is_first_roll(self) -> bool:
        return self.rolls_left == self.scorecard.rolls + self.extra_rolls - 1

    def _outcomes(self) -> tuple[Sequence[Outcome], Categories]:
        """What the dice would do in each category, and those that they may go in."""
        card, rules = self.scorecard, self.scorecard.rules
        _, tiers, outcomes = rules.placement(tuple(sorted(self.dice)), card.filled)
        if rules.served or rules.dependent:
            outcomes = tuple([rules.as_scored(each, self.is_first_roll, card.armed) for each in outcomes])
        return outcomes, only(rules.index[self.declared]) if self.declared else first_open(tiers, card.filled)

    def _reason(self, category: int) -> str:
        """Why the dice may not go in a category that is not legal."""
        return why_closed(self.scorecard, category) or (
            "not-declared" if self.declared else "joker-restricted"
        )

    def categories(self) -> tuple[CategoryOption, ...]:
        outcomes, legal = self._outcomes()
        options = []
        for name, (category, points, *_) in zip(self.scorecard.rules.index, outcomes, strict=True):
            reason = None if has(legal, category) else self._reason(category)
            options.append(CategoryOption(name, reason is None, points, reason))
        return tuple(options)

    def outcome(self, category: str) -> Outcome:
        """What scoring in a category would do, if it is legal."""
        card, (outcomes, legal) = self.scorecard, self._outcomes()
        if not has(legal, index := card.rules.find(category, "category")):
            card.require_unfinished()
            why, choices = REASONS[self._reason(index)], ", ".join(card.rules.ids(legal))
            detail = f"{category} {why}. These dice may go in: {choices}."
            raise Refusal(Code.ILLEGAL_CATEGORY, detail, "category")
        return outcomes[index]

    def score(self, category: str) -> ScoreResult:
        outcome = self.outcome(category)
        card = self.scorecard.after(outcome, self.rolls_left)
        return ScoreResult(outcome.points, card, card.totals)
