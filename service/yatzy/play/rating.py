"""The kernels behind advice and reviews: the values of moves, of declarations, and where holds lead."""

from typing import Any

import numpy as np
from numba import boolean, float64, int64

from yatzy.play.choice import (
    BANKED,
    DICE,
    ROLLS_LEFT,
    choose,
    choose_declaration,
    enter,
    evaluate_for,
    first_best,
    positions_of,
    tie_floor,
)
from yatzy.solver.encoding import RULES, Rules
from yatzy.solver.expectimax import evaluate_declarations
from yatzy.solver.jit import Array, array, i64, kernel, routine
from yatzy.solver.lanes import LANES
from yatzy.solver.table import TABLE
from yatzy.solver.turn import HOLD, TURN, Turn, field, list_moves, place

# `detail` is a category's points, or a bit for each held position.
RATED = np.dtype([("move", "i8"), ("detail", "i8"), ("expected", "f8"), ("loss", "f8")])

# What is measured of a turn's end in a category: 1, its points, and if it has any, 1, the move's
# value and the square of that.
ENDS, POINTS, HITS, HIT_VALUE, HIT_SQUARE = range(MEASURES := 5)


@routine
def rate(rules: Rules, turn: Turn, lane: int, position: Array, index: int, highest: float, out: Any) -> None:
    """Describe a listed move. Moves that tie for best all get the highest value."""
    move, value = i64(turn.moves[index]), turn.values[index]
    if move < HOLD:
        out.detail = rules.points[place(rules, turn, lane, turn.roll[lane])[0], move]
    else:
        out.detail = positions_of(rules, position[DICE], move - HOLD)
    best = np.floor((position[BANKED] + np.float64(highest)) * 1e4 + 0.5)
    own = np.floor((position[BANKED] + np.float64(value)) * 1e4 + 0.5) if value < tie_floor(highest) else best
    out.move, out.expected, out.loss = move, own / 1e4, (best - own) / 1e4


@kernel(
    array(RULES), array(TURN), TABLE, float64, array("f8"), boolean,
    array("i8", 2), array(RATED, 2), array("i8"),
)  # fmt: skip
def rate_positions(
    encoded: Array, space: Array, table: Any, margin: float, allure: Array, chosen: bool,
    positions: Array, out: Array, counts: Array,
) -> None:  # fmt: skip
    """Put a strategy's choice in `out[position, 0]`, and after it the moves by its table, best first.

    If `chosen`, column 0 already names a move, which is rated instead.
    """
    rules, turn = encoded[0], space[0]
    for first in range(0, len(positions), LANES):
        lanes, rolls_left = enter(rules, turn, positions, first)
        evaluate_for(rules, table, turn, lanes, rolls_left, margin)
        for lane in range(lanes):
            row, roll = first + lane, turn.roll[lane]
            count, highest = list_moves(rules, turn, lane, roll, positions[row, ROLLS_LEFT])
            index = i64(0)
            if chosen:
                while index < count - 1 and turn.moves[index] != out[row, 0].move:
                    index += 1
            else:
                index = choose(rules, turn, lane, roll, count, highest, margin, allure)
            rate(rules, turn, lane, positions[row], index, highest, out[row, 0])
            counts[row] = min(count, out.shape[1] - 1)
            for rank in range(counts[row]):
                index = i64(0)
                for other in range(1, count):
                    if turn.values[other] > turn.values[index]:
                        index = other
                if turn.values[index] >= tie_floor(highest):
                    index = first_best(turn, highest)
                rate(rules, turn, lane, positions[row], index, highest, out[row, rank + 1])
                turn.values[index] = -np.inf


@kernel(array(RULES), array(TURN), TABLE, array("i8", 2))
def rate_declarations(encoded: Array, space: Array, table: Any, position: Array) -> int:
    """Fill `turn.declarations[0]` for one position, and return the declarer's choice."""
    rules, turn = encoded[0], space[0]
    lanes, _ = enter(rules, turn, position, i64(0))
    evaluate_declarations(rules, table, turn, lanes)
    return choose_declaration(rules, turn, lanes - 1)


@kernel(array(RULES), array(TURN), int64, array("f8", 3))
def trace_outcomes(encoded: Array, space: Array, rolls_left: int, outcomes: Array) -> None:
    """Follow optimal play from each hold of the turn that was last evaluated in lane 0.

    `outcomes[hold, category]` becomes the mean of each measure, which is 0 if the turn ends elsewhere.
    """
    rules, turn = encoded[0], space[0]
    lane = i64(0)
    for left in range(rolls_left):
        for roll in range(rules.nodes - rules.holds):
            _, highest = list_moves(rules, turn, lane, roll, left)
            move, node = i64(turn.moves[first_best(turn, highest)]), rules.holds + roll
            for category in range(rules.categories):
                for measure in range(MEASURES):
                    outcomes[node, category, measure] = (
                        outcomes[move - HOLD, category, measure] if move >= HOLD else 0
                    )
            if move < HOLD:
                points, outcome = rules.points[place(rules, turn, lane, roll)[0], move], outcomes[node, move]
                outcome[ENDS], outcome[POINTS] = 1, points
                if points:
                    outcome[HITS], outcome[HIT_VALUE] = 1, highest
                    outcome[HIT_SQUARE] = np.float64(highest) ** 2
        for node in range(rules.holds - 1, -1, -1):
            for category in range(rules.categories):
                for measure in range(MEASURES):
                    total = 0.0
                    for face in range(6):
                        total += outcomes[field(rules.children[node], face), category, measure]
                    outcomes[node, category, measure] = total / 6
