"""A moment within a turn: a card, the dice on the table and the rolls that remain."""

from typing import Any, NamedTuple

from yatzy.errors import Code, Refusal, invalid
from yatzy.rules.dice import Dice, parse_dice
from yatzy.rules.ruleset import Placement, RuleSet, first_open
from yatzy.rules.scorecard import Scorecard

REASONS = {
    "filled": "is already filled",
    "out-of-order": "is not next in the order of play",
    "not-declared": "is not the declared category",
    "joker-restricted": "is closed to this extra Yahtzee",
}


def parse_declared(card: Scorecard, value: object, key: str = "declared") -> int | None:
    """The category that was chosen ahead for this turn, if one is given."""
    if value is None:
        return None
    rules = card.rules
    if not rules.declared_by:
        raise invalid(f"{rules.id} has no declarations.", key)
    declared = rules.find(value, key)
    if not card.playable >> declared & 1:
        card.require_unfinished()
        choices = ", ".join(rules.ids(card.playable))
        raise Refusal(Code.ILLEGAL_CATEGORY, f"{value} cannot be declared. Open now: {choices}.", key)
    return declared


def _rolls_that_can_be_left(card: Scorecard) -> str:
    if card.rolls == 1:
        return f"A turn of {card.rules.id} has only one roll, so none can be left."
    saved = f" with the card's {card.saved_rolls} saved_rolls" if card.rules.saving else ""
    return f"This turn has {card.rolls} rolls{saved}. One is made, so 0 to {card.rolls - 1} can be left."


class Position(NamedTuple):
    card: Scorecard
    dice: Dice
    rolls_left: int = 0
    declared: int | None = None

    @classmethod
    def parse(cls, rules: RuleSet, fields: dict[str, Any]) -> "Position":
        """A position from `dice`, `scorecard`, `declared` and an integer `rolls_left`, by default 0."""
        card = Scorecard.parse(rules, fields.get("scorecard"))
        dice = parse_dice(fields.get("dice"), rules.dice)
        declared = parse_declared(card, fields.get("declared"))
        if declared is None and rules.declared_by and card.turns_left:
            raise invalid(f"{rules.id} needs the category that was declared for this turn.", "declared")
        rolls_left = fields.get("rolls_left", 0)
        if not 0 <= rolls_left < card.rolls:
            raise invalid(_rolls_that_can_be_left(card), "rolls_left")
        return cls(card, dice, rolls_left, declared)

    @property
    def placement(self) -> Placement:
        return self.card.rules.placement(tuple(sorted(self.dice)), self.card.filled)

    def legal(self, placement: Placement) -> int:
        return first_open(placement.tiers, self.card.filled) if self.declared is None else 1 << self.declared

    def reason(self, category: int) -> str:
        """Why the dice may not go in a category that is not legal: a key of REASONS."""
        if self.card.filled >> category & 1:
            return "filled"
        if not self.card.playable >> category & 1:
            return "out-of-order"
        return "joker-restricted" if self.declared is None else "not-declared"

    def categories(self) -> list[dict[str, Any]]:
        placement = self.placement
        legal = self.legal(placement)
        return [
            {
                "id": name,
                "legal": bool(legal >> i & 1),
                "points": placement.points[i],
                "reason": None if legal >> i & 1 else self.reason(i),
            }
            for name, i in self.card.rules.index.items()
        ]

    def score(self, category: int) -> tuple[int, Scorecard]:
        """End the turn: the points written, and the card with them."""
        card, rules, placement = self.card, self.card.rules, self.placement
        legal = self.legal(placement)
        if not legal >> category & 1:
            card.require_unfinished()
            name, why = rules.categories[category].id, REASONS[self.reason(category)]
            detail = f"{name} {why}. These dice may go in: {', '.join(rules.ids(legal))}."
            raise Refusal(Code.ILLEGAL_CATEGORY, detail, "category")
        pays = card.armed and placement.paying >> category & 1
        extra_bonus = rules.joker.extra_bonus if rules.joker and pays else 0
        points = placement.points[category]
        return points, card.write(category, points, extra_bonus, self.rolls_left * rules.saving)
