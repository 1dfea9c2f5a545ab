"""Checking a recorded game against the rules, and against a seed's dice."""

from collections import Counter
from typing import NamedTuple

from yatzy.errors import Code, Refusal, as_object, invalid
from yatzy.play.seeds import roll_dice
from yatzy.rules.dice import Dice, parse_dice, parse_hold, reroll
from yatzy.rules.position import Position, parse_declared
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard


class PlayedTurn(NamedTuple):
    positions: list[Position]  # after each roll
    holds: list[tuple[int, ...]]  # after each roll but the last
    category: int
    points: int
    after: Scorecard


def replay(rules: RuleSet, turns: object, seed: str | None) -> list[PlayedTurn]:
    """The turns of a game from its start. A refusal points at the first turn and roll that cannot be."""
    if type(turns) is not list or len(turns) > len(rules.categories):
        raise invalid(f"Must be a list of at most {len(rules.categories)} turns.", "turns")
    card, played = Scorecard(rules, {}), []
    for number, turn in enumerate(turns):
        try:
            played.append(_replay_turn(card, turn, seed))
        except Refusal as refusal:
            raise refusal.under("turns", number) from None
        card = played[-1].after
    return played


def _replay_turn(card: Scorecard, turn: object, seed: str | None) -> PlayedTurn:
    rules, fields = card.rules, as_object(turn, ("rolls", "category"))
    category, rolls = rules.find(fields.get("category"), "category"), fields.get("rolls")
    declared = parse_declared(card, fields["category"], "category") if rules.declared_by else None
    if type(rolls) is not list or not rolls:
        raise invalid("Must be a list of one roll or more.", "rolls")
    if len(rolls) > card.rolls:
        raise Refusal(Code.IMPOSSIBLE_GAME, f"This turn has only {card.rolls} rolls.", "rolls", card.rolls)
    positions, holds = [], []
    before: Dice = ()
    hold: tuple[int, ...] = ()
    for made, roll in enumerate(rolls, 1):
        try:
            dice = parse_dice(as_object(roll, ("dice", "hold")).get("dice"), rules.dice)
            if seed:
                _check_dealt(
                    dice, reroll(before, hold, roll_dice(seed, len(card.scores) + 1, made, rules.dice))
                )
            elif dice != reroll(before, hold, dice):
                _check_reappear(dice, [before[i] for i in hold])
            if made < len(rolls):
                before, hold = dice, parse_hold(roll.get("hold"), rules.dice)
                if len(hold) == rules.dice:
                    raise Refusal(Code.IMPOSSIBLE_GAME, "Holding all dice is not a move.", "hold")
                holds.append(hold)
            elif roll.get("hold") not in (None, []):
                raise Refusal(Code.IMPOSSIBLE_GAME, "Nothing is held after the last roll: send null.", "hold")
        except Refusal as refusal:
            raise refusal.under("rolls", made - 1) from None
        positions.append(Position(card, dice, card.rolls - made, declared))
    return PlayedTurn(positions, holds, category, *positions[-1].score(category))


def _check_dealt(dice: Dice, dealt: Dice) -> None:
    if dice != dealt:
        raise Refusal(
            Code.DICE_MISMATCH, "These are not the dice that the seed deals after the holds made.", "dice"
        )


def _check_reappear(dice: Dice, held: list[int]) -> None:
    if Counter(held) - Counter(dice):
        raise Refusal(Code.IMPOSSIBLE_GAME, f"The held dice {held} are not all in this roll.", "dice")
