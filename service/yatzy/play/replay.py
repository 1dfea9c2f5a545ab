"""Checking a recorded game against the rules, and against a seed's dice."""

from collections.abc import Iterable, Sequence

from yatzy.errors import Code, Refusal, invalid, within
from yatzy.play.seeds import roll_dice
from yatzy.rules import faults
from yatzy.rules.dice import as_dice
from yatzy.rules.game import Buy, Declare, Game, Hold, Roll, Score, Throw, Turn
from yatzy.rules.position import REASONS, why_closed
from yatzy.rules.scorecard import Scorecard
from yatzy.rules.values import as_integer, as_tuple, at_least


def replay(card: Scorecard, turns: Iterable[Turn], seed: str | None) -> Game:
    """The game after these turns. A refusal points at the first turn and roll that cannot be."""
    if not isinstance(turns, Iterable):
        raise invalid("Must be a list.", "turns")
    game = Game(card)
    for index, turn in enumerate(turns):
        if not game.scorecard.turns_left:
            raise faults.of_turns(card.turns_left)
        with within("turns", index):
            if not isinstance(turn, Turn):
                raise invalid("Must be a Turn.")
            card.rules.find(turn.category, "category")
            game = _written(game, turn) if as_tuple(turn.rolls) == () else _rolled(game, turn, seed)
    return game


def _impossible(detail: str, *path: str | int) -> Refusal:
    return Refusal(Code.IMPOSSIBLE_GAME, detail, *path)


def _written(game: Game, turn: Turn) -> Game:
    """A turn of which only the score is known. Some roll must have been able to earn it."""
    card, rules, name = game.scorecard, game.scorecard.rules, turn.category
    if turn.points is None:
        raise invalid("A turn needs one roll or more, or else its `points`.", "rolls")
    if reason := why_closed(card, rules.index[name]):
        raise Refusal(Code.ILLEGAL_CATEGORY, f"{name} {REASONS[reason]}.", "category")
    points, bonus = at_least(0, turn.points, "points"), _count(turn.extra_bonus, "extra_bonus")
    if (name, points) not in rules.entries:
        raise _impossible(faults.of_entry(rules, name, points).detail, "points")
    outcome = rules.entries[name, points]._replace(extra_bonus=bonus)
    if bonus and not (card.armed and outcome in rules.outcomes):
        raise _impossible(f"{points} in {name} cannot have earned this extra bonus.", "extra_bonus")
    rolls = card.rolls + rules.as_extra_rolls(turn.extra_rolls)
    if (rolls_left := _count(turn.rolls_left, "rolls_left")) >= rolls:
        raise _impossible(f"This turn has {rolls} rolls, so at most {rolls - 1} are left.", "rolls_left")
    try:
        return game.end_turn(outcome, rolls_left)
    except Refusal as refusal:  # by the rest of the card
        raise _impossible(refusal.detail, "extra_bonus" if bonus else "points") from None


def _count(given: object, name: str) -> int:
    return 0 if given is None else at_least(0, given, name)


def _rolled(game: Game, turn: Turn, seed: str | None) -> Game:
    card, rolls = game.scorecard, as_tuple(turn.rolls)
    if rolls is None:
        raise invalid("Must be a list of one roll or more.", "rolls")
    if len(rolls) > (most := card.rolls + card.rules.as_extra_rolls(turn.extra_rolls)):
        bought = " Any that were bought go in `extra_rolls`." * card.rules.sells_rolls
        raise _impossible(f"This turn has only {most} rolls.{bought}", "rolls", most)
    game = play_rolls(game, rolls, turn.category, seed).apply(Score(turn.category))
    earned = game.scorecard.extra_bonus - card.extra_bonus
    _require_agreement("points", turn.points, game.turns[-1].outcome.points)
    _require_agreement("extra_bonus", turn.extra_bonus, earned)
    _require_agreement("rolls_left", turn.rolls_left, most - len(rolls))
    return game


def _require_agreement(name: str, given: object, actual: int) -> None:
    if given is not None and as_integer(given) != actual:
        raise _impossible(f"By this turn's rolls it is {actual}, not {_count(given, name)}.", name)


def play_rolls(game: Game, rolls: Sequence[Roll], category: str | None, seed: str | None = None) -> Game:
    """A turn up to its last roll. A record does not say when the `category` was declared, as the rules do."""
    game = _declared_if_due(game, category)
    for index, roll in enumerate(rolls):
        with within("rolls", index):
            game = game.apply(_throw(game, roll, seed))
        game = _declared_if_due(game, category)
        with within("rolls", index):
            if index + 1 < len(rolls):
                game = (game if game.rolls_left else game.apply(Buy())).apply(Hold(roll.hold))  # type: ignore[arg-type]
            elif roll.hold is not None and as_tuple(roll.hold) != ():
                raise _impossible("Nothing is held after the last roll: send null.", "hold")
    return game


def _declared_if_due(game: Game, category: str | None) -> Game:
    if category and game.scorecard.rules.declared_by and Declare in game.awaits:
        return game.apply(Declare(category))
    return game


def dealt(game: Game, seed: str) -> Throw:
    """The seed's next throw."""
    card = game.scorecard
    return game.throw_of(roll_dice(seed, len(card.scores) + 1, len(game.rolls) + 1, card.rules.dice))


def _throw(game: Game, roll: Roll, seed: str | None) -> Throw:
    if not isinstance(roll, Roll):
        raise invalid("Must be a Roll.")
    if seed is None:
        return Throw(roll.dice)
    throw = dealt(game, seed)
    if as_dice(roll.dice, game.scorecard.rules.dice) != throw.dice:
        detail = "These are not the dice that the seed deals after the holds made."
        raise Refusal(Code.DICE_MISMATCH, detail, "dice")
    return throw
