"""A player's card between turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from yatzy.errors import Code, Refusal, clip, invalid, lookalike, probably_meant, unknown
from yatzy.rules.ruleset import RuleSet, first_open, not_written

MAX_FAULTS = 32  # more than a card has entries; each costs a search for the name that was meant
_FIELDS = ("ruleset", "scores", "extra_bonus", "saved_rolls")


def impossible(detail: str, *path: str) -> Refusal:
    return Refusal(Code.IMPOSSIBLE_SCORECARD, detail, *path)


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
        """A card from its JSON, or an empty one from None. One that breaks the rules is told every fault."""
        card = cls(rules, {})
        faults = card._read(value)
        if first := next(faults, None):
            raise first.along_with(islice(faults, MAX_FAULTS - 1)).under("scorecard")
        return card

    def _read(self, fields: object) -> Iterator[Refusal]:
        """Fill in the card, and yield its faults."""
        rules = self.rules
        if fields is None:
            return
        if type(fields) is not dict:
            yield invalid("Must be an object.")
            return
        if (named := fields.get("ruleset")) not in (None, rules.id):
            yield self._of_other_rules(named)
            return  # by these rules, its other faults would be no faults
        for key in fields:
            if key not in _FIELDS:
                yield invalid(self._why_no_field(key), clip(key))
        if (scores := fields.get("scores")) is not None:
            yield from self._read_scores(scores)
        if rules.order != "free" and (fault := self._check_order()):
            yield fault
        for key, check in ("extra_bonus", self._check_extra_bonus), ("saved_rolls", self._check_saved_rolls):
            if type(number := fields.get(key)) is int:
                setattr(self, key, number)
                if number and (cause := check()):
                    yield impossible(cause, key)
            elif number is not None:
                yield invalid("Must be an integer.", key)

    def _of_other_rules(self, named: object) -> Refusal:
        if type(named) is not str:
            return invalid("Must be a rule set id.", "ruleset")
        detail = f"This card is of {clip(named)!r}, and the request is for {self.rules.id!r}."
        return Refusal(Code.RULESET_MISMATCH, detail, "ruleset")

    def _why_no_field(self, key: str) -> str:
        if key in self.rules.index:
            return 'Points go under "scores".'
        return (not lookalike(key, _FIELDS) and not_written(key)) or unknown("field", key, _FIELDS)

    def _read_scores(self, scores: object) -> Iterator[Refusal]:
        """A misspelt category, or one with wrong points, counts as filled: one slip is one fault."""
        if type(scores) is not dict:
            yield invalid("Must be an object of points by category id.", "scores")
            return
        rules = self.rules
        index, possible, upper = rules.index, rules.possible_points, rules.upper
        for name, points in scores.items():
            if (i := index.get(name)) is None:
                yield rules.unknown_category(name, "scores", clip(name))
                if points is not None and (meant := probably_meant(name, index)):
                    self.filled |= 1 << index[meant]
                continue
            if points is None:
                continue
            self.filled |= 1 << i
            if type(points) is not int:
                yield invalid("Must be an integer.", "scores", name)
            elif points not in possible[i]:
                choices = ", ".join(map(str, sorted(possible[i])))
                yield impossible(f"{name} cannot hold {points} points, only {choices}.", "scores", name)
            else:
                self.scores[name] = points
                if upper >> i:
                    self.upper += points
                else:
                    self.lower += points

    def _check_order(self) -> Refusal | None:
        # Tiers run in card order, so the one being played and all before it are the lowest bits.
        playable = self.playable
        reached = next((tier for tier in self.rules.tiers if tier & playable), self.rules.everything)
        if early := self.filled & -(1 << reached.bit_length()):
            name, skipped = self.rules.ids(early)[0], self.rules.ids(playable)[0]
            return impossible(f"The order of play puts {skipped} before {name}.", "scores", name)
        return None

    def _check_extra_bonus(self) -> str | None:
        joker = self.rules.joker
        if not joker or not joker.extra_bonus:
            return f"{self.rules.id} has no extra bonus."
        count, remainder = divmod(self.extra_bonus, joker.extra_bonus)
        if remainder or count < 0:
            return f"The extra bonus comes in steps of {joker.extra_bonus} from 0."
        if self.scores.get(joker.category) == 0 or not self.filled & self.rules.joker_category:
            return f"An extra bonus needs points in {joker.category}."
        if count > (most := self._most_extra_yahtzees()):
            return f"These scores allow an extra bonus of at most {most * joker.extra_bonus}."
        return None

    def _most_extra_yahtzees(self) -> int:
        """The categories that could each have earned the bonus, had all the others been filled first.

        No game earns more. A few cards cannot earn as many, but only a search of all orders would tell.
        """
        needs, still_open = self.rules.extra_bonus_needs, ~self.filled
        most = self.filled.bit_count() - len(self.scores)  # wrong points may be mended to any
        for entry in self.scores.items():
            for needed in needs.get(entry, ()):
                if not needed & still_open:
                    most += 1
                    break
        return most

    def _check_saved_rolls(self) -> str | None:
        rules, turns = self.rules, self.filled.bit_count()
        if not rules.saving:
            return f"{rules.id} does not save rolls."
        if self.saved_rolls < 0:
            return "Must be 0 or more."
        if not turns:
            return "No turn has been played, so no roll can have been saved."
        if self.saved_rolls > (most := rules.most_rolls(turns) - rules.rolls):
            return f"Each turn saves at most {rules.rolls - 1}, so this card has at most {most}."
        return None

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
            raise Refusal(Code.GAME_OVER, "Every category is filled: the game is over.", "scorecard")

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
        return {
            "ruleset": self.rules.id,
            "scores": {name: self.scores[name] for name in self.rules.ids(self.filled)},
            "extra_bonus": self.extra_bonus,
            "saved_rolls": self.saved_rolls,
        }
