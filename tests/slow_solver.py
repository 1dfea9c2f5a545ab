"""A plain float64 solver that shares nothing with the service: not its scoring, rule files or method.

It recurses over scorecards with memoisation and rolls dice with a matrix of probabilities, so it is
only quick enough for the last few turns of a game.
"""

import functools
import itertools
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

FACES = range(1, 7)
UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
FIXED = {"full_house": 25, "small_straight": 30, "large_straight": 40}


def face(number):
    return lambda dice: number * dice.count(number)


def groups(*sizes):
    """The best sum of groups of these sizes, each of another face."""

    def points(dice):
        choices = (
            list(zip(faces, sizes, strict=True)) for faces in itertools.permutations(set(dice), len(sizes))
        )
        fits = (choice for choice in choices if all(dice.count(shown) >= size for shown, size in choice))
        return max((sum(shown * size for shown, size in choice) for choice in fits), default=0)

    return points


def straight(points, *runs):
    return lambda dice: points if any(set(map(int, run)) <= set(dice) for run in runs) else 0


def flat(points, fits):
    return lambda dice: points if fits(dice) else 0


def all_dice(fits, plus=0):
    return lambda dice: sum(dice) + plus if fits(dice) else 0


def poker_strength(dice):
    """Sorts hands from the worst to the best."""
    sizes, faces = zip(
        *sorted(((dice.count(shown), shown) for shown in set(dice)), reverse=True), strict=True
    )
    kind = "straight" if faces in ((5, 4, 3, 2, 1), (6, 5, 4, 3, 2)) else "".join(map(str, sizes))
    return ["11111", "2111", "221", "311", "straight", "32", "41", "5"].index(kind), faces


POKER_HANDS = sorted(itertools.combinations_with_replacement(FACES, 5), key=poker_strength)


def poker(dice):
    return POKER_HANDS.index(dice) + 1


@dataclass(frozen=True)
class Joker:
    tiers: tuple = ()
    when: str = "own-filled"
    upper_scores: bool = True
    bonus: int = 100
    bonus_anywhere: bool = True
    fixed: tuple = tuple(FIXED.items())


@dataclass(frozen=True, eq=False)
class Game:
    categories: dict
    dice: int = 5
    rolls: int = 3
    threshold: int = 0
    bonus: int = 0
    order: str | list = "free"  # a name, or a list of categories and of lists of them
    declarer: str | None = None
    saving: bool = False
    joker: Joker | None = None
    served: dict = field(default_factory=dict)  # what a category adds on the first roll
    requires: dict = field(default_factory=dict)  # the category that must hold points before it scores

    def remembers(self, category):
        """Whether later turns care if it holds points."""
        return category in self.requires.values() or bool(self.joker and category == "yahtzee")

    def playable(self, still_open):
        upper = [category for category in still_open if category in UPPER]
        named = {
            "free": [still_open],
            "forced": still_open,
            "half-forced": [upper, *still_open],
            "bottom-up": still_open[::-1],
        }
        for step in named[self.order] if isinstance(self.order, str) else self.order:
            members = [step] if isinstance(step, str) else step
            if found := [category for category in still_open if category in members]:
                return found
        return []


class Card(NamedTuple):
    """What the rest of a game depends on, apart from saved rolls."""

    open: tuple
    upper: int
    hits: frozenset  # the remembered categories that hold points
    total: int = 0  # only where a goal makes it matter


