"""A player's card between turns."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from yatzy.errors import Refusal, as_integer, as_object, clip, invalid
from yatzy.rules.dice import FACES
from yatzy.rules.ruleset import RuleSet, first_open

_FIELDS = ("scores", "extra_bonus", "saved_rolls")


def impossible(detail: str, *path: str) -> Refusal:
    return Refusal("impossible-scorecard", detail, "scorecard", *path)


def _bits(mask: int) -> list[int]:
    return [1 << i for i in range(mask.bit_length()) if mask >> i & 1]


@dataclass(slots=True)
class Scorecard:
    """Never changed once made. `filled`, `upper` and `lower` sum up `scores`."""

    rules: RuleSet
    scores: dict[str, int]
    extra_bonus: int = 0
    saved_rolls: int = 0
    filled: int = 0
    upper: int = 0
    lower: int = 0

    @classmethod
    def parse(cls, rules: RuleSet, value: object) -> Self:
        """A card from its JSON, or an empty one from None. Refuses one that breaks the rules."""
        if value is None:
            return cls(rules, {})
        if type(value) is dict and (misplaced := rules.index.keys() & value.keys() - _FIELDS):
            raise invalid('Points go under "scores".', "scorecard", min(misplaced))
        fields = as_object(value, _FIELDS, "scorecard")
        card = cls(rules, {})
        if (scores := fields.get("scores")) is not None:
            card._fill(scores)
        if (extra_bonus := fields.get("extra_bonus")) is not None:
            card.extra_bonus = as_integer(extra_bonus, "scorecard", "extra_bonus")
        if (saved_rolls := fields.get("saved_rolls")) is not None:
            card.saved_rolls = as_integer(saved_rolls, "scorecard", "saved_rolls")
        if rules.order != "free":
            card._check_order()
        if card.extra_bonus:
            card._check_extra_bonus()
        if card.saved_rolls:
            card._check_saved_rolls()
        return card

    def _fill(self, scores: object) -> None:
        if type(scores) is not dict:
            raise invalid("Must be an object of points by category id.", "scorecard", "scores")
        rules = self.rules
        index, possible, upper = rules.index, rules.possible_points, rules.upper
        for name, points in scores.items():
            i = index[name] if name in index else rules.find(name, "scorecard", "scores", clip(name))
            if points is None:
                continue
            if type(points) is not int or points not in possible[i]:
                as_integer(points, "scorecard", "scores", name)
                choices = ", ".join(map(str, sorted(possible[i])))
                raise impossible(f"{name} cannot hold {points} points, only {choices}.", "scores", name)
            self.scores[name] = points
            self.filled |= 1 << i
            if upper >> i:
                self.upper += points
            else:
                self.lower += points

    def _check_order(self) -> None:
        # Tiers run in card order, so the one being played and all before it are the lowest bits.
        playable = self.playable
        reached = next((tier for tier in self.rules.tiers if tier & playable), self.rules.everything)
        if early := self.filled & -(1 << reached.bit_length()):
            name, skipped = self.rules.ids(early)[0], self.rules.ids(playable)[0]
            raise impossible(f"The order of play puts {skipped} before {name}.", "scores", name)

    def _check_extra_bonus(self) -> None:
        joker = self.rules.joker
        if not joker or not joker.extra_bonus:
            raise impossible(f"{self.rules.id} has no extra bonus.", "extra_bonus")
        if not self.armed:
            raise impossible(f"An extra bonus needs points in {joker.category}.", "extra_bonus")
        count, remainder = divmod(self.extra_bonus, joker.extra_bonus)
        if remainder or count < 0:
            raise impossible(f"The extra bonus comes in steps of {joker.extra_bonus} from 0.", "extra_bonus")
        if count > (most := self._most_extra_yahtzees(count)):
            points = most * joker.extra_bonus
            raise impossible(f"These scores allow an extra bonus of at most {points}.", "extra_bonus")

    def _most_extra_yahtzees(self, enough: int) -> int:
        """How many categories can have earned the bonus in one game. Counting may stop at `enough`.

        Filling a category only opens later tiers, so all that can earn it now may as well do so. When none
        can, one has to go without.
        """

        @cache
        def most(filled: int, wanted: int) -> int:
            waiting = _bits(self.filled & ~filled) if wanted > 0 else []
            if earners := [bit for bit in waiting if self._could_earn_extra_bonus(bit, filled)]:
                return len(earners) + most(filled | sum(earners), wanted - len(earners))
            return max((most(filled | bit, wanted) for bit in waiting), default=0)

        hopeless = [b for b in _bits(self.filled) if not self._could_earn_extra_bonus(b, self.filled ^ b)]
        return most(sum(hopeless), enough)

    def _could_earn_extra_bonus(self, bit: int, others: int) -> bool:
        """Whether an extra Yahtzee can have scored these points, before or after its own box was filled."""
        rules, i = self.rules, bit.bit_length() - 1
        for face in FACES:
            for filled in (others, others & ~rules.own[face]):
                tiers, points, paying = rules.placement((face,) * rules.dice, filled)
                if (
                    points[i] == self.scores[rules.categories[i].id]
                    and first_open(tiers, filled) & paying & bit
                ):
                    return True
        return False

    def _check_saved_rolls(self) -> None:
        if not self.rules.saving:
            raise impossible(f"{self.rules.id} does not save rolls.", "saved_rolls")
        most = self.rules.most_rolls(len(self.scores)) - self.rules.rolls
        if not 0 <= self.saved_rolls <= most:
            raise impossible(f"{len(self.scores)} turns can save 0 to {most} rolls.", "saved_rolls")

    def write(self, category: int, points: int, extra_bonus: int, saved_rolls: int) -> "Scorecard":
        """The card after a turn that `Position` has found legal."""
        in_upper = self.rules.upper >> category & 1
        return Scorecard(
            self.rules,
            {**self.scores, self.rules.categories[category].id: points},
            self.extra_bonus + extra_bonus,
            saved_rolls,
            self.filled | 1 << category,
            self.upper + points * in_upper,
            self.lower + points * (1 - in_upper),
        )

    @property
    def armed(self) -> bool:
        """Whether an extra Yahtzee would earn the extra bonus."""
        joker = self.rules.joker
        return bool(joker and joker.extra_bonus and self.scores.get(joker.category))

    @property
    def playable(self) -> int:
        return first_open(self.rules.tiers, self.filled)

    @property
    def turns_left(self) -> int:
        return len(self.rules.categories) - len(self.scores)

    @property
    def rolls(self) -> int:
        """How many rolls the next turn has, saved ones included."""
        return self.rules.rolls + self.saved_rolls

    @property
    def total(self) -> int:
        return self.upper + self.rules.bonus_for(self.upper) + self.lower + self.extra_bonus

    def require_unfinished(self) -> None:
        if self.filled == self.rules.everything:
            raise Refusal("game-over", "Every category is filled: the game is over.", "scorecard")

    def totals(self) -> dict[str, Any]:
        rules = self.rules
        return {
            "upper": self.upper,
            "upper_bonus": rules.bonus_for(self.upper),
            "bonus_needed": max(0, rules.upper_bonus.threshold - self.upper) if rules.upper_bonus else 0,
            "bonus_possible": rules.bonus_in_reach(self.filled, self.upper),
            "lower": self.lower,
            "extra_bonus": self.extra_bonus,
            "total": self.total,
            "turns_left": self.turns_left,
            "playable": rules.ids(self.playable),
        }

    def to_json(self) -> dict[str, Any]:
        scores = {name: self.scores[name] for name in self.rules.ids(self.filled)}
        return {"scores": scores, "extra_bonus": self.extra_bonus, "saved_rolls": self.saved_rolls}
