import hashlib

import numpy as np
import pytest

from tests.play.fairness import assert_fair
from tests.rules.cards import RULESETS
from yatzy.play.seeds import roll_dice, schedule


def test_the_example_seed():
    dice = schedule(RULESETS["yatzy"], "example")
    assert (dice[0][0], dice[0][1], dice[14][2]) == ((5, 4, 1, 4, 1), (3, 1, 5, 5, 4), (5, 4, 6, 1, 5))


@pytest.mark.parametrize("count", range(2, 7))
def test_dice_follow_the_published_formula(count):
    for turn in range(1, 21):
        n = int(hashlib.sha256(f"a.B:-_9:{turn}:{2 * turn}".encode()).hexdigest(), 16)
        assert roll_dice("a.B:-_9", turn, 2 * turn, count) == tuple(n // 6**i % 6 + 1 for i in range(count))


def test_a_schedule_lists_every_roll_that_saving_allows():
    assert [len(rolls) for rolls in schedule(RULESETS["maxi-yatzy"], "example")] == list(range(3, 42, 2))


def test_faces_are_uniform_by_position_roll_and_turn():
    assert_fair(np.array([schedule(RULESETS["maxi-yatzy-no-saving"], f"game-{n}") for n in range(4000)]))


def test_a_slightly_loaded_die_would_be_noticed():
    dice = np.random.default_rng(1).integers(1, 7, (4000, 20, 3, 6))
    assert_fair(dice)
    dice[::10, 7, 1, 4] = 6
    with pytest.raises(AssertionError):
        assert_fair(dice)