UPPER_SECTION = {name: face(number) for number, name in enumerate(UPPER, 1)}
YATZY = Game(
    UPPER_SECTION
    | {"one_pair": groups(2), "two_pairs": groups(2, 2)}
    | {"three_of_a_kind": groups(3), "four_of_a_kind": groups(4)}
    | {"small_straight": straight(15, "12345"), "large_straight": straight(20, "23456")}
    | {"full_house": groups(3, 2), "chance": sum, "yatzy": flat(50, groups(5))},
    threshold=63,
    bonus=50,
)
MAXI = Game(
    UPPER_SECTION
    | {"one_pair": groups(2), "two_pairs": groups(2, 2), "three_pairs": groups(2, 2, 2)}
    | {"three_of_a_kind": groups(3), "four_of_a_kind": groups(4), "five_of_a_kind": groups(5)}
    | {"small_straight": straight(15, "12345"), "large_straight": straight(20, "23456")}
    | {"full_straight": straight(21, "123456")}
    | {"full_house": groups(3, 2), "villa": groups(3, 3), "tower": groups(4, 2)}
    | {"chance": sum, "maxi_yatzy": flat(100, groups(6))},
    dice=6,
    threshold=84,
    bonus=100,
    saving=True,
)
YAHTZEE = Game(
    UPPER_SECTION
    | {"three_of_a_kind": all_dice(groups(3)), "four_of_a_kind": all_dice(groups(4))}
    | {"full_house": flat(25, groups(3, 2))}
    | {
        "small_straight": straight(30, "1234", "2345", "3456"),
        "large_straight": straight(40, "12345", "23456"),
    }
    | {"yahtzee": flat(50, groups(5)), "chance": sum},
    threshold=63,
    bonus=35,
)
YACHT = Game(
    UPPER_SECTION
    | {"full_house": groups(3, 2), "four_of_a_kind": groups(4)}
    | {"small_straight": straight(30, "12345"), "large_straight": straight(30, "23456")}
    | {"chance": sum, "yacht": flat(50, groups(5))}
)
GENERALA = Game(
    UPPER_SECTION
    | {"straight": straight(20, "12345", "23456", "34561")}
    | {"full_house": flat(30, groups(3, 2)), "four_of_a_kind": flat(40, groups(4))}
    | {"generala": flat(50, groups(5)), "double_generala": flat(100, groups(5))},
    served={"straight": 5, "full_house": 5, "four_of_a_kind": 5},
    requires={"double_generala": "generala"},
)
YACHT_DICE = Game(
    UPPER_SECTION
    | {"chance": sum, "four_of_a_kind": all_dice(groups(4))}
    | {"full_house": all_dice(lambda dice: groups(3, 2)(dice) or groups(5)(dice))}
    | {"small_straight": straight(15, "1234", "2345", "3456")}
    | {"large_straight": straight(30, "12345", "23456"), "yacht": flat(50, groups(5))},
    threshold=63,
    bonus=35,
)
CRAG = Game(
    UPPER_SECTION
    | {"low_straight": straight(20, "123"), "high_straight": straight(20, "456")}
    | {"odd_straight": straight(20, "135"), "even_straight": straight(20, "246")}
    | {"three_of_a_kind": flat(25, groups(3)), "thirteen": flat(26, lambda dice: sum(dice) == 13)}
    | {"crag": flat(50, lambda dice: sum(dice) == 13 and groups(2)(dice))},
    dice=3,
    rolls=2,
)
GAMES = {
    "yatzy": YATZY,
    "yatzy-forced": replace(YATZY, order="forced"),
    "yatzy-forced-42": replace(YATZY, order="forced", threshold=42),
    "yatzy-half-forced": replace(YATZY, order="half-forced"),
    "yatzy-preselect": replace(YATZY, declarer="player"),
    "yatzy-sabotage": replace(YATZY, declarer="opponent"),
    "yatzy-sabotage-4": replace(YATZY, declarer="opponent", rolls=4),
    "maxi-yatzy": MAXI,
    "maxi-yatzy-75": replace(MAXI, threshold=75, bonus=50),
    "maxi-yatzy-no-saving": replace(MAXI, saving=False),
    "maxi-yatzy-75-no-saving": replace(MAXI, threshold=75, bonus=50, saving=False),
    "yahtzee": replace(YAHTZEE, joker=Joker(("own", "lower"))),
    "yahtzee-free-joker": replace(YAHTZEE, joker=Joker()),
    "yahtzee-original-joker": replace(YAHTZEE, joker=Joker(when="always", upper_scores=False)),
    "yahtzee-swedish-original-joker": replace(YAHTZEE, joker=Joker(("fixed",), when="always")),
    "yahtzee-swedish-forced-joker": replace(YAHTZEE, joker=Joker(("own", "fixed", "upper"))),
    "yahtzee-swedish-free-joker": replace(YAHTZEE, joker=Joker(("own", "upper", "fixed"))),
    "yahtzee-no-extras": YAHTZEE,
    "kniffel": replace(YAHTZEE, joker=Joker(("own", "lower"), bonus=50, bonus_anywhere=False)),
    "yacht": YACHT,
    "yacht-dice": YACHT_DICE,
    "generala": GENERALA,
    "poker-dice": Game({"hand": poker}),
    "crag": CRAG,
}


def holds_of(dice):
    """Every distinct hold but all the dice, as sorted faces."""
    return sorted({hold for size in range(len(dice)) for hold in itertools.combinations(sorted(dice), size)})


