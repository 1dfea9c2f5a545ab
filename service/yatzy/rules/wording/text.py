"""All that there is to read about a rule set, in one language."""

from msgspec import Struct

from yatzy.rules.dice import Dice
from yatzy.rules.language import in_language
from yatzy.rules.poker import KINDS, RANKS, kind_of
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.wording.categories import category_sentences
from yatzy.rules.wording.examples import example_dice
from yatzy.rules.wording.game import game_sentences
from yatzy.rules.wording.phrases import Phrasebook

_RANKS_BY_KIND = {kind: [rank for roll, rank in RANKS.items() if kind_of(roll) == kind] for kind in KINDS}


class Example(Struct, frozen=True):
    """A typical roll for a category, and its usual points there."""

    dice: Dice
    points: int


class Hand(Struct, frozen=True):
    """A kind of poker hand, and the points that it can score."""

    name: str
    lowest: int
    highest: int


class CategoryText(Struct, frozen=True):
    name: str
    description: str
    example: Example
    hands: tuple[Hand, ...]  # from the best down, if it ranks them


class RuleSetText(Struct, frozen=True):
    name: str
    description: str
    categories: tuple[CategoryText, ...]  # in card order


def describe(rules: RuleSet, language: str) -> RuleSetText:
    """It is quick enough to keep nothing, however many rule sets and languages clients send."""
    say = Phrasebook(language)
    house_rules = say("game.house_rules")
    name = in_language(rules.name, language, house_rules if rules.origin == "request" else rules.id)
    whose = in_language(rules.description, language, house_rules)
    return RuleSetText(
        name,
        " ".join([_as_sentence(whose), *game_sentences(rules, say)]),
        tuple(_category(rules, index, say) for index in range(len(rules.categories))),
    )


def _as_sentence(text: str) -> str:
    return f"{text}." if text[-1].isalnum() or text[-1] == ")" else text


def _category(rules: RuleSet, index: int, say: Phrasebook) -> CategoryText:
    category, dice = rules.categories[index], example_dice(rules, index)
    example = Example(dice, rules.points[tuple(sorted(dice))][index])
    description = " ".join(category_sentences(rules, category, example.points, say))
    hands = _hands(say) if category.pattern.ranking else ()
    return CategoryText(say.name(category), description, example, hands)


def _hands(say: Phrasebook) -> tuple[Hand, ...]:
    best_first = reversed(_RANKS_BY_KIND.items())
    return tuple(Hand(say(f"hand.{kind}"), min(ranks), max(ranks)) for kind, ranks in best_first)
