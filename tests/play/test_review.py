import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from tests.play.players import computer_game, play_at_random
from tests.rules.cards import RULESETS
from tests.slow_solver import SlowSolver
from tests.solver.agreement import move_key, slow_options
from tests.solver.odd import SLOW_GAMES
from yatzy import Position, Roll, Scorecard, Turn
from yatzy.api.cards import card_json
from yatzy.errors import Refusal
from yatzy.play.replay import replay
from yatzy.play.seeds import schedule


def reviewed(engine, turns, seed=None):
    return engine.review(turns, seed=seed)


def careless_game(rules, seed):
    return play_at_random(rules, schedule(rules, seed), random.Random(seed))


def accounted(result):
    return result.start_score + result.luck - result.loss + result.gift + result.unrated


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
    assert [getattr(result, key) for key in ("luck", "loss", "gift", "unrated", "accuracy", "luck_z")] == [
        None
    ] * 6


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
        replay(Scorecard(RULESETS[name]), [turn("ones", "11234"), second], None)
    assert (raised.value.code, raised.value.path) == (code, ("turns", 1, *path))


def test_a_joker_must_go_where_the_rules_say():
    with pytest.raises(Refusal, match="may go in: fours"):
        replay(
            Scorecard(RULESETS["yahtzee"]), [turn("yahtzee", "11111"), turn("large_straight", "44444")], None
        )


def test_saved_rolls_can_be_spent_once():
    def long_turn(category, rolls):
        return turn(category, *["123456:"] * (rolls - 1), "123456")

    turns = [long_turn("ones", 1), long_turn("twos", 5)]
    assert [
        replay(Scorecard(RULESETS["maxi-yatzy"]), turns[:n], None).scorecard.saved_rolls for n in (1, 2)
    ] == [2, 0]
    with pytest.raises(Refusal, match="only 3 rolls"):
        replay(Scorecard(RULESETS["maxi-yatzy"]), [*turns, long_turn("threes", 4)], None)


def test_physical_dice_may_move_but_a_seeds_may_not(engines):
    rules = RULESETS["yatzy"]
    dealt, moved = turn("fours", "54141:13", "34544"), turn("fours", "54141:13", "44435")
    assert replay(Scorecard(rules), [dealt], "example").scorecard.total == 12
    assert reviewed(engines["yatzy"], [moved]).luck == reviewed(engines["yatzy"], [dealt]).luck
    with pytest.raises(Refusal) as raised:
        replay(Scorecard(rules), [moved], "example")
    assert (raised.value.code, raised.value.path) == ("dice-mismatch", ("turns", 0, "rolls", 1, "dice"))


def test_a_review_may_start_from_a_card(engine):
    turns, _ = careless_game(engine.rules, "late")
    whole, half = reviewed(engine, turns), len(turns) // 2
    card = reviewed(engine, turns[:half]).scorecard
    rest = engine.review(turns[half:], card, seed="late")
    assert (rest.turns, rest.scorecard) == (whole.turns[half:], whole.scorecard)
    assert rest.start_score == engine.expected_score(card)
    assert accounted(rest) == pytest.approx(rest.totals.total, abs=0.001)
    with pytest.raises(Refusal, match=f"at most {len(turns) - half} turns"):
        engine.review([*turns[half:], turns[0]], card)


def test_a_turn_without_rolls_is_unrated_and_leaves_the_others_as_they_were(engine):
    whole = reviewed(engine, careless_game(engine.rules, "gaps")[0])
    turns = [replace(turn, rolls=()) if n % 2 == 0 else turn for n, turn in enumerate(whole.turns)]
    result = reviewed(engine, turns, "gaps")
    assert result.scorecard == whole.scorecard
    for rated, known in zip(result.turns[1::2], whole.turns[1::2], strict=True):
        assert (rated.luck, rated.loss) == pytest.approx((known.luck, known.loss), abs=0.0002)
    for gap, known in zip(result.turns[::2], whole.turns[::2], strict=True):
        assert (gap.luck, gap.loss, gap.gift, gap.points) == (0, 0, 0, known.points)
        assert gap.unrated == pytest.approx(known.luck - known.loss + known.gift, abs=0.001)
    assert accounted(result) == pytest.approx(result.totals.total, abs=0.001)


def test_scores_alone_say_nothing_of_luck_or_accuracy(engines):
    result = engines["yahtzee"].review([Turn((), "yahtzee", 50), Turn((), "fours", 20, extra_bonus=100)])
    assert (result.totals.total, result.accuracy, result.luck_z, result.luck) == (170, None, None, 0)


@pytest.mark.parametrize(
    ("name", "second", "code", "field"),
    [
        ("yatzy", Turn((), "twos", 3), "impossible-game", "points"),
        ("yatzy", Turn((), "twos", "4"), "invalid-request", "points"),
        ("yatzy", Turn((), "ones", 1), "illegal-category", "category"),
        ("yatzy-forced", Turn((), "threes", 3), "illegal-category", "category"),
        ("yatzy", Turn((), "twos", 10, extra_bonus=100), "impossible-game", "extra_bonus"),
        ("yahtzee", Turn((), "twos", 10, extra_bonus=100), "impossible-game", "extra_bonus"),
        ("generala", Turn((), "double_generala", 100), "impossible-game", "points"),
        ("maxi-yatzy", Turn((), "twos", 4, rolls_left=3), "impossible-game", "rolls_left"),
        ("yatzy", replace(turn("twos", "22345"), points=6), "impossible-game", "points"),
        ("yatzy", replace(turn("twos", "22345"), extra_bonus=100), "impossible-game", "extra_bonus"),
        ("yatzy", replace(turn("twos", "22345"), rolls_left=0), "impossible-game", "rolls_left"),
    ],
)
def test_what_is_written_must_be_possible(engines, name, second, code, field):
    with pytest.raises(Refusal) as raised:
        engines[name].review([Turn((), "ones", 2), second])
    assert (raised.value.code, raised.value.path) == (code, ("turns", 1, field))


def test_luck_z_has_the_spread_of_every_roll_that_could_have_come(engine):
    """Advice says what each alternative to every throw of the last two turns would have been worth."""
    rules, rng = engine.rules, random.Random("spread")
    turns, _ = play_at_random(rules, schedule(rules, "spread", 2), rng, buys=2 * rules.sells_rolls)
    first = card = reviewed(engine, turns[:-2]).scorecard
    variance = 0
    for played in turns[-2:]:
        keep = ()
        for made, roll in enumerate(played.rolls, 1):
            fresh = Counter(
                tuple(sorted(faces)) for faces in product(range(1, 7), repeat=rules.dice - len(keep))
            )
            values = [value_after(engine, card, keep + faces, made, played.category) for faces in fresh]
            weights = [*fresh.values()]
            variance += np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
            keep = tuple(roll.dice[place] for place in roll.hold or ())
        card = engine.review([played], card).scorecard
    result = engine.review(turns[-2:], first)
    assert result.luck_z == (pytest.approx(result.luck / variance**0.5, abs=0.006) if variance else None)


def value_after(engine, card, dice, made, category):
    if engine.rules.declared_by == "opponent" and made == 1:
        return engine.declaration(card, dice=dice).options[0].expected_score
    bought, declared = max(0, made - card.rolls), engine.rules.declared_by and category
    left = card.rolls + bought - made
    return engine.advise(dice, left, card, declared=declared, extra_rolls=bought, limit=1).best.expected_score
