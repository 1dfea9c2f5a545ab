import random

import numpy as np
import pytest
from msgspec.structs import replace

from tests.rules.cards import card_of, lowest_scores, random_game, random_positions
from tests.slow_solver import GAMES, SlowSolver
from tests.solver.agreement import assert_chances_agree, move_key, slow_options
from tests.solver.odd import ODD_RULES, SLOW_GAMES, load_files, solved, with_chance_table
from yatzy.play.computer import Computer
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.horizon import ENDGAME_WORK
from yatzy.solver.layout import States
from yatzy.solver.plan import Plan


def with_turns_left(rules, turns, count):
    positions = random_positions(rules, count * turns, turns)
    return [position for position in positions if position.scorecard.turns_left == turns][:count]


def played_out(engine, card):
    """A finished card whose total is within this one's reach, so that a tie is too."""
    while card.turns_left:
        card = engine.computer_turn(card, seed="seed", strategy="classic").scorecard
    return card


def test_the_last_two_turns_agree_with_the_slow_solver(engine):
    """For a target, and with the win shared between two and between three. Poker dice has only one."""
    turns = min(2, len(engine.rules.categories))
    for tied, position in enumerate(with_turns_left(engine.rules, turns, 3)):
        rival = played_out(engine, position.scorecard)
        assert_chances_agree(engine, SLOW_GAMES[engine.rules.id], position, rival.total, [rival] * tied)


@pytest.mark.parametrize("name", ["yatzy", "yatzy-sabotage", "yahtzee"])
def test_the_last_three_turns_do_too(engines, name):
    (position,) = with_turns_left(engines[name].rules, 3, 1)
    rival = played_out(engines[name], position.scorecard)
    assert_chances_agree(engines[name], GAMES[name], position, rival.total, [rival])


@pytest.mark.parametrize("name", ["yahtzee", "yahtzee-original-joker", "kniffel"])
def test_a_target_that_only_extra_yahtzees_reach(engines, name):
    rules = engines[name].rules
    card = card_of(rules, lowest_scores(rules, "fours", "large_straight") | {"yahtzee": 50})
    position = engines[name].position([4, 4, 4, 4, 2], 2, card)
    assert 0.01 < assert_chances_agree(engines[name], GAMES[name], position, card.total + 100).chance < 0.4


@pytest.mark.parametrize(("rolls_left", "chance"), [(2, 1), (1, 0)])
def test_a_target_that_only_a_served_hand_reaches(engines, rolls_left, chance):
    engine, rules = engines["generala"], engines["generala"].rules
    position = engine.position([3, 4, 5, 6, 1], rolls_left, card_of(rules, lowest_scores(rules, "straight")))
    assert assert_chances_agree(engine, GAMES["generala"], position, 24).chance == chance


def test_a_target_that_needs_a_generala_and_then_its_double(engines):
    engine, rules = engines["generala"], engines["generala"].rules
    card = card_of(rules, lowest_scores(rules, "generala", "double_generala"))
    advice = assert_chances_agree(engine, GAMES["generala"], engine.position([2] * 5, 0, card), 99)
    assert (advice.best.category, advice.chance) == ("generala", pytest.approx(2_783_176 / 6**10, abs=1e-5))


@pytest.mark.parametrize("name", ["maxi-yatzy", "maxi-yatzy-75-no-saving"])
def test_maxi_needs_no_table_for_its_last_turns(engines, name):
    engine, rules = engines[name], engines[name].rules
    scores = lowest_scores(rules, "sixes", "tower") | {"threes": 15, "fours": 20, "fives": 25}
    card = card_of(rules, scores, saved_rolls=3 * rules.saving)
    position = engine.position([6, 6, 6, 2, 2, 1], card.rolls - 2, card)
    advice = assert_chances_agree(engine, GAMES[name], position, card.total + 90)
    assert 0.02 < advice.chance < 0.98
    means = {move_key(move): move.expected_score for move in advice.options}
    assert means == pytest.approx(slow_options(SlowSolver(GAMES[name]), position), abs=0.001)


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize(
    "name", ["two-dice", "three-dice-saving", "forced-sabotage", "joker-without-own", "served-joker"]
)
def test_an_endgame_gives_the_very_answers_of_a_chance_table(name):
    bare = solved(ODD_RULES[name])
    tabled = with_chance_table(bare)
    positions = []
    for position in random_positions(bare.rules, 12, bare.computer.endgame_turns):
        rival = played_out(bare, position.scorecard)
        positions += [replace(position, target=rival.total), replace(position, opponents=[rival])]
    assert bare.advise_batch(positions, limit=None) == tabled.advise_batch(positions, limit=None)


def test_a_chance_table_does_not_depend_on_the_threads(engines):
    one, three = (with_chance_table(engines["yacht"], threads).computer.chance_table for threads in (1, 3))
    for part, same_part in zip(one, three, strict=True):
        assert all(map(np.array_equal, part, same_part))


@pytest.mark.parametrize("name", ["yatzy", "yatzy-half-forced", "yatzy-sabotage", "yahtzee", "maxi-yatzy"])
def test_no_endgame_takes_much_more_work_than_its_limit(engines, name):
    computer, rng = engines[name].computer, random.Random(1)
    cards = [card for _ in range(40) for _, _, card in random_game(computer.rules, rng)]
    late = [card for card in cards if card.turns_left == computer.endgame_turns]
    assert max(Plan(computer.compiled, States.of([card])).work for card in late) <= 1.1 * ENDGAME_WORK


@pytest.mark.usefixtures("loader")
def test_many_small_categories_do_not_make_the_endgame_of_a_simulation_huge():
    """One card of nine turns would be quick, but half a million such cards are possible."""
    text = "\n".join(f"categories.c{i} = {{ groups = [2], points = {1 + i % 3} }}" for i in range(22))
    assert Computer(CompiledRules(load_files({"many": text})["many"])).endgame_turns == 4
