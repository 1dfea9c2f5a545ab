"""What is settled before a match begins: who plays, for what, and with which dice."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from yatzy.errors import invalid, within
from yatzy.play.seeds import as_seed, derived, seed_or_new
from yatzy.play.simulation import require_goal
from yatzy.play.strategies import Strength, as_strength
from yatzy.rules.dice import Dice
from yatzy.rules.game import Turn
from yatzy.rules.goal import MAX_OPPONENTS
from yatzy.rules.ruleset import MAX_EXTRA_ROLLS, RuleSet
from yatzy.rules.values import as_flag, as_tuple, at_least

MAX_SEATS = 1 + MAX_OPPONENTS
MAX_NAME_LENGTH = 64
_NAME = re.compile(rf"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}")


class Day(Struct, frozen=True):
    """Of a daily challenge."""

    date: str
    series: str


class Source(NamedTuple):
    """Where the dice come from. Computers have the seed's, even if people's are `physical`."""

    seed: str
    physical: bool = False
    daily: Day | None = None  # that the seed is of
    is_drawn: bool = False  # just now, so that no earlier turn can have had its dice


class MatchPlayer(Struct, frozen=True):
    """A person, or with a `strategy` or a `skill` a computer.

    The `goal` is what a computer plays for, and a person's hints: "win", "target" or "mean". To take up a
    game that was begun elsewhere, give its `turns` so far, and the `seed` that it had.
    """

    name: str | None = None
    strategy: str | None = None
    skill: float | None = None
    goal: str | None = None
    seed: str | None = None
    turns: Iterable[Turn] = ()


class Entrant(Struct, frozen=True):
    """A player who has been checked."""

    name: str
    strength: Strength | None  # None for a person
    goal: str
    seed: str | None  # if it is not to follow from the match's


class Terms(Struct, frozen=True):
    """Make them with `as_terms`."""

    entrants: tuple[Entrant, ...]
    source: Source
    target: int | None
    max_extra_rolls: int  # that may be bought in a turn

    @property
    def has_house(self) -> bool:
        """Whether a saboteur's part falls to the house, which plays it as `optimal` does for the mean."""
        return len(self.entrants) == 1 or self.source.daily is not None

    @property
    def stake(self) -> str:
        """The goal of a player who has named none, which is also what everyone's chance is of."""
        return _stake(self.target is not None, len(self.entrants) > 1)

    def wins_at_once(self, rules: RuleSet, first_roll: Dice) -> bool:
        """Not so for a lone player, or in a daily, whose result is a whole game."""
        is_contest = len(self.entrants) > 1 and not self.source.daily
        return is_contest and tuple(sorted(first_roll)) in rules.winning_rolls

    def seed_of(self, seat: int) -> str:
        """The first person has the match's own. Shared dice would show one player another's next rolls."""
        first_person = next((number for number, each in enumerate(self.entrants) if each.strength is None), 0)
        seed = self.source.seed
        return self.entrants[seat].seed or (seed if seat == first_person else derived(seed, seat))


def dice_of(seed: object, physical: object) -> Source:
    """For a match that is not a daily."""
    physical = as_flag(physical, "physical")
    if physical and seed is not None:
        raise invalid("Give a seed or `physical`, not both.", "physical")
    return Source(seed_or_new(seed), physical, is_drawn=seed is None)


def require_seats(players: object) -> Sequence[object]:
    if not (listed := as_tuple(players)) or len(listed) > MAX_SEATS:
        raise invalid(f"Must be a list of 1 to {MAX_SEATS} players.", "players")
    return listed


def as_terms(
    rules: RuleSet, players: object, source: Source, target: object, max_extra_rolls: object
) -> Terms:
    listed, entrants = require_seats(players), []
    wanted = None if target is None else at_least(0, target, "target")
    if wanted and wanted >= 2**63:
        raise invalid("No game reaches such a total.", "target")
    for seat, player in enumerate(listed):
        with within("players", seat):
            entrants.append(_entrant(player, seat, wanted is not None, len(listed) > 1))
    most = MAX_EXTRA_ROLLS if rules.sells_rolls and not source.daily else 0
    if max_extra_rolls is not None:
        most = rules.as_extra_rolls(max_extra_rolls, "max_extra_rolls")
    if most and source.daily:
        raise invalid("No roll can be bought in a daily challenge.", "max_extra_rolls")
    terms = Terms(tuple(entrants), source, wanted, most)
    for seat in (seat for seat, entrant in enumerate(entrants) if entrant.seed):
        if source.daily:
            raise invalid("In a daily challenge, all dice follow from the day's.", "players", seat, "seed")
        if [*map(terms.seed_of, range(len(entrants)))].count(terms.seed_of(seat)) > 1:
            raise invalid("Another player has these dice, and would show them.", "players", seat, "seed")
    return terms


def _stake(has_target: bool, has_opponents: bool) -> str:
    return "win" if has_opponents else "target" if has_target else "mean"


def _entrant(player: object, seat: int, has_target: bool, has_opponents: bool) -> Entrant:
    if not isinstance(player, MatchPlayer):
        raise invalid("Must be a MatchPlayer.")
    name = f"Player {seat + 1}" if player.name is None else player.name
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise invalid(f"Must be 1 to {MAX_NAME_LENGTH} characters, with no control characters.", "name")
    goal = _stake(has_target, has_opponents) if player.goal is None else player.goal
    require_goal(goal, has_target, has_opponents)
    seed = None if player.seed is None else as_seed(player.seed)
    is_person = player.strategy is None and player.skill is None
    return Entrant(name, None if is_person else as_strength(player.strategy, player.skill), goal, seed)
