"""The computer at play: one kernel for a single turn, a day's par and a million games."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import float64
from numpy.typing import NDArray

from yatzy.play.choice import POSITIONS, choose, choose_declaration, evaluate_for, pack, positions_of, roll_of
from yatzy.play.engine import Engine
from yatzy.play.seeds import turn_dice
from yatzy.rules.dice import Dice, reroll
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.encoding import RULES, Rules
from yatzy.solver.jit import Array, array, kernel, record
from yatzy.solver.lanes import LANES
from yatzy.solver.layout import layer
from yatzy.solver.table import TABLE
from yatzy.solver.turn import (
    HOLD,
    TURN,
    Turn,
    evaluate_declarations,
    extra_bonus,
    list_moves,
    place,
    workspace,
)

SCORED = 128  # in the log, a turn is the positions held after each roll, and then SCORED + its category
GAINED, UPPER = -1, -2  # the columns of a result that follow its categories


@kernel(
    record(RULES), record(TURN), TABLE, TABLE, float64, array("f8"),
    array("i8"), array("i8", 3), array("u1", 3), array("i4", 2),
)  # fmt: skip
def play_games(
    rules: Rules, turn: Turn, declarer: Any, table: Any, margin: float, allure: Array,
    card: Array, dice: Array, log: Array, results: Array,
) -> None:  # fmt: skip
    """Play `dice[game, turn, roll]` from `card`. A roll is read only after the hold before it is chosen."""
    for first in range(0, len(dice), LANES):
        lanes = min(LANES, len(dice) - first)
        for lane in range(lanes):
            turn.filled[lane], turn.upper[lane], turn.layer[lane] = card[0], card[1], card[2]
            turn.declared[lane] = card[3]
        for number in range(dice.shape[1]):
            saved = 0
            for lane in range(lanes):
                turn.roll[lane] = roll_of(rules, dice[first + lane, number, 0])
                saved = max(saved, turn.layer[lane] * rules.saving)
            if rules.declarer and not turn.declared[0]:
                evaluate_declarations(rules, declarer, turn, lanes)
                for lane in range(lanes):
                    turn.declared[lane] = 1 << choose_declaration(rules, turn, lane)
            evaluate_for(rules, table, turn, lanes, rules.rolls - 1 + saved, margin)
            for lane in range(lanes):
                game, roll, made = first + lane, turn.roll[lane], 0
                showing, rolls_left = dice[game, number, 0], rules.rolls - 1 + turn.layer[lane] * rules.saving
                while True:
                    count, highest = list_moves(rules, turn, lane, roll, rolls_left)
                    move = np.int64(turn.moves[choose(rules, turn, lane, roll, count, highest, margin, allure)])
                    if move < HOLD:
                        break
                    held = positions_of(rules, showing, move - HOLD)  # type: ignore[arg-type]
                    log[game, number, made] = held
                    made, rolls_left = made + 1, rolls_left - 1
                    kept = (held * 0x810204081 & 0x010101010101) * 0xFF  # each bit widened to its die's byte
                    showing = showing & kept | dice[game, number, made] & ~kept
                    roll = roll_of(rules, showing)
                log[game, number, made] = SCORED + move
                placement, _ = place(rules, turn, lane, roll)
                points, target = rules.points[placement, move], rules.target[placement, move]
                upper = turn.upper[lane] + rules.adds[target]
                bonus = rules.bonus if turn.upper[lane] < rules.threshold <= upper else 0
                results[game, move], results[game, UPPER] = points, upper
                results[game, GAINED] += points + bonus + extra_bonus(rules, turn, lane, placement, move)  # type: ignore[arg-type]
                turn.filled[lane] |= 1 << move
                turn.upper[lane], turn.declared[lane] = upper, 0
                turn.layer[lane] = rolls_left if rules.saving else turn.layer[lane] | rules.arms[target]


class Games(NamedTuple):
    log: NDArray[np.uint8]
    results: NDArray[np.int32]  # by game: the points written in each category, then UPPER and GAINED


def play(engine: Engine, strategy: str, card: Scorecard, dice: Array, declared: int | None = None) -> Games:
    """Play from `card` as many games and turns as `dice` has, packed as `choice.pack` does."""
    table, margin, allure = engine.strategy(strategy)
    must_declare = engine.rules.declared_by and dice.shape[1] > (declared is not None)
    declarer = engine.declarer() if must_declare else table
    start = np.array([card.filled, card.upper, layer(card), 0 if declared is None else 1 << declared])
    games = Games(np.empty(dice.shape, np.uint8), np.zeros((len(dice), len(engine.rules.categories) + 2), np.int32))
    games.results[:, UPPER] = card.upper
    play_games(engine.encoded, workspace.turn, declarer, table, margin, allure, start, dice, *games)
    return games


def pack_game(turns: Sequence[Sequence[Dice]]) -> NDArray[np.int64]:
    """One game's dice for `play`. Turns may have different numbers of rolls."""
    most = max(map(len, turns))
    return np.array([[[*map(pack, rolls), *[0] * (most - len(rolls))] for rolls in turns]])


def computer_turn(engine: Engine, strategy: str, card: Scorecard, seed: str, declared: int | None) -> dict[str, Any]:
    card.require_unfinished()
    number = len(card.scores) + 1
    fresh = turn_dice(engine.rules, seed, number, card.rolls)
    log = iter(play(engine, strategy, card, pack_game([fresh]), declared).log[0, 0].tolist())
    dice = fresh[0]
    rolls: list[dict[str, Any]] = []
    while (entry := next(log)) < SCORED:
        rolls.append({"dice": dice, "hold": POSITIONS[entry]})
        dice = reroll(dice, POSITIONS[entry], fresh[len(rolls)])
    rolls.append({"dice": dice, "hold": None})
    points, card = Position(card, dice, card.rolls - len(rolls), declared).score(entry - SCORED)
    return {
        "seed": seed,
        "turn": number,
        "rolls": rolls,
        "category": engine.rules.categories[entry - SCORED].id,
        "points": points,
        "scorecard": card.to_json(),
        "totals": card.totals(),
    }
