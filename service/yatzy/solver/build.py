"""Solving a rule set: from the full card back to the empty one, a turn at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numba import int64

from yatzy.rules.ruleset import RuleSet
from yatzy.solver.encoding import NOBODY, OPPONENT, RULES, Rules, encode
from yatzy.solver.expectimax import evaluate, evaluate_declarations, roll_all_dice
from yatzy.solver.jit import Array, array, f32, i64, kernel, routine, u64
from yatzy.solver.lanes import LANES, lowest_bit
from yatzy.solver.layout import UPPER_TOTALS, count_states, levels, saved_layers
from yatzy.solver.table import TABLE, Table
from yatzy.solver.turn import DEPTH, NEVER, TURN, Turn, playable, workspace

PACKED_ABOVE = 200_000_000  # states; larger tables are kept at 16 bits
_JOB_STATES = 1_000_000  # small enough for prompt progress and interruption


@routine
def solve_lanes(rules: Rules, table: Any, turn: Turn, lanes: int, layers: int) -> None:
    """Leave each lane's value with n saved rolls in `holds[rules.rolls + n, 0]`."""
    if rules.declarer == NOBODY:
        evaluate(rules, table, turn, lanes, rules.rolls + layers - 1, i64(1))
        return
    evaluate_declarations(rules, table, turn, lanes)
    roll_all_dice(rules, turn.worst)
    for lane in range(lanes):
        best, remaining = f32(NEVER), playable(rules, turn, lane)
        while remaining:
            best = max(best, turn.declarations[lane, lowest_bit(remaining)])
            remaining &= remaining - 1
        turn.holds[rules.rolls, 0, lane] = turn.worst[0, lane] if rules.declarer == OPPONENT else best


@kernel(array(RULES), TABLE, array(TURN), array("i8"), int64, array("f4"), array("i8", 2))
def solve_rows(
    encoded: Array, table: Any, space: Array, masks: Array, layers: int, out: Array, places: Array
) -> None:
    """Write the rows of `masks` to `out`, from the `table` of the next turn. `places` is scratch."""
    rules, turn = encoded[0], space[0]
    lanes, first = i64(0), 0
    for mask in masks:
        section = mask & rules.upper
        width = i64(rules.width[section])
        states = width * 2 if mask & rules.arming else width
        for state in range(states):
            armed = state >= width
            turn.filled[lanes], turn.layer[lanes] = mask, armed
            turn.upper[lanes] = rules.slot_total[section, state - armed * width]
            turn.declared[lanes] = turn.roll[lanes] = 0
            places[lanes, 0], places[lanes, 1] = first + state, width
            lanes += 1
            if lanes == LANES or (mask == masks[-1] and state == states - 1):
                solve_lanes(rules, table, turn, lanes, layers)
                for saved in range(layers):
                    values = turn.holds[rules.rolls + saved, 0]
                    for lane in range(lanes):
                        out[places[lane, 0] + saved * places[lane, 1]] = values[lane]
                lanes = i64(0)
        first += states * layers


@kernel(array("i8"), array("i8"), array("u4"), array("f4"), array("u2"), array("f4", 2))
def pack_rows(masks: Array, sizes: Array, start: Array, values: Array, packed: Array, scales: Array) -> None:
    """Round each row to 16 bits across its own range."""
    for row in range(len(masks)):
        first = u64(start[masks[row]])
        end = first + u64(sizes[row])
        low = high = values[first]
        for i in range(first, end):
            low, high = min(low, values[i]), max(high, values[i])
        step = f32(max(high - low, 1.0) / 65535)
        scales[masks[row], 0], scales[masks[row], 1] = low, step
        for i in range(first, end):
            packed[i] = np.int32((values[i] - low) / step + f32(0.5))


def _solve_rows(rules: RuleSet, later: Table, masks: Array, layers: int, out: Array) -> None:
    solve_rows(
        encode(rules), tuple(later), workspace.turn, masks, layers, out, np.zeros((LANES, 2), np.int64)
    )


def last_turn_values(rules: RuleSet) -> list[float]:
    """What each category can be expected to score with one turn spent on it alone. Needs no table."""
    row = 2 * UPPER_TOTALS * DEPTH
    nothing = Table(np.zeros(rules.everything + 1, np.uint32), np.zeros(row, np.float32))
    values = np.zeros((len(rules.categories), row), np.float32)
    for category, out in enumerate(values):
        _solve_rows(rules, nothing, np.array([rules.everything ^ 1 << category]), 1, out)
    return [float(value) for value in values[:, 0]]


def is_packed(rules: RuleSet) -> bool:
    return count_states(rules) > PACKED_ABOVE


def memory_needed(rules: RuleSet) -> int:
    """Bytes: the table, and the two neighbouring levels that are held at full precision."""
    sizes = [int(sizes.sum()) for _, sizes in levels(rules)]
    return sum(sizes) * (2 if is_packed(rules) else 4) + 4 * max(map(sum, pairwise(sizes)))


def solve(rules: RuleSet, threads: int, progress: Callable[[int], object] = lambda states: None) -> Table:
    """The exact table, which does not depend on `threads`. `progress` hears of each batch of states."""
    packing = is_packed(rules)
    encode(rules)  # once, not in every thread
    result: Array = np.zeros(count_states(rules), np.uint16 if packing else np.float32)
    scales = np.zeros(((rules.everything + 1) * packing, 2), np.float32)
    start, start_in_level = np.zeros((2, rules.everything + 1), np.uint32)

    def solve_job(later: Table, layers: int, values: Array, level: Array, masks: Array, sizes: Array) -> int:
        if masks[0] != rules.everything:
            _solve_rows(rules, later, masks, layers, values[start_in_level[masks[0]] :])
        if packing:
            pack_rows(masks, sizes, start_in_level, values, level, scales)
        return int(sizes.sum())

    later, end = Table(start_in_level), len(result)
    with ThreadPoolExecutor(threads) as pool:
        for played, (masks, sizes) in reversed(list(enumerate(levels(rules)))):
            states = int(sizes.sum())
            level, end = result[end - states : end], end - states
            start_in_level[masks] = np.cumsum(sizes) - sizes
            start[masks] = start_in_level[masks] + end
            values: Array = np.zeros(states, np.float32) if packing else level
            job = partial(solve_job, later, saved_layers(rules, played), values, level)
            jobs = min(len(masks), max(4 * threads if states > 20_000 else threads, states // _JOB_STATES))
            for done in pool.map(job, np.array_split(masks, jobs), np.array_split(sizes, jobs)):
                progress(done)
            later = Table(start_in_level, values)
            del job  # frees the level before this one
    return Table(start, packed=result, scales=scales) if packing else Table(start, result)
