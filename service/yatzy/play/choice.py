"""The one chooser: how every strategy picks among the moves of an evaluated turn, inside kernels.

In a kernel, dice are one integer with a byte for each die, the leftmost lowest.
"""

from typing import Any

import numpy as np

from yatzy.rules.dice import MAX_DICE, Dice
from yatzy.rules.position import Position
from yatzy.solver.encoding import OPPONENT, Rules
from yatzy.solver.expectimax import evaluate, follow_links, link_targets
from yatzy.solver.jit import Array, f32, i64, inlined, routine, u64
from yatzy.solver.lanes import LANES, at_least, load, lowest_bit, splat
from yatzy.solver.layout import layer
from yatzy.solver.turn import HOLD, NEVER, Turn, extra_bonus, field, first_open, place

TIE = 1e-4  # values this close count as equal
_KEEPS_HAND = 1e6  # more than any allure
POSITIONS = [tuple(i for i in range(MAX_DICE) if bits >> i & 1) for bits in range(1 << MAX_DICE)]
FILLED, UPPER, LAYER, DECLARED, DICE, ROLLS_LEFT, BANKED = range(7)  # the columns of `as_row`


def pack(dice: Dice) -> int:
    return int.from_bytes(bytes(dice), "little")


def as_row(position: Position) -> tuple[int, ...]:
    """A position as kernels take it."""
    card, dice, rolls_left, declared = position
    declared_bit = 0 if declared is None else 1 << declared
    return card.filled, card.upper, layer(card), declared_bit, pack(dice), rolls_left, card.total


@inlined
def roll_of(rules: Rules, dice: int) -> int:
    node = i64(0)
    for position in range(rules.dice):
        node = field(rules.children[u64(node)], (dice >> 8 * position & 7) - 1)
    return node - rules.holds


@inlined
def positions_of(rules: Rules, dice: int, hold: int) -> int:
    """A bit for each die that makes up a hold, taking equal faces from the left."""
    wanted, positions = i64(rules.face_counts[u64(hold)]), 0
    for position in range(rules.dice):
        shift = 4 * (dice >> 8 * position & 7)
        held = i64(wanted >> shift & 15 != 0)
        wanted -= held << shift
        positions |= held << position
    return positions


@routine
def enter(rules: Rules, turn: Turn, positions: Array, first: int) -> tuple[int, int]:
    """Put the next positions in the lanes. Returns how many, and the most rolls that one has left."""
    lanes, rolls_left = min(LANES, len(positions) - first), 0
    for lane in range(lanes):
        row = first + lane
        turn.filled[lane], turn.upper[lane] = positions[row, FILLED], positions[row, UPPER]
        turn.layer[lane], turn.declared[lane] = positions[row, LAYER], positions[row, DECLARED]
        turn.roll[lane] = roll_of(rules, positions[row, DICE])
        rolls_left = max(rolls_left, positions[row, ROLLS_LEFT])
    return lanes, rolls_left


@routine
def evaluate_for(rules: Rules, table: Any, turn: Turn, lanes: int, rolls_left: int, margin: float) -> None:
    """Evaluate as much as a strategy looks at. With no limit to its margin, no hold's value matters."""
    if margin < np.inf:
        evaluate(rules, table, turn, lanes, rolls_left, rules.holds)
        return
    links = link_targets(rules, table, turn, lanes)
    for saved in range(rolls_left * rules.saving + 1):
        follow_links(rules, table, turn, links, saved)


@inlined
def tie_floor(highest: float) -> float:
    return f32(highest) - f32(TIE)


@inlined
def first_best(turn: Turn, highest: float) -> int:
    """The first move that ties with the highest. It compares 48 at a time, to spare a branch for each."""
    floor, row, ties = splat(tie_floor(highest)), -3, 0
    while not ties:
        row += 3
        for i in range(3):
            ties |= at_least(load(turn.values, row + i), floor) << LANES * i
    return row * LANES + lowest_bit(ties)


@routine
def most_tempting(
    rules: Rules, turn: Turn, lane: int, roll: int, count: int, highest: float, margin: float, allure: Array
) -> int:
    """Of the moves within the margin, the one that keeps the most alluring dice, then scores most.

    A player with any limit to the margin also sees a hand that the dice make, and prefers to keep it.
    """
    placement, legal = place(rules, turn, lane, roll)
    # With one category to aim for, anyone can see what to hold.
    floor = highest - (margin if legal & legal - 1 else margin / 12)
    made = legal & rules.hands[rules.holds + roll] if margin < np.inf else 0
    chosen, strongest = 0, NEVER
    for index in range(count):
        move, value = i64(turn.moves[index]), turn.values[index]
        if move < HOLD and rules.yatzy >> move & 1 and rules.alike[roll]:  # nobody passes up a Yatzy
            return index
        if made & (rules.hands[move - HOLD] if move >= HOLD else 1 << move):  # or breaks up a straight
            pull = _KEEPS_HAND + value
        elif move >= HOLD:
            pull = allure[move - HOLD]
        else:
            points = rules.points[placement, move] + extra_bonus(rules, turn, lane, placement, move)
            pull = allure[rules.holds + roll] + 1e-4 * points + 1e-9 * value
        if pull > strongest and not value < floor:
            chosen, strongest = index, pull
    return chosen


@inlined
def choose(
    rules: Rules, turn: Turn, lane: int, roll: int, count: int, highest: float, margin: float, allure: Array
) -> int:
    """The index, among the moves that `list_moves` left, of a strategy's choice."""
    if margin:
        return most_tempting(rules, turn, lane, roll, count, highest, margin, allure)
    return first_best(turn, highest)


@routine
def choose_declaration(rules: Rules, turn: Turn, lane: int) -> int:
    """The declarer's best category, after `evaluate_declarations`."""
    remaining, count, highest = first_open(rules.tiers, turn.filled[lane]), 0, f32(NEVER)
    while remaining:
        category = lowest_bit(remaining)
        remaining &= remaining - 1
        value = turn.declarations[lane, category]
        turn.moves[count], turn.values[count] = category, -value if rules.declarer == OPPONENT else value
        highest = max(highest, turn.values[count])
        count += 1
    return i64(turn.moves[first_best(turn, highest)])
