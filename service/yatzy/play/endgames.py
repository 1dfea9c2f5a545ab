"""Solving the rest of a game within a request. Size decides what is solved, so that replicas agree."""

from collections.abc import Sequence

from yatzy.play.computer import Computer
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.build import solve_endgame
from yatzy.solver.chance_build import solve_chances
from yatzy.solver.chances import Chances
from yatzy.solver.layout import States
from yatzy.solver.plan import Plan

# In the units of `Plan.work`
MOST_WORK = 15_000  # for all the cards of a request
_LEAST_WORK = 300  # of the Python around a solve

_BEYOND = 2  # turns before the `endgame_turns`, in which cards may still turn out small enough


def endgame_work(computer: Computer, cards: Sequence[Scorecard]) -> float:
    """A rough bound that takes no planning. What is too large to solve takes no more to estimate."""
    if any(card.turns_left > computer.endgame_turns for card in cards):
        return MOST_WORK
    return min(MOST_WORK, _LEAST_WORK + sum(computer.work_by_turns_left[card.turns_left] for card in cards))


def plan_for(computer: Computer, cards: Sequence[Scorecard]) -> Plan:
    return Plan(computer.compiled, States.of(cards))


def solve_plan(computer: Computer, plan: Plan, tie: float = 0.0) -> tuple[Computer, Chances]:
    """The chances, and a computer that has a table, if only of this endgame, to choose among equal ones."""
    return computer if computer.table else computer.with_table(solve_endgame(plan)), solve_chances(plan, tie)


def solve_if_small(
    computer: Computer, cards: Sequence[Scorecard], tie: float = 0.0
) -> tuple[Computer, Chances] | None:
    turns_left = max(card.turns_left for card in cards)
    if turns_left > computer.endgame_turns + _BEYOND:  # even planning would take long
        return None
    plan, is_promised = plan_for(computer, cards), len(cards) == 1 and turns_left <= computer.endgame_turns
    return solve_plan(computer, plan, tie) if is_promised or plan.work <= MOST_WORK else None
