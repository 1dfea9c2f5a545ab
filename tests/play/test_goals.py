import itertools
import math
import random

import numpy as np
import pytest
from msgspec.structs import astuple, replace

from tests.play.players import follow_advice
from tests.rules.cards import card_of, lowest_scores, random_game, random_positions
from tests.solver.odd import ODD_RULES, solved, with_chance_table
from yatzy import Engine, Player, Turn
from yatzy.play.computer import Computer, Kept
from yatzy.play.strategies import STRATEGIES

SCORES_OF_233 = {
    **{"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18},
    **{"one_pair": 12, "two_pairs": 22, "three_of_a_kind": 15, "four_of_a_kind": 12, "full_house": 24},
    **{"small_straight": 15, "large_straight": 20, "yatzy": 0},
}


@pytest.fixture(scope="module")
def yatzy(engines):
    return engines["yatzy"]


@pytest.fixture(scope="module")
def yacht(engines):
    """With a chance table, which is small."""
    return with_chance_table(engines["yacht"])


def card_with(rules, turns_left, seed=0):
    cards = (card for _, _, card in random_game(rules, random.Random(seed)))
    return next(card for card in cards if card.turns_left == turns_left)


def test_it_holds_the_sixes_where_the_mean_would_lose_for_certain(yatzy):
    card, leader = yatzy.scorecard(SCORES_OF_233), yatzy.scorecard(SCORES_OF_233 | {"chance": 29})
    position = [6, 6, 6, 5, 5], 2, card
    assert (card.total, leader.total, yatzy.advise(*position).best.points) == (233, 262, 28)
    outright = yatzy.advise(*position, target=263)
    assert (outright.best.keep, outright.exact) == ((6, 6, 6), True)
    assert outright.chance == pytest.approx((11 / 36) ** 2, abs=1e-6)
    assert (outright.best.expected_score, outright.best.loss) == (259.5, 1.5)
    shared = yatzy.advise(*position, opponents=[leader])
    assert shared.best.keep == (6, 6, 6)
    assert outright.chance < shared.chance < yatzy.advise(*position, target=262).chance


def test_options_are_the_means_in_the_order_of_chance(yacht):
    for position in random_positions(yacht.rules, 40):
        goal = {"opponents": [card_with(yacht.rules, position.scorecard.turns_left - 1)]}
        plain, aimed = yacht.advise_batch([position, replace(position, **goal)], limit=None)
        assert {replace(move, chance=None) for move in aimed.options} == set(plain.options)
        order = [(move.chance, move.expected_score) for move in aimed.options]
        assert order == sorted(order, reverse=True)
        assert aimed.best == aimed.options[0]
        assert yacht.advise(position.dice, position.rolls_left, position.scorecard, **goal) == aimed


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("target", "chance"), [(0, 1), (10**30, 0)])
def test_a_certain_result_is_played_for_the_mean(yacht, strategy, target, chance):
    positions = random_positions(yacht.rules, 40)
    aimed = yacht.advise_batch([replace(each, target=target) for each in positions], strategy=strategy)
    plain = yacht.advise_batch(positions, strategy=strategy)
    assert [each.best for each in aimed] == [replace(each.best, chance=chance) for each in plain]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_strategy_takes_a_certain_loss_or_gives_away_a_certain_win(yatzy, strategy):
    card = yatzy.scorecard(SCORES_OF_233)
    for dice, needed in itertools.product(itertools.combinations_with_replacement(range(2, 7), 5), (26, 30)):
        advice = yatzy.advise(dice, 1, card, strategy=strategy, target=card.total + needed)
        assert (advice.best.chance > 0, advice.best.chance == 1) == (advice.chance > 0, advice.chance == 1)


@pytest.mark.parametrize("strategy", STRATEGIES[1:])
def test_weaker_strategies_heed_a_goal_only_late(yacht, strategy):
    positions = random_positions(yacht.rules, 240)
    aimed = [replace(each, target=round(yacht.expected_score(each.scorecard)) + 25) for each in positions]
    answers = zip(
        positions, *(yacht.advise_batch(each, strategy=strategy) for each in (positions, aimed)), strict=True
    )
    differing = {
        position.scorecard.turns_left
        for position, plain, advice in answers
        if replace(advice.best, chance=None) != plain.best
    }
    assert differing
    assert max(differing) <= 5


