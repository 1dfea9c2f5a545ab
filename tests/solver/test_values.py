import re

import pytest

from tests.rules.cards import RULESETS, card_of, lowest_scores
from tests.server import ROOT
from tests.slow_solver import UPPER, YATZY
from tests.solver.odd import load_files, solved
from tests.solver.values import MAXI, SMALL

HOUSE_RULES = {
    "published-generala": (
        """extends = "generala"
        remove = ["double_generala"]
        categories.straight.straight = [[1, 2, 3, 4, 5], [2, 3, 4, 5, 6]]
        categories.generala.served = 10""",
        149.170566,  # gaspyc/Casino-tiago has 149.17
    ),
    "yatzy-with-its-dice": (
        'extends = "yatzy"\ncategories.yatzy = { points = "all", plus = 50 }',
        256.414215,
    ),
    "bottom-up": ('extends = "yatzy"\norder = "bottom-up"', 122.558527),
    "listed-bottom-up": (f'extends = "yatzy"\norder = {list(YATZY.categories)[::-1]}', 122.558527),
    "never-a-joker": (
        'extends = "yahtzee"\njoker.when = "never"',
        253.970241,
    ),  # arclabs561/games has 253.9702
}


@pytest.mark.parametrize(("name", "value"), SMALL.items())
def test_the_empty_card_has_its_known_value(engines, name, value):
    assert engines[name].expected_score() == pytest.approx(value, abs=0.001)


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize("name", HOUSE_RULES)
def test_a_house_rule_has_its_known_value(name):
    text, value = HOUSE_RULES[name]
    assert solved(load_files({name: text})[name]).expected_score() == pytest.approx(value, abs=0.001)


def test_yatzy_is_worth_248_4400(engines):
    assert engines["yatzy"].expected_score() == 248.44


def test_every_built_in_has_a_known_value():
    assert RULESETS.keys() == (SMALL | MAXI).keys()


def test_the_manual_gives_these_values():
    rows = re.findall(
        r"^\| `([a-z0-9-]+)` .*?\| (\d+\.\d{4}) \|", (ROOT / "docs/rules.md").read_text("utf-8"), re.M
    )
    assert {name: float(value) for name, value in rows} == pytest.approx(SMALL | MAXI, abs=6e-5)


def test_a_bonus_at_exactly_63_is_expected_once(engines):
    rules, engine = engines["yatzy"].rules, engines["yatzy"]
    scores = lowest_scores(rules, "chance") | {name: 3 * face for face, name in enumerate(UPPER, 1)}
    assert engine.expected_score(card_of(rules, scores)) == pytest.approx(63 + 50 + 70 / 3, abs=1e-4)
    assert engine.expected_score(card_of(rules, scores | {"chance": 5})) == 63 + 50 + 5


def test_the_count_of_states_is_that_of_the_rows(engine):
    layout = engine.computer.compiled.layout
    assert layout.states == sum(level.sizes.sum() for level in layout.levels())
