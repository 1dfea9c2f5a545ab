"""Which category to declare: the player's best before the first roll, or an opponent's worst after it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from yatzy.play.choice import CHANCE_TIE, GOALS, NO_GOALS, TIE, Goals, has_goals, shown, value_next
from yatzy.play.computer import Computer
from yatzy.play.positions import POSITION, Start, as_array, roll_of
from yatzy.rules import bits
from yatzy.rules.bits import Categories
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import OPPONENT, RULES, Rules
from yatzy.solver.declared import maximise_declarations
from yatzy.solver.jit import Array, array, f32, i64, kernel, only, routine
from yatzy.solver.lanes import lowest_bit
from yatzy.solver.lattice import NO_DICE
from yatzy.solver.moves import members
from yatzy.solver.table import TABLE, Table
from yatzy.solver.workspace import NEVER, WORKSPACE

PURPOSE = "Choosing a declaration"
_NO_VALUES = np.zeros((0, 0, 0), np.float32)


class DeclarationOption(Struct, frozen=True, omit_defaults=True):
    """A category that may be declared, and the roller's prospects with it."""

    category: str
    expected_score: float
    chance: float | None = None


class Declaration(Struct, frozen=True, omit_defaults=True):
    """What may be declared, the declarer's best choice first. The other fields need a goal."""

    options: tuple[DeclarationOption, ...]
    chance: float | None = None
    exact: bool | None = None


@routine
def _best_for_declarer(rules: Rules, values: Array, categories: Categories, tie: float) -> Categories:
    """Those that tie with the best."""
    sign, highest, best = f32(-1 if rules.declarer == OPPONENT else 1), f32(NEVER), 0
    for category in members(categories):
        highest = max(highest, sign * values[category])
    for category in members(categories):
        best |= only(i64(category)) * (sign * values[category] >= highest - f32(tie))
    return best


@kernel(array(RULES), array(WORKSPACE), TABLE, GOALS, array(POSITION), array("f4", 3))
def declare_positions(
    record: Array, workspace: Array, table: Table, goals: Goals, positions: Array, out: Array
) -> None:
    """Set each position's `declared`. If `out` has room, it gets the categories' values and chances."""
    rules, work, first = record[0], workspace[0], i64(0)
    while first < len(positions):
        end, _ = value_next(rules, table, goals, work, positions, first)
        maximise_declarations(rules, work)
        for number in range(first, end):
            position = positions[number]
            known = roll_of(rules, position.dice) if rules.declarer == OPPONENT else NO_DICE
            lanes, best = work.declarations[:, known, position.lane :], i64(work.playable[position.lane])
            if has_goals(goals):
                best = _best_for_declarer(rules, lanes[:, 1], best, CHANCE_TIE)
            position.declared = lowest_bit(_best_for_declarer(rules, lanes[:, 0], best, TIE))
            for lane in range(out.shape[1]):
                for category in range(out.shape[2]):
                    out[number, lane, category] = lanes[category, lane]
        first = end


def declare(computer: Computer, positions: Array, goals: Goals, values: Array = _NO_VALUES) -> None:
    computer.run_for_goals(declare_positions, computer.require_table(PURPOSE), goals, positions, values)


def rate_declarations(
    computer: Computer, starts: Sequence[Start], goals: Goals = NO_GOALS
) -> list[tuple[DeclarationOption, ...]]:
    """The options for each card and first roll, the declarer's best first. Only an opponent sees the roll."""
    positions = as_array([start.packed() for start in starts])
    values = np.empty((len(starts), 1 if goals is NO_GOALS else 2, len(computer.category_ids)), np.float32)
    declare(computer, positions, goals, values)
    rows = zip(starts, positions["declared"].tolist(), values.tolist(), strict=True)
    return [_options(computer, start.card, best, *lanes) for start, best, lanes in rows]


def _options(
    computer: Computer, card: Scorecard, best: int, values: list[float], chances: list[float] | None = None
) -> tuple[DeclarationOption, ...]:
    def levelled(figures: list[float], category: int, tie: float) -> float:
        return figures[category if abs(figures[category] - figures[best]) > tie else best]

    def option(category: int) -> DeclarationOption:
        expected = round(card.total + levelled(values, category, TIE), 4)
        chance = shown(levelled(chances, category, CHANCE_TIE)) if chances else None
        return DeclarationOption(computer.category_ids[category], expected, chance)

    others = [option(category) for category in bits.members(card.playable) if category != best]
    others.sort(
        key=lambda each: (each.chance, each.expected_score), reverse=card.rules.declared_by == "player"
    )
    return option(best), *others
