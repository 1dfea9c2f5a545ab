import re
from collections import Counter

import numpy as np
import pytest

from tests.play.players import computer_game, follow_advice
from tests.rules.cards import legal_points, random_positions
from tests.server import ROOT
from tests.solver.agreement import move_key
from yatzy import Player, Refusal

TENTHS = [tenth / 10 for tenth in range(11)]


def ladder(engine, games):
    return [engine.simulate(games, [Player(skill=skill)], seed="docs").players[0].mean for skill in TENTHS]


def test_skill_rises_evenly_from_a_beginner_to_perfect_play(engines):
    means = ladder(engines["yatzy"], 30_000)
    assert means[0] < 190
    assert means[-1] == pytest.approx(248.44, abs=0.7)
    assert 5 < min(np.diff(means)) < max(np.diff(means)) < 7
    (published,) = re.findall(
        r"^\| `yatzy` \| (\d.*) \|$", (ROOT / "docs/strategies.md").read_text("utf-8"), re.M
    )
    assert [*map(float, published.split(" | "))] == pytest.approx(means, abs=1.2)


def test_skill_1_is_optimal(engine):
    assert computer_game(engine, 1, "seed") == computer_game(engine, "optimal", "seed")


def test_it_plays_for_a_goal_as_optimal_does(engines):
    engine = engines["yatzy-forced"]
    skilled, optimal = (
        follow_advice(engine, each, engine.scorecard(), engine.dice("goal")[:2], target=200)
        for each in (1, "optimal")
    )
    assert skilled == optimal


def test_a_skill_makes_the_same_moves_in_advice_and_in_its_turns(engine):
    for skill in 0, 0.55:
        advised = follow_advice(engine, skill, engine.scorecard(), engine.dice("seed"))
        assert computer_game(engine, skill, "seed") == advised


def test_a_stronger_player_makes_only_mistakes_that_a_weaker_one_makes_too(engine):
    positions = random_positions(engine.rules, 200)
    moves = [
        [advice.best for advice in engine.advise_batch(positions, skill=skill)] for skill in (0, 0.4, 0.8)
    ]
    for beginners, middling, strong in zip(*moves, strict=True):
        assert not middling.loss or middling == beginners
        assert not strong.loss or strong == middling


def test_no_mistake_is_absurd(engine):
    """It writes no zero while points are on offer, nor a lone die beside several, and holds none in vain."""
    rules, positions = engine.rules, random_positions(engine.rules, 300)
    for position, advice in zip(positions, engine.advise_batch(positions, skill=0), strict=True):
        move, points = advice.best, legal_points(position)
        if not move.loss:
            continue
        assert len(set(position.dice)) > 1
        if move.action == "score":
            assert move.points or not any(points.values()), position
            upper = {name: rules.categories[rules.index[name]].pattern.face for name in points}
            alike = {name: position.dice.count(face) for name, face in upper.items() if face and points[name]}
            assert alike.get(move.category) != 1 or max(alike.values()) == 1, position
        elif move.keep:
            containing = [row for roll, row in rules.points.items() if not Counter(move.keep) - Counter(roll)]
            assert any(row[rules.index[name]] for row in containing for name in points), position


@pytest.mark.parametrize(
    ("dice", "rolls_left", "still_open", "move"),
    [
        ("44445", 0, None, "four_of_a_kind"),  # and not towards the bonus
        ("11116", 0, ("ones", "sixes"), "ones"),
        ("33555", 0, None, "full_house"),
        ("23445", 2, None, (4, 4)),
        ("23456", 2, None, "large_straight"),
        ("23455", 2, ("small_straight", "large_straight"), (2, 3, 4, 5)),
        ("56666", 0, ("sixes", "chance"), "sixes"),
        ("12346", 0, ("one_pair", "yatzy"), "one_pair"),  # as it still hopes for a Yatzy
    ],
)
def test_a_beginner_plays_what_people_do(engines, dice, rolls_left, still_open, move):
    engine = engines["yatzy"]
    lowest = {name: min(engine.rules.possible_points[i]) for name, i in engine.rules.index.items()}
    card = engine.scorecard(
        {name: points for name, points in lowest.items() if still_open and name not in still_open}
    )
    assert move_key(engine.advise([*map(int, dice)], rolls_left, card, skill=0).best) == move


def test_an_expert_never_blunders(engines):
    engine = engines["yatzy"]
    positions = random_positions(engine.rules, 3000)
    worst = [
        max(each.best.loss for each in engine.advise_batch(positions, skill=skill)) for skill in (0, 0.9)
    ]
    assert worst[1] < 23 < 40 < worst[0]


@pytest.mark.parametrize("skill", [-0.01, 1.01, float("nan"), float("inf"), True, "0.5", [1]])
def test_a_bad_skill(engines, skill):
    with pytest.raises(Refusal, match=r"^skill: Must be a number from 0 to 1"):
        engines["yatzy"].advise([1] * 5, 0, skill=skill)


def test_a_skill_takes_the_place_of_a_strategy_and_needs_the_table(engines):
    with pytest.raises(Refusal, match="not both"):
        engines["yatzy"].computer_turn(strategy="optimal", skill=1)
    with pytest.raises(Refusal, match=r"^skill: A skill needs the table of maxi-yatzy"):
        engines["maxi-yatzy"].computer_turn(skill=0.5)
