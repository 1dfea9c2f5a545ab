"""Cards and targets as the objective of a goal takes them, and their chance between turns."""

from collections.abc import Sequence

import numpy as np

from yatzy.play.choice import GOALS, Goals, shown, value_next
from yatzy.play.positions import POSITION
from yatzy.rules.ruleset import MAX_TOTAL
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.chances import CURVE, MARGIN, Chances
from yatzy.solver.compiled import DEPTH, RULES
from yatzy.solver.goal import OUTLOOK, mean_payoff, weigh_totals
from yatzy.solver.jit import Array, array, i64, kernel
from yatzy.solver.lattice import NO_DICE
from yatzy.solver.layout import Layout
from yatzy.solver.table import TABLE, Table
from yatzy.solver.turn import maximise_whole_turns
from yatzy.solver.workspace import WORKSPACE, this_thread

_NOTHING_TO_GAIN = np.array([(MARGIN, 0, 0)] * DEPTH, CURVE)  # for each state of a full card


def outlook_of_target(target: int) -> Array:
    """An array of one OUTLOOK."""
    return np.array([((MARGIN, 0, 0), min(target - 1, MAX_TOTAL), False)], OUTLOOK)


def outlooks_of(cards: Sequence[Scorecard], chances: Chances, layout: Layout) -> Array:
    return np.array([(chances.curve_of(layout, card), card.total, True) for card in cards], OUTLOOK)


def reply_of(opponent: Scorecard, with_ties: Chances, layout: Layout) -> tuple[Chances, Array]:
    """For a player's last turn, after which the opponent knows what total it takes.

    Its curve has a tie as a half already, and so is read one point further on. The chances are the full
    card's, where nothing is left to gain.
    """
    start, low, high = with_ties.curve_of(layout, opponent).item()
    values = with_ties.values[start - MARGIN : start + high - low + MARGIN].copy()
    chances = Chances(np.zeros(len(with_ties.start), np.uint32), _NOTHING_TO_GAIN, values)
    return chances.read_only(), np.array([((MARGIN, low, high), opponent.total - 1, False)], OUTLOOK)


@kernel(array(WORKSPACE), array("u2", readonly=True), array(OUTLOOK), array(OUTLOOK))
def weigh_outlook(workspace: Array, values: Array, player: Array, opponents: Array) -> float:
    loses, wins = weigh_totals(values, opponents, workspace[0])
    return mean_payoff(values, player[0].curve, i64(player[0].total), workspace[0], loses, wins)


def chance_against(chances: Chances, player: Array, opponents: Array) -> float:
    """`player` is an array of one OUTLOOK."""
    return shown(weigh_outlook.run(this_thread.workspace, chances.values, player, opponents))


@kernel(array(RULES), array(WORKSPACE), TABLE, GOALS, array(POSITION))
def weigh_turn(record: Array, workspace: Array, table: Table, goals: Goals, positions: Array) -> float:
    """The chance before the first roll, for one position with nothing to declare."""
    rules, work = record[0], workspace[0]
    value_next(rules, table, goals, work, positions, i64(0))
    maximise_whole_turns(rules, work, i64(work.playable[0]), rules.rolls)
    return work.keeps[rules.rolls, NO_DICE, 1]
