"""What an extra Yahtzee earns, where it must go, and what it scores there."""

from collections.abc import Iterator

from yatzy.rules.joker import Joker
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.wording.phrases import Phrasebook


def joker_sentences(rules: RuleSet, joker: Joker, say: Phrasebook) -> Iterator[str]:
    """They leave out what cannot happen on this card, such as a bonus in an upper section that it lacks."""
    name = say.quoted(rules.categories[rules.index[joker.category]])
    others = [category for category in rules.categories if category.id != joker.category]
    fixed = [say.quoted(category) for category in others if category.pattern.fixed_points]
    has_upper = bool(rules.upper_categories)

    yield say("joker.extra", dice=say.spelled("dice.alike", rules.dice), name=name)
    if joker.extra_bonus and (has_upper or joker.extra_bonus_in == "any"):
        yield say(f"joker.bonus_{joker.extra_bonus_in}", points=say.points(joker.extra_bonus), name=name)

    has_lower = any(category.section == "lower" for category in others)
    exists = {"own": has_upper, "upper": has_upper, "lower": has_lower, "fixed": bool(fixed)}
    names = say.joined("or", fixed) if fixed else ""
    places = [say(f"place.{tier}", names=names) for tier in dict.fromkeys(joker.tiers) if exists[tier]]
    yield say("joker.must", places=say("joker.otherwise").join(places)) if places else say("joker.may")

    if joker.when == "never":
        yield say("joker.never")
    elif fixed:
        yield say(f"joker.{joker.when if has_upper else 'always'}", names=names)
    # A joker that waits for its own category has nothing to score in the other upper ones.
    if joker.when == "always" and has_upper and not joker.scores_upper:
        yield say("joker.no_upper")
