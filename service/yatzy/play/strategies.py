"""The strengths of computer: four strategies, and a dial of skill. Each is data for the one chooser.

`optimal` plays the best move by the exact table, and `classic` the best by a table that it guesses from
the rules. `greedy` takes the most tempting move. `casual` does too, of those that cost it little.
A skill is `optimal` with a beginner's lapses.
"""

from collections.abc import Sequence
from math import comb, inf
from numbers import Real
from statistics import fmean
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yatzy.errors import invalid, unknown
from yatzy.play.beginner import instinct_for
from yatzy.play.choice import Temper
from yatzy.rules.bits import members, only
from yatzy.rules.ruleset import MAX_CATEGORIES, RuleSet
from yatzy.solver.build import last_turn_values
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.layout import UPPER_TOTALS
from yatzy.solver.table import Table

STRATEGIES = ("optimal", "classic", "casual", "greedy")  # strongest first
WITHOUT_TABLE = ("classic", "greedy")
MARGINS = {"optimal": 0.0, "classic": 0.0, "casual": 12.0, "greedy": inf}
SLACKS = {"optimal": 0.0, "classic": 0.0, "casual": 0.5, "greedy": 1.0}  # see `choice.chance_floor`
WATCHFUL_TURNS = 5  # the weaker ones heed a goal only in so many last turns, or they would not be weaker
BEGINNERS_MARGIN = 8  # times what an average category scores in a turn spent on it alone
SKILL = "skill"  # stands for every skill where a strategy is named, as in metrics

# The share of positions with a lapse, at each tenth of skill. They are those that space the means of `yatzy`
# and `maxi-yatzy` evenly. Saved rolls mend a few lapses, so it takes more of them to cost as much.
_TENTHS = np.linspace(0, 1, 11)
_LAPSES = 1.0, 0.86, 0.75, 0.65, 0.55, 0.46, 0.37, 0.29, 0.2, 0.11, 0.0
_LAPSES_WITH_SAVING = 1.0, 0.91, 0.83, 0.77, 0.7, 0.64, 0.57, 0.49, 0.38, 0.24, 0.0

Strength: TypeAlias = str | float
"""The name of a strategy, or a skill from 0 to 1."""

# What classic believes, calibrated on `yatzy`. It is this that makes it a good player and not a perfect one.
LOWER_WORTH = 0.8  # of what a lower category scores in a turn spent on it alone,
HOPE = 0.1  # plus this much of its highest score
BONUS_FAITH = 0.7  # of the upper bonus
SAVED_ROLL = 0.4  # of the average category's worth


class Strategy(Struct, frozen=True):
    table: Table
    temper: Temper
    is_exact: bool  # or else its table is a guess


def as_strength(strategy: object, skill: object) -> Strength:
    """`optimal` if there is neither."""
    if skill is None:
        if strategy is not None and (not isinstance(strategy, str) or strategy not in STRATEGIES):
            raise invalid(unknown("strategy", str(strategy), STRATEGIES), "strategy")
        return strategy or "optimal"
    if strategy is not None:
        raise invalid("Give a strategy or a skill, not both.", "skill")
    if not isinstance(skill, Real) or isinstance(skill, bool) or skill < 0 or not skill <= 1:
        raise invalid("Must be a number from 0 to 1.", "skill")
    return float(skill)


def strategy_and_skill(strength: Strength | None) -> tuple[str | None, float | None]:
    """The reverse of `as_strength`. A person has neither."""
    return (strength, None) if isinstance(strength, str) else (None, strength)


def name_of(strength: Strength) -> str:
    return strength if isinstance(strength, str) else SKILL


def slack_of(strength: Strength, turns_left: int) -> float:
    """How much of its chance a player gives up. There is no limit while it pays the goal no heed."""
    if turns_left > WATCHFUL_TURNS and strength not in ("optimal", 1):
        return inf
    return SLACKS[strength] if isinstance(strength, str) else 1 - strength


def beginner(compiled: CompiledRules) -> Temper:
    """The temper of every skill, but for its lapses."""
    return Temper(BEGINNERS_MARGIN * fmean(last_turn_values(compiled)), instinct=instinct_for(compiled))


def lapses_at(rules: RuleSet, skills: Sequence[float]) -> NDArray[np.float64]:
    return np.interp(skills, _TENTHS, _LAPSES_WITH_SAVING if rules.saving else _LAPSES)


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
