from datetime import date, datetime, timedelta

import pytest

from tests.play.cheats import brute_force, cheat
from tests.play.players import computer_game, follow_advice
from tests.server import SECRET
from tests.solver.agreement import move_key
from tests.solver.odd import ODD_RULES, solved
from yatzy import Refusal, Turn
from yatzy.play.daily.dealer import FIELD
from yatzy.play.daily.hindsight import best_possible
from yatzy.play.daily.puzzles import CLEAR_LEAD, MAX_PUZZLES
from yatzy.play.seeds import roll_dice

DAY = date(2027, 3, 1)
SMALL = [name for name, rules in ODD_RULES.items() if len(rules.categories) <= 6 and "packed" not in name]


def with_few_faces(schedule, *faces):
    return [[tuple(faces[face % len(faces)] for face in roll) for roll in rolls] for rolls in schedule]


@pytest.mark.parametrize("name", SMALL)
def test_the_best_possible_total_is_that_of_a_brute_force(loader, name):
    """With few faces, the dice are often all alike, and saved rolls leave the brute force small."""
    engine = solved(ODD_RULES[name])
    schedules = [with_few_faces(engine.dice(seed), 4, 6) for seed in "ab"]
    if engine.rules.saving:
        schedules[1] = with_few_faces(engine.dice("c"), 2, 2, 2, 2, 2, 6)
    elif engine.rules.dice < 6:
        schedules.append(engine.dice(name))
    for schedule in schedules:
        assert best_possible(engine.computer, schedule) == brute_force(engine, schedule)


def test_a_player_who_looks_ahead_reaches_it_and_is_exposed(engines):
    engine, flagged = engines["yatzy"], []
    for days in range(10):
        daily = engine.daily(SECRET, DAY + timedelta(days))
        challenge = daily.challenge()
        cheated = daily.verify(cheat(engine.rules, challenge.schedule))
        honest = daily.verify(computer_game(engine, days / 9, challenge.seed)[0])
        assert (cheated.totals.total, cheated.percentile) == (cheated.best_possible, 100)
        assert honest.luck_z < 4
        flagged.append(cheated.luck_z > 4)
    assert sum(flagged) >= 9


def test_no_game_is_above_the_best_possible(engine):
    daily = engine.daily(SECRET, DAY)
    verified = daily.verify(computer_game(engine, "optimal", daily.challenge().seed)[0])
    assert verified.totals.total <= verified.best_possible


def test_maxi_yatzy_without_a_table_has_neither_figure(engines):
    daily = engines["maxi-yatzy"].daily(SECRET, DAY)
    verified = daily.verify(computer_game(engines["maxi-yatzy"], "classic", daily.challenge().seed)[0])
    assert (verified.best_possible, verified.percentile) == (None, None)


@pytest.mark.parametrize("name", ["generala", "yatzy-sabotage"])
def test_the_percentile_is_among_every_hundredth_of_skill_on_the_same_dice(engines, name):
    daily = engines[name].daily(SECRET, "2027-03-02", "league")
    games = [computer_game(engines[name], skill, daily.challenge().seed) for skill in FIELD]
    totals = [card.total for _, card in games]
    for turns, card in games[::25]:
        below = sum(total < card.total for total in totals) + totals.count(card.total) / 2
        assert daily.verify(turns).percentile == round(100 * below / 101, 1)


def test_verify_takes_no_bought_roll_and_no_turn_without_rolls(engines):
    engine, daily = engines["yatzy"], engines["yatzy"].daily(SECRET, DAY)
    seed = daily.challenge().seed
    bought, _ = follow_advice(engine, "optimal", engine.scorecard(), engine.dice(seed, extra_rolls=1), buys=1)
    with pytest.raises(Refusal, match="extra_rolls: No roll can be bought in a daily"):
        daily.verify(bought)
    *turns, last = computer_game(engine, "optimal", seed)[0]
    with pytest.raises(Refusal, match=r"turns/14/rolls: .* every turn needs them"):
        daily.verify([*turns, Turn((), last.category, engine.review([*turns, last]).turns[-1].points)])


@pytest.mark.parametrize("name", ["yatzy", "yahtzee", "generala", "crag", "yatzy-sabotage", "poker-dice"])
def test_a_puzzle_has_one_clear_answer_which_is_not_the_tempting_move(engines, name):
    engine = engines[name]
    puzzles = engine.daily(SECRET, DAY).puzzles(8)
    difficulties = [puzzle.difficulty for puzzle in puzzles]
    assert (len(set(puzzles)), difficulties) == (8, sorted(difficulties))
    for puzzle in puzzles:
        position = engine.position(puzzle.dice, puzzle.rolls_left, puzzle.scorecard, declared=puzzle.declared)
        (best, second), greedy, beginner = (
            engine.advise_batch([position], limit=2)[0].options,
            engine.advise_batch([position], strategy="greedy")[0].best,
            engine.advise_batch([position], skill=0)[0].best,
        )
        assert second.loss >= CLEAR_LEAD
        assert move_key(greedy) != move_key(best)
        assert puzzle.difficulty == (pytest.approx(1 / beginner.loss, abs=0.001) if beginner.loss else 0)


def test_puzzles_differ_by_day_and_series_and_show_none_of_the_days_dice(engines):
    engine = engines["yatzy"]
    days = [engine.daily(SECRET, *each) for each in ((DAY,), (DAY + timedelta(1),), (DAY, "other"))]
    puzzles = [daily.puzzles(MAX_PUZZLES) for daily in days]
    assert len({puzzle for each in puzzles for puzzle in each}) >= 3 * MAX_PUZZLES - 2
    assert 0 < puzzles[0][0].difficulty < 0.1 < 0.5 < puzzles[0][-1].difficulty <= 1
    engine.computer.recent.clear()
    assert days[0].puzzles(MAX_PUZZLES) == puzzles[0]
    seed = days[0].challenge().seed
    assert not [
        each for each in puzzles[0] if each.dice == roll_dice(seed, len(each.scorecard.scores) + 1, 1, 5)
    ]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ((SECRET, "today"), "date"),
        ((SECRET, datetime(2027, 3, 1, 23)), "date"),
        ((SECRET, DAY, "Cup"), "series"),
        ((None, DAY), "secret"),
        (("", DAY), "secret"),
        (("\ud800" * 32, DAY), "secret"),
    ],
)
def test_a_bad_day(engines, arguments, name):
    with pytest.raises(Refusal, match=f"^{name}: "):
        engines["yatzy"].daily(*arguments)
