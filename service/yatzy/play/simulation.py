"""Many games between computers, summed up as they are played so that memory stays flat."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np
from numba import int64, uint64

from yatzy.errors import within
from yatzy.play.choice import BANKED, UPPER
from yatzy.play.engine import Engine
from yatzy.play.games import Games, play
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.jit import Array, array, i64, kernel, u64
from yatzy.solver.lanes import LANES
from yatzy.solver.lattice import lattice

MAX_PLAYERS = 4
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
_WORK_PER_SECOND = 3e9  # in the units of `work`, on one core


class Player(NamedTuple):
    strategy: str
    card: Scorecard


def work(rules: RuleSet) -> int:
    """Roughly what a game costs: the lattice's nodes, once for each roll that is evaluated."""
    turns = len(rules.categories)
    rolls = sum(rules.most_rolls(played // 2) for played in range(turns))
    declarations = turns // 4 + 2 if rules.declared_by else 1
    return max(462, len(lattice(rules.dice).faces)) * max(rolls, 3 * turns) * declarations


def games_per_second(rules: RuleSet) -> int:
    """A size that takes about a second, as a round number that depends on the rules alone."""
    return int(float(f"{_WORK_PER_SECOND / work(rules):.1g}"))


@kernel(uint64, int64, int64, array("i8", 2))
def deal(key: int, first_game: int, count: int, dice: Array) -> None:
    """Fill `dice[roll, game]` from SplitMix64, entered at each game's own place, whatever the step."""
    for roll in range(len(dice)):
        for game in range(dice.shape[1]):
            bits = key + u64((first_game + game) * len(dice) + roll) * u64(0x9E3779B97F4A7C15)
            bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
            bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
            fraction, faces = i64((bits ^ bits >> u64(31)) >> u64(4)), 0
            for position in range(6):  # its leading base-6 digits
                fraction *= 6
                faces |= (fraction >> 60) + 1 << 8 * position
                fraction &= (1 << 60) - 1
            dice[roll, game] = faces & (1 << 8 * count) - 1


class _Tally:
    """Integer sums by player, which come out the same in any order."""

    def __init__(self, rules: RuleSet, players: int) -> None:
        extras = rules.joker.extra_bonus * len(rules.categories) if rules.joker else 0
        highest = sum(rules.highest_points) + rules.bonus_for(rules.upper_headroom[0]) + extras
        self.totals = np.zeros((players, highest + 1), np.int64)
        self.points, self.hits = np.zeros((2, players, len(rules.categories)), np.int64)
        self.bonuses, self.wins = np.zeros((2, players), np.int64)
        self._bonus = rules.upper_bonus

    def add(self, played: Sequence[Games]) -> None:
        totals = np.array([games.ends[:, BANKED] for games in played])
        for i, (ends, _, points) in enumerate(played):
            self.totals[i] += np.bincount(totals[i], minlength=self.totals.shape[1])
            self.points[i] += points.sum(axis=1)
            self.hits[i] += np.count_nonzero(points, axis=1)
            if self._bonus:
                self.bonuses[i] += np.count_nonzero(ends[:, UPPER] >= self._bonus.threshold)
        leaders = totals == totals.max(axis=0)
        self.wins += np.count_nonzero(leaders & (leaders.sum(axis=0) == 1), axis=1)


class Simulator:
    """Plays many games in `steps` of about `seconds` each, in any order and on any threads."""

    def __init__(
        self, engine: Engine, players: Sequence[Player], games: int, seed: str, seconds: float = 0.03
    ):
        for i, (strategy, card) in enumerate(players):
            with within("players", i):  # refused now, and not once the games are under way
                engine.strategy(strategy)
                if engine.rules.declared_by and card.turns_left:
                    engine.declarer()
        self._engine, self._players, self._games, self._seed = engine, players, games, seed
        games_a_step = int(seconds * _WORK_PER_SECOND / work(engine.rules))
        self.steps = range(0, games, max(LANES, games_a_step // LANES * LANES))
        self._tally, self._tallying = _Tally(engine.rules, len(players)), threading.Lock()

    def play(self, first: int) -> int:
        """Play the step that starts with this game. Returns how many games it has."""
        count = min(self.steps.step, self._games - first)
        played = [self._play_alone(seat, first, count) for seat in range(len(self._players))]
        with self._tallying:
            self._tally.add(played)
        return count

    def _play_alone(self, seat: int, first: int, count: int) -> Games:
        (strategy, card), rules = self._players[seat], self._engine.rules
        key = int.from_bytes(hashlib.sha256(f"{self._seed}:{seat}".encode()).digest()[:8])
        rolls = card.saved_rolls + rules.most_rolls(max(0, card.turns_left - 1))
        dice = np.empty((card.turns_left, rolls, count), np.int64)
        deal(u64(key), first, rules.dice, dice.reshape(-1, count))
        return play(self._engine, strategy, card, dice)

    def play_all(self, threads: int, progress: Callable[[int], object] = lambda games: None) -> Self:
        steps, stopped = iter(self.steps), threading.Event()  # the threads share both

        def run() -> None:
            for first in takewhile(lambda _: not stopped.is_set(), steps):
                progress(self.play(first))

        with ThreadPoolExecutor(threads) as pool:
            try:
                for thread in as_completed([pool.submit(run) for _ in range(threads)]):
                    thread.result()
            finally:
                stopped.set()
        return self

    def summary(self, target: int | None = None) -> dict[str, Any]:
        games, tally = self._games, self._tally
        return {
            "ruleset": self._engine.rules.id,
            "seed": self._seed,
            "games": games,
            "tie_rate": (games - int(tally.wins.sum())) / games,
            "players": [_summary(player, tally, i, games, target) for i, player in enumerate(self._players)],
        }


def _summary(player: Player, tally: _Tally, i: int, games: int, target: int | None) -> dict[str, Any]:
    counts = tally.totals[i]
    totals = np.flatnonzero(counts).tolist()
    histogram = list(zip(totals, counts[totals].tolist(), strict=True))
    total, squares = (sum(score**power * count for score, count in histogram) for power in (1, 2))
    std_dev = ((games * squares - total**2) / (games * max(1, games - 1))) ** 0.5
    at_most, scores = np.cumsum(counts) * 100, player.card.scores
    return {
        "strategy": player.strategy,
        "mean": round(total / games, 4),
        "standard_error": round(std_dev / games**0.5, 4),
        "std_dev": round(std_dev, 4),
        "percentiles": {
            f"p{percent}": int(np.searchsorted(at_most, percent * games)) for percent in PERCENTILES
        },
        "histogram": [{"score": score, "games": count} for score, count in histogram],
        "bonus_rate": int(tally.bonuses[i]) / games,
        "categories": {
            name: {
                "mean": round(scores.get(name, 0) + int(tally.points[i, c]) / games, 4),
                "hit_rate": bool(scores.get(name)) + int(tally.hits[i, c]) / games,
            }
            for name, c in player.card.rules.index.items()
        },
        "win_rate": int(tally.wins[i]) / games,
        "target_rate": None if target is None else int(counts[target:].sum()) / games,
    }
