"""Solving for chances, from the full card back to a plan's roots.

The lanes all hold one state, and differ in the points that are needed. An outcome is then worth a stretch of
the next state's curve, shifted by its gain. Two levels at a time are held in float32, and each is rounded
to 16 bits only when it is done with. A state gets the same bits whatever the roots, so an endgame gives
the same answers as a chance table.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import int64

from yatzy.solver.chances import CERTAIN, CURVE, MARGIN, Chances, ChanceTable, chances_from, list_exits
from yatzy.solver.compiled import NOBODY, RULES, CompiledRules, Rules
from yatzy.solver.declared import value_declared_turn
from yatzy.solver.horizon import work_by_turns_left
from yatzy.solver.jit import Array, array, f32, first_open, i32, i64, inlined, kernel, routine, u64
from yatzy.solver.lanes import LANES, load, store, where
from yatzy.solver.lattice import NO_DICE
from yatzy.solver.layout import Level
from yatzy.solver.plan import Plan, row_shape, state_at
from yatzy.solver.threads import Team, jobs
from yatzy.solver.turn import maximise, maximise_whole_turns
from yatzy.solver.workspace import WORKSPACE, Workspace, seat_everywhere, this_thread

NEGLIGIBLE = 1e-7  # a curve ends where it comes this close to 0 or 1


@routine
def _evaluate(
    rules: Rules, work: Workspace, exits: Array, curves: Array, later: Array, layers: int, needed: int
) -> None:
    """Leave the chances of `needed` points and the next counts in `keeps[rolls, NO_DICE]`."""
    rolls = rules.rolls + layers - 1
    for saved in range(u64(rules.saved[rolls - 1] + 1)):
        for way in exits:
            curve = curves[way.state + saved * way.width]
            store(work.worth[saved, way.outcome], chances_from(later, curve, needed - way.gain, 1.0))
    if rules.declarer != NOBODY:
        value_declared_turn(rules, work)
    elif rules.saved[1]:  # the shortcut for the first roll would round the last layer unlike the others
        maximise(rules, work, rolls)
    else:
        maximise_whole_turns(rules, work, i64(work.playable[0]), rolls)


@inlined
def _solve_state(
    rules: Rules, work: Workspace, exits: Array, curves: Array, later: Array, out: Array, layers: int
) -> tuple[int, int]:
    """Fill each layer of `out` from a `low`, up to which the gain is sure, to a `high`. Returns those."""
    length, chances = len(out) // layers, work.keeps[rules.rolls : rules.rolls + layers]
    low = length - LANES
    for way in exits:  # what is sure after every outcome is sure now
        low = min(low, (curves[way.state].low + way.gain) // LANES * LANES)
    high = low
    while high < length:
        _evaluate(rules, work, exits, curves, later, layers, high + 1)
        for saved in range(layers):
            lanes = load(chances[saved, NO_DICE])
            store(out[saved * length + high :], where(lanes >= NEGLIGIBLE, lanes, 0.0))
        high += LANES
        if chances[0, NO_DICE, LANES - 1] >= f32(1 - NEGLIGIBLE):
            low = high
        if chances[layers - 1, NO_DICE, LANES - 1] < f32(NEGLIGIBLE):
            break
    return low, high


@kernel(
    array(RULES), array(WORKSPACE), array("u4"), array("?"), array(CURVE), array("f4"), array("f4"),
    array("i8"), array("i8"), int64, int64,
)  # fmt: skip
def solve_curves(
    record: Array, workspace: Array, start: Array, reached: Array, curves: Array, later: Array, values: Array,
    rows: Array, lengths: Array, layers: int, free: int,
) -> None:  # fmt: skip
    """Give the reached states of some `rows` their curves, in `values` from `free` on."""
    rules, work = record[0], workspace[0]
    for row, filled in enumerate(rows):
        (width, states), playable = row_shape(rules, filled), i64(first_open(rules.tiers, filled))
        for index in range(states):
            if reached[start[filled] + index]:
                upper, armed = state_at(rules, filled, index, width)
                seat_everywhere(work, filled, upper, armed, playable)
                exits = work.exits[: list_exits(rules, start, work, filled, upper, armed, playable)]
                out = values[free : free + layers * lengths[row]]
                low, high = _solve_state(rules, work, exits, curves, later, out, layers)
                for saved in range(layers):
                    curve = curves[start[filled] + index + saved * width]
                    curve.start, curve.low, curve.high = free + low, low, high
                    free += lengths[row]


@inlined
def _rounded(chance: float) -> int:
    return i32(min(chance, f32(1)) * f32(CERTAIN) + f32(0.5))


@kernel(array(CURVE), array("f4"), array("u2"), int64)
def pack_curves(curves: Array, values: Array, packed: Array, free: int) -> int:
    """Move curves to `packed` from `free` on, less the ends that round to 1 or 0. Returns the new `free`."""
    for curve in curves:
        first, end = i64(curve.start), i64(curve.start) + curve.high - curve.low
        while first < end and _rounded(values[first]) == CERTAIN:
            first += 1
        while first < end and _rounded(values[end - 1]) == 0:
            end -= 1
        for i in range(u64(end - first)):
            packed[u64(free) + i] = _rounded(values[u64(first) + i])
        curve.low += first - curve.start
        curve.start, curve.high = free, curve.low + end - first
        free += end - first
    return free


def solve_chances(
    plan: Plan, tie: float = 0.0, threads: int = 1, progress: Callable[[int], object] = lambda states: None
) -> Chances:
    """A game that ends one point short counts as `tie`. `progress` hears of each batch of states."""
    record, start, curves = plan.compiled.record, plan.start, np.zeros(len(plan.reached), CURVE)
    *unfinished, full_card = plan.levels
    rooms = [plan.room(level) for level in unfinished]
    # Pages that the curves turn out not to need are never touched, and so take no memory.
    packed = np.zeros(sum(sizes.sum() for _, sizes in rooms) + full_card.sizes[0] + 2 * MARGIN, np.uint16)

    def curves_of(level: Level) -> Array:
        return curves[start[level.filled[0]] :][: level.sizes.sum()]

    def solve_job(
        level: Level, lengths: Array, firsts: Array, later: Array, values: Array, job: slice
    ) -> int:
        rows, layers = (level.filled[job], lengths[job]), level.saved_layers
        shared = start, plan.reached, curves, later, values
        solve_curves.run(record, this_thread.workspace, *shared, *rows, layers, firsts[job.start])
        return int(level.sizes[job].sum())

    curves["start"], curves_of(full_card)["high"] = MARGIN, 1
    done, later, free = full_card, np.full(1 + 2 * MARGIN, tie, np.float32), MARGIN
    progress(int(full_card.sizes.sum()))
    with Team(threads, progress) as team:
        for level, (lengths, sizes) in zip(reversed(unfinished), reversed(rooms), strict=True):
            values, firsts = np.zeros(sizes.sum() + 2 * MARGIN, np.float32), sizes.cumsum() - sizes + MARGIN
            team.run(partial(solve_job, level, lengths, firsts, later, values), jobs(sizes, threads))
            free = pack_curves.run(curves_of(done), later, packed, free)
            done, later = level, values
    free = pack_curves.run(curves_of(done), later, packed, free)
    return Chances(start, curves, packed[: free + MARGIN]).read_only()


def solve_chance_table(
    compiled: CompiledRules, threads: int, progress: Callable[[int], object] = lambda states: None
) -> ChanceTable:
    """It does not depend on `threads`. `progress` hears of the states of its main part."""
    layout, levels = compiled.layout, compiled.layout.levels()
    whole_game, last_turns = (
        Plan(compiled, layout.states_in(levels[index])) for index in (0, -len(work_by_turns_left(compiled)))
    )
    return ChanceTable(
        solve_chances(whole_game, 0, threads, progress), solve_chances(last_turns, 1 / 2, threads)
    )