class Odds:
    """`chances[hold, roll]`, and the holds that each roll allows. Hold 0 is the empty one."""

    def __init__(self, dice):
        self.rolls = list(itertools.combinations_with_replacement(FACES, dice))
        holds = sorted({hold for roll in self.rolls for hold in holds_of(roll)})
        self.roll_index = {roll: index for index, roll in enumerate(self.rolls)}
        self.hold_index = {hold: index for index, hold in enumerate(holds)}
        self.chances = np.zeros((len(holds), len(self.rolls)))
        for row, hold in zip(self.chances, holds, strict=True):
            thrown = itertools.product(FACES, repeat=dice - len(hold))
            for roll, ways in Counter(tuple(sorted(hold + rest)) for rest in thrown).items():
                row[self.roll_index[roll]] = ways / 6 ** (dice - len(hold))
        allowed = [[self.hold_index[hold] for hold in holds_of(roll)] for roll in self.rolls]
        self.allowed = np.array([row + [0] * (2**dice - len(row)) for row in allowed])


odds = functools.cache(Odds)
points_of = functools.cache(lambda category, dice: category(dice))


def placements(game, card, dice, first_roll, declared):
    """{category: (points, extra bonus)} for the legal categories."""
    legal = [declared] if declared else game.playable(card.open)
    points = {category: points_of(game.categories[category], dice) for category in legal}
    extra, joker = {}, game.joker
    if joker and len(set(dice)) == 1 and "yahtzee" not in card.open:
        own, fixed = UPPER[dice[0] - 1], dict(joker.fixed)
        members = {"own": {own}, "upper": set(UPPER), "lower": set(legal) - set(UPPER), "fixed": set(fixed)}
        legal = next(filter(None, (members[tier] & set(legal) for tier in joker.tiers)), legal)
        if {"always": True, "own-filled": own not in card.open, "never": False}[joker.when]:
            points |= fixed | ({} if joker.upper_scores else dict.fromkeys(UPPER, 0))
        if "yahtzee" in card.hits:
            extra = dict.fromkeys(legal if joker.bonus_anywhere else [own], joker.bonus)
    for category, required in game.requires.items():
        if required not in card.hits:
            points[category] = 0
    for category, served in game.served.items():
        if first_roll and points.get(category):
            points[category] += served
    return {category: (points[category], extra.get(category, 0)) for category in legal}


@functools.lru_cache(1000)
def ordinary_outcomes(game, category, hits, first_roll):
    """{points: the rolls that score them}, among those that cannot be jokers."""
    card, found = Card((category,), 0, hits), {}
    for index, roll in enumerate(odds(game.dice).rolls):
        if len(set(roll)) > 1:
            points, _ = placements(game, card, roll, first_roll, category)[category]
            found.setdefault(points, []).append(index)
    return {points: np.array(rolls) for points, rolls in found.items()}


@functools.lru_cache(1000)
def outcomes(game, card, first_roll, declared):
    """{(category, points, extra bonus): the rolls that may be scored so}."""
    found = {
        (category, points, 0): rolls
        for category in ([declared] if declared else game.playable(card.open))
        for points, rolls in ordinary_outcomes(game, category, card.hits, first_roll).items()
    }
    for alike in ((shown,) * game.dice for shown in FACES):
        for category, paid in placements(game, card, alike, first_roll, declared).items():
            rolls = found.get((category, *paid), [])
            found[category, *paid] = np.array([*rolls, odds(game.dice).roll_index[alike]])
    return found


