"""A roll that shows how a category works."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby

from yatzy.rules.category import Pattern
from yatzy.rules.dice import FACES, Dice, Faces, all_rolls
from yatzy.rules.poker import kind_of
from yatzy.rules.ruleset import RuleSet


def example_dice(rules: RuleSet, index: int) -> Dice:
    """The plainest roll that scores in a category, with the dice that belong together first."""
    pattern, points = rules.categories[index].pattern, rules.points

    def fitting() -> Iterator[Faces]:
        return (roll for roll in _plainest_first(rules.dice) if points[roll][index])

    roll = next(chain((each for each in fitting() if _is_typical(pattern, each)), fitting()))
    if pattern.straight or pattern.run:
        return roll
    return tuple(sorted(roll, key=lambda face: (face != pattern.face, -roll.count(face))))


def _is_typical(pattern: Pattern, roll: Faces) -> bool:
    """The plainest may teach little: a single four in Fours, a straight with a gap, or no poker hand."""
    if pattern.straight:
        return set(pattern.straight[-1]) <= set(roll)
    if pattern.face:
        return roll.count(pattern.face) == (len(roll) + 1) // 2
    return not pattern.ranking or kind_of(roll) == "two_pairs"


@cache
def _plainest_first(dice: int) -> list[Faces]:
    """So the first that fits has no straight or group that it does not need, and a fair sum."""

    def showiness(roll: Faces) -> tuple[int, int, int]:
        in_a_row = max(len([*run]) for shown, run in groupby(FACES, roll.__contains__) if shown)
        return max(in_a_row, 3), -len(set(roll)), abs(sum(roll) - 4 * dice)  # up to 3 in a row go unnoticed

    return sorted(all_rolls(dice), key=showiness)