@pytest.mark.parametrize("opponents", [1, 2, 5])
def test_a_shared_win_is_split_among_those_who_share_it(yatzy, opponents):
    """Each needs a Yatzy or has none to get, so all aim for the same thing and the model is the truth."""
    rules, hit = yatzy.rules, 2_783_176 / 6**10
    card = card_of(rules, lowest_scores(rules, "yatzy"))
    assert astuple(yatzy.chance(card, opponents=[card] * opponents)) == pytest.approx(
        (1 / (1 + opponents), False), abs=1e-6
    )
    others_hit = [
        math.comb(opponents, n) * hit**n * (1 - hit) ** (opponents - n) for n in range(opponents + 1)
    ]
    with_yatzy = sum(chance / (1 + n) for n, chance in enumerate(others_hit))
    advice = yatzy.advise([3] * 5, 0, card, opponents=[card] * opponents)
    assert advice.chance == pytest.approx(with_yatzy, abs=3e-5)


def test_the_chances_of_all_players_add_up_to_one(yacht):
    cards = [card_with(yacht.rules, turns, seed) for seed, turns in enumerate([7, 7, 8, 8, 0])]
    chances = [
        yacht.chance(card, opponents=cards[:i] + cards[i + 1 :]).chance for i, card in enumerate(cards)
    ]
    assert sum(chances) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", ["yatzy", "yatzy-sabotage", "maxi-yatzy"])
def test_they_do_without_a_table_too_as_the_endgame_begins(engines, name):
    engine = engines[name]
    for turns in range(1, engine.computer.endgame_turns + 4):
        first, second = card_with(engine.rules, turns), card_with(engine.rules, turns + 1)
        chances = engine.chance(first, opponents=[second]), engine.chance(second, opponents=[first])
        assert chances[0].chance + chances[1].chance == pytest.approx(1, abs=1e-5)


def test_an_estimate_calls_nothing_certain_that_is_not(yatzy):
    sure, likely, unlikely, impossible = (yatzy.chance(target=target).chance for target in (0, 50, 374, 375))
    assert impossible == 0 < unlikely < 0.001 < 0.999 < likely < 1 == sure


def test_a_chance_table_is_not_used_without_the_table(yacht):
    computer = Computer(yacht.computer.compiled, None, Kept(yacht.computer.chance_table))
    card = card_with(yacht.rules, 2)
    position, target = ([1, 2, 3, 5, 5], 2, card), card.total + 20
    assert Engine(computer).advise(*position, target=target) == yacht.advise(*position, target=target)


def test_two_add_up_to_one_also_when_the_first_has_finished(yatzy):
    card, leader = yatzy.scorecard(SCORES_OF_233), yatzy.scorecard(SCORES_OF_233 | {"chance": 24})
    behind, ahead = yatzy.chance(card, opponents=[leader]), yatzy.chance(leader, opponents=[card])
    assert (behind.chance + ahead.chance, behind.exact, ahead.exact) == (pytest.approx(1), True, False)


def test_only_the_true_optimum_is_called_exact(yacht):
    rules, turns = yacht.rules, yacht.computer.endgame_turns
    early, late, finished = yacht.scorecard(), card_with(rules, turns), card_with(rules, 0)
    assert yacht.chance(early, target=200).exact
    assert yacht.chance(late, opponents=[finished]).exact
    assert yacht.chance(late, opponents=[finished, finished]).exact
    assert not yacht.chance(late, opponents=[finished, late]).exact
    tie, win = (yacht.chance(early, target=finished.total + more).chance for more in (0, 1))
    assert astuple(yacht.chance(early, opponents=[finished])) == pytest.approx(
        ((tie + win) / 2, False), abs=2e-6
    )


def test_too_early_the_moves_are_for_the_mean_and_the_chance_is_estimated(yatzy):
    position = [1, 3, 3, 5, 6], 2
    assert replace(yatzy.advise(*position, target=250), chance=None, exact=None) == yatzy.advise(*position)
    for target, playing_for_the_mean in {
        0: 1,
        200: 0.9120926,
        250: 0.4913099,
        300: 0.0994604,
        400: 0,
    }.items():
        assert astuple(yatzy.chance(target=target)) == pytest.approx((playing_for_the_mean, False), abs=0.015)
    assert yatzy.chance(opponents=[yatzy.scorecard()]).chance == 0.5
    worst, best = (yatzy.advise(dice, 0, target=250).chance for dice in ([1, 2, 2, 4, 6], [6] * 5))
    assert worst + 0.3 < best


def test_an_endgame_is_played_against_an_opponent_who_has_far_to_go(yatzy):
    card = yatzy.scorecard(SCORES_OF_233)
    advice = yatzy.advise([6, 6, 6, 5, 5], 0, card, opponents=[yatzy.scorecard()])
    totals = yatzy.simulate(50_000, seed="seed").players[0].totals
    assert advice.best.chance == pytest.approx((totals < 261).mean() + (totals == 261).mean() / 2, abs=0.015)
    assert not advice.exact


