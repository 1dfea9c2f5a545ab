"""What a category needs, and what it scores."""

from collections.abc import Iterable, Iterator

from yatzy.rules.category import Category, Pattern
from yatzy.rules.dice import runs
from yatzy.rules.poker import POKER_DICE, RANKS
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.wording.phrases import Phrasebook

_ORDINALS = ("first", "second", "third")  # six dice make no more groups than these


def category_sentences(rules: RuleSet, category: Category, points: int, say: Phrasebook) -> Iterator[str]:
    """`points` are those of any roll that fits."""
    pattern = category.pattern
    if pattern.face:
        yield say("score.face", points=say.points(pattern.face), face=rules.faces[pattern.face - 1])
    elif pattern.ranking:
        yield say("score.poker", len(RANKS), straights=_any_of(rules, runs(POKER_DICE), say))
    else:
        yield from _needs(rules, pattern, say)
        yield from _scores(rules, pattern, points, say)
    if category.served:
        yield say("score.served", points=say.points(category.served))
    if category.wins_if_served:
        yield say("score.wins")
    if category.requires:
        yield say("score.requires", name=say.quoted(rules.categories[rules.index[category.requires]]))


def _any_of(rules: RuleSet, straights: Iterable[Iterable[int]], say: Phrasebook) -> str:
    return say.joined("or", ("-".join(rules.faces[face - 1] for face in faces) for faces in straights))


def _picks_highest(pattern: Pattern) -> bool:
    """Single dice that need not differ fit any roll, and only say how many count."""
    return pattern.groups == (1,) or (pattern.same_face and pattern.groups[0] == 1)


def _needs(rules: RuleSet, pattern: Pattern, say: Phrasebook) -> Iterator[str]:
    if pattern.straight:
        possible = (faces for faces in pattern.straight if len(faces) <= rules.dice)
        yield say("need.straight", straights=_any_of(rules, possible, say))
    elif run := pattern.run:
        yield say("need.run", run=say.spelled("dice.run", run), straights=_any_of(rules, runs(run), say))
    elif pattern.groups and not _picks_highest(pattern):
        yield say("need.groups", dice=_groups(rules, pattern, say))
        if pattern.same_face and len(pattern.groups) > 1:
            yield say("need.same_face")
    elif not pattern.sum:
        yield say("need.nothing")
    if pattern.sum:
        yield say("need.sum", pattern.sum)


def _groups(rules: RuleSet, pattern: Pattern, say: Phrasebook) -> str:
    sizes, singles = [size for size in pattern.groups if size > 1], pattern.groups.count(1)
    if not sizes:
        return say.spelled("dice.different", singles)
    if len(pattern.groups) == 1:
        alike = say.spelled("dice.alike", sizes[0])
        # Where only the group scores, "at least" would suggest that a further die counts too.
        is_minimum = sizes[0] < rules.dice and pattern.points != "matched"
        return say("dice.at_least", dice=alike) if is_minimum else alike
    groups = [say.spelled(f"dice.{nth}", size) for nth, size in zip(_ORDINALS, sizes, strict=False)]
    return say.joined("and", [*groups, say.spelled("dice.singles", singles)] if singles else groups)


def _scores(rules: RuleSet, pattern: Pattern, points: int, say: Phrasebook) -> Iterator[str]:
    size = sum(pattern.groups) or pattern.run or min(map(len, pattern.straight), default=rules.dice)
    spare = rules.dice - size if pattern.points == "matched" else 0  # the dice that do not count
    if pattern.fixed_points or (pattern.points == "matched" and len(pattern.straight) == 1):
        yield say("score.amount", amount=say.points(points))
        return
    counted = "all" if not spare else "highest" if _picks_highest(pattern) else "matched"
    amount = say(f"sum.{counted}", size)
    if pattern.plus:
        amount = say("sum.plus", amount=amount, points=say.points(pattern.plus))
    yield say("score.amount", amount=amount)
    # Groups of one size leave a choice only if the spare dice can make one more.
    enough = pattern.groups[0] if len(set(pattern.groups)) == 1 else 1
    if spare >= enough and not _picks_highest(pattern):
        yield say("score.choice")
