"""The one chooser: how every strategy picks among the moves of an evaluated turn, inside kernels.

In a kernel, dice are one integer with a byte for each die, the leftmost lowest.
"""

from typing import Any

import numpy as np

from yatzy.rules.dice import MAX_DICE, Dice
from yatzy.solver.encoding import OPPONENT, Rules
from yatzy.solver.jit import Array, inlined, routine
from yatzy.solver.lanes import lowest_bit
from yatzy.solver.turn import HOLD, NEVER, Turn, evaluate, extra_bonus, field, find_futures, first_open, follow_links, place

TIE = 1e-4  # values this close count as equal
POSITIONS = [tuple(i for i in range(MAX_DICE) if bits >> i & 1) for bits in range(1 << MAX_DICE)]


def pack(dice: Dice) -> int:
    return int.from_bytes(bytes(dice), "little")


@inlined
def roll_of(rules: Rules, dice: int) -> int:
    node = np.int64(0)
    for position in range(rules.dice):
        node = field(rules.children[np.uint64(node)], (dice >> 8 * position & 7) - 1)  # type: ignore[assignment]
    return node - rules.holds  # type: ignore[no-any-return]


@inlined
def positions_of(rules: Rules, dice: int, hold: int) -> int:
    """A bit for each die that makes up a hold, taking equal faces from the left."""
    wanted, positions = np.int64(rules.face_counts[np.uint64(hold)]), 0
    for position in range(rules.dice):
        shift = 4 * (dice >> 8 * position & 7)
        held = np.int64(wanted >> shift & 15 != 0)
        wanted -= held << shift
        positions |= held << position  # type: ignore[assignment]
    return positions


@routine
def evaluate_for(rules: Rules, table: Any, turn: Turn, lanes: int, rolls_left: int, margin: float) -> None:
    """Evaluate as much as a strategy looks at. With no limit to its margin, no hold's value matters."""
    if margin < np.inf:
        evaluate(rules, table, turn, lanes, rolls_left, rules.holds)
        return
    links, _ = find_futures(rules, table, turn, lanes)
    for saved in range(1, rolls_left * rules.saving + 1):
        follow_links(rules, table, turn, links, saved)


@inlined
def first_best(turn: Turn, highest: float) -> int:
    index = np.uint64(0)
    while turn.values[index] < highest - TIE:
        index += np.uint64(1)
    return np.int64(index)  # type: ignore[return-value]


@routine
def most_tempting(rules: Rules, turn: Turn, lane: int, roll: int, count: int, floor: float, allure: Array) -> int:
    """Of the moves worth `floor` or more, the one that keeps the most alluring dice, then scores most."""
    placement, _ = place(rules, turn, lane, roll)
    chosen, strongest = 0, NEVER
    for index in range(count):
        move, value = np.int64(turn.moves[index]), turn.values[index]
        if move >= HOLD:
            pull = allure[move - HOLD]
        elif rules.yatzy >> move & 1 and rules.alike[roll]:  # nobody passes up a Yatzy
            return index
        else:
            points = rules.points[placement, move] + extra_bonus(rules, turn, lane, placement, move)  # type: ignore[arg-type]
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
        return most_tempting(rules, turn, lane, roll, count, highest - margin, allure)
    return first_best(turn, highest)


@routine
def choose_declaration(rules: Rules, turn: Turn, lane: int) -> int:
    """The declarer's best category, after `evaluate_declarations`."""
    remaining, count, highest = first_open(rules.tiers, turn.filled[lane]), 0, np.float32(NEVER)
    while remaining:
        category = lowest_bit(remaining)
        remaining &= remaining - 1
        value = turn.declarations[lane, category]
        turn.moves[count], turn.values[count] = category, -value if rules.declarer == OPPONENT else value
        highest = max(highest, turn.values[count])
        count += 1
    return np.int64(turn.moves[first_best(turn, highest)])  # type: ignore[return-value, arg-type]
