"""Cards and targets as the objective of a goal takes them, and their chance between turns."""

from collections.abc import Sequence

import numpy as np

from yatzy.play.choice import shown
from yatzy.rules.ruleset import MAX_TOTAL
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.chances import MARGIN, Chances
from yatzy.solver.goal import OUTLOOK, mean_payoff, weigh_totals
from yatzy.solver.jit import Array, array, i64, kernel
from yatzy.solver.layout import Layout
from yatzy.solver.workspace import WORKSPACE, this_thread


def outlook_of_target(target: int) -> Array:
    """An array of one OUTLOOK."""
    return np.array([((MARGIN, 0, 0), min(target - 1, MAX_TOTAL), False)], OUTLOOK)


def outlooks_of(cards: Sequence[Scorecard], chances: Chances, layout: Layout) -> Array:
    return np.array([(chances.curve_of(layout, card), card.total, True) for card in cards], OUTLOOK)


@kernel(array(WORKSPACE), array("u2", readonly=True), array(OUTLOOK), array(OUTLOOK))
def weigh_outlook(workspace: Array, values: Array, player: Array, opponents: Array) -> float:
    loses, wins = weigh_totals(values, opponents, workspace[0])
    return mean_payoff(values, player[0].curve, i64(player[0].total), workspace[0], loses, wins)


def chance_against(chances: Chances, player: Array, opponents: Array) -> float:
    """`player` is an array of one OUTLOOK."""
    return shown(weigh_outlook.run(this_thread.workspace, chances.values, player, opponents))
