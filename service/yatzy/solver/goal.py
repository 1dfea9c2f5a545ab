"""The objective of a goal: an outcome is worth the chance of ending ahead of every opponent.

An opponent's curve is read as the distribution of their final total. That gives each total of the player's
a *payoff*, and the player's own curve is then read in the same way. A target is an opponent who has finished
one point below it and wins ties, and for that the result is exact.
"""

import numpy as np

from yatzy.solver.chances import CERTAIN, CURVE, Chances, chances_from, list_exits
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import Array, Record, f32, i64, inlined, routine, u64
from yatzy.solver.lanes import LANES, load, splat, store, sum_of_lanes
from yatzy.solver.workspace import Workspace

OUTLOOK = np.dtype([("curve", CURVE), ("total", "i4"), ("shares_ties", "?")], align=True)
"""A card's points so far, and its curve."""

# Let a lottery decide ties, in which the player draws x from 0 to 1 and so beats a tied opponent with chance
# x. That gives each of those who tie the same share. The mean over x is exact for five opponents from just
# three draws, by Gauss-Legendre quadrature.
_LOW_DRAW, _HIGH_DRAW = 0.5 - 0.15**0.5, 0.5 + 0.15**0.5


@routine
def weigh_totals(values: Array, opponents: Array, work: Workspace) -> tuple[int, int]:
    """Returns a total that surely loses and one that surely wins.

    It fills `payoff` from the one to the other, and `rise` with how much each is above the one before.
    """
    loses = wins = -2
    for opponent in opponents:
        loses = max(loses, opponent.total + opponent.curve.low - 1)
        wins = max(wins, opponent.total + opponent.curve.high + 1)
    for first in range(0, wins - loses + 2 * LANES, LANES):
        low = middle = high = splat(1.0)
        for opponent in opponents:
            needed = loses + first - opponent.total
            level = chances_from(values, opponent.curve, needed, CERTAIN) / CERTAIN
            above = chances_from(values, opponent.curve, needed + opponent.shares_ties, CERTAIN) / CERTAIN
            below, tied = splat(1.0) - level, level - above
            low, high = low * (below + tied * _LOW_DRAW), high * (below + tied * _HIGH_DRAW)
            middle = middle * (below + tied * 0.5)
        store(work.payoff[first:], ((low + high) * 5 + middle * 8) / 18)
    for first in range(1, wins - loses + LANES, LANES):
        store(work.rise[first:], load(work.payoff[first:]) - load(work.payoff[first - 1 :]))
    return loses, wins


@inlined
def mean_payoff(values: Array, curve: Record, total: int, work: Workspace, loses: int, wins: int) -> float:
    """What is sure, and each further rise times the chance of getting that far."""
    sure, rises = min(max(total + curve.low, loses), wins), splat(0.0)
    for first in range(sure + 1, min(total + curve.high, wins) + 1, LANES):
        chances = chances_from(values, curve, first - total, CERTAIN)
        rises = rises + chances * load(work.rise[u64(first - loses) :])
    return work.payoff[u64(sure - loses)] + sum_of_lanes(rises) / f32(CERTAIN)


@routine
def value_outcomes_for_goal(
    rules: Rules, chances: Chances, opponents: Array, work: Workspace, lane: int, total: int, rolls_left: int
) -> None:
    """Replace one lane of `worth`, where the mean's objective has marked what may not be played."""
    loses, wins = weigh_totals(chances.values, opponents, work)
    state = i64(work.filled[lane]), i64(work.upper_total[lane]), i64(work.armed[lane])
    for way in work.exits[: list_exits(rules, chances.start, work, *state, i64(work.playable[lane]))]:
        for saved in range(u64(rules.saved[rolls_left] + 1)):
            curve = chances.curves[way.state + saved * way.width]
            chance = mean_payoff(chances.values, curve, total + way.gain, work, loses, wins)
            work.worth[saved, way.outcome, u64(lane)] = chance
