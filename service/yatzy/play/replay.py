"""Checking a recorded game against the rules, and against a seed's dice."""

from collections.abc import Iterable

from yatzy.errors import Code, Refusal, invalid, within
from yatzy.play.seeds import roll_dice
from yatzy.rules import faults
from yatzy.rules.dice import as_dice
from yatzy.rules.game import Declare, Game, Hold, Roll, Score, Throw, Turn
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.rules.values import as_tuple


def replay(rules: RuleSet, turns: Iterable[Turn], seed: str | None) -> Game:
    """The game after these turns. A refusal points at the first turn and roll that cannot be."""
    game = Game(Scorecard(rules))
    for index, turn in enumerate(turns):
        if not game.scorecard.turns_left:
            raise faults.of_turns(rules)
        with within("turns", index):
            game = _replay_turn(game, turn, seed)
    return game


def _replay_turn(game: Game, turn: Turn, seed: str | None) -> Game:
    if not isinstance(turn, Turn):
        raise invalid("Must be a Turn.")
    card, rolls = game.scorecard, as_tuple(turn.rolls)
    card.rules.find(turn.category, "category")
    if not rolls:
        raise invalid("Must be a list of one roll or more.", "rolls")
    if len(rolls) > card.rolls:
        raise Refusal(Code.IMPOSSIBLE_GAME, f"This turn has only {card.rolls} rolls.", "rolls", card.rolls)
    for index, roll in enumerate(rolls):
        game = _declared_if_due(game, turn)
        with within("rolls", index):
            game = game.apply(_throw(game, roll, seed))
        game = _declared_if_due(game, turn)
        with within("rolls", index):
            if index + 1 < len(rolls):
                game = game.apply(Hold(roll.hold))
            elif roll.hold is not None and as_tuple(roll.hold) != ():
                raise Refusal(Code.IMPOSSIBLE_GAME, "Nothing is held after the last roll: send null.", "hold")
    return game.apply(Score(turn.category))


def _declared_if_due(game: Game, turn: Turn) -> Game:
    """A record does not say when its category was declared, since the rules do."""
    is_due = game.scorecard.rules.declared_by and Declare in game.awaits
    return game.apply(Declare(turn.category)) if is_due else game


def _throw(game: Game, roll: Roll, seed: str | None) -> Throw:
    if not isinstance(roll, Roll):
        raise invalid("Must be a Roll.")
    if seed is None:
        return Throw(roll.dice)
    card = game.scorecard
    dealt = game.throw_of(roll_dice(seed, len(card.scores) + 1, len(game.rolls) + 1, card.rules.dice))
    if as_dice(roll.dice, card.rules.dice) != dealt.dice:
        detail = "These are not the dice that the seed deals after the holds made."
        raise Refusal(Code.DICE_MISMATCH, detail, "dice")
    return dealt
