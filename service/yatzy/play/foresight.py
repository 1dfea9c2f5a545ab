"""Where the chances for a goal come from: the chance table, else an endgame, else an estimate."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from yatzy.play.choice import NO_GOALS, Goals, shown
from yatzy.play.computer import Computer
from yatzy.play.estimates import can_estimate, estimate_curve, sample_size
from yatzy.play.positions import Start
from yatzy.play.strategies import slack_of
from yatzy.rules.goal import Goal
from yatzy.rules.ruleset import MAX_TOTAL
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.build import solve_endgame
from yatzy.solver.chance_build import solve_chances
from yatzy.solver.chances import MARGIN, NO_CHANCES, Chances
from yatzy.solver.goal import OUTLOOK, mean_payoff, weigh_totals
from yatzy.solver.horizon import ENDGAME_WORK
from yatzy.solver.jit import Array, array, i64, kernel
from yatzy.solver.layout import States
from yatzy.solver.plan import Plan
from yatzy.solver.workspace import WORKSPACE, this_thread

# In the units of `Plan.work`
MOST_WORK = 15_000  # of solving all the cards of a request
_LEAST_WORK = 300  # of the Python around that
_BEYOND = 2  # turns before the `endgame_turns`, in which a card may still turn out small enough


class Prospect(Struct, frozen=True):
    """The chance of reaching a goal, from 0 to 1, and whether it is the true optimum."""

    chance: float | None  # None if nothing can play the rules
    exact: bool


class Foresight(NamedTuple):
    """What it takes to play one card for a goal."""

    computer: Computer  # with a table, if only of the endgame
    goals: Goals
    exact: bool


def foresee(computer: Computer, card: Scorecard, goal: Goal) -> Foresight | None:
    """None if it is too early in the game."""
    to_beat, tie = _to_beat(goal)
    if found := _from_table(computer, card, goal):
        return Foresight(computer, Goals(found, _target(to_beat)), exact=True)
    table, cards = computer.chance_table, goal.opponents
    if (
        goal.is_settled
        and goal_work(computer, card, goal)
        and (plan := small_plan(computer, [card], MOST_WORK))
    ):
        computer, chances = solve_plan(computer, plan, tie)
        return Foresight(computer, Goals(chances, _target(to_beat)), exact=True)
    if table:
        chances = table.chances
    elif goal.is_settled:
        return None
    elif plan := small_plan(computer, [card, *cards], MOST_WORK):
        computer, chances = solve_plan(computer, plan)
    elif can_estimate(computer) and (plan := small_plan(computer, [card], ENDGAME_WORK)):
        solved, chances = solve_plan(computer, plan)
        return Foresight(
            solved, _with_estimates(computer, chances, _between_turns(computer, cards)), exact=False
        )
    else:
        return None
    return Foresight(computer, Goals(chances, _outlooks(computer, chances, cards)), exact=False)


def goals_of_strategy(
    computer: Computer, strategy: str, card: Scorecard, goal: Goal
) -> tuple[Computer, Goals]:
    """As far as the strategy heeds the goal in this turn, and the chances are known."""
    slack = slack_of(strategy, card.turns_left)
    if slack < inf and (foresight := foresee(computer, card, goal)):
        return foresight.computer, foresight.goals._replace(slack=slack)
    return computer, NO_GOALS


def _to_beat(goal: Goal) -> tuple[int, float]:
    """For a settled goal: the highest total that is not enough, and what it counts for."""
    if goal.target is not None:
        return goal.target - 1, 0.0
    totals = [card.total for card in goal.opponents]
    return max(totals), 1 / (1 + totals.count(max(totals)))


def _from_table(computer: Computer, card: Scorecard, goal: Goal) -> Chances | None:
    """The part of the chance table that is exact for a goal, if any is."""
    if not goal.is_settled or not (table := computer.chance_table):
        return None
    _, tie = _to_beat(goal)
    if tie == 0:
        return table.chances
    return table.with_ties if tie == 1 / 2 and card.turns_left <= computer.endgame_turns else None


def goal_work(computer: Computer, card: Scorecard, goal: Goal) -> float:
    """At most, in the units of `Plan.work`. It is 0 if the chance table answers."""
    if computer.chance_table and (
        not goal.is_settled or _from_table(computer, card, goal) or card.turns_left > computer.endgame_turns
    ):
        return 0
    turns = [each.turns_left for each in (card, *goal.opponents)]
    if max(turns) > computer.endgame_turns:
        return MOST_WORK
    return min(MOST_WORK, _LEAST_WORK + sum(computer.endgame_work[left] for left in turns))


def _is_near(computer: Computer, cards: Sequence[Scorecard]) -> bool:
    return all(card.turns_left <= computer.endgame_turns + _BEYOND for card in cards)


def small_plan(computer: Computer, cards: Sequence[Scorecard], most_work: float) -> Plan | None:
    if not _is_near(computer, cards):  # even planning would take long
        return None
    plan = Plan(computer.compiled, States.of(cards))
    return plan if plan.work <= most_work or all(card.turns_left <= 1 for card in cards) else None


def solve_plan(computer: Computer, plan: Plan, tie: float = 0.0) -> tuple[Computer, Chances]:
    """A computer without a table also gets one for the endgame, to choose among equal chances."""
    solved = computer if computer.table else computer.with_table(solve_endgame(plan))
    return solved, solve_chances(plan, tie)


def target_outlook(target: int) -> Array:
    return _target(target - 1)


def _target(to_beat: int) -> Array:
    return np.array([[((0, 0, 0), min(to_beat, MAX_TOTAL), False)]], OUTLOOK)


def _outlooks(computer: Computer, chances: Chances, cards: Sequence[Scorecard]) -> Array:
    rows = [(chances.curve_of(computer.compiled.layout, card), card.total, True) for card in cards]
    return np.array([rows], OUTLOOK)


def _between_turns(computer: Computer, cards: Sequence[Scorecard]) -> list[tuple[Start, float | None]]:
    return [(Start(card), computer.expected_score(card)) for card in cards]


def _with_estimates(
    computer: Computer, chances: Chances, starts: Sequence[tuple[Start, float | None]]
) -> Goals:
    """Outlooks from each start and its expected score, with curves that are added to the `chances`."""
    count = sample_size(computer.rules, sum(start.card.turns_left for start, _ in starts))
    values, rows = [chances.values], []
    for start, mean in starts:
        curve = estimate_curve(computer, start, count, mean)
        rows.append(((sum(map(len, values)), 0, len(curve)), start.card.total, True))
        values.append(curve)
    extended = chances._replace(values=np.concatenate([*values, np.zeros(MARGIN, np.uint16)]))
    return Goals(extended.read_only(), np.array([rows], OUTLOOK))


@kernel(array(WORKSPACE), array("u2", readonly=True), array(OUTLOOK), array(OUTLOOK))
def chance_against(workspace: Array, values: Array, player: Array, opponents: Array) -> float:
    loses, wins = weigh_totals(values, opponents, workspace[0])
    return mean_payoff(values, player[0].curve, i64(player[0].total), workspace[0], loses, wins)


def _chance(chances: Chances, player: Array, opponents: Array) -> float:
    return shown(chance_against.run(this_thread.workspace, chances.values, player, opponents))


def estimate(computer: Computer, start: Start, mean: float | None, goal: Goal) -> Prospect:
    """For when it is too early. `mean` is the expected score from the start."""
    if not can_estimate(computer):
        return Prospect(None, exact=False)
    goals = _with_estimates(computer, NO_CHANCES, [(start, mean), *_between_turns(computer, goal.opponents)])
    outlooks = goals.opponents[0]
    opponents = outlooks[1:] if goal.target is None else target_outlook(goal.target)[0]
    return Prospect(_chance(goals.chances, outlooks[:1], opponents), exact=False)


def prospect(computer: Computer, card: Scorecard, goal: Goal) -> Prospect:
    """Between turns."""
    if not (foresight := foresee(computer, card, goal)):
        return estimate(computer, Start(card), computer.expected_score(card), goal)
    chances, opponents, _ = foresight.goals
    chance = _chance(chances, _outlooks(computer, chances, [card])[0], opponents[0])
    computer.require_sound(chances)
    return Prospect(chance, foresight.exact)
