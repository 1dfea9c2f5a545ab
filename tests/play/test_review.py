import random

import numpy as np
import pytest

from tests.play.players import computer_game, play_at_random
from tests.rules.cards import RULESETS
from tests.slow_solver import SlowSolver
from tests.solver.agreement import move_key, slow_options
from tests.solver.odd import SLOW_GAMES
from yatzy import Position, Roll, Turn
from yatzy.api.cards import card_json
from yatzy.errors import Refusal
from yatzy.play.replay import replay
from yatzy.play.seeds import schedule


def reviewed(engine, turns, seed=None):
    return engine.review(turns, seed=seed)


def careless_game(rules, seed):
    return play_at_random(rules, schedule(rules, seed), random.Random(seed))


def accounted(result):
    return result.start_score + result.luck - result.loss + result.gift


def test_luck_loss_and_gift_add_up_to_the_total(engine):
    for seed in "abcde":
        turns, card = careless_game(engine.rules, seed)
        result = reviewed(engine, turns, seed)
        assert (result.complete, result.scorecard) == (True, card)
        assert result.start_score == engine.expected_score()
        assert accounted(result) == pytest.approx(card.total, abs=0.001)
        assert result.loss >= 0 <= result.gift
        assert engine.rules.declared_by == "opponent" or not result.gift


def test_a_partial_game_adds_up_to_its_expected_score(engine):
    turns, _ = careless_game(engine.rules, "partial")
    played = min(2, len(turns) - 1)  # none in poker dice, which has one turn
    result = reviewed(engine, turns[:played], "partial")
    assert not result.complete
    assert accounted(result) == pytest.approx(engine.expected_score(result.scorecard), abs=0.001)
    assert result.turns == reviewed(engine, turns).turns[:played]
    assert accounted(reviewed(engine, [])) == result.start_score


def test_losses_and_luck_are_those_of_the_slow_solver(engine):
    slow = SlowSolver(SLOW_GAMES[engine.rules.id])
    turns, _ = careless_game(engine.rules, "slow")
    for number, entry in list(enumerate(reviewed(engine, turns).turns))[-2:]:
        card, declarer = reviewed(engine, turns[:number]).scorecard, engine.rules.declared_by
        first_roll = entry.rolls[0].dice
        expected = slow.value(card_json(card))
        if declarer:
            values = slow.declarations(card_json(card), first_roll if declarer == "opponent" else None)
            given = values[entry.category] - (min if declarer == "opponent" else max)(values.values())
            assert entry.declaration.loss == pytest.approx(abs(given), abs=0.005)
            assert entry.gift == pytest.approx(max(0, given), abs=0.005)
            expected += given
        for made, roll in enumerate(entry.rolls, 1):
            position = Position(card, roll.dice, card.rolls - made, declarer and entry.category)
            values = slow_options(slow, position)
            best, own = max(values.values()), values[move_key(roll.played)]
            assert values[move_key(roll.best)] == pytest.approx(best, abs=0.005)
            assert (roll.luck, roll.loss) == pytest.approx((best - expected, best - own), abs=0.005)
            expected = own


def test_optimal_play_loses_nothing(engine):
    result = reviewed(engine, computer_game(engine, "optimal", "seed")[0], "seed")
    assert (result.loss, result.gift, result.accuracy) == (0, 0, 1)


def test_accuracy_is_the_share_of_decisions_without_loss(engines):
    result = reviewed(engines["yatzy"], computer_game(engines["yatzy"], "casual", "seed")[0])
    flawless = [roll.loss == 0 for turn in result.turns for roll in turn.rolls]
    assert 0 < result.accuracy == round(np.mean(flawless), 4) < 1


@pytest.mark.parametrize("engine", ["yatzy", "yahtzee", "yatzy-sabotage", "mini-maxi"], indirect=True)
def test_luck_averages_zero_even_for_a_poor_player(engine):
    luck = np.array([reviewed(engine, careless_game(engine.rules, f"{n}")[0]).luck for n in range(600)])
    assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5


