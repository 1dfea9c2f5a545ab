"""Many games between computers, with dice from a seed."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yatzy.errors import invalid, unknown, within
from yatzy.play import declarations
from yatzy.play.computer import Computer
from yatzy.play.contest import Contest, Seat
from yatzy.play.endgames import solve_if_small
from yatzy.play.games import game_work
from yatzy.play.positions import Start
from yatzy.play.statistics import NOT_KEPT, Simulation, Tally
from yatzy.play.strategies import as_strength
from yatzy.rules.position import Position
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.threads import Team

MAX_PLAYERS = 4
PLAYER_GOALS = ("mean", "target", "win")
_WORK_PER_REQUEST = 3e9  # in the units of `game_work`
_MOST_IN_A_STEP = 2**17  # games; this bounds the memory of a thread
GOAL_WEIGHT = 9  # a player with a goal takes the work of so many without


class Player(Struct, frozen=True):
    """A computer, and the card that it plays on from. That is an empty one by default.

    It is `optimal`, unless it has another `strategy` or a `skill`. With `dice` and `rolls_left`, it starts in
    the middle of a turn.
    """

    strategy: str | None = None
    scorecard: Scorecard | None = None
    goal: str = "mean"
    dice: Sequence[int] | None = None
    rolls_left: int | None = None
    declared: str | None = None
    extra_rolls: int = 0
    skill: float | None = None


def require_players(players: object) -> None:
    if type(players) is not list or not 1 <= len(players) <= MAX_PLAYERS:
        raise invalid(f"Must be a list of 1 to {MAX_PLAYERS} players.", "players")


def max_simulated_games(rules: RuleSet) -> int:
    """For one request: under a second's work, as a round number that depends on the rules alone."""
    return int(float(f"{_WORK_PER_REQUEST / game_work(rules):.1g}"))


def may_solve(computer: Computer, players: list[Player]) -> bool:
    """Whether they need endgames, for want of a chance table."""
    return not computer.chance_table and any(player.goal != "mean" for player in players)


def _start_of(player: Player, card: Scorecard) -> Start:
    if player.dice is None and player.rolls_left is None:
        if player.extra_rolls:
            raise invalid("Only a player with `dice` can have bought rolls.", "extra_rolls")
        return Start.between_turns(card, player.declared)
    if player.rolls_left is None:
        raise invalid("This field is required with `dice`.", "rolls_left")
    position = Position(card, player.dice, player.rolls_left, player.declared, player.extra_rolls)  # type: ignore[arg-type]
    card.require_unfinished()
    return Start.of(position)


def require_goal(goal: object, has_target: bool, has_opponents: bool) -> None:
    if not isinstance(goal, str) or goal not in PLAYER_GOALS:
        raise invalid(unknown("goal", str(goal), PLAYER_GOALS), "goal")
    if goal == "target" and not has_target:
        raise invalid("To play for a target, the request needs a `target`.", "goal")
    if goal == "win" and not has_opponents:
        raise invalid("To play to win, there must be another player.", "goal")


def _seat(player: Player, card: Scorecard, target: int | None, others: tuple[int, ...]) -> Seat:
    require_goal(player.goal, target is not None, bool(others))
    own_target, rivals = target if player.goal == "target" else None, others if player.goal == "win" else ()
    return Seat(as_strength(player.strategy, player.skill), _start_of(player, card), own_target, rivals)


class Simulator:
    """Plays games in `steps`, in any order and on any threads. `target` also counts those that reach it."""

    def __init__(
        self, computer: Computer, players: list[Player], seed: str, target: int | None = None
    ) -> None:
        require_players(players)
        self._players, self._seed, self._target, self._seats = players, seed, target, list[Seat]()
        for number, player in enumerate(players):
            with within("players", number):
                if player.dice is not None and any(seat.rivals for seat in self._seats):
                    raise invalid("Players take turns in the order listed, so list this one first.", "dice")
                others = tuple(other for other in range(len(players)) if other != number)
                self._seats.append(_seat(player, player.scorecard or computer.empty_card, target, others))
        cards, self._endgame = [seat.start.card for seat in self._seats], None
        needs_endgame = may_solve(computer, players)
        if needs_endgame and (solved := solve_if_small(computer, cards)):
            computer, self._endgame = solved
        self._computer, self.solves_endgames = computer, needs_endgame and not self._endgame
        for number, (seat, card) in enumerate(zip(self._seats, cards, strict=True)):
            with within("players", number):  # refused now, and not once the games are under way
                computer.strategy(seat.strength)
                if computer.rules.declared_by and card.turns_left:
                    computer.require_table(declarations.PURPOSE)
        self._tallies, self._tallying = [*map(Tally, cards)], threading.Lock()
        self._games = 0
        self._totals: NDArray[np.int32] | None = None

    @property
    def most_games(self) -> int:
        """For one request."""
        weight = sum(GOAL_WEIGHT if seat.has_goal else 1 for seat in self._seats)
        return max(1, max_simulated_games(self._computer.rules) // weight)

    def keep_totals(self, games: int) -> None:
        self._totals = np.empty((len(self._seats), games), np.int32)

    @staticmethod
    def steps(games: int, size: int) -> Iterator[range]:
        """The numbers of the games. The larger a step, the more of its games share an evaluation."""
        size = max(1, min(size, _MOST_IN_A_STEP))
        return (range(first, min(first + size, games)) for first in range(0, games, size))

    def play(self, step: range) -> int:
        """Returns how many games the step has."""
        contest = Contest(self._computer, self._seats, len(step), self._endgame)
        contest.play(self._seed, step.start)
        totals = np.array([games.totals for games in contest.games])
        leads = contest.leads(totals)
        leaders = leads.sum(axis=0) * leads  # how many share the win, for each of those who do
        if self._totals is not None:
            self._totals[:, step.start : step.stop] = totals
        with self._tallying:
            self._games += len(step)
            for seat, (tally, games) in enumerate(zip(self._tallies, contest.games, strict=True)):
                tally.add(
                    totals[seat],
                    games.positions["upper_total"],
                    contest.turns_by_outcome[seat],
                    leaders[seat],
                )
        return len(step)

    def play_all(
        self, games: int, threads: int, progress: Callable[[int], object] = lambda games: None
    ) -> Self:
        size = min(math.ceil(games / threads), max_simulated_games(self._computer.rules))
        with Team(threads, progress) as team:
            team.run(self.play, self.steps(games, size))
        return self

    def result(self) -> Simulation:
        kept = [NOT_KEPT] * len(self._seats) if self._totals is None else self._totals
        players = tuple(
            tally.statistics(seat.strength, player.goal, self._target, totals)
            for player, seat, tally, totals in zip(
                self._players, self._seats, self._tallies, kept, strict=True
            )
        )
        ties = self._games - sum(tally.games_by_leaders[1] for tally in self._tallies)
        return Simulation(self._computer.rules.id, self._seed, self._games, int(ties) / self._games, players)
