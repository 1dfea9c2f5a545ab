"""The objective of the highest mean: an outcome is worth its points and the value of the next state."""

from typing import Any

from yatzy.solver.compiled import Rules
from yatzy.solver.jit import inlined, only, routine, span, u64
from yatzy.solver.lanes import gather_fields, load, store, where
from yatzy.solver.layout import UPPER_TOTALS
from yatzy.solver.moves import members
from yatzy.solver.table import Table, rows_of, steps_at
from yatzy.solver.workspace import NEVER, Workspace, playable_in, playable_in_any_lane


@inlined
def _upper_state(rules: Rules, filled: Any, upper_total: Any) -> Any:
    """The slot and width in the row, and the bonus that has been earned."""
    return gather_fields(rules.upper_states, (filled & rules.upper_categories) * UPPER_TOTALS + upper_total)


@routine
def value_outcomes(rules: Rules, table: Table, work: Workspace, rolls_left: int) -> None:
    """Fill `worth`, for turns that end with up to so many rolls left. Most names here stand for all lanes.

    It looks up each link once, where `Layout` says, and gives the result to all the link's outcomes.
    """
    upper_total, armed = load(work.upper_total), load(work.armed)
    _, _, bonus_so_far = _upper_state(rules, load(work.filled), upper_total)
    for category in members(playable_in_any_lane(work)):
        filled = load(work.filled) | only(category)
        start, zero, step = rows_of(table, filled)
        row_base = where(playable_in(work, category), zero - table.cost[category], NEVER)
        for number in span(rules.categories[category].links):
            link = rules.links[number]
            slot, width, bonus = _upper_state(rules, filled, upper_total + link.upper_gain)
            base = row_base + (bonus - bonus_so_far)
            for saved in range(u64(rules.saved[rolls_left] + 1)):
                layer = (armed | link.arms) + saved
                still_to_come = base + step * steps_at(table, start + layer * width + slot)
                for i in span(link.outcomes):
                    points = armed * rules.outcomes[i].armed_gain + rules.outcomes[i].sure_gain
                    store(work.worth[saved, i], still_to_come + points)
