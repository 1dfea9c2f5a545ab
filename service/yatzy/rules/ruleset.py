"""A whole game's rules, and the outcomes that follow from them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from yatzy.errors import Code, Refusal, clip, invalid, unknown
from yatzy.rules.bits import Categories, has, has_all, members, only
from yatzy.rules.category import Category, scores
from yatzy.rules.dice import FACES, Faces, all_rolls
from yatzy.rules.joker import Joker
from yatzy.rules.language import Text
from yatzy.rules.order import Order, Tiers, tiers_of
from yatzy.rules.outcomes import Outcome, Placement
from yatzy.rules.values import as_integer

MAX_CATEGORIES = 22
MAX_ROLLS = 6
MAX_EXTRA_ROLLS = 10  # bought in one turn
MAX_POINTS = 1000
MAX_TOTAL = (2 * MAX_CATEGORIES + 1) * MAX_POINTS  # with an extra bonus in every turn, and the upper bonus
MAX_OUTCOMES = MAX_CATEGORIES * 40  # enough for 32 sums of dice in each, and 7 more with an extra bonus

Origin: TypeAlias = Literal["built-in", "file", "request"]


class UpperBonus(NamedTuple):
    threshold: int
    points: int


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
    categories: tuple[Category, ...]  # in card order, which starts with the upper section
    dice: int = 5
    rolls: int = 3
    order: Order = "free"
    declared_by: Literal["player", "opponent"] | None = None
    saving: bool = False
    upper_bonus: UpperBonus | None = None
    joker: Joker | None = None
    # What play does not depend on
    origin: Origin = field(default="file", compare=False)
    family: str = field(default="custom", compare=False)
    name: Text = field(default_factory=dict, compare=False)
    description: Text = field(default_factory=dict, compare=False)  # whose rules they are
    faces: tuple[str, ...] = field(default=tuple(map(str, FACES)), compare=False)  # their labels

    def __repr__(self) -> str:
        return f"<RuleSet {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Every pickled card takes its rules along, so what is derived from them stays behind."""
        return _unpickle, ({each.name: getattr(self, each.name) for each in fields(self)},)

    @property
    def label(self) -> str:
        """For messages, since a custom rule set's id can be long."""
        return clip(self.id)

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
        return self.where(lambda c: c.pattern.groups == (self.dice,) and not c.pattern.sum)

    @cached_property
    def hands(self) -> Categories:
        """Those that anyone sees at a glance: straights, sums, and groups that take all the dice."""
        return self.where(lambda c: (p := c.pattern).straight or p.run or p.sum or sum(p.groups) == self.dice)

    @cached_property
    def served(self) -> Categories:
        """Those that score more on a turn's first roll than on a later one."""
        return self.where(lambda category: category.served and self.rolls > 1)

    @cached_property
    def dependent(self) -> Categories:
        """Those that score only on a card that is armed."""
        return self.where(lambda category: category.requires)

    @cached_property
    def joker_category(self) -> Categories:
        return only(self.index[self.joker.category]) if self.joker else 0

    @cached_property
    def arming(self) -> Categories:
        """Points here arm the card, for the extra bonus and for dependent categories. It is at most one."""
        required = {category.requires for category in self.categories}
        paying = self.joker_category if self.joker and self.joker.extra_bonus else 0
        return paying | self.where(lambda category: category.id in required)

    def own(self, face: int) -> Categories:
        """A face's upper category."""
        return self.where(lambda category: category.pattern.face == face)

    @cached_property
    def order_of_play(self) -> Tiers:
        return tiers_of(self.order, self.categories)

    @cached_property
    def tiers(self) -> tuple[Categories, ...]:
        return tuple(sum(only(self.index[name]) for name in tier) for tier in self.order_of_play)

    # Saved and bought rolls, and the upper bonus

    def saved(self, rolls_left: int) -> int:
        """The rolls that the next turn gains, when this one ends with some left."""
        return rolls_left if self.saving else 0

    def most_rolls(self, turns_played: int) -> int:
        """How many rolls the next turn can have."""
        return self.rolls + self.saved((self.rolls - 1) * turns_played)

    @cached_property
    def sells_rolls(self) -> bool:
        """Whether a player can have bought extra rolls."""
        return not self.saving and not (self.rolls == 1 and self.where(lambda category: category.served))

    def as_extra_rolls(self, value: object, name: str = "extra_rolls") -> int:
        if (count := as_integer(value)) is None or not 0 <= count <= MAX_EXTRA_ROLLS:
            raise invalid(f"Must be an integer from 0 to {MAX_EXTRA_ROLLS}.", name)
        if count and not self.sells_rolls:
            why = (
                "saves unused rolls, and a bought one could be saved to a card that no game reaches"
                if self.saving
                else "has one roll a turn, so it scores every hand as served"
            )
            raise invalid(f"No roll can be bought: {self.label} {why}.", name)
        return count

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
        """Every roll's usual points in every category: with no joker, not served, and on an armed card."""
        columns = [scores(category.pattern, self.dice) for category in self.categories]
        return dict(zip(all_rolls(self.dice), zip(*columns, strict=True), strict=True))

    def outcome(self, category: int, points: int, extra_bonus: int = 0) -> Outcome:
        """The usual one for a pattern's points. With one roll a turn, it is usual to be served."""
        points = self.categories[category].points_for(points, self.rolls == 1, armed=True)
        upper, arms = points * has(self.upper_categories, category), points > 0 and has(self.arming, category)
        return Outcome(category, points, upper, arms, extra_bonus)

    def as_scored(self, usual: Outcome, is_served: bool, armed: bool) -> Outcome:
        """What a placement's outcome becomes, by whether it is a first roll and whether the card is armed."""
        points = self.categories[usual.category].points_for(usual.points, is_served and self.rolls > 1, armed)
        return usual if points == usual.points else usual._replace(points=points)

    @cached_property
    def winning_rolls(self) -> frozenset[Faces]:
        """Those that win a match at once as a turn's first roll, whatever the card holds."""
        winning = [*members(self.where(lambda category: category.wins_if_served))]
        return frozenset(roll for roll, points in self.points.items() if any(points[i] for i in winning))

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

        for own_is_filled in True, False:
            outcomes = tuple(
                self.outcome(
                    i, joker.points_in(category, usual, own_is_filled), joker.extra_bonus * has(paying, i)
                )
                for i, (category, usual) in enumerate(zip(self.categories, self.points[roll], strict=True))
            )
            yield Placement(self.joker_category | own * own_is_filled, tiers, outcomes)

    def placement(self, roll: Faces, filled: Categories) -> Placement:
        return next(each for each in self.placements[roll] if has_all(filled, each.needs))

    @cached_property
    def variants(self) -> dict[Outcome, list[Outcome]]:
        """For each outcome of the placements: all that `as_scored` makes of it, in its arguments' order."""
        rows = (placement.outcomes for each in self.placements.values() for placement in each)
        flags = [*product((False, True), repeat=2)]
        return {usual: [self.as_scored(usual, *each) for each in flags] for usual in set().union(*rows)}

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Every way in which a turn can end, by category and then by points."""
        return tuple(sorted(set().union(*self.variants.values())))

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
                        for i, is_served in product(members(tier & ~filled), (False, True)):
                            outcome = self.as_scored(placement.outcomes[i], is_served, armed=True)
                            if outcome.extra_bonus:
                                needs[self.categories[i].id, outcome.points].add(filled)
                    filled |= tier
        return dict(needs)


_unpickled = WeakValueDictionary[str, RuleSet]()


def _unpickle(values: dict[str, Any]) -> RuleSet:
    """Cards that arrive one by one share their rules, for as long as any of them is kept."""
    return _unpickled.setdefault(repr(values), RuleSet(**values))
