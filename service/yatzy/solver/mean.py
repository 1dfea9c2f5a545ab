"""The objective of the highest mean: an outcome is worth its points and the value of the next state."""

from typing import Any

from yatzy.solver.compiled import Rules
from yatzy.solver.jit import inlined, only, routine, u64
from yatzy.solver.lanes import gather, gather_fields, load, lower, splat, store, where
from yatzy.solver.layout import UPPER_TOTALS
from yatzy.solver.moves import members, span
from yatzy.solver.table import Table
from yatzy.solver.workspace import NEVER, Workspace, playable_in, playable_in_any_lane


@inlined
def _upper_section(rules: Rules, filled: Any, total: Any) -> Any:
    return gather_fields(rules.uppers, (filled & rules.upper) * UPPER_TOTALS + total)


@routine
def value_outcomes(rules: Rules, table: Table, work: Workspace, rolls_left: int) -> None:
    """Fill `worth`, for turns that end with up to so many rolls left. Most names here stand for all lanes."""
    upper, armed = load(work.upper), load(work.armed)
    _, _, bonus_so_far = _upper_section(rules, load(work.filled), upper)
    is_packed, last = len(table.packed) > 0, len(table.values) + len(table.packed) - 1
    for category in members(playable_in_any_lane(work)):
        filled = load(work.filled) | only(category)
        start, low, step = gather(table.start, filled), splat(0.0), splat(1.0)
        if is_packed:
            low, step = gather(table.scales, filled * 2), gather(table.scales, filled * 2 + 1)
        low = where(playable_in(work, category), low - table.cost[category], NEVER)
        for number in span(rules.categories[category].links):
            link = rules.links[number]
            slot, width, bonus = _upper_section(rules, filled, upper + link.upper)
            index, base = start + (armed | link.arms) * width + slot, low + (bonus - bonus_so_far)
            for saved in range(u64(rules.saved[rolls_left] + 1)):
                # A lane where the category is closed, or that has fewer rolls left, may point past the table.
                index = lower(index, last)
                later = base + (
                    step * gather(table.packed, index) if is_packed else gather(table.values, index)
                )
                for i in span(link.outcomes):
                    outcome = rules.outcomes[i]
                    store(work.worth[saved, i], later + (armed * outcome.extra_bonus + outcome.points))
                index = index + width
