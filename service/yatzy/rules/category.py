"""A box on the scorecard: which dice fit it, and what they score there."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Literal

from yatzy.rules.dice import FACES, MAX_DICE, Faces, all_rolls, runs
from yatzy.rules.language import Text
from yatzy.rules.poker import RANKS


@dataclass(frozen=True)
class Pattern:
    """At most one of `face`, `groups`, `straight`, `run` and `ranking`. With none, any dice fit."""

    face: int | None = None
    groups: tuple[int, ...] = ()  # their sizes, the largest first
    straight: tuple[Faces, ...] = ()  # any of these
    run: int | None = None
    ranking: Literal["poker"] | None = None
    same_face: bool = False
    sum: int | None = None  # that all the dice must also have
    points: int | Literal["matched", "all"] = "matched"
    plus: int = 0

    @property
    def takes_any_dice(self) -> bool:
        return not (self.face or self.groups or self.straight or self.run or self.ranking or self.sum)

    @property
    def fixed_points(self) -> int | None:
        """If they do not depend on the dice. A joker gets them without fitting."""
        return self.points + self.plus if isinstance(self.points, int) else None

    @cached_property
    def _wanted(self) -> dict[int, set[Faces]]:
        """The dice that make the groups, a straight or the run, by their number."""
        if self.run:
            return {self.run: set(runs(self.run))}
        if self.straight:
            sizes = set(map(len, self.straight))
            return {size: {faces for faces in self.straight if len(faces) == size} for size in sizes}
        ways: set[Faces] = {()} if sum(self.groups) <= MAX_DICE else set()
        for size in self.groups:
            ways = {
                tuple(sorted(way + (face,) * size))
                for way in ways
                for face in FACES
                if self.same_face or face not in way
            }
        return {sum(self.groups): ways}

    def _matched(self, roll: Faces) -> int:
        """The highest sum of dice that make the pattern, and 0 if the roll does not fit."""
        if self.face:
            return self.face * roll.count(self.face)
        if not (self.groups or self.straight or self.run):
            return sum(roll)
        fits = (wanted.intersection(combinations(roll, size)) for size, wanted in self._wanted.items())
        return max((sum(faces) for some in fits for faces in some), default=0)

    def score(self, roll: Faces) -> int:
        if self.ranking:
            return RANKS[roll]
        if self.sum not in (None, sum(roll)) or not (matched := self._matched(roll)):
            return 0
        return self.fixed_points or self.plus + (matched if self.points == "matched" else sum(roll))


@lru_cache(maxsize=256)
def scores(pattern: Pattern, dice: int) -> tuple[int, ...]:
    """The points of every roll, in the order of `all_rolls`. Rule sets share most of their patterns."""
    return tuple(map(pattern.score, all_rolls(dice)))


@dataclass(frozen=True)
class Category:
    """A hand is *served* if it comes on the turn's first roll."""

    id: str
    pattern: Pattern
    served: int = 0  # further points for that
    wins_if_served: bool = False  # a match of two or more
    requires: str | None = None  # a category that must hold points before this one can
    name: Text = field(default_factory=dict, compare=False)

    @property
    def section(self) -> Literal["upper", "lower"]:
        return "upper" if self.pattern.face else "lower"

    def points_for(self, usual: int, is_served: bool, armed: bool) -> int:
        """What becomes of the points of its pattern. A card is armed once it has what is required."""
        return 0 if not usual or (self.requires and not armed) else usual + self.served * is_served
