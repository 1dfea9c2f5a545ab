"""Outlooks when nothing exact is known: from samples of games that are played for the mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yatzy.play.computer import Computer
from yatzy.play.dealing import deals
from yatzy.play.games import Games, game_work
from yatzy.play.outlooks import chance_against, outlook_of_target
from yatzy.play.positions import Start
from yatzy.rules.goal import Goal
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.chances import CERTAIN, MARGIN, NO_CHANCES, Chances
from yatzy.solver.goal import OUTLOOK
from yatzy.solver.jit import Array
from yatzy.solver.plan import highest_gain

_WORK = 6e7  # for all the cards of a request, in the units of `game_work`
_FEWEST_GAMES = 16


class Unsolved(NamedTuple):
    start: Start
    expected_score: float | None

    @classmethod
    def of(cls, computer: Computer, card: Scorecard) -> "Unsolved":
        return cls(Start(card), computer.expected_score(card))


def can_estimate(computer: Computer) -> bool:
    """Nothing can choose declarations without the table."""
    return bool(computer.table or not computer.rules.declared_by)


def estimate_chance(computer: Computer, player: Unsolved, goal: Goal) -> float | None:
    if not can_estimate(computer):
        return None
    everyone = [player, *(Unsolved.of(computer, card) for card in goal.opponents)]
    chances, outlooks = estimate_outlooks(computer, everyone, NO_CHANCES)
    return chance_against(
        chances, outlooks[:1], outlooks[1:] if goal.opponents else outlook_of_target(goal.total)
    )


def estimate_outlooks(
    computer: Computer, players: Sequence[Unsolved], known: Chances
) -> tuple[Chances, Array]:
    """The `known` chances with these players' curves added, and their outlooks."""
    rules, turns = computer.rules, sum(player.start.card.turns_left for player in players)
    count = max(_FEWEST_GAMES, int(_WORK / game_work(rules) * len(rules.categories) / max(1, turns)))
    values, outlooks = [known.values], []
    for player in players:
        curve = _sample_curve(computer, player, count)
        outlooks.append(((sum(map(len, values)), 0, len(curve)), player.start.card.total, True))
        values.append(curve)
    extended = known._replace(values=np.concatenate([*values, np.zeros(MARGIN, np.uint16)]))
    return extended.read_only(), np.array(outlooks, OUTLOOK)


def _sample_curve(computer: Computer, player: Unsolved, count: int) -> NDArray[np.uint16]:
    """The share of `count` games that gain 1 point or more, 2 or more and so on.

    The dice are always the same, so replicas agree, and so do equal cards. If the expected score is known,
    the games are weighted to match it, which removes most of the sample's error.
    """
    start, expected = player
    games = Games(computer, computer.strategy(computer.strategies[0]), start, count)
    for deal in deals("estimate", start):
        games.play_turn(deal)
    totals, weights = games.positions["total"], np.ones(count)
    if expected is not None and (variance := totals.var()):
        weights = np.maximum(0, 1 + (expected - totals.mean()) * (totals - totals.mean()) / variance)
    (most,) = highest_gain(computer.rules, np.array([start.card.filled]))
    at_least = np.bincount(totals - start.card.total, weights, most + 1)[::-1].cumsum()[::-1]
    shares = np.rint(at_least[1:] / at_least[0] * CERTAIN)
    curve: NDArray[np.uint16] = shares.clip(1, CERTAIN - 1).astype(np.uint16)  # a sample proves no certainty
    return curve
