"""How much luck each roll could have brought: the variance of the value after it."""

from collections.abc import Sequence

import numpy as np

from yatzy.play.choice import GOALS, NO_GOALS, Goals, value_next
from yatzy.play.computer import Computer
from yatzy.play.positions import POSITION, UNDECIDED, as_array
from yatzy.solver.compiled import OPPONENT, RULES, Rules
from yatzy.solver.declared import value_declared_turn
from yatzy.solver.jit import Array, array, i64, kernel, routine, span
from yatzy.solver.lanes import load, store
from yatzy.solver.passes import pass_down
from yatzy.solver.table import TABLE, Table
from yatzy.solver.turn import serve, value_rolls
from yatzy.solver.workspace import WORKSPACE, Workspace, playable_in_any_lane


@routine
def _roll_back(rules: Rules, work: Workspace, positions: Array, rolls_left: int, out: Array) -> None:
    """The down pass, for the values and their squares. Those are taken from one roll's, to stay small."""
    origin = i64(rules.roll_nodes.stop) - 1
    for roll in span(rules.roll_nodes):
        difference = load(work.nodes[roll]) - load(work.nodes[origin])
        store(work.squares[roll], difference * difference)
    pass_down(work.nodes, rules.dice)
    pass_down(work.squares, rules.dice)
    for number, position in enumerate(positions):
        if position.rolls_left == rolls_left:
            values, keep = work.nodes[:, position.lane], position.move
            out[number] = max(0.0, work.squares[keep, position.lane] - (values[keep] - values[origin]) ** 2)


@kernel(array(RULES), array(WORKSPACE), TABLE, GOALS, array(POSITION), array("f8"))
def rate_spreads(
    record: Array, workspace: Array, table: Table, goals: Goals, positions: Array, out: Array
) -> None:
    rules, work, first = record[0], workspace[0], i64(0)
    while first < len(positions):
        end, most_left = value_next(rules, table, goals, work, positions, first)
        categories = playable_in_any_lane(work)
        if rules.declarer == OPPONENT and positions[first].declared == UNDECIDED:
            value_declared_turn(rules, work)
            _roll_back(rules, work, positions[first:end], most_left, out[first:end])
        else:
            for left in range(most_left + 1):
                if rules.served and left + 1 == rules.rolls:
                    serve(rules, work, categories)
                value_rolls(rules, work, categories, left)
                _roll_back(rules, work, positions[first:end], left, out[first:end])
        first = end


def variance_of_luck(computer: Computer, throws: Sequence[bytes]) -> float:
    """Each throw is packed as the position after it, with no dice and with the keep before it as its `move`.

    A saboteur answers the first roll, so those throws are undeclared, and are rated apart from the others.
    """
    positions, table, variance = as_array(throws), computer.require_table("This request"), 0.0
    is_declared = positions["declared"] != UNDECIDED
    for some in positions[is_declared], positions[~is_declared]:
        computer.run(rate_spreads, table, NO_GOALS, some, out := np.zeros(len(some)))
        variance += sum(out.tolist())
    return variance
