import numpy as np
import pytest

from tests.rules.cards import card_of, lowest_scores, random_positions
from tests.slow_solver import SlowSolver
from tests.solver.odd import SLOW_GAMES
from yatzy.api.cards import card_json


class GoingFor(SlowSolver):
    """Only one category counts, and only in this turn."""

    def __init__(self, game, category, worth):
        super().__init__(game)
        self.category, self.worth = category, worth

    def total(self, scorecard):
        return 0

    def _scored(self, card, category, points, extra, rolls_left):
        return self.worth(points) * (category == self.category)


def odds_of(engine, dice, rolls_left, card=None, declared=None):
    options = engine.categories(dice, card, declared=declared, rolls_left=rolls_left, odds=True)
    return {option.id: option.odds for option in options}


def test_known_odds(engines):
    odds = odds_of(engines["yatzy"], [5, 2, 3, 4, 5], 2)
    straight, sixes = odds["large_straight"], odds["sixes"]
    assert (straight.hold, straight.keep) == ((0, 1, 2, 3), (2, 3, 4, 5))
    assert (straight.chance, straight.expected_points) == pytest.approx((11 / 36, 20 * 11 / 36), abs=5e-5)
    assert (sixes.keep, sixes.chance) == ((), pytest.approx(1 - (5 / 6) ** 10, abs=1e-6))
    assert (odds["fives"].keep, odds["chance"].keep) == ((5, 5), (5, 5))


def test_dice_that_rolling_cannot_help_are_all_held(engines):
    rules = engines["yatzy"].rules
    odds = odds_of(
        engines["yatzy"], [6, 2, 3, 4, 5], 1, card_of(rules, lowest_scores(rules, "large_straight"))
    )
    assert (odds.pop("large_straight").hold, set(odds.values())) == ((0, 1, 2, 3, 4), {None})


def test_odds_agree_with_the_slow_solver(engine):
    game = SLOW_GAMES[engine.rules.id]
    for position in random_positions(engine.rules, 3):
        card, dice, left, declared = position.scorecard, position.dice, position.rolls_left, position.declared
        for name, odds in odds_of(engine, dice, left, card, declared).items():
            assert (odds is None) == (name in card.scores)
            if odds:
                chances, means = (
                    GoingFor(game, name, worth).options(card_json(card), dice, left, declared)
                    for worth in (np.sign, int)
                )
                assert odds.chance == pytest.approx(max(chances.values()), abs=2e-6)
                assert odds.expected_points == pytest.approx(max(means.values()), abs=2e-4)
                held_for = (
                    means if engine.rules.categories[engine.rules.index[name]].section == "upper" else chances
                )
                move = odds.keep if len(odds.keep) < game.dice else name
                assert held_for.get(move, 0) == pytest.approx(max(held_for.values()), abs=2e-4)
