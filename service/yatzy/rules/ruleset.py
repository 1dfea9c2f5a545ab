"""A whole game's rules, and the outcomes that follow from them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from yatzy.errors import Code, Refusal, clip, invalid, unknown
from yatzy.rules.bits import Categories, has, has_all, members, only
from yatzy.rules.category import Category, Names, scores
from yatzy.rules.dice import Faces, all_rolls
from yatzy.rules.outcomes import Outcome, Placement

MAX_CATEGORIES = 22
MAX_ROLLS = 6
MAX_POINTS = 1000
MAX_TOTAL = (2 * MAX_CATEGORIES + 1) * MAX_POINTS  # with an extra bonus in every turn, and the upper bonus


class UpperBonus(NamedTuple):
    threshold: int
    points: int


@dataclass(frozen=True)
class Joker:
    """What becomes of an extra Yahtzee: all dice alike while `category` is filled."""

    category: str
    tiers: tuple[str, ...] = ()
    when: Literal["own-filled", "always"] = "own-filled"
    scores_upper: bool = True
    extra_bonus: int = 0
    extra_bonus_in: Literal["any", "own"] = "any"

    def points_in(self, category: Category, usual: int) -> int:
        """What the dice score as a joker, where they would otherwise score the `usual` points."""
        if category.section == "upper":
            return usual if self.scores_upper else 0
        return category.pattern.fixed_points or usual


def not_written(name: str) -> str | None:
    """Why a row that a paper card has, such as "Bonus" or "Total", is not on this one."""
    if not re.search("bonus|total|sum", name, re.IGNORECASE):
        return None
    return (
        f"{clip(name)!r} is not a category. The upper bonus and the totals are worked out from the scores, "
        'and points for extra Yahtzees go in "extra_bonus", beside "scores".'
    )


@dataclass(frozen=True, repr=False)
class RuleSet:
    id: str
    names: Names = field(compare=False)
    categories: tuple[Category, ...]  # in card order, which starts with the upper section
    dice: int = 5
    rolls: int = 3
    order: Literal["free", "forced", "half-forced"] = "free"
    declared_by: Literal["player", "opponent"] | None = None
    saving: bool = False
    upper_bonus: UpperBonus | None = None
    joker: Joker | None = None

    def __repr__(self) -> str:
        return f"<RuleSet {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Every pickled card takes its rules along, so what is derived from them stays behind."""
        return _unpickle, ({each.name: getattr(self, each.name) for each in fields(self)},)

    # The categories

    @cached_property
    def index(self) -> dict[str, int]:
        return {category.id: i for i, category in enumerate(self.categories)}

    def find(self, name: object, *path: str | int) -> int:
        """The place on the card of the category that a client names."""
        if not isinstance(name, str):
            raise invalid("Must be a category id.", *path)
        if name not in self.index:
            raise self.unknown_category(name, *path)
        return self.index[name]

    def unknown_category(self, name: str, *path: str | int) -> Refusal:
        detail = not_written(name) or unknown("category", name, self.index)
        return Refusal(Code.UNKNOWN_CATEGORY, detail, *path)

    def where(self, test: Callable[[Category], object]) -> Categories:
        return sum(only(i) for i, category in enumerate(self.categories) if test(category))

    def ids(self, categories: Categories) -> list[str]:
        return [name for name, i in self.index.items() if categories >> i & 1]

    @cached_property
    def everything(self) -> Categories:
        return self.where(lambda category: True)

    @cached_property
    def upper_categories(self) -> Categories:
        return self.where(lambda category: category.section == "upper")

    @cached_property
    def yatzy(self) -> Categories:
        """Those that ask for all dice alike."""
        return self.where(lambda category: category.pattern.groups == (self.dice,))

    @cached_property
    def hands(self) -> Categories:
        """Those that anyone sees at a glance: straights, and groups that take all the dice."""
        return self.where(lambda c: c.pattern.straight or c.pattern.run or sum(c.pattern.groups) == self.dice)

    @cached_property
    def joker_category(self) -> Categories:
        return only(self.index[self.joker.category]) if self.joker else 0

    @cached_property
    def arming(self) -> Categories:
        """Points here arm the card for the extra bonus."""
        return self.joker_category if self.joker and self.joker.extra_bonus else 0

    def own(self, face: int) -> Categories:
        """A face's upper category."""
        return self.where(lambda category: category.pattern.face == face)

    @cached_property
    def tiers(self) -> tuple[Categories, ...]:
        """The order of play."""
        free = {"free": self.everything, "half-forced": self.upper_categories, "forced": 0}[self.order]
        singles = map(only, members(self.everything & ~free))
        return (free, *singles) if free else tuple(singles)

    # Saving and the upper bonus

    def saved(self, rolls_left: int) -> int:
        """The rolls that the next turn gains, when this one ends with some left."""
        return rolls_left if self.saving else 0

    def most_rolls(self, turns_played: int) -> int:
        """How many rolls the next turn can have."""
        return self.rolls + self.saved((self.rolls - 1) * turns_played)

    def bonus_for(self, upper_total: int) -> int:
        bonus = self.upper_bonus
        return bonus.points if bonus and upper_total >= bonus.threshold else 0

    @cached_property
    def upper_headroom(self) -> tuple[int, ...]:
        """The most that the upper section can still gain, by its filled categories."""
        return tuple(
            sum(self.highest_points[category] for category in members(self.upper_categories & ~filled))
            for filled in range(self.upper_categories + 1)
        )

    def bonus_in_reach(self, filled: Categories, upper_total: int) -> bool:
        """Whether the upper bonus is earned or can still be."""
        return self.bonus_for(upper_total + self.upper_headroom[filled & self.upper_categories]) > 0

    # What rolls earn

    @cached_property
    def points(self) -> dict[Faces, tuple[int, ...]]:
        """Every roll's points in every category, jokers aside."""
        columns = [scores(category.pattern, self.dice) for category in self.categories]
        return dict(zip(all_rolls(self.dice), zip(*columns, strict=True), strict=True))

    def outcome(self, category: int, points: int, extra_bonus: int = 0) -> Outcome:
        upper, arms = points * has(self.upper_categories, category), points > 0 and has(self.arming, category)
        return Outcome(category, points, upper, arms, extra_bonus)

    @cached_property
    def placements(self) -> dict[Faces, tuple[Placement, ...]]:
        """For each roll. The first whose needs are met applies, and the last has none."""
        columns = []
        for category, column in enumerate(zip(*self.points.values(), strict=True)):
            outcomes = {points: self.outcome(category, points) for points in set(column)}
            columns.append([outcomes[points] for points in column])
        return {
            roll: (*self._as_extra_yahtzee(roll), Placement(0, self.tiers, outcomes))
            for roll, outcomes in zip(self.points, zip(*columns, strict=True), strict=True)
        }

    def _as_extra_yahtzee(self, roll: Faces) -> Iterator[Placement]:
        """Its placement once its own category is filled too, and then the one before that."""
        if not (joker := self.joker) or roll[0] != roll[-1]:
            return
        own, upper = self.own(roll[0]), self.upper_categories
        fixed = self.where(lambda category: category.pattern.fixed_points)
        named = {"own": own, "upper": upper, "lower": self.everything & ~upper, "fixed": fixed}
        tiers = (*(named[tier] for tier in joker.tiers), self.everything)
        paying = own if joker.extra_bonus_in == "own" else self.everything

        def outcomes(row: Iterable[int]) -> tuple[Outcome, ...]:
            return tuple(
                self.outcome(i, points, joker.extra_bonus * has(paying, i)) for i, points in enumerate(row)
            )

        usual = self.points[roll]
        as_joker = [*map(joker.points_in, self.categories, usual)]
        yield Placement(self.joker_category | own, tiers, outcomes(as_joker))
        yield Placement(self.joker_category, tiers, outcomes(as_joker if joker.when == "always" else usual))

    def placement(self, roll: Faces, filled: Categories) -> Placement:
        return next(each for each in self.placements[roll] if has_all(filled, each.needs))

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Every way in which a turn can end, by category and then by points."""
        rows = (placement.outcomes for each in self.placements.values() for placement in each)
        return tuple(sorted(set().union(*rows)))

    @cached_property
    def entries(self) -> dict[tuple[str, int], Outcome]:
        """What a card can have written on it, by category id and points."""
        return {(self.categories[each.category].id, each.points): each for each in self.outcomes}

    @cached_property
    def possible_points(self) -> tuple[tuple[int, ...], ...]:
        """What each category can hold, ascending."""
        return tuple(
            tuple(points for written, points in self.entries if written == name) for name in self.index
        )

    @cached_property
    def highest_points(self) -> tuple[int, ...]:
        return tuple(map(max, self.possible_points))

    @cached_property
    def extra_bonus_needs(self) -> dict[tuple[str, int], set[Categories]]:
        """The entries that can earn the extra bonus, and what must be filled before them.

        Any one of an entry's sets of categories will do.
        """
        needs = defaultdict(set)
        for roll, placements in self.placements.items():
            for placement in placements[:-1]:
                filled = placement.needs
                for tier in placement.tiers:
                    if self.placement(roll, filled) is placement:
                        for outcome in (placement.outcomes[i] for i in members(tier & ~filled)):
                            if outcome.extra_bonus:
                                needs[self.categories[outcome.category].id, outcome.points].add(filled)
                    filled |= tier
        return dict(needs)


_unpickled = WeakValueDictionary[str, RuleSet]()


def _unpickle(values: dict[str, Any]) -> RuleSet:
    """Cards that arrive one by one share their rules, for as long as any of them is kept."""
    return _unpickled.setdefault(repr(values), RuleSet(**values))
