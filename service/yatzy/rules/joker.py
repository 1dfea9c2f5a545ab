"""What becomes of an extra Yahtzee: all dice alike, once the category for that is filled."""

from dataclasses import dataclass
from typing import Literal

from yatzy.rules.category import Category


@dataclass(frozen=True)
class Joker:
    category: str
    tiers: tuple[str, ...] = ()
    when: Literal["own-filled", "always", "never"] = "own-filled"
    scores_upper: bool = True
    extra_bonus: int = 0
    extra_bonus_in: Literal["any", "own"] = "any"

    def points_in(self, category: Category, usual: int, own_is_filled: bool) -> int:
        """What the dice score, where they would otherwise score the `usual` points."""
        if self.when == "never" or (self.when == "own-filled" and not own_is_filled):
            return usual
        if category.section == "upper":
            return usual if self.scores_upper else 0
        return category.pattern.fixed_points or usual
