"""How a game goes: its turns, its order of play and its upper bonus."""

from collections.abc import Iterator

from yatzy.rules.dice import FACES
from yatzy.rules.order import as_order
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.wording.jokers import joker_sentences
from yatzy.rules.wording.phrases import Phrasebook


def game_sentences(rules: RuleSet, say: Phrasebook) -> Iterator[str]:
    turns = len(rules.categories)
    yield say("game.turns", turns)
    yield say("game.rolls", rules.rolls, dice=rules.dice)
    if turns > 1:  # a single turn leaves nothing to choose, and no later one
        yield say("game.fill")
        yield from _order(rules, say)
        if rules.declared_by:
            yield say(f"declared.{rules.declared_by}")
        if rules.saving and rules.rolls > 1:
            yield say("game.saving")
    yield from _faces(rules, say)
    if bonus := rules.upper_bonus:
        threshold, points = say.points(bonus.threshold), say.points(bonus.points)
        yield say("game.bonus", threshold=threshold, span=_upper_span(rules, say), points=points)
    if rules.joker and turns > 1:
        yield from joker_sentences(rules, rules.joker, say)
    yield say("game.winner")


def _order(rules: RuleSet, say: Phrasebook) -> Iterator[str]:
    order = as_order(rules.order_of_play, rules.categories)  # half-forced with no upper section is forced
    if not isinstance(order, str):
        steps = (_step(rules, tier, say) for tier in order)
        yield say("order.listed", steps=say("order.then").join(steps))
    elif order != "free" or not rules.declared_by:  # else the declaration says who chooses
        yield say(f"order.{order}")


def _step(rules: RuleSet, tier: tuple[str, ...], say: Phrasebook) -> str:
    names = say.joined("and", (say.quoted(rules.categories[rules.index[name]]) for name in tier))
    return say("order.any", names=names) if len(tier) > 1 else names


def _faces(rules: RuleSet, say: Phrasebook) -> Iterator[str]:
    if rules.faces != tuple(map(str, FACES)):
        yield say("game.faces", faces=say.joined("and", rules.faces))
        if rules.where(lambda c: (p := c.pattern).sum or not (p.ranking or p.fixed_points)):
            yield say("game.face_values")


def _upper_span(rules: RuleSet, say: Phrasebook) -> str:
    first, *rest = (category for category in rules.categories if category.section == "upper")
    return say("word.span", first=say.quoted(first), last=say.quoted(rest[-1])) if rest else say.quoted(first)
