"""What many games add up to. They are counted as they are played, so that memory stays flat."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yatzy.play.strategies import Strength, name_of
from yatzy.rules.goal import MAX_OPPONENTS
from yatzy.rules.scorecard import Scorecard

PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
NOT_KEPT: NDArray[np.int32] = np.zeros(0, np.int32)
_MOST_LEADERS = 1 + MAX_OPPONENTS

Counts: TypeAlias = NDArray[np.integer]


class ScoreCount(Struct, frozen=True):
    """How many games ended on a total."""

    score: int
    games: int


class CategoryStatistics(Struct, frozen=True):
    """A category's mean points, and the share of games in which it holds more than 0."""

    mean: float
    hit_rate: float


class PlayerStatistics(Struct, frozen=True, eq=False, omit_defaults=True):
    """How one player fared. Rates are shares of the games, from 0 to 1."""

    strategy: str  # or SKILL
    goal: str
    mean: float
    standard_error: float
    std_dev: float
    percentiles: Mapping[str, int]  # "p1" to "p99"
    histogram: tuple[ScoreCount, ...]
    bonus_rate: float
    categories: Mapping[str, CategoryStatistics]
    win_rate: float  # outright
    win_share: float  # with each shared win split among those who share it
    target_rate: float | None
    skill: float | None = None
    totals: NDArray[np.int32] = NOT_KEPT  # of each game, in order


class Simulation(Struct, frozen=True, eq=False):
    """The outcome of many games. The same seed gives the same outcome."""

    ruleset: str
    seed: str
    games: int
    tie_rate: float
    players: tuple[PlayerStatistics, ...]


class Tally:
    """One player's counts. They are integers, so they come out the same in any order."""

    def __init__(self, card: Scorecard) -> None:
        rules = card.rules
        extras = max(outcome.extra_bonus for outcome in rules.outcomes) * len(rules.categories)
        highest = sum(rules.highest_points) + rules.bonus_for(rules.upper_headroom[0]) + extras
        self._card = card
        self.games_by_total = np.zeros(highest + 1, np.int64)
        self.turns_by_outcome = np.zeros(len(rules.outcomes), np.int64)
        self.games_by_leaders = np.zeros(_MOST_LEADERS + 1, np.int64)  # 0 for a game that it lost
        self.bonuses = 0

    def add(self, totals: Counts, upper_totals: Counts, turns_by_outcome: Counts, leaders: Counts) -> None:
        self.games_by_total += np.bincount(totals, minlength=len(self.games_by_total))
        self.games_by_leaders += np.bincount(leaders, minlength=len(self.games_by_leaders))
        self.turns_by_outcome += turns_by_outcome
        if bonus := self._card.rules.upper_bonus:
            self.bonuses += int(np.count_nonzero(upper_totals >= bonus.threshold))

    def statistics(
        self, strength: Strength, goal: str, target: int | None, totals: NDArray[np.int32]
    ) -> PlayerStatistics:
        counts = self.games_by_total
        games, at_most = int(counts.sum()), np.cumsum(counts) * 100
        histogram = tuple(map(ScoreCount, np.flatnonzero(counts).tolist(), counts[counts > 0].tolist()))
        total, squares = (sum(bar.score**power * bar.games for bar in histogram) for power in (1, 2))
        std_dev = ((games * squares - total**2) / (games * max(1, games - 1))) ** 0.5
        wins = self.games_by_leaders[1:].tolist()
        return PlayerStatistics(
            strategy=name_of(strength),
            skill=None if isinstance(strength, str) else strength,
            goal=goal,
            mean=round(total / games, 4),
            standard_error=round(std_dev / games**0.5, 4),
            std_dev=round(std_dev, 4),
            percentiles={
                f"p{percent}": int(np.searchsorted(at_most, percent * games)) for percent in PERCENTILES
            },
            histogram=histogram,
            bonus_rate=self.bonuses / games,
            categories=self._categories(games),
            win_rate=wins[0] / games,
            win_share=sum(count / leaders for leaders, count in enumerate(wins, 1)) / games,
            target_rate=None if target is None else int(counts[min(target, len(counts)) :].sum()) / games,
            totals=totals,
        )

    def _categories(self, games: int) -> dict[str, CategoryStatistics]:
        rules, scores = self._card.rules, self._card.scores
        points, hits = [0] * len(rules.categories), [0] * len(rules.categories)
        for outcome, turns in zip(rules.outcomes, self.turns_by_outcome.tolist(), strict=True):
            points[outcome.category] += turns * outcome.points
            hits[outcome.category] += turns * (outcome.points > 0)
        return {
            name: CategoryStatistics(
                round(scores.get(name, 0) + points[i] / games, 4), bool(scores.get(name)) + hits[i] / games
            )
            for name, i in rules.index.items()
        }
