"""Many games at once, in which players take turns and may watch each other's cards."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from yatzy.play.choice import NO_GOALS, Goals
from yatzy.play.computer import Computer
from yatzy.play.dealing import deals
from yatzy.play.games import Games
from yatzy.play.outlooks import outlook_of_target
from yatzy.play.positions import Start
from yatzy.play.strategies import Strength, slack_of
from yatzy.solver.chance_build import solve_chances
from yatzy.solver.chances import Chances
from yatzy.solver.goal import OUTLOOK
from yatzy.solver.jit import Array
from yatzy.solver.layout import States
from yatzy.solver.moves import SCORE
from yatzy.solver.plan import Plan

_NOBODY = -1


def _tally(faces: Array) -> Array:
    """A number for each row of faces, which is the same in any order."""
    return (8**faces).sum(axis=1)


class Seat(NamedTuple):
    """A player who has been checked. It plays for a `target`, to beat some `rivals`, or else for the mean."""

    strength: Strength
    start: Start
    target: int | None
    rivals: tuple[int, ...]  # their seats

    @property
    def has_goal(self) -> bool:
        return self.target is not None or bool(self.rivals)


class Contest:
    """`endgame` has the chances of all the seats, if those were few enough to solve at the start."""

    def __init__(
        self, computer: Computer, seats: Sequence[Seat], count: int, endgame: Chances | None
    ) -> None:
        self._computer, self._seats, self._count = computer, seats, count
        self._endgame, self._solved = endgame, set(range(len(seats)) if endgame else ())
        self._watched = {each for i, seat in enumerate(seats) if seat.has_goal for each in (i, *seat.rivals)}
        self.games = [Games(computer, computer.strategy(seat.strength), seat.start, count) for seat in seats]
        self.turns_by_outcome = np.zeros((len(seats), len(computer.rules.outcomes)), np.int64)
        self._served_winner = np.full(count, _NOBODY, np.int8)  # by game

    def play(self, seed: str, first_game: int) -> None:
        dealers = [deals(f"{seed}:{i}", seat.start, first_game) for i, seat in enumerate(self._seats)]
        while any(games.turns_left for games in self.games):
            for number, (games, counts) in enumerate(zip(self.games, self.turns_by_outcome, strict=True)):
                if games.turns_left:
                    deal = next(dealers[number])
                    if len(self._seats) > 1 and self._computer.rules.winning_rolls:
                        self._note_served_wins(number, games.first_rolls(deal))
                    games.play_turn(deal, self._goals(number))
                    counts += np.bincount(games.positions["move"] - SCORE, minlength=len(counts))

    def _note_served_wins(self, number: int, first_rolls: Array) -> None:
        """The games are still played out, for their totals."""
        rules = self._computer.rules
        faces = first_rolls[:, None] >> 8 * np.arange(rules.dice) & 7
        is_winning = np.isin(_tally(faces), _tally(np.array([*rules.winning_rolls])))
        self._served_winner[is_winning & (self._served_winner == _NOBODY)] = number

    def leads(self, totals: Array) -> Array:
        """By seat and game, like the `totals`: whether that player wins or shares the win."""
        winner, seats = self._served_winner, np.arange(len(totals))[:, None]
        return np.where(winner == _NOBODY, totals == totals.max(axis=0), winner == seats)

    def _goals(self, number: int) -> Goals:
        seat = self._seats[number]
        slack = slack_of(seat.strength, self.games[number].turns_left)
        if not seat.has_goal or slack == inf or not (chances := self._chances({number, *seat.rivals})):
            return NO_GOALS
        if seat.target is not None:
            return Goals(chances, outlook_of_target(seat.target)[None].repeat(self._count, axis=0), slack)
        return Goals(chances, self._outlooks(chances, seat.rivals), slack)

    def _chances(self, numbers: set[int]) -> Chances | None:
        """Without a table, one endgame serves all the games, once all these seats have reached theirs."""
        computer = self._computer
        if table := computer.chance_table:
            return table.chances
        if not numbers <= self._solved:
            late = {
                number for number in self._watched if self.games[number].turns_left <= computer.endgame_turns
            }
            if not numbers <= late:
                return None
            self._solved = late
            roots = zip(*(self.games[number].states for number in self._solved), strict=True)
            self._endgame = solve_chances(Plan(computer.compiled, States(*map(np.concatenate, roots))))
        return self._endgame

    def _outlooks(self, chances: Chances, numbers: Sequence[int]) -> Array:
        outlooks = np.empty((self._count, len(numbers)), OUTLOOK)
        outlooks["shares_ties"] = True
        for column, games in zip(outlooks.T, (self.games[number] for number in numbers), strict=True):
            curves = chances.curve_of(self._computer.compiled.layout, games.states)
            column["curve"][games.positions["game"]], column["total"] = curves, games.totals
        return outlooks
