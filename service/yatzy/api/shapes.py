"""The fields and schemas that several resources share.

Dice, rolls left, cards and turns pass through unread. The core checks them, since what is
valid depends on the rule set, and the schemas here describe them to clients.
"""

import re
from collections.abc import Collection
from typing import Any

from marshmallow import Schema, ValidationError, fields
from marshmallow.validate import Length, Range, Regexp

from yatzy.errors import unknown
from yatzy.play.seeds import SEED_PATTERN
from yatzy.play.strategies import STRATEGIES
from yatzy.rules.dice import MAX_DICE
from yatzy.rules.files import DEFAULT_RULESET
from yatzy.rules.goal import MAX_OPPONENTS
from yatzy.rules.ruleset import MAX_EXTRA_ROLLS


def given(description: str, nullable: bool = False) -> dict[str, Any]:
    """Options for a field that is always there."""
    return {"required": True, "allow_none": nullable, "metadata": {"description": description}}


def optional(description: str, **options: Any) -> dict[str, Any]:
    """Options for a request field that may be absent or null."""
    return {"allow_none": True, "metadata": {"description": description}, **options}


def sometimes(description: str) -> dict[str, Any]:
    """Options for a response field that may be absent."""
    return {"metadata": {"description": description}}


class _Unread:
    def deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return value


class Object(_Unread, fields.Nested):
    pass


class Items(_Unread, fields.List[Any]):
    pass


class Count(_Unread, fields.Integer):
    pass


class Number(_Unread, fields.Float):
    pass


class Choice(fields.String):
    """One of some names, shown to clients as an open string so that they survive new ones."""

    def __init__(self, kind: str, choices: Collection[str], **options: Any) -> None:
        super().__init__(**options)
        self._kind, self._choices = kind, choices

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        name = super()._deserialize(value, *args, **kwargs)
        if name not in self._choices:
            raise ValidationError(unknown(self._kind, name, self._choices))
        return name


def integer(low: int, high: int | None = None, **options: Any) -> fields.Integer:
    return fields.Integer(strict=True, validate=Range(low, high), **options)


class _Matches(Regexp):
    def __call__(self, value: Any) -> Any:
        if not self.regex.fullmatch(value):  # `$` alone would let a final line break through
            raise ValidationError(f"Must match {self.regex.pattern!s}.")
        return value


def text(pattern: str, **options: Any) -> fields.String:
    return fields.String(validate=_Matches(f"^{pattern}$"), **options)


def ruleset() -> fields.String:
    return fields.String(**optional("An id from `/v1/rulesets`.", load_default=DEFAULT_RULESET))


def ruleset_of_cards() -> fields.String:
    description = f"An id from `/v1/rulesets`. If absent, the one on the card, or else `{DEFAULT_RULESET}`."
    return fields.String(**optional(description))


def strategy(absent: str = "If absent, and so is `skill`, `optimal`.") -> Choice:
    return Choice("strategy", STRATEGIES, **optional(f"One of: {', '.join(STRATEGIES)}. {absent}"))


def skill() -> Number:
    description = "Instead of `strategy`: from 0 for a beginner to 1 for `optimal`, in even steps of points."
    return Number(validate=Range(0, 1), **optional(description))


def extra_rolls(
    description: str = "Rolls bought in this turn. `rolls_left` counts those not yet used.",
) -> Count:
    return Count(validate=Range(0, MAX_EXTRA_ROLLS), **optional(description))


class QueryInteger(fields.Integer):
    """Only plain digits, where `int` would also take spaces, underscores and other scripts."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if not re.fullmatch(r"-?[0-9]{1,9}", value):
            raise ValidationError("Must be an integer.")
        return int(value)


def seed(
    description: str = "Anyone who guesses it knows the dice. If absent, a secure one is drawn and returned.",
) -> fields.String:
    return text(SEED_PATTERN, **optional(description))


def dice(**options: Any) -> Items:
    options = options or given("The faces, in the order that they lie on the table.")
    return Items(integer(1, 6), validate=Length(2 if options.get("required") else None, MAX_DICE), **options)


def hold(**options: Any) -> Items:
    return Items(integer(0, MAX_DICE - 1), validate=Length(max=MAX_DICE - 1), **options)


def schedule() -> fields.List[Any]:
    description = "Faces by turn, roll and position. A die that is rolled takes the face at its position."
    return fields.List(fields.List(fields.List(fields.Integer())), **given(description))


def seed_used() -> fields.String:
    return fields.String(**given("The seed that the dice came from."))


def ruleset_used() -> fields.String:
    return fields.String(**given("The rule set's id."))


def revision() -> fields.String:
    return fields.String(**given("Of the rules. It changes whenever they do, and not with their names."))


def category() -> fields.String:
    return fields.String(**given("A category id."))


def points() -> fields.Integer:
    return fields.Integer(**given("What was written in the category, without bonuses."))


def declared() -> fields.String:
    return fields.String(
        **optional("The category already chosen for this turn; preselect and sabotage only.")
    )


def expected_score(nullable: bool = True) -> fields.Float:
    description = "The expected final total under optimal play for the mean, in points."
    return fields.Float(**given(description + " Null without a table." * nullable, nullable))


class Scorecard(Schema):
    """A player's card. Send one from a response back unchanged."""

    ruleset = fields.String(**optional("The rule set that the card belongs to. Responses always name it."))
    scores = fields.Dict(
        fields.String(),
        integer(0, allow_none=True),
        allow_none=True,
        # The title names the type in generated clients.
        metadata={
            "title": "Scores",
            "description": "Points by category id. One that is absent or null is open.",
        },
    )
    extra_bonus = integer(0, **optional("Points earned by extra Yahtzees."))
    saved_rolls = integer(0, **optional("Rolls saved at the start of the turn."))


