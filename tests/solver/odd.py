"""House rules that reach corners which no built-in does, and are small enough to solve in a moment.

Each is written twice: as a file for the service, and as a game for the slow solver.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.rules.cards import RULESETS
from tests.slow_solver import GAMES, Game, Joker, all_dice, face, flat, groups, poker, straight
from yatzy.play.computer import Computer, Kept
from yatzy.play.engine import Engine
from yatzy.rules.files import RuleFiles
from yatzy.solver import build
from yatzy.solver.chance_build import solve_chance_table
from yatzy.solver.compiled import CompiledRules


def cut(parent, kept, text, **changes):
    """A built-in with only the `kept` categories."""
    game, kept = GAMES[parent], kept.split()
    categories = {name: points for name, points in game.categories.items() if name in kept}
    removed = [name for name in game.categories if name not in kept]
    return f"extends = {parent!r}\nremove = {removed}\n{text}", replace(
        game, categories=categories, **changes
    )


ODD = {
    "two-dice": (
        """dice = 2
        rolls = 6
        upper_bonus = { threshold = 6, points = 1000 }
        categories.sixes.face = 6
        categories.high.groups = [1]
        categories.steps = { run = 2, points = 7 }""",
        Game(
            {"sixes": face(6), "high": max, "steps": straight(7, "12", "23", "34", "45", "56")},
            dice=2,
            rolls=6,
            threshold=6,
            bonus=1000,
        ),
    ),
    "three-dice-saving": cut(
        "yatzy", "ones threes sixes one_pair three_of_a_kind chance",
        "dice = 3\nrolls = 4\nsaving = true\nupper_bonus.threshold = 19",
        dice=3, rolls=4, saving=True, threshold=19,
    ),
    "one-roll": cut(
        "yatzy", "twos fives two_pairs full_house chance", "rolls = 1\nupper_bonus.threshold = 9",
        rolls=1, threshold=9,
    ),
    "no-upper": cut(
        "yatzy-half-forced", "one_pair small_straight yatzy", "upper_bonus = false", threshold=0, bonus=0
    ),
    "mini-maxi": cut(
        "maxi-yatzy", "twos sixes three_pairs tower maxi_yatzy", "upper_bonus.threshold = 32", threshold=32
    ),
    "half-forced-saving": cut(
        "yatzy-half-forced", "ones fours fives full_house yatzy", "saving = true\nupper_bonus.threshold = 30",
        saving=True, threshold=30,
    ),
    "forced-sabotage": cut(
        "yatzy-sabotage", "threes sixes two_pairs chance", 'order = "forced"\nupper_bonus.threshold = 21',
        order="forced", threshold=21,
    ),
    "half-forced-preselect": cut(
        "yatzy-preselect", "twos threes sixes two_pairs yatzy",
        'order = "half-forced"\ndice = 6\nrolls = 2\nupper_bonus.threshold = 25',
        order="half-forced", dice=6, rolls=2, threshold=25,
    ),
    "one-roll-sabotage": cut(
        "yatzy-sabotage", "ones fours one_pair chance", "dice = 4\nrolls = 1\nupper_bonus.threshold = 5",
        dice=4, rolls=1, threshold=5,
    ),
    "joker-without-own": cut(
        "yahtzee", "twos fives full_house large_straight yahtzee chance",
        'rolls = 4\nupper_bonus.threshold = 21\njoker.tiers = ["upper", "fixed"]',
        rolls=4, threshold=21, joker=Joker(("upper", "fixed")),
    ),
    "joker-without-bonus": cut(
        "yahtzee-original-joker", "sixes small_straight yahtzee chance",
        "upper_bonus = false\njoker.extra_bonus = 0",
        threshold=0, bonus=0, joker=Joker(when="always", upper_scores=False, bonus=0),
    ),
    "served-joker": (
        """dice = 4
        joker = { category = "yahtzee", tiers = ["own"], extra_bonus = 30 }
        upper_bonus = { threshold = 12, points = 20 }
        categories.fours.face = 4
        categories.ends = { straight = [[1, 2, 3], [5, 6]], points = 10, plus = 2, served = 7 }
        categories.yahtzee = { groups = [4], points = "all", plus = 20, served = 40, wins_if_served = true }
        categories.fifteen = { sum = 15, points = 25, served = 3, requires = "yahtzee" }
        categories.chance = { points = "all", requires = "yahtzee" }""",
        Game(
            {"fours": face(4), "ends": straight(12, "123", "56"), "yahtzee": all_dice(groups(4), plus=20)}
            | {"fifteen": flat(25, lambda dice: sum(dice) == 15), "chance": sum},
            dice=4, threshold=12, bonus=20,
            joker=Joker(("own",), bonus=30, fixed=(("ends", 12), ("fifteen", 25))),
            served={"ends": 7, "yahtzee": 40, "fifteen": 3},
            requires={"fifteen": "yahtzee", "chance": "yahtzee"},
        ),
    ),
    "listed-sabotage": (
        """rolls = 2
        declared_by = "opponent"
        order = ["twenty", ["pair", "sixes", "hand"], "twos"]
        upper_bonus = { threshold = 16, points = 25 }
        categories.twos.face = 2
        categories.sixes.face = 6
        categories.pair = { groups = [2], served = 9, requires = "sixes" }
        categories.hand.ranking = "poker"
        categories.twenty = { groups = [2], sum = 20, plus = 30 }""",
        Game(
            {"twos": face(2), "sixes": face(6), "pair": groups(2), "hand": poker}
            | {"twenty": lambda dice: 30 + groups(2)(dice) if sum(dice) == 20 and groups(2)(dice) else 0},
            rolls=2, declarer="opponent", order=["twenty", ["pair", "sixes", "hand"], "twos"],
            threshold=16, bonus=25, served={"pair": 9}, requires={"pair": "sixes"},
        ),
    ),
    "one-roll-generala": cut(
        "generala", "threes straight four_of_a_kind generala double_generala", "rolls = 1", rolls=1
    ),
}  # fmt: skip
ODD |= {f"{name}-packed": ODD[name] for name in ("mini-maxi", "joker-without-own", "half-forced-preselect")}

SLOW_GAMES = GAMES | {name: game for name, (_, game) in ODD.items()}
SOLVED = [name for name in SLOW_GAMES if not name.startswith("maxi")]


def solved(rules, threads=1):
    compiled = CompiledRules(rules)
    with pytest.MonkeyPatch.context() as patch:
        if rules.id.endswith("-packed"):
            patch.setattr(build, "PACKED_ABOVE", 0)
        return Engine(Computer(compiled, Kept(build.solve(compiled, threads))), threads)


def with_chance_table(engine, threads=1):
    compiled = engine.computer.compiled
    table = Kept(solve_chance_table(compiled, threads))
    return Engine(Computer(compiled, Kept(engine.computer.table), table), threads)


def load_files(texts):
    with tempfile.TemporaryDirectory() as directory:
        for name, text in texts.items():
            Path(directory, f"{name}.toml").write_text(text, encoding="utf-8")
        files = RuleFiles(Path(directory), lambda notice: None)
        return {name: files[name] for name in texts}


ODD_RULES = load_files({name: text for name, (text, _) in ODD.items()})
EVERY_RULESET = RULESETS | {name: rules for name, rules in ODD_RULES.items() if not name.endswith("-packed")}
