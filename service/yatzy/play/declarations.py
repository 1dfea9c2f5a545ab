"""Which category to declare: the player's best before the first roll, or an opponent's worst after it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from yatzy.play.choice import TIE, tie_floor
from yatzy.play.computer import Computer
from yatzy.play.positions import POSITION, as_array, pack_position, roll_of, seat_next
from yatzy.rules import bits
from yatzy.rules.dice import Dice
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import OPPONENT, RULES, Rules
from yatzy.solver.declared import maximise_declarations
from yatzy.solver.jit import Array, array, f32, i64, kernel, routine, u64
from yatzy.solver.lattice import NO_DICE
from yatzy.solver.mean import value_outcomes
from yatzy.solver.moves import members
from yatzy.solver.table import TABLE, Table
from yatzy.solver.workspace import NEVER, WORKSPACE

PURPOSE = "Choosing a declaration"
_NO_VALUES = np.zeros((0, 0), np.float32)


class DeclarationOption(Struct, frozen=True):
    """A category that may be declared, and the roller's expected score with it."""

    category: str
    expected_score: float


@routine
def _choose_declaration(rules: Rules, values: Array, playable: int) -> int:
    """The first category that ties with the declarer's best."""
    sign, highest, category = f32(-1 if rules.declarer == OPPONENT else 1), f32(NEVER), u64(0)
    for category in members(playable):
        highest = max(highest, sign * values[category])
    for category in members(playable):
        if sign * values[category] >= tie_floor(highest):
            break
    return i64(category)


@kernel(array(RULES), array(WORKSPACE), TABLE, array(POSITION), array("f4", 2))
def declare_positions(record: Array, workspace: Array, table: Table, positions: Array, out: Array) -> None:
    """Set each position's `declared`. If `out` has rows, they get the value of each category."""
    rules, work, first = record[0], workspace[0], i64(0)
    while first < len(positions):
        end, _ = seat_next(rules, work, positions, first)
        value_outcomes(rules, table, work, rules.rolls - 1)
        maximise_declarations(rules, work)
        for number in range(first, end):
            position = positions[number]
            known = roll_of(rules, position.dice) if rules.declarer == OPPONENT else NO_DICE
            values = work.declarations[:, known, position.lane]
            position.declared = _choose_declaration(rules, values, work.playable[position.lane])
            for category in range(out.shape[1]):
                out[number, category] = values[category]
        first = end


def declare(computer: Computer, positions: Array, values: Array = _NO_VALUES) -> None:
    computer.run(declare_positions, computer.require_table(PURPOSE), positions, values)


def rate_declarations(
    computer: Computer, moments: Sequence[tuple[Scorecard, Dice]]
) -> list[tuple[DeclarationOption, ...]]:
    """The options for each card and first roll, the declarer's best first. Only an opponent sees the roll."""
    positions = as_array([pack_position(card, dice, 0, None) for card, dice in moments])
    values = np.empty((len(moments), len(computer.category_ids)), np.float32)
    declare(computer, positions, values)
    rows = zip(moments, values.tolist(), positions["declared"].tolist(), strict=True)
    return [_options(computer, card, row, best) for (card, _), row, best in rows]


def _options(
    computer: Computer, card: Scorecard, values: list[float], best: int
) -> tuple[DeclarationOption, ...]:
    def option(category: int) -> DeclarationOption:
        value = values[category] if abs(values[category] - values[best]) > TIE else values[best]
        return DeclarationOption(computer.category_ids[category], round(card.total + value, 4))

    others = [option(category) for category in bits.members(card.playable) if category != best]
    others.sort(key=lambda option: option.expected_score, reverse=computer.rules.declared_by == "player")
    return option(best), *others
