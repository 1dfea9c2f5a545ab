"""A box on the scorecard: which dice fit it, and what they score there."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations, product
from typing import Literal, TypeAlias

from yatzy.rules.dice import FACES, Faces, all_rolls

LANGUAGES = ("en", "da", "sv")

Names: TypeAlias = Mapping[str, str]
"""A name in each of LANGUAGES."""


@dataclass(frozen=True)
class Pattern:
    """At most one of `face`, `groups`, `straight` and `run`; with none, any dice fit."""

    face: int | None = None
    groups: tuple[int, ...] = ()
    straight: tuple[int, ...] = ()
    run: int | None = None
    same_face: bool = False
    points: int | Literal["matched", "all"] = "matched"

    @property
    def takes_any_dice(self) -> bool:
        return not (self.face or self.groups or self.straight or self.run)

    @property
    def fixed_points(self) -> int | None:
        """If they do not depend on the dice. A joker gets them without fitting."""
        return self.points if isinstance(self.points, int) else None

    def matches(self, roll: Faces) -> Iterator[int]:
        """The sum of the matched dice, for each way in which the roll fits."""
        shown = Counter(roll)
        if self.face:
            yield self.face * shown[self.face]
        elif self.groups:
            count = len(self.groups)
            for faces in product(shown, repeat=count) if self.same_face else permutations(shown, count):
                used = [face for face, size in zip(faces, self.groups, strict=True) for _ in range(size)]
                if all(used.count(face) <= shown[face] for face in faces):
                    yield sum(used)
        elif self.straight:
            if all(face in shown for face in self.straight):
                yield sum(self.straight)
        elif self.run:
            for low in FACES:
                if all(face in shown for face in range(low, low + self.run)):
                    yield sum(range(low, low + self.run))
        else:
            yield sum(roll)

    def score(self, roll: Faces) -> int:
        matched = max(self.matches(roll), default=0)
        if not matched or self.points == "matched":
            return matched
        return sum(roll) if self.points == "all" else self.points


@lru_cache(maxsize=256)
def scores(pattern: Pattern, dice: int) -> tuple[int, ...]:
    """The points of every roll, in the order of `all_rolls`. Rule sets share most of their patterns."""
    return tuple(map(pattern.score, all_rolls(dice)))


@dataclass(frozen=True)
class Category:
    id: str
    names: Names = field(compare=False)
    pattern: Pattern

    @property
    def section(self) -> Literal["upper", "lower"]:
        return "upper" if self.pattern.face else "lower"
