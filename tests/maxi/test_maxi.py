"""`make test-maxi ARGS=-rP` shows the figures that these tests print."""

import json
import random

import pytest

from tests.maxi.conftest import DATA_DIR
from tests.play.players import computer_game
from tests.rules.cards import card_of, lowest_scores
from tests.server import Server
from tests.slow_solver import GAMES, UPPER, SlowSolver
from tests.solver.agreement import assert_agrees
from tests.solver.values import MAXI
from yatzy.api.writing import as_json
from yatzy.rules.position import Position

LAST_TURNS = [
    ("sixes",),
    ("ones",),
    ("maxi_yatzy",),
    ("fours", "tower"),
    ("twos", "fives"),
    ("threes", "full_straight", "chance"),
    ("ones", "sixes", "maxi_yatzy"),
    ("three_pairs", "villa", "full_house"),
]


def upper_scores(faces, total, rng):
    """Points for these faces that add up to `total`, or to the nearest that was drawn."""
    draws = ({UPPER[face - 1]: face * rng.randint(1, 6) for face in faces} for _ in range(3000))
    return min(draws, key=lambda scores: abs(sum(scores.values()) - total))


def late_positions(rules):
    """The bonus is earned, just needed, hard to reach or lost, with every count of saved rolls."""
    rng = random.Random(1)
    for still_open in LAST_TURNS:
        filled = [face for face, name in enumerate(UPPER, 1) if name not in still_open]
        one_of_each = 21 - sum(filled)
        for needed in {0, 1, 3 * one_of_each, 4 * one_of_each + 1, 6 * one_of_each, 6 * one_of_each + 1}:
            scores = lowest_scores(rules, *still_open)
            scores |= upper_scores(filled, rules.upper_bonus.threshold - needed, rng)
            for saved in range(2 * len(scores) + 1) if rules.saving else [0] * 10:
                card = card_of(rules, scores, saved_rolls=saved)
                dice = tuple(rng.choices(range(1, 7), k=6))
                yield Position(card, dice, rng.choice([card.rolls - 1, rng.randrange(card.rolls)]))


@pytest.mark.parametrize(("name", "value"), MAXI.items())
def test_a_build_finds_the_known_value_within_its_disk_and_memory(builds, name, value):
    report, peak_bytes = builds[name]
    print(report, f"peak memory {peak_bytes / 1e9:.2f} GB" if report["solve_seconds"] else "reused")
    (table,) = DATA_DIR.glob(f"tables/{name}.*")
    assert report["expected_score"] == pytest.approx(value, abs=0.002)
    assert report["bytes"] == table.stat().st_size <= 2e9
    assert peak_bytes <= 4e9


def test_moves_agree_with_the_slow_solver(engine):
    positions = list(late_positions(engine.rules))
    assert {position.scorecard.saved_rolls for position in positions} == set(
        range(39 if engine.rules.saving else 1)
    )
    assert_agrees(engine, SlowSolver(GAMES[engine.rules.id]), positions, 0.005)


def test_simulated_games_average_the_tables_value(engine):
    (summary,) = engine.simulate(200_000, seed="maxi").players
    print({key: getattr(summary, key) for key in ("mean", "standard_error", "std_dev", "bonus_rate")})
    value = engine.expected_score()
    assert summary.mean == pytest.approx(value, abs=3 * summary.standard_error)


def test_a_real_server_plays_and_reviews_a_game(maxi_engines):
    def post(path, **body):
        response = server.post(f"/v1/{path}", {"ruleset": "maxi-yatzy", **body})
        assert response.ok, response.text
        return response.json()

    with Server(DATA_DIR, workers=2) as server:
        scorecard, turns, saved = {}, [], []
        for _ in range(20):
            turn = post("computer-turn", scorecard=scorecard, seed="maxi")
            for made, roll in enumerate(turn["rolls"], 1):
                rolls_left = 3 + scorecard.get("saved_rolls", 0) - made
                best = post("advice", scorecard=scorecard, dice=roll["dice"], rolls_left=rolls_left)["best"]
                assert best.get("hold") == roll["hold"]
            assert best["category"] == turn["category"]
            scorecard = turn["scorecard"]
            saved.append(scorecard["saved_rolls"])
            turns.append({"rolls": turn["rolls"], "category": turn["category"]})
        review = post("reviews", turns=turns, seed="maxi")

    assert max(saved) > 2
    assert turns == json.loads(as_json(computer_game(maxi_engines["maxi-yatzy"], "optimal", "maxi")[0]))
    assert (review["complete"], review["loss"]) == (True, 0)
    assert MAXI["maxi-yatzy"] + review["luck"] == pytest.approx(turn["totals"]["total"], abs=0.005)
