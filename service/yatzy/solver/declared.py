"""A turn whose category is declared: by the player before the first roll, or by an opponent after it."""

from typing import Any

from yatzy.solver.compiled import PLAYER, Rules
from yatzy.solver.jit import i64, inlined, only, routine, span
from yatzy.solver.lanes import load, maximum, minimum, splat, store, where
from yatzy.solver.lattice import NO_DICE
from yatzy.solver.moves import members
from yatzy.solver.turn import copy, maximise_whole_turns, roll_all_dice
from yatzy.solver.workspace import NEVER, Workspace, playable_in, playable_in_any_lane


@routine
def maximise_declarations(rules: Rules, work: Workspace) -> None:
    """Fill `declarations[category, node]`: the value of each first roll, and at NO_DICE of the turn."""
    for category in members(playable_in_any_lane(work)):
        maximise_whole_turns(rules, work, only(i64(category)), rules.rolls)
        store(work.declarations[category, NO_DICE], load(work.nodes[NO_DICE]))
        copy(work.nodes, work.declarations[category], rules.roll_nodes)


@inlined
def _if_declared(work: Workspace, category: int, node: int, if_closed: float) -> Any:
    return where(playable_in(work, category), load(work.declarations[category, node]), if_closed)


@routine
def value_declared_turn(rules: Rules, work: Workspace) -> None:
    """Fill `keeps[rules.rolls, NO_DICE]`, for a declarer who chooses well."""
    maximise_declarations(rules, work)
    nodes, categories = work.nodes, playable_in_any_lane(work)
    if rules.declarer == PLAYER:
        best = splat(NEVER)
        for category in members(categories):
            best = maximum(best, _if_declared(work, category, NO_DICE, NEVER))
        store(nodes[NO_DICE], best)
    else:
        for roll in span(rules.roll_nodes):
            worst = splat(-NEVER)
            for category in members(categories):
                worst = minimum(worst, _if_declared(work, category, roll, -NEVER))
            store(nodes[roll], worst)
        roll_all_dice(rules, nodes)
    store(work.keeps[rules.rolls, NO_DICE], load(nodes[NO_DICE]))
