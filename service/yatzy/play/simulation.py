"""Many games between computers, summed up as they are played so that memory stays flat."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64

from yatzy.errors import within
from yatzy.play.choice import BANKED, UPPER
from yatzy.play.engine import Engine
from yatzy.play.games import play
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.jit import Array, array, i64, kernel, u64
from yatzy.solver.lattice import lattice

MAX_PLAYERS = 4
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
_WORK_PER_SECOND = 3e9  # in the units of `work`, on one core
_WORK_PER_BATCH = 1e8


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
    """Fill `dice[roll, game]` from SplitMix64, entered at each game's own place, whatever the batch."""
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


def check_players(engine: Engine, players: Sequence[Player]) -> None:
    """Refuse now what `simulate` would refuse once it is under way."""
    for i, (strategy, card) in enumerate(players):
        with within("players", i):
            engine.strategy(strategy)
            if engine.rules.declared_by and card.turns_left:
                engine.declarer()


def simulate(
    engine: Engine,
    players: Sequence[Player],
    games: int,
    seed: str,
    target: int | None = None,
    threads: int = 1,
    progress: Callable[[int], object] = lambda games: None,
) -> dict[str, Any]:
    rules = engine.rules
    batch = max(16, int(_WORK_PER_BATCH / work(rules)) // 16 * 16)
    keys = [int.from_bytes(hashlib.sha256(f"{seed}:{i}".encode()).digest()[:8]) for i in range(len(players))]
    batches = iter(range(0, games, batch))  # shared by the threads
    stopped = False

    def run() -> _Tally:
        tally = _Tally(rules, len(players))
        for first in batches:
            if stopped:
                break
            totals = np.empty((len(players), min(batch, games - first)), np.int64)
            for i, (strategy, card) in enumerate(players):
                rolls = card.saved_rolls + rules.most_rolls(max(0, card.turns_left - 1))
                dice = np.empty((card.turns_left, rolls, totals.shape[1]), np.int64)
                deal(u64(keys[i]), first, rules.dice, dice.reshape(-1, totals.shape[1]))
                ends, _, points = play(engine, strategy, card, dice)
                totals[i] = ends[:, BANKED]
                tally.totals[i] += np.bincount(totals[i], minlength=tally.totals.shape[1])
                tally.points[i] += points.sum(axis=1)
                tally.hits[i] += np.count_nonzero(points, axis=1)
                if rules.upper_bonus:
                    tally.bonuses[i] += np.count_nonzero(ends[:, UPPER] >= rules.upper_bonus.threshold)
            leaders = totals == totals.max(axis=0)
            tally.wins += np.count_nonzero(leaders & (leaders.sum(axis=0) == 1), axis=1)
            progress(totals.shape[1])
        return tally

    if threads == 1:
        tally = run()
    else:
        with ThreadPoolExecutor(threads) as pool:
            try:
                tally, *others = pool.map(lambda _: run(), range(threads))
            finally:
                stopped = True
        for other in others:
            for name, sums in vars(tally).items():
                sums += getattr(other, name)
    return {
        "ruleset": rules.id,
        "seed": seed,
        "games": games,
        "tie_rate": (games - int(tally.wins.sum())) / games,
        "players": [_summary(player, tally, i, games, target) for i, player in enumerate(players)],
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
