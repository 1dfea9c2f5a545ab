from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.play import test_advice, test_odds, test_review, test_simulation
from tests.play.conftest import dealt
from tests.play.players import computer_game, follow_advice
from tests.rules import test_scorecards, test_scoring
from tests.rules.cards import random_positions
from tests.slow_solver import SlowSolver
from tests.solver.agreement import assert_agrees, assert_chances_agree
from tests.solver.generated import FAMILIES, as_slow_game, as_toml, documents
from tests.solver.odd import SLOW_GAMES, load_files, solved, with_chance_table

__all__ = ["dealt"]
pytestmark = [pytest.mark.usefixtures("loader"), pytest.mark.parametrize("family", FAMILIES)]


def generate(data, family):
    document = data.draw(documents(family))
    return solved(load_files({"generated": as_toml(document)})["generated"]), as_slow_game(document)


@settings(max_examples=60)
@given(data=st.data())
def test_a_generated_rule_set_agrees_with_the_slow_solver(family, data):
    engine, game = generate(data, family)
    assert_agrees(engine, SlowSolver(game), random_positions(engine.rules, 20), 0.001)
    for strategy in *engine.strategies, 0.2:
        advised = follow_advice(engine, strategy, engine.scorecard(), engine.dice("seed"))
        assert computer_game(engine, strategy, "seed") == advised


@settings(max_examples=15)
@given(data=st.data())
def test_its_chances_do_too(family, data):
    engine, game = generate(data, family)
    engine = data.draw(st.sampled_from([engine, with_chance_table(engine)]))
    for position in random_positions(engine.rules, 2, turns_left=2):
        to_beat = round(engine.expected_score(position.scorecard))
        assert_chances_agree(engine, game, position, to_beat)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_it_has_the_properties_of_a_built_in(family, dealt, data):
    engine, game = generate(data, family)
    rules = engine.rules
    with patch.dict(SLOW_GAMES, generated=game):
        test_scoring.test_legal_categories_and_jokers_are_as_the_slow_solver_says(rules)
        test_scorecards.test_every_card_that_play_leads_to_is_accepted_back(rules)
        test_scorecards.test_a_category_holds_only_points_that_dice_can_score(rules)
        test_scorecards.test_a_card_is_accepted_only_if_the_order_of_play_leads_to_it(rules)
        test_scorecards.test_points_are_accepted_only_if_the_required_category_holds_some(rules)
        test_advice.test_moves_name_their_points_and_hold_equal_faces_from_the_left(engine)
        test_odds.test_odds_agree_with_the_slow_solver(engine)
        test_review.test_luck_loss_and_gift_add_up_to_the_total(engine)
        test_review.test_losses_and_luck_are_those_of_the_slow_solver(engine)
        dealt.clear()
        test_simulation.test_a_simulation_reports_the_games_that_advice_would_play(engine, dealt)
