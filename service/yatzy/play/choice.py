"""The one chooser: how every strategy picks among the moves of an evaluated turn, inside kernels.

With a goal, a position has two lanes: the mean in its own, and the chance in the next. The chance narrows
the moves, and the strategy chooses among the rest as it always does. So where the result is certain either
way, it plays for the mean.
"""

from typing import NamedTuple

import numba
import numpy as np

from yatzy.play.beginner import INSTINCT, NO_INSTINCT, beginners_choice, lapses_here
from yatzy.play.positions import seat_next
from yatzy.play.temptation import most_tempting
from yatzy.solver.chances import CHANCES, NO_CHANCES, Chances
from yatzy.solver.compiled import Rules
from yatzy.solver.goal import OUTLOOK, value_outcomes_for_goal
from yatzy.solver.jit import Array, Record, array, f32, i64, inlined, routine, u64
from yatzy.solver.lanes import LANES, as_bits, load, lowest_bit
from yatzy.solver.mean import value_outcomes
from yatzy.solver.moves import list_moves
from yatzy.solver.table import Table
from yatzy.solver.turn import maximise
from yatzy.solver.workspace import NEVER, Workspace

TIE = 1e-4  # values this close count as equal
CHANCE_TIE = 5e-7  # and chances


class Goals(NamedTuple):
    """What some games are played for."""

    chances: Chances
    opponents: Array  # an OUTLOOK for each game and opponent
    slack: float = 0.0  # see `chance_floor`


GOALS = numba.types.NamedTuple([CHANCES, array(OUTLOOK, 2), numba.float64], Goals)
NO_GOALS = Goals(NO_CHANCES, np.zeros((0, 0), OUTLOOK), np.inf)


class Temper(NamedTuple):
    """How a player strays from the best move."""

    margin: float = 0.0  # the most expected points that it will give up
    # For a skill
    lapses: Array = np.zeros(0)  # the share of positions that it plays like a beginner: one, or one by game
    instinct: Array = NO_INSTINCT


TEMPER = numba.types.NamedTuple([numba.float64, array("f8"), array(INSTINCT)], Temper)
FLAWLESS = Temper()
_LEAST_MARGIN = 1 / 4  # of a beginner's: what is left as the lapses run out, so that experts never blunder


def shown(chance: float) -> float:
    """To the six places that mean something."""
    return round(min(1.0, max(0.0, chance)), 6)


@inlined
def has_goals(goals: Goals) -> bool:
    return len(goals.opponents) > 0


@routine
def value_next(
    rules: Rules, table: Table, goals: Goals, work: Workspace, positions: Array, first: int
) -> tuple[int, int]:
    """As `seat_next`, and give the outcomes of those positions their worth."""
    end, rolls_left = seat_next(rules, work, positions, first, 1 + has_goals(goals))
    value_outcomes(rules, table, work, rolls_left)
    for position in positions[first : end if has_goals(goals) else first]:
        opponents, lane, total = goals.opponents[position.game], position.lane + 1, i64(position.total)
        value_outcomes_for_goal(rules, goals.chances, opponents, work, lane, total, i64(position.rolls_left))
    return end, rolls_left


@inlined
def value_keeps(rules: Rules, work: Workspace, rolls_left: int, margin: float, slack: float) -> None:
    """If the strategy looks at them. With no limit to what it will give up, no keep's value matters."""
    if min(margin, slack) < np.inf:
        maximise(rules, work, rolls_left)


@inlined
def tie_floor(highest: float) -> float:
    """The least value that ties with the highest."""
    return f32(highest) - f32(TIE)


@inlined
def chance_floor(highest: float, slack: float) -> float:
    """The least chance that a strategy will settle for. What is certain stays so, and what is possible."""
    floor = highest - slack * highest * (1 - highest) - CHANCE_TIE
    return max(floor, CHANCE_TIE) if highest > 2 * CHANCE_TIE else floor


@routine
def _list_for_goal(
    rules: Rules, work: Workspace, lane: int, roll: int, rolls_left: int, slack: float
) -> tuple[int, float]:
    count, best_chance = list_moves(rules, work, lane + 1, roll, rolls_left)
    for index in range(u64(count)):
        work.chances[index] = work.values[index]
    list_moves(rules, work, lane, roll, rolls_left)
    floor, kept, highest = chance_floor(best_chance, slack), u64(0), f32(NEVER)
    for index in range(u64(count)):
        if work.chances[index] >= floor:
            work.moves[kept], work.values[kept] = work.moves[index], work.values[index]
            kept, highest = kept + u64(1), max(highest, work.values[index])
    return i64(kept), highest


@inlined
def list_choices(
    rules: Rules, work: Workspace, lane: int, roll: int, rolls_left: int, slack: float
) -> tuple[int, float]:
    """As `list_moves`, without those that give up more of the chance than the `slack` allows."""
    if slack < np.inf:
        return _list_for_goal(rules, work, lane, roll, rolls_left, slack)
    return list_moves(rules, work, lane, roll, rolls_left)


@inlined
def first_best(work: Workspace, highest: float) -> int:
    """The first listed move that ties with the highest.

    Comparing 48 at a time spares a branch for each. Old values past the list's end come too late to matter.
    """
    first, ties = -3 * LANES, 0
    while not ties:
        first += 3 * LANES
        for offset in range(0, 3 * LANES, LANES):
            ties |= as_bits(load(work.values[u64(first + offset) :]) >= tie_floor(highest)) << offset
    return i64(work.moves[u64(first) + lowest_bit(ties)])


@inlined
def choose(
    rules: Rules, work: Workspace, temper: Temper, position: Record, count: int, highest: float
) -> int:
    """A player's move, among those that are listed for the position's `lane` and `roll`."""
    lane, roll = i64(position.lane), i64(position.roll)
    if len(temper.lapses):
        lapses = temper.lapses[min(position.game, len(temper.lapses) - 1)]
        if lapses_here(rules, work, lane, roll, i64(position.rolls_left), lapses):
            index = beginners_choice(rules, work, temper.instinct[0], lane, roll, count)
            if work.values[index] >= highest - temper.margin * (_LEAST_MARGIN + (1 - _LEAST_MARGIN) * lapses):
                return i64(work.moves[index])
    elif temper.margin:
        return most_tempting(rules, work, lane, roll, count, highest, temper.margin)
    return first_best(work, highest)
