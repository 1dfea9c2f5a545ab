"""A player's card between turns."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn, final

from msgspec import Struct

from yatzy.errors import Code, Refusal, invalid
from yatzy.rules import faults
from yatzy.rules.bits import Categories, first_open
from yatzy.rules.outcomes import Outcome
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.values import as_integer


class Totals(Struct, frozen=True):
    """What a card adds up to, and what is left to play."""

    upper: int
    upper_bonus: int
    bonus_needed: int
    bonus_possible: bool
    lower: int
    extra_bonus: int
    total: int
    turns_left: int
    playable: tuple[str, ...]


def not_a_card() -> Refusal:
    return invalid("Must be a Scorecard. Make one with `engine.scorecard(scores)`.", "scorecard")


@final
class Scorecard:
    """A card that a game can reach. Making any other raises a Refusal with every fault. It never changes."""

    __slots__ = ("rules", "scores", "extra_bonus", "saved_rolls", "filled", "upper_total", "armed", "total")  # noqa: RUF023

    rules: RuleSet
    scores: Mapping[str, int]  # by category id
    extra_bonus: int
    saved_rolls: int
    # What follows from those
    filled: Categories
    upper_total: int
    armed: bool
    total: int

    def __init__(
        self,
        rules: RuleSet,
        scores: Mapping[str, int | None] | None = None,
        extra_bonus: int = 0,
        saved_rolls: int = 0,
    ) -> None:
        if type(rules) is not RuleSet:
            raise not_a_card()
        found: list[Refusal] = []
        if scores is not None and type(scores) is not dict and not isinstance(scores, Mapping):
            found.append(invalid("Must be an object of points by category id.", "scores"))
            scores = None
        entries, written, filled, upper, total, armed = rules.entries, {}, 0, 0, 0, False
        for name, given in scores.items() if scores else ():
            points: Any = given if type(given) is int else as_integer(given)
            if outcome := entries.get((name, points)):
                category, written[name], adds, arms, _ = outcome
                filled, upper, total, armed = (
                    filled | 1 << category,
                    upper + adds,
                    total + points,
                    armed | arms,
                )
            elif (given is not None or name not in rules.index) and len(found) < faults.MAX_FAULTS:
                found.append(faults.of_entry(rules, name, points))
                if given is not None:  # it counts as filled, so that one slip is one fault
                    filled |= faults.category_meant(rules, name)
        bonus = extra_bonus if type(extra_bonus) is int else as_integer(extra_bonus)
        saved = saved_rolls if type(saved_rolls) is int else as_integer(saved_rolls)
        if rules.order != "free":
            found += faults.of_order(rules, filled)
        if filled & rules.dependent and not armed:
            found += faults.of_requirements(rules, written, filled)
        if bonus != 0:
            found += faults.of_extra_bonus(rules, written, filled, bonus)
        if saved != 0:
            found += faults.of_saved_rolls(rules, filled, saved)
        if found:
            raise found[0].along_with(found[1 : faults.MAX_FAULTS]).under("scorecard")
        total += rules.bonus_for(upper) + (bonus or 0)
        values = rules, MappingProxyType(written), bonus, saved, filled, upper, armed, total
        for set_slot, value in zip(_SLOT_SETTERS, values):  # noqa: B905
            set_slot(self, value)

    def after(self, outcome: Outcome, rolls_left: int) -> "Scorecard":
        """The card after a turn that `Position` has found legal."""
        return Scorecard(
            self.rules,
            {**self.scores, self.rules.categories[outcome.category].id: outcome.points},
            self.extra_bonus + outcome.extra_bonus * self.armed,
            self.rules.saved(rolls_left),
        )

    @property
    def ruleset(self) -> str:
        return self.rules.id

    @property
    def playable(self) -> Categories:
        """What the order of play allows next."""
        return first_open(self.rules.tiers, self.filled)

    @property
    def turns_left(self) -> int:
        return len(self.rules.categories) - len(self.scores)

    @property
    def rolls(self) -> int:
        """How many rolls the next turn has, saved ones included."""
        return self.rules.rolls + self.saved_rolls

    @property
    def totals(self) -> Totals:
        rules, upper = self.rules, self.upper_total
        return Totals(
            upper=upper,
            upper_bonus=rules.bonus_for(upper),
            bonus_needed=max(0, rules.upper_bonus.threshold - upper) if rules.upper_bonus else 0,
            bonus_possible=rules.bonus_in_reach(self.filled, upper),
            lower=sum(self.scores.values()) - upper,
            extra_bonus=self.extra_bonus,
            total=self.total,
            turns_left=self.turns_left,
            playable=tuple(rules.ids(self.playable)),
        )

    def require_unfinished(self) -> None:
        if self.filled == self.rules.everything:
            raise Refusal(Code.GAME_OVER, "Every category is filled: the game is over.", "scorecard")

    def _arguments(self) -> tuple[RuleSet, dict[str, int], int, int]:
        return self.rules, dict(self.scores), self.extra_bonus, self.saved_rolls

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A scorecard never changes. Scoring gives a new one.")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scorecard) and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash((self.filled, self.upper_total, self.total))

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorecard, self._arguments()

    def __repr__(self) -> str:
        return "Scorecard({!r}, {}, extra_bonus={}, saved_rolls={})".format(*self._arguments())


_SLOT_SETTERS = [getattr(Scorecard, name).__set__ for name in Scorecard.__slots__]  # past `__setattr__`
