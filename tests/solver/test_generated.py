import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.play.players import computer_game, follow_advice
from tests.rules.cards import random_positions
from tests.slow_solver import SlowSolver
from tests.solver.agreement import assert_agrees, assert_chances_agree
from tests.solver.generated import FAMILIES, as_slow_game, as_toml, documents
from tests.solver.odd import load_files, solved, with_chance_table


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=60)
@given(data=st.data())
def test_a_generated_rule_set_agrees_with_the_slow_solver(family, data):
    document = data.draw(documents(family))
    engine = solved(load_files({"generated": as_toml(document)})["generated"])
    assert_agrees(engine, SlowSolver(as_slow_game(document)), random_positions(engine.rules, 20), 0.001)
    for strategy in engine.strategies:
        advised = follow_advice(engine, strategy, engine.scorecard(), engine.dice("seed"))
        assert computer_game(engine, strategy, "seed") == advised


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=15)
@given(data=st.data())
def test_its_chances_do_too(family, data):
    document = data.draw(documents(family))
    engine = solved(load_files({"generated": as_toml(document)})["generated"])
    engine = data.draw(st.sampled_from([engine, with_chance_table(engine)]))
    for position in random_positions(engine.rules, 2, turns_left=2):
        to_beat = round(engine.expected_score(position.scorecard))
        assert_chances_agree(engine, as_slow_game(document), position, to_beat)
