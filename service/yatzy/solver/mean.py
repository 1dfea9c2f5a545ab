"""The objective of the highest mean: an outcome is worth its points and the value of the next state."""

from yatzy.solver.compiled import Rules
from yatzy.solver.jit import only, routine, u64
from yatzy.solver.lanes import gather, load, lower, splat, store, where
from yatzy.solver.layout import UPPER_TOTALS
from yatzy.solver.moves import members, span
from yatzy.solver.table import Table
from yatzy.solver.workspace import NEVER, Workspace, playable_in_any_lane


@routine
def value_outcomes(rules: Rules, table: Table, work: Workspace, rolls_left: int) -> None:
    """Fill `worth`, for turns that end with up to so many rolls left."""
    upper, armed = load(work.upper), load(work.armed)
    bonus_so_far = gather(rules.upper_bonus, upper)
    is_packed, last = len(table.packed) > 0, len(table.values) + len(table.packed) - 1
    for category in members(playable_in_any_lane(work)):
        # Where the category is closed, any row will do, and its values are hidden behind NEVER.
        is_open = load(work.playable) & only(category) != 0
        filled = load(work.filled) | only(category)
        section = filled & rules.upper
        start, width = gather(table.start, filled), gather(rules.width, section)
        low, step = splat(0.0), splat(1.0)
        if is_packed:
            low, step = gather(table.scales, filled * 2), gather(table.scales, filled * 2 + 1)
        low = where(is_open, low - table.cost[category], NEVER)
        for number in span(rules.categories[category].links):
            link = rules.links[number]
            total = upper + link.upper
            index = start + (armed | link.arms) * width + gather(rules.slot, section * UPPER_TOTALS + total)
            base = low + (gather(rules.upper_bonus, total) - bonus_so_far)
            for saved in range(u64(rules.saved[rolls_left] + 1)):
                index = lower(index, last)  # another lane may have more rolls left than this row has layers
                later = base + (
                    step * gather(table.packed, index) if is_packed else gather(table.values, index)
                )
                for i in span(link.outcomes):
                    points = armed * rules.outcomes[i].extra_bonus + rules.outcomes[i].points
                    store(work.worth[saved, i], later + points)
                index = index + width
