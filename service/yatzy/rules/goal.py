"""What a player is after, other than the highest mean."""

from typing import final

from msgspec import Struct

from yatzy.errors import Refusal, invalid
from yatzy.rules import faults
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard, not_a_card
from yatzy.rules.values import as_tuple, at_least

MAX_OPPONENTS = 5


@final
class Goal(Struct, frozen=True):
    """A final total of at least `target`, or else a win against `opponents`. Make one with `as_goal`."""

    target: int | None
    opponents: tuple[Scorecard, ...] = ()

    @property
    def is_settled(self) -> bool:
        """Whether it is known what total it takes."""
        return not any(card.turns_left for card in self.opponents)

    @property
    def total(self) -> int:
        """For a settled goal: the least that reaches it outright."""
        return max(card.total for card in self.opponents) + 1 if self.target is None else self.target

    @property
    def tie(self) -> float:
        """For a settled goal: what one point less counts for."""
        totals = [card.total for card in self.opponents]
        return 1 / (1 + totals.count(max(totals))) if totals else 0.0


def not_opponents() -> Refusal:
    return invalid(f"Must be a list of at most {MAX_OPPONENTS} cards.", "opponents")


def as_goal(rules: RuleSet, target: object, opponents: object) -> Goal | None:
    """None if there is neither. An empty list is no opponents."""
    cards = () if opponents is None else as_tuple(opponents)
    if cards is None or len(cards) > MAX_OPPONENTS:
        raise not_opponents()
    if target is not None and cards:
        raise invalid("Give a target or opponents, not both.", "target")
    for index, card in enumerate(cards):
        if type(card) is not Scorecard:
            raise not_a_card().at("opponents", index)
        if card.rules is not rules and card.rules != rules:
            raise faults.of_other_rules(card.ruleset, rules.id).at("opponents", index)
    if target is None:
        return Goal(None, cards) if cards else None
    return Goal(at_least(0, target, "target"))
