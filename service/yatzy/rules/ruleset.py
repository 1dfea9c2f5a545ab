"""A whole game's rules. A set of categories is a bit mask, with bit i for the i-th in card order."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from yatzy.errors import Code, Refusal, clip, invalid, unknown
from yatzy.rules.category import Category, Names, scores
from yatzy.rules.dice import FACES, Roll, all_rolls

MAX_CATEGORIES = 22
MAX_ROLLS = 6
MAX_POINTS = 1000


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


class Placement(NamedTuple):
    """Where a roll may go and what it earns there."""

    tiers: tuple[int, ...]
    points: tuple[int, ...]
    paying: int = 0  # the categories in which it earns the extra bonus, on a card that is armed for it


def first_open(tiers: Iterable[int], filled: int) -> int:
    """The open categories of the first tier that has any. Orders of play and jokers are both tiers."""
    for tier in tiers:
        if tier & ~filled:
            return tier & ~filled
    return 0


def not_written(name: str) -> str | None:
    """Why a row that a paper card has, such as "Bonus" or "Total", is not on this one."""
    if not re.search("bonus|total|sum", name, re.IGNORECASE):
        return None
    return (
        f"{clip(name)!r} is not a category. The upper bonus and the totals are worked out from the scores, "
        'and points for extra Yahtzees go in "extra_bonus", beside "scores".'
    )


@dataclass(frozen=True, eq=False)
class RuleSet:
    id: str
    names: Names
    categories: tuple[Category, ...]  # in card order, which starts with the upper section
    dice: int = 5
    rolls: int = 3
    order: Literal["free", "forced", "half-forced"] = "free"
    declared_by: Literal["player", "opponent"] | None = None
    saving: bool = False
    upper_bonus: UpperBonus | None = None
    joker: Joker | None = None

    @cached_property
    def index(self) -> dict[str, int]:
        return {category.id: i for i, category in enumerate(self.categories)}

    def find(self, name: object, *path: str | int) -> int:
        """The place on the card of the category that a client names."""
        if type(name) is not str:
            raise invalid("Must be a category id.", *path)
        if name not in self.index:
            raise self.unknown_category(name, *path)
        return self.index[name]

    def unknown_category(self, name: str, *path: str | int) -> Refusal:
        detail = not_written(name) or unknown("category", name, self.index)
        return Refusal(Code.UNKNOWN_CATEGORY, detail, *path)

    def mask(self, test: Callable[[Category], object]) -> int:
        return sum(1 << i for i, category in enumerate(self.categories) if test(category))

    def ids(self, mask: int) -> list[str]:
        return [name for name, i in self.index.items() if mask >> i & 1]

    @cached_property
    def everything(self) -> int:
        return (1 << len(self.categories)) - 1

    @cached_property
    def upper(self) -> int:
        return self.mask(lambda category: category.section == "upper")

    @cached_property
    def yatzy(self) -> int:
        """The categories that ask for all dice alike."""
        return self.mask(lambda category: category.pattern.groups == (self.dice,))

    @cached_property
    def hands(self) -> int:
        """The categories that anyone sees at a glance: straights, and groups that take all the dice."""
        return self.mask(lambda c: c.pattern.straight or c.pattern.run or sum(c.pattern.groups) == self.dice)

    @cached_property
    def joker_category(self) -> int:
        return 1 << self.index[self.joker.category] if self.joker else 0

    @cached_property
    def own(self) -> dict[int, int]:
        """Each face's upper category."""
        faces = [category.pattern.face for category in self.categories]
        return {face: 1 << faces.index(face) if face in faces else 0 for face in FACES}

    @cached_property
    def tiers(self) -> tuple[int, ...]:
        """The order of play."""
        free = {"free": self.everything, "half-forced": self.upper, "forced": 0}[self.order]
        singles = [1 << i for i in range(free.bit_length(), len(self.categories))]
        return (free, *singles) if free else tuple(singles)

    def most_rolls(self, turns_played: int) -> int:
        """How many rolls the next turn can have."""
        return self.rolls + (self.rolls - 1) * turns_played * self.saving

    def bonus_for(self, upper_total: int) -> int:
        bonus = self.upper_bonus
        return bonus.points if bonus and upper_total >= bonus.threshold else 0

    @cached_property
    def points(self) -> dict[Roll, tuple[int, ...]]:
        """Every roll's points in every category, jokers aside."""
        columns = [scores(category.pattern, self.dice) for category in self.categories]
        return dict(zip(all_rolls(self.dice), zip(*columns, strict=True), strict=True))

    @cached_property
    def extra_placements(self) -> dict[tuple[int, bool], Placement]:
        """An extra Yahtzee's placement, by its face and whether its own category is filled."""
        if not (joker := self.joker):
            return {}
        fixed = self.mask(lambda category: isinstance(category.pattern.points, int))
        placements = {}
        for face in FACES:
            own, usual = self.own[face], self.points[(face,) * self.dice]
            named = {"own": own, "upper": self.upper, "lower": self.everything & ~self.upper, "fixed": fixed}
            tiers = (*(named[tier] for tier in joker.tiers), self.everything)
            paying = own if joker.extra_bonus_in == "own" else self.everything
            as_joker = list(usual)
            for i, category in enumerate(self.categories):
                if isinstance(category.pattern.points, int):
                    as_joker[i] = category.pattern.points
                elif category.section == "upper" and not joker.scores_upper:
                    as_joker[i] = 0
            for own_filled in (False, True):
                is_joker = own_filled or joker.when == "always"
                placements[face, own_filled] = Placement(
                    tiers, tuple(as_joker) if is_joker else usual, paying
                )
        return placements

    def placement(self, roll: Roll, filled: int) -> Placement:
        if filled & self.joker_category and roll[0] == roll[-1]:
            return self.extra_placements[roll[0], not self.own[roll[0]] & ~filled]
        return Placement(self.tiers, self.points[roll])

    @cached_property
    def extra_bonus_needs(self) -> dict[tuple[str, int], set[int]]:
        """The category ids and points that can earn the extra bonus, and what must be filled before them.

        Any one of an entry's sets of categories will do.
        """
        needs = defaultdict(set)
        for (face, own_filled), (tiers, points, paying) in self.extra_placements.items():
            own, earlier = self.own[face], 0
            for tier in tiers:
                filled = earlier | self.joker_category | own * own_filled
                if own_filled == (not own & ~filled):
                    for name in self.ids(tier & paying & ~filled):
                        needs[name, points[self.index[name]]].add(filled)
                earlier |= tier
        return dict(needs)

    @cached_property
    def possible_points(self) -> tuple[frozenset[int], ...]:
        """What each category can hold."""
        rows = [*self.points.values(), *(extra.points for extra in self.extra_placements.values())]
        return tuple(map(frozenset, zip(*rows, strict=True)))

    @cached_property
    def highest_points(self) -> tuple[int, ...]:
        return tuple(map(max, self.possible_points))

    @cached_property
    def upper_headroom(self) -> tuple[int, ...]:
        """The most that the upper section can still gain, by its filled categories."""
        highest = self.highest_points[: self.upper.bit_count()]
        return tuple(
            sum(points for i, points in enumerate(highest) if not filled >> i & 1)
            for filled in range(self.upper + 1)
        )

    def bonus_in_reach(self, filled: int, upper_total: int) -> bool:
        """Whether the upper bonus is earned or can still be."""
        return self.bonus_for(upper_total + self.upper_headroom[filled & self.upper]) > 0
