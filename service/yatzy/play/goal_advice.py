"""Advice for a goal: the advice for the mean, with each move's chance and in that order."""

import numpy as np
from msgspec.structs import replace

from yatzy.play.advice import Advice, advise, advise_on_every_move
from yatzy.play.choice import (
    CHANCE_TIE,
    GOALS,
    TEMPER,
    Goals,
    Temper,
    choose,
    list_choices,
    shown,
    value_next,
)
from yatzy.play.computer import Computer
from yatzy.play.declarations import Declaration, rate_declarations
from yatzy.play.estimates import Unsolved, estimate_chance
from yatzy.play.explanation import explain as with_outcomes
from yatzy.play.foresight import foresee
from yatzy.play.positions import POSITION, Start, as_array, roll_of
from yatzy.play.strategies import Strength, slack_of
from yatzy.rules.goal import Goal
from yatzy.rules.position import Position
from yatzy.solver.compiled import RULES
from yatzy.solver.jit import Array, array, i64, kernel
from yatzy.solver.moves import SCORE, list_moves
from yatzy.solver.table import TABLE, Table
from yatzy.solver.turn import maximise
from yatzy.solver.workspace import WORKSPACE


@kernel(array(RULES), array(WORKSPACE), TABLE, GOALS, TEMPER, array(POSITION), array("f4"))
def rate_chances(
    record: Array, workspace: Array, table: Table, goals: Goals, temper: Temper, positions: Array, out: Array
) -> float:
    """Set the one position's `move`, and fill `out[move]`. Returns the best chance, which ties all get."""
    rules, work, position = record[0], workspace[0], positions[0]
    _, rolls_left = value_next(rules, table, goals, work, positions, i64(0))
    maximise(rules, work, rolls_left)
    position.roll = roll_of(rules, position.dice)
    lane, roll = i64(position.lane), i64(position.roll)
    count, highest = list_choices(rules, work, lane, roll, rolls_left, goals.slack)
    position.move = choose(rules, work, temper, position, count, highest)
    count, best = list_moves(rules, work, lane + 1, roll, rolls_left)
    for index in range(count):
        out[work.moves[index]] = best if work.values[index] >= best - CHANCE_TIE else work.values[index]
    return best


def advise_for_goal(
    computer: Computer, strength: Strength, position: Position, goal: Goal, limit: int, explain: bool = False
) -> Advice:
    card, start = position.scorecard, Start.of(position)
    if not (foresight := foresee(computer, card, goal)):
        advice = advise(computer, strength, start.packed(), limit)
        unsolved = Unsolved(start, advice.options[0].expected_score if advice.options else None)
        advice = replace(advice, chance=estimate_chance(computer, unsolved, goal), exact=False)
        return with_outcomes(computer, position, advice) if explain else advice
    computer, goals, exact = foresight
    strategy, packed = computer.strategy(strength), as_array([start.packed()])
    chances = np.empty(SCORE + len(computer.rules.outcomes), np.float32)
    settling = goals._replace(slack=slack_of(strength, card.turns_left))
    best_chance = computer.run_for_goals(
        rate_chances, strategy.table, settling, strategy.temper, packed, chances
    )
    advice, numbers = advise_on_every_move(computer, packed.tobytes())
    best, *options = (
        replace(move, chance=shown(chance))
        for move, chance in zip((advice.best, *advice.options), chances[numbers].tolist(), strict=True)
    )
    options.sort(key=lambda move: (move.chance, move.expected_score, move == best), reverse=True)
    advice = Advice(best, tuple(options[:limit]), advice.extra_roll_value, shown(best_chance), exact)
    return with_outcomes(computer, position, advice, goals) if explain else advice


def declare_for_goal(computer: Computer, start: Start, goal: Goal) -> Declaration:
    if foresight := foresee(computer, start.card, goal):
        (options,) = rate_declarations(foresight.computer, [start], foresight.goals)
        return Declaration(options, options[0].chance, foresight.exact)
    (options,) = rate_declarations(computer, [start])
    chance = estimate_chance(computer, Unsolved(start, options[0].expected_score), goal)
    return Declaration(options, chance, exact=False)
