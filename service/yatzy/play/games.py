"""The computer at play: one kernel for a single turn, a day's par and a million games."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from yatzy.play.choice import (
    GOALS,
    NO_GOALS,
    TEMPER,
    Goals,
    Temper,
    choose,
    list_choices,
    value_keeps,
    value_next,
)
from yatzy.play.computer import Computer
from yatzy.play.declarations import declare
from yatzy.play.positions import (
    PLACES,
    POSITION,
    STATE_KEY_BITS,
    UNDECIDED,
    Start,
    as_array,
    pack_dice,
    places_of,
    reroll,
    roll_of,
    state_key,
)
from yatzy.play.seeds import turn_dice
from yatzy.play.strategies import Strategy, Strength
from yatzy.rules.dice import Dice
from yatzy.rules.game import Declare, Game, Hold, PlayedTurn, Score, Turn
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard, Totals
from yatzy.solver.compiled import RULES, Rules
from yatzy.solver.jit import Array, Record, array, i64, inlined, kernel, only, span, u64
from yatzy.solver.lattice import nodes_of_size
from yatzy.solver.layout import States
from yatzy.solver.moves import SCORE, is_score
from yatzy.solver.table import TABLE, Table
from yatzy.solver.workspace import WORKSPACE, Workspace

SCORED = 255  # in place of a hold, after a turn's last roll
_NOT_CHOSEN = 0xFFFF
_INDEX_BITS = 63 - STATE_KEY_BITS  # of a sort key, and so the limit of games side by side
_TOGETHER = 256  # games; these stay in the cache from step to step

Deal: TypeAlias = Callable[[Array], NDArray[np.int64]]
"""A turn's packed `dice[roll, index]` for some positions. In their order it suits the cache."""


class ComputerTurn(Turn, frozen=True, kw_only=True):
    """The turn that the computer played, and its card afterwards."""

    points: int
    seed: str
    turn: int  # its number, from 1
    scorecard: Scorecard
    totals: Totals

    @classmethod
    def of(cls, played: PlayedTurn, seed: str) -> "ComputerTurn":
        card, record = played.after, asdict(played.record)
        return cls(**record, seed=seed, turn=len(card.scores), scorecard=card, totals=card.totals)


@inlined
def _next_move(rules: Rules, work: Workspace, position: Record, temper: Temper, slack: float) -> int:
    """The strategy's move. `policy` notes it for other games with the same state, roll and temper."""
    lane, roll, rolls_left = i64(position.lane), i64(position.roll), i64(position.rolls_left)
    noted = work.policy[u64(rolls_left), u64(roll)]
    if noted[u64(lane)] == _NOT_CHOSEN or len(temper.lapses) > 1:
        count, highest = list_choices(rules, work, lane, roll, rolls_left, slack)
        noted[u64(lane)] = choose(rules, work, temper, position, count, highest)
    return i64(noted[u64(lane)])


@inlined
def _end_turn(rules: Rules, position: Record) -> None:
    """Score, which leaves the position at the first roll of its next turn, and `move` as it was made.

    It is `Scorecard.after` for a packed position, from the same outcome.
    """
    outcome = rules.outcomes[u64(position.move - SCORE)]
    upper, by_total = position.upper_total + outcome.upper_gain, rules.upper_states[0]
    bonus = i64(by_total[u64(upper)].bonus) - by_total[u64(position.upper_total)].bonus
    position.total += outcome.points + bonus + outcome.extra_bonus * position.armed
    position.filled |= only(i64(outcome.category))
    position.armed |= outcome.arms
    position.rolls_left = rules.rolls - 1 + rules.saved[u64(position.rolls_left)]
    position.upper_total, position.declared, position.extra_rolls = upper, UNDECIDED, 0


@inlined
def _play_together(
    rules: Rules,
    work: Workspace,
    temper: Temper,
    slack: float,
    positions: Array,
    dice: Array,
    held_places: Array,
    which: range,
) -> None:
    """The games take each step together, so that the CPU overlaps them. No roll is read before its hold."""
    for index in which:
        position = positions[index]
        position.dice, position.move = dice[0, index], UNDECIDED
        position.roll = roll_of(rules, position.dice)
    for made in range(u64(len(dice))):
        for index in which:
            position = positions[index]
            if not is_score(position.move):
                position.move = _next_move(rules, work, position, temper, slack)
        for index in which:
            position = positions[index]
            if is_score(position.move):
                held_places[made, index] = SCORED
            else:
                places = places_of(rules, position.dice, i64(position.move))
                held_places[made, index] = places
                position.dice = reroll(position.dice, places, dice[made + u64(1), index])
                position.roll = roll_of(rules, position.dice)
                position.rolls_left -= 1
    for index in which:
        _end_turn(rules, positions[index])


@kernel(
    array(RULES), array(WORKSPACE), TABLE, GOALS, TEMPER, array(POSITION), array("i8", 2), array("u1", 2)
)  # fmt: skip
def play_turns(
    record: Array, workspace: Array, table: Table, goals: Goals, temper: Temper,
    positions: Array, dice: Array, held_places: Array,
) -> None:  # fmt: skip
    rules, work, first = record[0], workspace[0], i64(0)
    while first < len(positions):
        end, rolls_left = value_next(rules, table, goals, work, positions, first)
        value_keeps(rules, work, rolls_left, temper.margin, goals.slack)
        for left in range(u64(rolls_left + 1)):
            for roll in span(rules.roll_nodes):
                work.policy[left, roll] = _NOT_CHOSEN
        for start in range(first, end, _TOGETHER):
            which = range(u64(start), u64(min(start + _TOGETHER, end)))
            _play_together(rules, work, temper, goals.slack, positions, dice, held_places, which)
        first = end