def scorecard() -> Object:
    return Object(Scorecard, **optional("The card before this turn; empty if absent."))


class WithGoal(Schema):
    target = integer(0, **optional("Play for a final total of at least this. To beat a record, add 1 to it."))
    opponents = Items(
        fields.Nested(Scorecard),
        validate=Length(max=MAX_OPPONENTS),
        **optional("Instead of `target`: play to win against these cards, each between turns or finished."),
    )


def move_chance() -> fields.Float:
    description = "With a goal: its chance, from 0 to 1, after this choice. Null if it is too early to tell."
    return fields.Float(allow_none=True, **sometimes(description))


class WithChance(Schema):
    chance = fields.Float(
        allow_none=True,
        **sometimes(
            "With a goal: its chance, from 0 to 1, under the best play, or else estimated from play for the "
            "mean. A shared win counts as one over the number who share it. It is that of the totals, "
            "without a win by a served hand. Null only for rules that declare and have no table."
        ),
    )
    exact = fields.Boolean(
        **sometimes(
            "With a goal: true if the chances are the true optimum, to within 0.00001. False if they come "
            "from a model: an opponent has turns left, a tie with a finished one cannot be weighed exactly "
            "so early, or they are estimated from play for the mean."
        )
    )


class Totals(Schema):
    """What a card adds up to, and what is left to play."""

    upper = fields.Integer(**given("Points in the upper section, without its bonus."))
    upper_bonus = fields.Integer(**given("The upper bonus, once it is earned."))
    bonus_needed = fields.Integer(**given("Upper points still needed for the bonus."))
    bonus_possible = fields.Boolean(**given("Whether the bonus is earned or can still be."))
    lower = fields.Integer(**given("Points in the lower section."))
    extra_bonus = fields.Integer(**given("Points earned by extra Yahtzees."))
    total = fields.Integer(**given("All points so far, with bonuses."))
    turns_left = fields.Integer(**given("The number of open categories."))
    playable = fields.List(fields.String(), **given("The categories that the order of play allows next."))


class WithCard(Schema):
    scorecard = fields.Nested(Scorecard, required=True)
    totals = fields.Nested(Totals, required=True)


class Outcome(Schema):
    """One way for a turn to end."""

    category = category()
    probability = fields.Float(
        **given("The exact chance, from 0 to 1, that the turn ends in this category, even with 0.")
    )
    hit_probability = fields.Float(**given("The exact chance that it ends there with more than 0 points."))
    expected_points = fields.Float(**given("The mean points written when it ends there, zeros included."))


class Move(Schema):
    """Holding some dice and rolling the rest, or scoring. `action` says which fields are present."""

    action = fields.String(**given("`hold` or `score`."))
    hold = hold(**sometimes("For a hold: zero-based positions in `dice`."))
    keep = fields.List(fields.Integer(), **sometimes("For a hold: the held faces, ascending."))
    category = fields.String(**sometimes("For a score: where the dice go."))
    points = fields.Integer(**sometimes("For a score: what is written there, without bonuses."))
    expected_score = expected_score()
    loss = fields.Float(
        **given("Expected points below the best move for the mean. Null without a table.", nullable=True)
    )
    chance = move_chance()
    outcomes = fields.List(
        fields.Nested(Outcome), **sometimes("For a hold, with `explain`: the likeliest first.")
    )
    aim = fields.String(
        **sometimes("For a hold, with `explain`: the category that it is played for, if any can score.")
    )


class Roll(Schema):
    """The dice after a roll, and what was held of them."""

    dice = dice()
    hold = hold(**optional("The positions held after this roll; null or empty after the last."))


class Turn(Schema):
    """A turn as it was played. One from a response can be reviewed unchanged."""

    rolls = fields.List(
        fields.Nested(Roll),
        **optional(
            "Every roll of the turn, in order. A review also takes a turn with none, and its `points`."
        ),
    )
    category = fields.String(
        **given("Where the turn was scored; in preselect and sabotage, the declared category.")
    )
    points = Count(validate=Range(0), **optional("What was written in the category, without bonuses."))
    extra_rolls = extra_rolls("Rolls that were bought in this turn.")
    extra_bonus = Count(validate=Range(0), **optional("What an extra Yahtzee earned besides, if it was one."))
    rolls_left = Count(validate=Range(0), **optional("Rolls that went unused, where they are saved."))


class PlayedTurn(Turn):
    """A turn that was played with all its rolls known."""

    rolls = fields.List(fields.Nested(Roll), **given("Every roll of the turn, in order."))
    points = points()  # type: ignore[assignment]
