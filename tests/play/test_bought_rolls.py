import random

import pytest
from msgspec.structs import replace

from tests.play.players import follow_advice, play_at_random
from tests.play.test_review import accounted, turn
from tests.rules.cards import legal_points, random_positions
from tests.slow_solver import SlowSolver
from tests.solver.agreement import assert_same_options, slow_options
from tests.solver.odd import ODD_RULES, SLOW_GAMES, SOLVED, solved
from yatzy import Player, Refusal, Scorecard
from yatzy.play.seeds import roll_dice
from yatzy.rules.ruleset import MAX_EXTRA_ROLLS

SELLING = [name for name in SOLVED if name not in ODD_RULES or ODD_RULES[name].sells_rolls]
selling = pytest.mark.parametrize("engine", SELLING, indirect=True)


@selling
def test_advice_with_bought_rolls_and_the_worth_of_one_more_are_the_slow_solvers(engine):
    game, rng = SLOW_GAMES[engine.rules.id], random.Random(0)
    two, three = SlowSolver(game, bought=2), SlowSolver(game, bought=3)
    three.later = two.later
    positions = [
        replace(each, extra_rolls=2, rolls_left=rng.randrange(engine.rules.rolls + 2))
        for each in random_positions(engine.rules, 8, turns_left=2)
    ]
    assert_same_options(engine, positions, lambda position: slow_options(two, position), 0.005)
    for position, advice in zip(positions, engine.advise_batch(positions), strict=True):
        more = slow_options(three, replace(position, extra_rolls=3, rolls_left=position.rolls_left + 1))
        assert advice.extra_roll_value == pytest.approx(
            max(more.values()) - advice.best.expected_score, abs=0.005
        )


def test_what_a_roll_is_worth_with_only_chance_open(engines):
    engine = engines["yatzy"]
    card = engine.scorecard({name: 0 for name in engine.rules.index if name != "chance"})
    for strategy in engine.strategies:
        assert engine.advise([6, 6, 6, 1, 2], 0, card, strategy=strategy).extra_roll_value == 4
    assert engine.advise([6, 6, 6, 1, 2], 1, card, target=30).extra_roll_value == 1.5
    assert engine.advise([6, 6, 6, 6, 6], 0, card).extra_roll_value == 0
    assert engines["maxi-yatzy-no-saving"].advise([1] * 6, 0, strategy="classic").extra_roll_value is None


@pytest.mark.parametrize(
    ("rolls_left", "extra_rolls", "points"), [(2, 0, 35), (2, 1, 30), (3, 1, 35), (0, 4, 30)]
)
def test_only_the_first_roll_is_served_however_many_are_bought(engines, rolls_left, extra_rolls, points):
    engine, dice = engines["generala"], [2, 2, 5, 5, 5]
    rolls = {"rolls_left": rolls_left, "extra_rolls": extra_rolls}
    assert engine.score(dice, "full_house", **rolls).points == points
    assert legal_points(engine.position(dice, **rolls))["full_house"] == points
    (option,) = (each for each in engine.categories(dice, odds=True, **rolls) if each.id == "full_house")
    assert option.odds.expected_points == points
    card = engine.scorecard({name: 0 for name in engine.rules.index if name != "full_house"})
    assert engine.advise(dice, scorecard=card, target=35, **rolls).best.points == points
    assert engine.simulate(20, [Player(scorecard=card, dice=dice, **rolls)]).players[0].mean == points


def test_a_batch_tells_a_served_hand_from_its_neighbour(engines):
    engine = engines["generala"]
    positions = [engine.position([2, 2, 5, 5, 5], 2, extra_rolls=bought) for bought in (0, 1, 0)]
    options = [
        [(m.category, m.points) for m in advice.options if m.action == "score"]
        for advice in engine.advise_batch(positions, limit=None)
    ]
    assert [dict(each)["full_house"] for each in options] == [35, 30, 35]


def test_a_simulation_may_start_with_bought_rolls(engines):
    engine, rolls = engines["yatzy"], {"dice": [1, 2, 2, 4, 6], "rolls_left": 7, "extra_rolls": 5}
    (player,) = engine.simulate(20_000, [Player(**rolls)], seed="bought").players
    assert player.mean == pytest.approx(
        engine.advise(**rolls).best.expected_score, abs=3 * player.standard_error
    )


def test_their_dice_follow_the_same_derivation(engines):
    usual, more = engines["yatzy"].dice("seed"), engines["yatzy"].dice("seed", extra_rolls=2)
    assert [rolls[:3] for rolls in more] == usual
    assert more[6][3:] == [roll_dice("seed", 7, 4, 5), roll_dice("seed", 7, 5, 5)]


@selling
def test_a_review_credits_them_apart_from_luck_and_loss(engine):
    dice = engine.dice("bought", extra_rolls=2)
    turns, card = play_at_random(engine.rules, dice, random.Random(1), buys=2)
    assert accounted(engine.review(turns, seed="bought")) == pytest.approx(card.total, abs=0.001)

    turns, card = follow_advice(engine, "optimal", engine.scorecard(), dice, buys=2)
    result = engine.review(turns, seed="bought")
    assert (result.loss, accounted(result)) == (0, pytest.approx(card.total, abs=0.001))
    card = engine.scorecard()
    for reviewed in result.turns:
        declared = engine.rules.declared_by and reviewed.category
        for bought, roll in enumerate(reviewed.rolls[engine.rules.rolls - 1 : -1]):
            advice = engine.advise(roll.dice, 0, card, declared=declared, extra_rolls=bought)
            assert roll.gift == pytest.approx(advice.extra_roll_value, abs=0.0002)
        assert reviewed.gift == pytest.approx(sum(roll.gift for roll in reviewed.rolls), abs=0.0001)
        card = engine.review([reviewed], card).scorecard


def test_a_roll_too_many_is_told_where_bought_ones_go(engines):
    four = turn("twos", "12345:", "12345:", "22346:", "12345")
    with pytest.raises(Refusal, match=r"only 3 rolls. Any that were bought go in `extra_rolls`"):
        engines["yatzy"].review([four])
    assert engines["yatzy"].review([replace(four, extra_rolls=1)]).gift > 0


@pytest.mark.parametrize(
    ("name", "why"), [("mini-maxi", "saves unused rolls"), ("one-roll-generala", "as served")]
)
def test_rules_that_sell_no_rolls_say_why(loader, name, why):
    engine = solved(ODD_RULES[name])
    dice, category = [1] * engine.rules.dice, Scorecard(engine.rules).totals.playable[0]
    assert engine.advise(dice, 0).extra_roll_value is None
    for call in (
        lambda: engine.advise(dice, 0, extra_rolls=1),
        lambda: engine.score(dice, category, rolls_left=0, extra_rolls=1),
        lambda: engine.categories(dice, rolls_left=0, extra_rolls=1),
        lambda: engine.dice("seed", extra_rolls=1),
        lambda: engine.review([replace(turn(category, "1" * len(dice)), extra_rolls=1)]),
        lambda: engine.match(max_extra_rolls=1),
    ):
        with pytest.raises(Refusal, match=why):
            call()


@pytest.mark.parametrize("count", [-1, MAX_EXTRA_ROLLS + 1, True, False, 1.0, "1"])
def test_a_bad_count(engines, count):
    with pytest.raises(Refusal, match=r"^extra_rolls: Must be an integer from 0 to 10"):
        engines["yatzy"].advise([1] * 5, 0, extra_rolls=count)
