import re

import pytest

from tests.rules.cards import card_of, lowest_scores
from tests.server import ROOT
from tests.slow_solver import UPPER
from tests.solver.values import FIVE_DICE, MAXI
from yatzy.solver.layout import count_states, levels


@pytest.mark.parametrize(("name", "value"), FIVE_DICE.items())
def test_the_empty_card_has_its_known_value(engines, name, value):
    assert engines[name].table.game_value(engines[name].rules) == pytest.approx(value, abs=0.001)


def test_yatzy_is_worth_248_4400(engines):
    assert round(engines["yatzy"].table.game_value(engines["yatzy"].rules), 4) == 248.44


def test_the_manual_gives_these_values():
    rows = re.findall(
        r"^\| `([a-z0-9-]+)` .*?\| (\d+\.\d{4}) \|", (ROOT / "docs/rules.md").read_text("utf-8"), re.M
    )
    assert {name: float(value) for name, value in rows} == pytest.approx(FIVE_DICE | MAXI, abs=6e-5)


def test_a_bonus_at_exactly_63_is_expected_once(engines):
    rules, table = engines["yatzy"].rules, engines["yatzy"].table
    scores = lowest_scores(rules, "chance") | {name: 3 * face for face, name in enumerate(UPPER, 1)}
    assert table.expected_score(card_of(rules, scores)) == pytest.approx(63 + 50 + 70 / 3, abs=1e-4)
    assert table.expected_score(card_of(rules, scores | {"chance": 5})) == 63 + 50 + 5


def test_the_count_of_states_is_that_of_the_rows(engine):
    assert count_states(engine.rules) == sum(sizes.sum() for _, sizes in levels(engine.rules))