def test_explanations_follow_the_goal(yatzy):
    card = yatzy.scorecard({name: points for name, points in SCORES_OF_233.items() if name != "yatzy"})
    position = [6, 6, 5, 5, 4], 2, card
    plain, aimed = (
        yatzy.advise(*position, explain=True, target=target) for target in (None, card.total + 70)
    )
    plain, aimed = (
        next(move for move in each.options if getattr(move, "keep", 0) == (6, 6)) for each in (plain, aimed)
    )
    assert aimed.aim == "yatzy"
    yatzy_of = [next(end for end in move.outcomes if end.category == "yatzy") for move in (plain, aimed)]
    assert yatzy_of[0].probability != pytest.approx(yatzy_of[1].probability, abs=0.01)


@pytest.mark.parametrize("strategy", ["optimal", "casual"])
@pytest.mark.parametrize("name", ["yatzy", "yatzy-preselect", "yatzy-sabotage", "yahtzee", "generala"])
def test_a_computer_turn_follows_the_advice(engines, name, strategy):
    engine = engines[name]
    card, rival = card_with(engine.rules, 4), card_with(engine.rules, 2, seed=1)
    dice, turns, after = engine.dice("seed")[-4:], [], card
    while after.turns_left:
        turn = engine.computer_turn(after, seed="seed", strategy=strategy, opponents=[rival])
        turns.append(Turn(turn.rolls, turn.category))
        after = turn.scorecard
    assert (turns, after) == follow_advice(engine, strategy, card, dice, opponents=[rival])


@pytest.mark.usefixtures("loader")
@pytest.mark.parametrize(
    "name",
    ["three-dice-saving", "half-forced-preselect", "one-roll-sabotage", "joker-without-own", "served-joker"],
)
def test_a_simulated_match_is_the_one_that_advice_would_play(name, dealt):
    engine = with_chance_table(solved(ODD_RULES[name]))
    target, games = round(engine.expected_score()) + 5, 10
    players = [Player(goal="win"), Player("casual", goal="target"), Player("classic", goal="win")]
    result = engine.simulate(games, players, seed="seed", target=target)
    for game in range(games):
        cards = [engine.scorecard()] * 3
        for turn, seat in itertools.product(range(len(engine.rules.categories)), range(3)):
            goal = {"target": target} if seat == 1 else {"opponents": cards[:seat] + cards[seat + 1 :]}
            dice = [dealt[seat][turn][game]]
            _, cards[seat] = follow_advice(engine, players[seat].strategy, cards[seat], dice, **goal)
        assert [card.total for card in cards] == [player.totals[game] for player in result.players]


def test_a_simulation_from_mid_turn_bears_out_the_exact_chance(engine):
    (position,) = random_positions(engine.rules, 1, turns_left=2)
    card, declared = position.scorecard, position.declared
    target = round(engine.advise_batch([position])[0].best.expected_score) + 1
    chance = engine.advise_batch([replace(position, target=target)])[0].chance
    player = Player("optimal", card, "target", position.dice, position.rolls_left, declared)
    (result,) = engine.simulate(20_000, [player], seed="seed", target=target).players
    assert result.target_rate == pytest.approx(chance, abs=4 * (chance * (1 - chance) / 20_000) ** 0.5 + 1e-5)


def test_maxi_simulates_its_endgame_without_a_table(engines):
    engine, rules = engines["maxi-yatzy"], engines["maxi-yatzy"].rules
    card = card_of(rules, lowest_scores(rules, "sixes", "villa", "chance"), saved_rolls=2)
    target = card.total + 80
    (result,) = engine.simulate(
        20_000, [Player("optimal", card, "target")], seed="seed", target=target
    ).players
    assert result.target_rate == pytest.approx(engine.chance(card, target=target).chance, abs=0.014)


@pytest.mark.parametrize("name", ["yatzy", "maxi-yatzy"])
def test_games_that_solve_their_endgames_do_not_depend_on_the_threads(engines, name):
    players = [Player("classic", goal="win"), Player("classic", goal="target"), Player("greedy")]
    one, three = (
        Engine(engines[name].computer, threads).simulate(24, players, seed="seed", target=300)
        for threads in (1, 3)
    )
    for alone, shared in zip(one.players, three.players, strict=True):
        assert np.array_equal(alone.totals, shared.totals)


def test_playing_to_win_wins_more_and_scores_less(yacht):
    result = yacht.simulate(60_000, [Player(), Player(goal="win")], seed="seed")
    mean, win = result.players
    assert win.win_share + mean.win_share == pytest.approx(1)
    assert win.win_share == pytest.approx(win.win_rate + result.tie_rate / 2)
    assert win.win_share > 0.508
    assert win.mean < mean.mean
