"""Many games between computers, with dice from a seed."""

import hashlib
import math
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from numba import int64, uint64
from numpy.typing import NDArray

from yatzy.errors import invalid, within
from yatzy.play import declarations
from yatzy.play.computer import Computer
from yatzy.play.games import Games
from yatzy.play.positions import POSITION
from yatzy.play.statistics import NOT_KEPT, Simulation, Tally
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.jit import Array, array, i64, inlined, kernel, u64
from yatzy.solver.lattice import nodes_of_size
from yatzy.solver.moves import SCORE
from yatzy.solver.threads import Team

MAX_PLAYERS = 4
_WORK_PER_REQUEST = 3e9  # in the units of `_work`
_MOST_IN_A_STEP = 2**17  # games; this bounds the memory of a thread
_FRACTION_BITS = 60


class Player(Struct, frozen=True):
    """A computer, and the card that it plays on from. That is an empty one by default."""

    strategy: str = "optimal"
    scorecard: Scorecard | None = None


def require_players(players: object) -> None:
    if type(players) is not list or not 1 <= len(players) <= MAX_PLAYERS:
        raise invalid(f"Must be a list of 1 to {MAX_PLAYERS} players.", "players")


def _work(rules: RuleSet) -> int:
    """Roughly what a game costs: the lattice's nodes, once for each roll that is evaluated."""
    turns = len(rules.categories)
    rolls = sum(rules.most_rolls(played // 2) for played in range(turns))
    declarations = turns // 4 + 2 if rules.declared_by else 1
    return nodes_of_size(max(5, rules.dice)).stop * max(rolls, 3 * turns) * declarations


def max_simulated_games(rules: RuleSet) -> int:
    """For one request: under a second's work, as a round number that depends on the rules alone."""
    return int(float(f"{_WORK_PER_REQUEST / _work(rules):.1g}"))


@inlined
def _split_mix(key: int, index: int) -> int:
    """SplitMix64, which can be entered anywhere."""
    bits = key + u64(index) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return bits ^ bits >> u64(31)


@kernel(uint64, int64, int64, array(POSITION), array("i8", 2))
def deal(key: int, first: int, rolls_a_game: int, positions: Array, dice: Array) -> None:
    """Fill `dice[roll, index]` with six packed dice. Each roll has its own place in the stream."""
    for roll in range(len(dice)):
        for index in range(len(positions)):
            bits = _split_mix(key, first + positions[index].game * rolls_a_game + roll)
            fraction, faces = i64(bits >> u64(64 - _FRACTION_BITS)), 0
            for place in range(6):  # its leading base-6 digits
                fraction *= 6
                faces |= ((fraction >> _FRACTION_BITS) + 1) << (8 * place)
                fraction &= (1 << _FRACTION_BITS) - 1
            dice[roll, index] = faces


def _dealt(key: int, first: int, rolls_a_game: int, positions: Array) -> NDArray[np.int64]:
    dice = np.empty((int(positions["rolls_left"].max()) + 1, len(positions)), np.int64)
    deal.run(u64(key), first, rolls_a_game, positions, dice)
    return dice


class _Played(NamedTuple):
    """One player's games of one step."""

    totals: NDArray[np.int32]
    turns_by_outcome: NDArray[np.int64]
    bonuses: int


class Simulator:
    """Plays many games in `steps`, in any order and on any threads."""

    def __init__(
        self, computer: Computer, players: list[Player], games: int, seed: str, keep_totals: bool = False
    ) -> None:
        require_players(players)
        self._computer, self._games, self._seed = computer, games, seed
        self._seats = [(player.strategy, player.scorecard or computer.empty_card) for player in players]
        for seat, (strategy, card) in enumerate(self._seats):
            with within("players", seat):  # refused now, and not once the games are under way
                computer.strategy(strategy)
                if computer.rules.declared_by and card.turns_left:
                    computer.require_table(declarations.PURPOSE)
        self._tallies, self._tallying = [Tally(card) for _, card in self._seats], threading.Lock()
        self._totals = np.empty((len(players), games), np.int32) if keep_totals else None

    def steps(self, size: int) -> Iterator[range]:
        """The numbers of the games. The larger a step, the more of its games share an evaluation."""
        size = max(1, min(size, _MOST_IN_A_STEP))
        return (range(first, min(first + size, self._games)) for first in range(0, self._games, size))

    def play(self, step: range) -> int:
        """Returns how many games the step has."""
        played = [self._play_alone(seat, step.start, len(step)) for seat in range(len(self._seats))]
        totals = np.array([games.totals for games in played])
        leads = totals == totals.max(axis=0)
        wins = leads & (leads.sum(axis=0) == 1)
        if self._totals is not None:
            self._totals[:, step.start : step.stop] = totals
        with self._tallying:
            for tally, games, won in zip(self._tallies, played, wins, strict=True):
                tally.games_by_total += np.bincount(games.totals, minlength=len(tally.games_by_total))
                tally.turns_by_outcome += games.turns_by_outcome
                tally.bonuses += games.bonuses
                tally.wins += int(np.count_nonzero(won))
        return len(step)

    def _play_alone(self, seat: int, first: int, count: int) -> _Played:
        (strategy, card), rules = self._seats[seat], self._computer.rules
        key = int.from_bytes(hashlib.sha256(f"{self._seed}:{seat}".encode()).digest()[:8])
        rolls_a_turn = card.saved_rolls + rules.most_rolls(max(0, card.turns_left - 1))
        rolls_a_game = card.turns_left * rolls_a_turn
        games, moves = (
            Games(self._computer, strategy, card, count),
            np.zeros(SCORE + len(rules.outcomes), np.int64),
        )
        for played in range(card.turns_left):
            games.play_turn(partial(_dealt, key, first * rolls_a_game + played * rolls_a_turn, rolls_a_game))
            moves += np.bincount(games.positions["move"], minlength=len(moves))
        bonus = rules.upper_bonus
        bonuses = np.count_nonzero(games.positions["upper_total"] >= bonus.threshold) if bonus else 0
        return _Played(games.totals, moves[SCORE:], int(bonuses))

    def play_all(self, threads: int, progress: Callable[[int], object] = lambda games: None) -> Self:
        share = math.ceil(self._games / threads)
        with Team(threads, progress) as team:
            team.run(self.play, self.steps(min(share, max_simulated_games(self._computer.rules))))
        return self

    def result(self, target: int | None = None) -> Simulation:
        players = tuple(
            tally.statistics(strategy, target, NOT_KEPT if self._totals is None else self._totals[seat])
            for seat, ((strategy, _), tally) in enumerate(zip(self._seats, self._tallies, strict=True))
        )
        ties = self._games - sum(tally.wins for tally in self._tallies)
        return Simulation(self._computer.rules.id, self._seed, self._games, ties / self._games, players)
