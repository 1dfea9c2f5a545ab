"""The examples and figures in docs/house-rules.md."""

import re

import pytest

from tests.rules.cards import RULESETS
from tests.server import ROOT
from tests.solver.odd import load_files, solved
from yatzy.errors import SetupError
from yatzy.loading.recipes import MAX_STATES, START_UP_STATES
from yatzy.rules.format import CategorySchema, JokerSchema, RuleSetSchema
from yatzy.solver.layout import Layout

PAGE = (ROOT / "docs/house-rules.md").read_text("utf-8")
EXAMPLES = {
    name: (text, verdict)
    for name, verdict, text in re.findall(r"```toml\n# (\S+)\.toml, (.*?)\n(.*?)```", PAGE, re.S)
}


def load(name):
    return load_files({name: EXAMPLES[name][0]})[name]


def value(name):
    rules = load(name)
    return solved(rules, threads=2).expected_score()


def test_every_example_is_found():
    assert len(EXAMPLES) == PAGE.count("```toml")


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "typo"])
def test_an_example_is_worth_what_the_page_says(name):
    assert f"worth {value(name):.4f}" == EXAMPLES[name][1]


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize(
    ("name", "known"), [("loose-full-house", 248.468091), ("loose-two-pairs", 248.644059)]
)
def test_the_common_house_rules_have_the_values_of_yatzy_solver(name, known):
    assert value(name) == pytest.approx(known, abs=0.001)


def test_categories_are_changed_added_and_removed():
    rules = load("family")
    points = dict(zip(rules.index, rules.points[2, 3, 4, 5, 5], strict=True))
    assert list(points)[7:10] == ["two_pairs", "three_in_a_row", "three_of_a_kind"]
    assert "chance" not in points
    assert (points["three_in_a_row"], rules.highest_points[-1], rules.upper_bonus) == (12, 100, (63, 35))


def test_the_bad_example_is_refused_as_shown():
    with pytest.raises(SetupError) as raised:
        load("typo")
    assert str(raised.value).endswith(re.search(r"```text\n(typo.*)\n", PAGE)[1])


def test_the_page_has_every_key_and_the_real_limits():
    for key in (*RuleSetSchema().fields, *CategorySchema().fields, *JokerSchema().fields):
        assert re.search(rf"^\| `{key}\b", PAGE, re.M), key
    for states in (
        START_UP_STATES,
        MAX_STATES,
        *(Layout(RULESETS[name]).states for name in ("yatzy", "maxi-yatzy")),
    ):
        assert f" {states:,}" in PAGE
