"""The four strengths of computer. Each is data for the one chooser.

`optimal` plays the best move by the exact table, and `classic` the best by a table that it guesses from
the rules. `greedy` takes the most tempting move. `casual` does too, of those that cost it little.
"""

from math import comb, inf

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yatzy.errors import invalid, unknown
from yatzy.rules.bits import members, only
from yatzy.rules.ruleset import MAX_CATEGORIES
from yatzy.solver.build import last_turn_values
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.layout import UPPER_TOTALS
from yatzy.solver.table import Table

STRATEGIES = ("optimal", "classic", "casual", "greedy")  # strongest first
WITHOUT_TABLE = ("classic", "greedy")
MARGINS = {"optimal": 0.0, "classic": 0.0, "casual": 12.0, "greedy": inf}
SLACKS = {"optimal": 0.0, "classic": 0.0, "casual": 0.5, "greedy": 1.0}  # see `choice.chance_floor`
WATCHFUL_TURNS = 5  # the weaker ones heed a goal only in so many last turns, or they would not be weaker

# What classic believes, calibrated on `yatzy`. It is this that makes it a good player and not a perfect one.
LOWER_WORTH = 0.8  # of what a lower category scores in a turn spent on it alone,
HOPE = 0.1  # plus this much of its highest score
BONUS_FAITH = 0.7  # of the upper bonus
SAVED_ROLL = 0.4  # of the average category's worth


class Strategy(Struct, frozen=True):
    table: Table
    margin: float  # the expected points that it will give up for a more tempting move
    is_exact: bool  # or else its table is a guess


def require_strategy(name: object) -> None:
    if not isinstance(name, str) or name not in STRATEGIES:
        raise invalid(unknown("strategy", str(name), STRATEGIES), "strategy")


def slack_of(strategy: str, turns_left: int) -> float:
    """How much of its chance a strategy gives up. There is no limit while it pays the goal no heed."""
    require_strategy(strategy)
    return SLACKS[strategy] if strategy == "optimal" or turns_left <= WATCHFUL_TURNS else inf


def guess(compiled: CompiledRules) -> Table:
    """A state's value to `classic`: its open categories, its chance of the bonus and its saved rolls."""
    rules, cost = compiled.rules, np.zeros(MAX_CATEGORIES, np.float32)
    for i, (category, alone) in enumerate(zip(rules.categories, last_turn_values(compiled), strict=True)):
        cost[i] = (
            alone if category.section == "upper" else LOWER_WORTH * alone + HOPE * rules.highest_points[i]
        )

    prospects = _bonus_prospects(compiled)
    layers = max(2, compiled.layout.saved_layers(len(rules.categories)))
    rows = np.cumsum([0, *(layers * len(prospect) for prospect in prospects)], dtype=np.uint32)
    start = np.tile(rows[:-1], (rules.everything + 1) // len(prospects))  # the upper section is the low bits
    # Saved rolls are worth less with fewer turns to spend them in, so each count of turns has a block.
    if rules.saving:
        start += rows[-1] * np.bitwise_count(np.arange(rules.everything, -1, -1, dtype=np.int32))
    worth = SAVED_ROLL * cost.sum() / len(rules.categories)
    values = np.zeros((len(rules.categories) * rules.saving + 1, rows[-1]), np.float32)
    turns = np.arange(len(values))[:, None]
    saved = worth * turns * np.log1p(np.arange(layers) / np.maximum(turns, 1))
    for first, end, prospect in zip(rows, rows[1:], prospects, strict=False):
        values[:, first:end] = (saved[:, :, None] + prospect).reshape(len(values), -1)
    return Table(start, values.ravel(), cost=cost)


def _bonus_prospects(compiled: CompiledRules) -> list[NDArray[np.float64]]:
    """The bonus times its chance, by filled upper categories and slot, if each gets one turn."""
    rules, layout = compiled.rules, compiled.layout
    threshold, bonus = rules.upper_bonus or (0, 0)
    hit = 1 - (5 / 6) ** rules.rolls  # that a die ends on the wanted face
    totals = np.arange(UPPER_TOTALS)
    chance = {rules.upper_categories: (totals >= threshold).astype(np.float64)}
    for filled in reversed(range(rules.upper_categories)):
        category = next(members(rules.upper_categories & ~filled))
        later, face = chance[filled | only(category)], rules.categories[category].pattern.face or 0
        chance[filled] = sum(  # type: ignore[assignment]
            comb(rules.dice, n)
            * hit**n
            * (1 - hit) ** (rules.dice - n)
            * later.take(totals + n * face, mode="clip")
            for n in range(rules.dice + 1)
        )
    return [
        np.append(0, BONUS_FAITH * bonus * chance[filled][layout.total[filled, 1 : layout.width[filled]]])
        for filled in range(rules.upper_categories + 1)
    ]
