"""How a turn can end. This is all that scorecards and kernels know of patterns, jokers and bonuses."""

from typing import NamedTuple

from yatzy.rules.bits import Categories


class Outcome(NamedTuple):
    """Points in a category, and what else they do to the card."""

    category: int
    points: int
    upper_gain: int  # what it adds to the upper total
    arms: bool  # whether the card is *armed* from now on, for extra bonuses and dependent categories
    extra_bonus: int  # what it also earns on a card that is armed


class Placement(NamedTuple):
    """Where a roll may go, and what it earns there."""

    needs: Categories  # it applies only once these are filled
    tiers: tuple[Categories, ...]  # the roll goes in the first of these that has an open category
    outcomes: tuple[Outcome, ...]  # the usual ones, by category; see `RuleSet.as_scored`
