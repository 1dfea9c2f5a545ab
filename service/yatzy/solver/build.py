"""Solving a rule set for the mean: from the full card back to the empty one, a turn at a time."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from numba import int64

from yatzy.rules import bits
from yatzy.solver.compiled import DEPTH, NOBODY, RULES, CompiledRules, Rules
from yatzy.solver.declared import value_declared_turn
from yatzy.solver.jit import Array, array, f32, first_open, i64, kernel, routine, u64
from yatzy.solver.lanes import LANES
from yatzy.solver.lattice import NO_DICE
from yatzy.solver.layout import UPPER_TOTALS, Layout, Level
from yatzy.solver.mean import value_outcomes
from yatzy.solver.plan import Plan
from yatzy.solver.table import TABLE, Table
from yatzy.solver.threads import Team, jobs
from yatzy.solver.turn import maximise_whole_turns, work_of_turn
from yatzy.solver.workspace import (
    WORKSPACE,
    Workspace,
    empty_lanes,
    playable_in_any_lane,
    seat,
    this_thread,
)

PACKED_ABOVE = 200_000_000  # states; larger tables are kept at 16 bits
_ENTRANCES_A_TURN = 2000  # so many on a card take as long as all the rest of an average turn
_DESTINATION = np.dtype([("index", "u8"), ("width", "u8")])  # where in its row a lane's value goes


@routine
def solve_lanes(
    rules: Rules, later: Table, work: Workspace, lanes: int, layers: int, destinations: Array, out: Array
) -> None:
    """A turn of n rolls passes through every smaller number, so one evaluation gives all the layers."""
    rolls = rules.rolls + layers - 1
    value_outcomes(rules, later, work, rolls - 1)
    if rules.declarer == NOBODY:
        maximise_whole_turns(rules, work, playable_in_any_lane(work), rolls)
    else:
        value_declared_turn(rules, work)
    for saved in range(u64(layers)):
        values = work.keeps[rules.rolls + i64(saved), NO_DICE]
        for lane in range(u64(lanes)):
            out[destinations[lane].index + saved * destinations[lane].width] = values[lane]


@kernel(array(RULES), array(WORKSPACE), TABLE, array("i8"), int64, array(_DESTINATION), array("f4"))
def solve_rows(
    record: Array, workspace: Array, later: Table, rows: Array, layers: int, destinations: Array, out: Array
) -> None:
    """Write the `rows` of these filled categories to `out`, as `Layout` orders them."""
    rules, work = record[0], workspace[0]
    lanes, start = i64(0), 0
    for filled in rows:
        section, playable = filled & rules.upper_categories, first_open(rules.tiers, filled)
        width = i64(rules.upper_states[section, 0].width)
        for armed in range(2 if filled & rules.arming else 1):
            for slot in range(width):
                if lanes == 0:
                    empty_lanes(work)
                seat(work, lanes, filled, rules.slot_total[section, slot], armed, playable)
                destinations[lanes].index, destinations[lanes].width = start + slot, width
                lanes += 1
                if lanes == LANES:
                    solve_lanes(rules, later, work, lanes, layers, destinations, out)
                    lanes = i64(0)
            start += width * layers
    if lanes:
        solve_lanes(rules, later, work, lanes, layers, destinations, out)


@kernel(array("i8"), array("i8"), array("u4"), array("f4"), array("u2"), array("f4", 2))
def pack_rows(rows: Array, sizes: Array, start: Array, values: Array, packed: Array, scales: Array) -> None:
    """Round each row to 16 bits across its own range."""
    for row, filled in enumerate(rows):
        first = u64(start[filled])
        end = first + u64(sizes[row])
        low = high = values[first]
        for i in range(first, end):
            low, high = min(low, values[i]), max(high, values[i])
        step = f32(max(high - low, 1.0) / 65535)
        scales[filled, 0], scales[filled, 1] = low, step
        for i in range(first, end):
            packed[i] = np.int32((values[i] - low) / step + f32(0.5))


def _solve_rows(record: Array, later: Table, rows: Array, layers: int, out: Array) -> None:
    solve_rows.run(record, this_thread.workspace, later, rows, layers, np.zeros(LANES, _DESTINATION), out)


def last_turn_values(compiled: CompiledRules) -> list[float]:
    """What each category can be expected to score with one turn spent on it alone. Needs no table."""
    rules, row = compiled.rules, 2 * UPPER_TOTALS * DEPTH
    nothing = Table(np.zeros(rules.everything + 1, np.uint32), np.zeros(row, np.float32)).read_only()
    values = np.zeros((len(rules.categories), row), np.float32)
    for category, out in enumerate(values):
        _solve_rows(compiled.record, nothing, np.array([rules.everything & ~bits.only(category)]), 1, out)
    return [float(value) for value in values[:, 0]]


def is_packed(layout: Layout) -> bool:
    return layout.states > PACKED_ABOVE


def memory_needed(layout: Layout) -> int:
    """Bytes: the table, and the two neighbouring levels that are held at full precision."""
    sizes = layout.states_by_turn
    return sum(sizes) * (2 if is_packed(layout) else 4) + 4 * max(map(sum, pairwise(sizes)))


def work_to_solve(compiled: CompiledRules) -> float:
    """As `work_of_turn`, for each state that needs an evaluation of its own."""
    layout, turns = compiled.layout, len(compiled.rules.categories)
    layers, spans = map(layout.saved_layers, range(turns)), compiled.record["categories"]
    entrances = max(spans["entrances"]["stop"].max(), spans["served_entrances"]["stop"].max())
    return (1 + int(entrances) / _ENTRANCES_A_TURN) * sum(
        states / saved * work_of_turn(compiled.rules, turns - played, saved)
        for played, (states, saved) in enumerate(zip(layout.states_by_turn, layers, strict=False))
    )


def solve(
    compiled: CompiledRules, threads: int, progress: Callable[[int], object] = lambda states: None
) -> Table:
    """The exact table, which does not depend on `threads`. `progress` hears of each batch of states."""
    layout, record, full_card = compiled.layout, compiled.record, compiled.rules.everything
    packing = is_packed(layout)
    result: Array = np.zeros(layout.states, np.uint16 if packing else np.float32)
    scales = np.zeros(((full_card + 1) * packing, 2), np.float32)
    start, start_in_level = np.zeros((2, full_card + 1), np.uint32)

    def solve_job(later: Table, level: Level, values: Array, stored: Array, job: slice) -> int:
        rows, sizes = level.filled[job], level.sizes[job]
        if rows[0] != full_card:
            _solve_rows(record, later, rows, level.saved_layers, values[start_in_level[rows[0]] :])
        if packing:
            pack_rows.run(rows, sizes, start_in_level, values, stored, scales)
        return int(sizes.sum())

    later, end = Table(start_in_level).read_only(), len(result)
    with Team(threads, progress) as team:
        for level in reversed(layout.levels()):
            states = int(level.sizes.sum())
            stored, end = result[end - states : end], end - states
            start_in_level[level.filled] = np.cumsum(level.sizes) - level.sizes
            start[level.filled] = start_in_level[level.filled] + end
            values: Array = np.zeros(states, np.float32) if packing else stored
            team.run(partial(solve_job, later, level, values, stored), jobs(level.sizes, threads))
            later = Table(start_in_level, values).read_only()
    return Table(start, packed=result, scales=scales) if packing else Table(start, result)


def solve_endgame(plan: Plan) -> Table:
    """A table of only the rows in a plan."""
    values = np.zeros(len(plan.reached), np.float32)
    table = Table(plan.start, values).read_only()
    for level in reversed(plan.levels[:-1]):
        out = values[plan.start[level.filled[0]] :]
        _solve_rows(plan.compiled.record, table, level.filled, level.saved_layers, out)
    return table