@kernel(array(RULES), array(POSITION), array("i8"))
def write_sort_keys(record: Array, positions: Array, keys: Array) -> None:
    """With the index in the low bits, since numpy's `sort` is several times faster than its `argsort`."""
    for index in range(len(positions)):
        keys[index] = (state_key(record[0], positions[index]) << _INDEX_BITS) | index


def game_work(rules: RuleSet) -> int:
    """Roughly what a game costs: the lattice's nodes, once for each roll that is evaluated."""
    turns = len(rules.categories)
    rolls = sum(rules.most_rolls(played // 2) for played in range(turns))
    declarations = turns // 4 + 2 if rules.declared_by else 1
    return nodes_of_size(max(5, rules.dice)).stop * max(rolls, 3 * turns) * declarations


class Games:
    """Games that a strategy plays side by side from one start. `positions` has them, in no lasting order."""

    def __init__(self, computer: Computer, strategy: Strategy, start: Start, count: int = 1) -> None:
        self._computer, self._strategy, self._start = computer, strategy, start
        self.turns_left = start.card.turns_left
        self.positions = as_array([start._replace(rolls_left=None).packed()]).repeat(count)
        self.positions["game"] = np.arange(count)

    def play_turn(self, deal: Deal, goals: Goals = NO_GOALS) -> NDArray[np.uint8]:
        """Returns the packed places that were held, by roll and in the order of `positions`."""
        computer, strategy = self._computer, self._strategy
        if self._is_in_mid_turn:
            deal = self._resume(deal)
        if computer.rules.declared_by and self.positions[0]["declared"] == UNDECIDED:
            self._sort_by_state()
            self.positions["dice"] = deal(self.positions)[0]
            declare(computer, self.positions, goals)
        self._sort_by_state()
        dice = deal(self.positions)
        held_places = np.empty(dice.shape, np.uint8)
        computer.run_for_goals(
            play_turns, strategy.table, goals, strategy.temper, self.positions, dice, held_places
        )
        self.turns_left -= 1
        return held_places

    @property
    def _is_in_mid_turn(self) -> bool:
        return bool(self._start.dice) and self.turns_left == self._start.card.turns_left

    def first_rolls(self, deal: Deal) -> NDArray[np.int64]:
        """The packed dice that the next turn starts with, by game. They are 0 if that roll is past."""
        start, rolls = self._start, np.zeros(len(self.positions), np.int64)
        if not self._is_in_mid_turn:
            rolls[self.positions["game"]] = deal(self.positions)[0]
        elif start.rolls_left in (None, start.card.rolls + start.extra_rolls - 1):
            rolls[:] = pack_dice(start.dice)
        return rolls

    def _resume(self, deal: Deal) -> Deal:
        """Take up the start's turn, whose dice stand in for the first roll."""

        def from_the_table(positions: Array) -> NDArray[np.int64]:
            dice = deal(positions)
            dice[0] = pack_dice(self._start.dice)
            return dice

        if self._start.rolls_left is not None:
            self.positions["rolls_left"] = self._start.rolls_left
        return from_the_table

    def _sort_by_state(self) -> None:
        """Neighbours in one state share its evaluation. Among many games, few turns need one of their own."""
        if len(self.positions) > 1:
            keys = np.empty(len(self.positions), np.int64)
            write_sort_keys.run(self._computer.compiled.record, self.positions, keys)
            keys.sort()
            self.positions = self.positions.take(keys & ((1 << _INDEX_BITS) - 1))

    @property
    def states(self) -> States:
        """In the order of `positions`."""
        positions = self.positions
        saved = positions["rolls_left"] - (self._computer.rules.rolls - 1)
        return States(positions["filled"], positions["upper_total"], positions["armed"], saved)

    @property
    def totals(self) -> NDArray[np.int32]:
        """By game."""
        totals = np.empty(len(self.positions), np.int32)
        totals[self.positions["game"]] = self.positions["total"]
        return totals


def _deal_alike(rolls: Sequence[Dice]) -> Deal:
    dice = np.array([*map(pack_dice, rolls)]).reshape(-1, 1)
    return lambda positions: dice if len(positions) == 1 else dice.repeat(len(positions), axis=1)


def final_totals(
    computer: Computer, strategies: Sequence[Strategy], schedule: Sequence[Sequence[Dice]]
) -> list[int]:
    """What each strategy scores in a whole game with these dice, or each of its skills does."""
    start = Start(computer.empty_card)
    players = [Games(computer, each, start, max(1, len(each.temper.lapses))) for each in strategies]
    for deal in map(_deal_alike, schedule):
        for games in players:
            games.play_turn(deal)
    return [total for games in players for total in games.totals.tolist()]


def computer_turn(
    computer: Computer, strength: Strength, start: Start, seed: str, goals: Goals
) -> PlayedTurn:
    """The kernel decides, and the rules then make its moves."""
    rules, card, number = computer.rules, start.card, len(start.card.scores) + 1
    rolls = turn_dice(rules, seed, number, card.rolls)
    games = Games(computer, computer.strategy(strength), start)
    held_places = games.play_turn(_deal_alike(rolls), goals)[:, 0].tolist()
    outcome = rules.outcomes[games.positions[0]["move"] - SCORE]
    category, game = computer.category_ids[outcome.category], Game(card)
    fresh, held = iter(rolls), iter(held_places)
    while not game.turns:
        if Declare in game.awaits:
            game = game.apply(Declare(category))
        elif Score not in game.awaits:
            game = game.apply(game.throw_of(next(fresh)))
        else:
            game = game.apply(Score(category) if (places := next(held)) == SCORED else Hold(PLACES[places]))
    return game.turns[0]