def test_without_a_table_a_game_is_replayed_but_not_rated(engines):
    turns, card = careless_game(RULESETS["maxi-yatzy"], "seed")
    result = reviewed(engines["maxi-yatzy"], turns, "seed")
    assert result.totals == card.totals
    assert [getattr(result, key) for key in ("luck", "loss", "gift", "accuracy")] == [None] * 4


def turn(category, *rolls):
    """Each roll is its faces, and then perhaps ":" and the held positions."""
    parts = [roll.partition(":") for roll in rolls]
    rolls = [Roll([*map(int, dice)], [*map(int, hold)] if held else None) for dice, held, hold in parts]
    return Turn(rolls, category)


@pytest.mark.parametrize(
    ("name", "second", "code", "path"),
    [
        ("yatzy", turn("twos", "22345:01", "23456"), "impossible-game", ("rolls", 1, "dice")),
        ("yatzy", turn("twos", "12345:", "12345:", "12345:", "12345"), "impossible-game", ("rolls", 3)),
        ("yatzy", turn("twos", "12345:01234", "12345"), "impossible-game", ("rolls", 0, "hold")),
        ("yatzy", turn("twos", "12345:0"), "impossible-game", ("rolls", 0, "hold")),
        ("yatzy", turn("twos", "12345", "12345"), "invalid-request", ("rolls", 0, "hold")),
        ("yatzy", turn("twos", "12345:00", "12345"), "invalid-request", ("rolls", 0, "hold", 1)),
        ("yatzy", turn("twos", "12345:5", "12345"), "invalid-request", ("rolls", 0, "hold", 0)),
        ("yatzy", turn("twos"), "invalid-request", ("rolls",)),
        ("yatzy", turn("ones", "12345"), "illegal-category", ("category",)),
        ("yatzy", turn("", "12345"), "unknown-category", ("category",)),
        ("yatzy-forced", turn("threes", "12345"), "illegal-category", ("category",)),
        ("yatzy-sabotage", turn("ones", "12345"), "illegal-category", ("category",)),
    ],
)
def test_an_impossible_game_is_refused_at_its_turn_and_roll(name, second, code, path):
    with pytest.raises(Refusal) as raised:
        replay(RULESETS[name], [turn("ones", "11234"), second], None)
    assert (raised.value.code, raised.value.path) == (code, ("turns", 1, *path))


def test_a_joker_must_go_where_the_rules_say():
    with pytest.raises(Refusal, match="may go in: fours"):
        replay(RULESETS["yahtzee"], [turn("yahtzee", "11111"), turn("large_straight", "44444")], None)


def test_saved_rolls_can_be_spent_once():
    def long_turn(category, rolls):
        return turn(category, *["123456:"] * (rolls - 1), "123456")

    turns = [long_turn("ones", 1), long_turn("twos", 5)]
    assert [replay(RULESETS["maxi-yatzy"], turns[:n], None).scorecard.saved_rolls for n in (1, 2)] == [2, 0]
    with pytest.raises(Refusal, match="only 3 rolls"):
        replay(RULESETS["maxi-yatzy"], [*turns, long_turn("threes", 4)], None)


def test_physical_dice_may_move_but_a_seeds_may_not(engines):
    rules = RULESETS["yatzy"]
    dealt, moved = turn("fours", "54141:13", "34544"), turn("fours", "54141:13", "44435")
    assert replay(rules, [dealt], "example").scorecard.total == 12
    assert reviewed(engines["yatzy"], [moved]).luck == reviewed(engines["yatzy"], [dealt]).luck
    with pytest.raises(Refusal) as raised:
        replay(rules, [moved], "example")
    assert (raised.value.code, raised.value.path) == ("dice-mismatch", ("turns", 0, "rolls", 1, "dice"))