class SlowSolver:
    """Public methods take a scorecard in the API's form and give expected final totals."""

    def __init__(self, game, bought=0):
        """Its `options` are for a turn with so many `bought` rolls. Later turns have none."""
        self.game, self.odds, self.bought = game, odds(game.dice), bought
        self.later = SlowSolver(game) if bought else self
        for name in ("_future", "_rolled", "_held"):
            setattr(self, name, functools.cache(getattr(self, name)))

    def total(self, scorecard):
        earned = sum(scorecard["scores"].get(category, 0) for category in UPPER) >= self.game.threshold
        return sum(scorecard["scores"].values()) + scorecard.get("extra_bonus", 0) + earned * self.game.bonus

    def value(self, scorecard):
        return self.total(scorecard) + self._future(self._card(scorecard), scorecard.get("saved_rolls", 0))

    def placements(self, scorecard, dice, rolls_left, declared=None):
        card, dice = self._card(scorecard), tuple(sorted(dice))
        return placements(self.game, card, dice, self._served(rolls_left), declared)

    def options(self, scorecard, dice, rolls_left, declared=None):
        """The value of every move, keyed by the category or by the tuple of held faces."""
        card, dice = self._card(scorecard), tuple(sorted(dice))
        values = {
            category: self._scored(card, category, *paid, rolls_left)
            for category, paid in self.placements(scorecard, dice, rolls_left, declared).items()
        }
        for hold in holds_of(dice) if rolls_left else ():
            values[hold] = self._held(card, rolls_left, declared)[self.odds.hold_index[hold]]
        banked = self.total(scorecard)
        return {move: banked + value for move, value in values.items()}

    def declarations(self, scorecard, dice=None):
        """The value of declaring each category, before the first roll or after it."""
        card = self._card(scorecard)
        weights = (
            self.odds.chances[0]
            if dice is None
            else [roll == tuple(sorted(dice)) for roll in self.odds.rolls]
        )
        return {
            category: self.total(scorecard) + self._rolled(card, self.game.rolls - 1, category) @ weights
            for category in self.game.playable(card.open)
        }

    def _card(self, scorecard):
        scores = scorecard["scores"]
        return Card(
            tuple(category for category in self.game.categories if category not in scores),
            min(self.game.threshold, sum(scores.get(category, 0) for category in UPPER)),
            frozenset(category for category in scores if scores[category] and self.game.remembers(category)),
        )

    def _served(self, rolls_left):
        return bool(self.game.served) and rolls_left == self.game.rolls + self.bought - 1

    def _scored(self, card, category, points, extra, rolls_left):
        after, gain = self._after(card, category, points, extra)
        return gain + self.later._future(after, rolls_left if self.game.saving else 0)

    def _after(self, card, category, points, extra):
        game = self.game
        after = Card(
            tuple(other for other in card.open if other != category),
            min(game.threshold, card.upper + (points if category in UPPER else 0)),
            card.hits | {category} if points and game.remembers(category) else card.hits,
        )
        bonus = game.bonus if card.upper < game.threshold == after.upper else 0
        return after, points + extra + bonus

    def _rolled(self, card, rolls_left, declared):
        """Points still to come, for each roll."""
        best = np.full(len(self.odds.rolls), -np.inf)
        # The upper total has no say in where dice may go.
        bare = card._replace(upper=0, total=0)
        for outcome, rolls in outcomes(self.game, bare, self._served(rolls_left), declared).items():
            best[rolls] = np.maximum(best[rolls], self._scored(card, *outcome, rolls_left))
        if rolls_left:
            best = np.maximum(best, self._held(card, rolls_left, declared)[self.odds.allowed].max(axis=1))
        return best

    def _held(self, card, rolls_left, declared):
        """Points still to come, for each hold. Plain loops: BLAS would start threads for this."""
        return np.einsum("hr,r->h", self.odds.chances, self._rolled(card, rolls_left - 1, declared))

    def _future(self, card, saved_rolls):
        if not card.open:
            return 0.0
        first_roll, rolls_left = self.odds.chances[0], self.game.rolls - 1 + saved_rolls
        if not self.game.declarer:
            return float(first_roll @ self._rolled(card, rolls_left, None))
        playable = self.game.playable(card.open)
        declared = np.array([self._rolled(card, rolls_left, category) for category in playable])
        if self.game.declarer == "player":
            return float((declared @ first_roll).max())
        return float(declared.min(axis=0) @ first_roll)


class SlowGoalSolver(SlowSolver):
    """Gives the best chance of a final total above `to_beat`, where that total itself counts as `tie`."""

    def __init__(self, game, to_beat, tie=0):
        super().__init__(game)
        self.to_beat, self.tie = to_beat, tie

    def total(self, scorecard):
        return 0  # nothing is added to a chance

    def _card(self, scorecard):
        return super()._card(scorecard)._replace(total=super().total(scorecard))

    def _scored(self, card, category, points, extra, rolls_left):
        after, gain = self._after(card, category, points, extra)
        return self._future(after._replace(total=card.total + gain), rolls_left if self.game.saving else 0)

    def _future(self, card, saved_rolls):
        if card.total > self.to_beat:
            return 1.0
        return super()._future(card, saved_rolls) if card.open else self.tie * (card.total == self.to_beat)
