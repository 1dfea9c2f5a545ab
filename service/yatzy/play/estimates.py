"""A card's curve when nothing exact is known of it: from a sample of games that are played for the mean."""

import numpy as np
from numpy.typing import NDArray

from yatzy.play.computer import Computer
from yatzy.play.dealing import deals
from yatzy.play.games import Games, game_work
from yatzy.play.positions import Start
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.chances import CERTAIN

_WORK = 4e7  # for all the cards of a request, in the units of `game_work`
_FEWEST_GAMES = 16


def sample_size(rules: RuleSet, turns_left: int) -> int:
    """For each card, where all of them together have so many turns left."""
    return max(_FEWEST_GAMES, int(_WORK / game_work(rules) * len(rules.categories) / max(1, turns_left)))


def can_estimate(computer: Computer) -> bool:
    """Nothing can choose declarations without the table."""
    return bool(computer.table or not computer.rules.declared_by)


def estimate_curve(computer: Computer, start: Start, count: int, mean: float | None) -> NDArray[np.uint16]:
    """The share of `count` games that gain 1 point or more, 2 or more and so on, on a scale up to CERTAIN.

    The dice are always the same, so replicas agree, and so do equal cards. If the true `mean` of the final
    total is known, the games are weighted to match it, which removes most of the sample's error.
    """
    games = Games(computer, computer.strategies[0], start, count)
    for deal in deals("estimate", start.card):
        games.play_turn(deal)
    totals, weights = games.positions["total"], np.ones(count)
    if mean is not None and (variance := totals.var()):
        weights = np.maximum(0, 1 + (mean - totals.mean()) * (totals - totals.mean()) / variance)
    at_least = np.bincount(totals - start.card.total, weights)[::-1].cumsum()[::-1]
    return np.rint(at_least[1:] / at_least[0] * CERTAIN).astype(np.uint16)  # type: ignore[no-any-return]
