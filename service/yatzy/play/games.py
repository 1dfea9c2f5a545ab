"""The computer at play: one kernel for a single turn, a day's par and a million games."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import float64
from numpy.typing import NDArray

from yatzy.play.choice import (
    BANKED,
    DECLARED,
    DICE,
    FILLED,
    LAYER,
    POSITIONS,
    ROLLS_LEFT,
    UPPER,
    as_row,
    choose,
    choose_declaration,
    enter,
    evaluate_for,
    pack,
    positions_of,
    roll_of,
)
from yatzy.play.engine import Engine
from yatzy.play.seeds import turn_dice
from yatzy.rules.dice import Dice, reroll
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.encoding import RULES, Rules
from yatzy.solver.expectimax import evaluate_declarations
from yatzy.solver.jit import Array, array, inlined, kernel, u64
from yatzy.solver.lanes import LANES, lowest_bit
from yatzy.solver.table import TABLE
from yatzy.solver.turn import HOLD, TURN, Turn, extra_bonus, list_moves, place, workspace

SCORED = 128  # in the log, a turn is the positions held after each roll, and then SCORED + its category


@inlined
def write_score(rules: Rules, turn: Turn, lane: int, category: int, position: Array) -> int:
    """Move a position on to the start of its next turn. Returns the points written."""
    placement, _ = place(rules, turn, lane, turn.roll[lane])
    points, target = rules.points[placement, category], rules.target[placement, category]
    upper = position[UPPER] + rules.adds[target]
    bonus = rules.bonus * (position[UPPER] < rules.threshold) * (rules.threshold <= upper)
    position[BANKED] += points + bonus + extra_bonus(rules, turn, lane, placement, category)
    position[FILLED] |= 1 << category
    position[UPPER], position[DECLARED] = upper, 0
    position[LAYER] = position[ROLLS_LEFT] if rules.saving else position[LAYER] | rules.arms[target]
    return points


@kernel(
    array(RULES), array(TURN), TABLE, TABLE, float64, array("f8"),
    array("i8", 3), array("i8", 2), array("u1", 3), array("i4", 2),
)  # fmt: skip
def play_games(
    encoded: Array, space: Array, declarer: Any, table: Any, margin: float, allure: Array,
    dice: Array, positions: Array, log: Array, points: Array,
) -> None:  # fmt: skip
    """Play `dice[turn, roll, game]` from equal positions. No roll is read before the hold that precedes it.

    All games play each turn together, so that only one turn's part of the table need stay in the cache.
    """
    rules, turn = encoded[0], space[0]
    for number in range(len(dice)):
        for game in range(len(positions)):
            positions[game, DICE] = dice[number, 0, game]
            positions[game, ROLLS_LEFT] = rules.rolls - 1 + positions[game, LAYER] * rules.saving
        for first in range(0, len(positions), LANES):
            lanes, rolls_left = enter(rules, turn, positions, first)
            if rules.declarer and not turn.declared[0]:
                evaluate_declarations(rules, declarer, turn, lanes)
                for lane in range(lanes):
                    turn.declared[lane] = 1 << choose_declaration(rules, turn, lane)
            if number or not first or rules.declarer:  # else these lanes repeat the last ones
                evaluate_for(rules, table, turn, lanes, rolls_left, margin)
            rolling, made = (1 << lanes) - 1, 0
            while rolling:
                # Choosing for all lanes before rolling for any lets the CPU overlap them.
                waiting = rolling
                while waiting:
                    lane = lowest_bit(waiting)
                    waiting &= waiting - 1
                    count, highest = list_moves(
                        rules, turn, lane, turn.roll[lane], positions[first + lane, ROLLS_LEFT]
                    )
                    move = turn.moves[
                        choose(rules, turn, lane, turn.roll[lane], count, highest, margin, allure)
                    ]
                    turn.chosen[lane] = move
                    rolling &= ~((move < HOLD) << lane)
                waiting = rolling
                while waiting:
                    lane = lowest_bit(waiting)
                    waiting &= waiting - 1
                    game = u64(first + lane)
                    held = positions_of(rules, positions[game, DICE], turn.chosen[lane] - HOLD)
                    kept = (held * 0x810204081 & 0x010101010101) * 0xFF  # each bit widened to its die's byte
                    showing = positions[game, DICE] & kept | dice[number, made + 1, game] & ~kept
                    log[number, made, game], positions[game, DICE] = held, showing
                    positions[game, ROLLS_LEFT] -= 1
                    turn.roll[lane] = roll_of(rules, showing)
                made += 1
            for lane in range(lanes):
                game, category = first + lane, turn.chosen[lane]
                made = rules.rolls - 1 + turn.layer[lane] * rules.saving - positions[game, ROLLS_LEFT]
                log[number, made, game] = SCORED + category
                points[category, game] = write_score(rules, turn, lane, category, positions[game])


class Games(NamedTuple):
    ends: NDArray[np.int64]  # by game, the position after its last turn
    log: NDArray[np.uint8]  # by turn, roll and game
    points: NDArray[np.int32]  # by category and game


def play(engine: Engine, strategy: str, card: Scorecard, dice: Array, declared: int | None = None) -> Games:
    """Play from `card` as many turns and games as `dice` has, packed as `choice.pack` does."""
    games = Games(
        np.array([as_row(Position(card, (), 0, declared))]).repeat(dice.shape[2], axis=0),
        np.empty(dice.shape, np.uint8),
        np.zeros((len(engine.rules.categories), dice.shape[2]), np.int32),
    )
    with engine.reading():
        table, margin, allure = engine.strategy(strategy)
        must_declare = engine.rules.declared_by and len(dice) > (declared is not None)
        declarer = engine.declarer() if must_declare else table
        play_games(engine.encoded, workspace.turn, declarer, table, margin, allure, dice, *games)
    return games


def pack_game(turns: Sequence[Sequence[Dice]]) -> NDArray[np.int64]:
    """One game's dice for `play`. Turns may have different numbers of rolls."""
    most = max(map(len, turns))
    return np.array([[*map(pack, rolls), *[0] * (most - len(rolls))] for rolls in turns])[..., None]


def computer_turn(
    engine: Engine, strategy: str, card: Scorecard, seed: str, declared: int | None
) -> dict[str, Any]:
    card.require_unfinished()
    number = len(card.scores) + 1
    fresh = turn_dice(engine.rules, seed, number, card.rolls)
    log = iter(play(engine, strategy, card, pack_game([fresh]), declared).log[0, :, 0].tolist())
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
