import random

import msgspec
import numpy as np
import pytest
from msgspec.structs import asdict

from tests.play.fairness import assert_fair, assert_uniform
from tests.play.players import follow_advice
from tests.rules.cards import card_of, lowest_scores, random_game
from yatzy import Engine
from yatzy.play.simulation import Player
from yatzy.play.strategies import STRATEGIES
from yatzy.rules.scorecard import Scorecard


def simulate(engine, players, games, seed, target=None, threads=1):
    return Engine(engine.computer, threads).simulate(games, players, seed=seed, target=target)


def as_plain(result):
    return msgspec.to_builtins(result, enc_hook=np.ndarray.tolist)


def cards_of_a_game(rules):
    return [Scorecard(rules), *(card for _, _, card in random_game(rules, random.Random(3)))]


def served_wins(rules, dealt, games):
    """By player and game: whether theirs was the first of all first rolls to win at once."""
    wins = np.zeros((len(dealt), games), int)
    for turn in range(max(map(len, dealt))):
        for seat, dice in enumerate(dealt):
            for game, rolls in enumerate(dice[turn] if turn < len(dice) else ()):
                points = zip(rules.categories, rules.points[tuple(sorted(rolls[0]))], strict=True)
                wins[seat, game] |= not wins[:, game].any() and any(c.wins_if_served and p for c, p in points)
    return wins


def test_a_simulation_reports_the_games_that_advice_would_play(engine, dealt):
    """From the middle of a game, or the start of a short one, with more games than the kernel has lanes."""
    games, rules = 18, engine.rules
    cards = cards_of_a_game(rules)
    starts = [cards[max(0, len(cards) - 1 - turns_left)] for turns_left in (2, 3, 1, 2)]
    players, target = list(map(Player, STRATEGIES, starts)), cards[-2].total
    result = simulate(engine, players, games, "seed", target)
    ends = [
        [
            follow_advice(engine, player.strategy, player.scorecard, game)[1]
            for game in zip(*dice, strict=True)
        ]
        for player, dice in zip(players, dealt, strict=True)
    ]
    totals = np.array([[card.total for card in own] for own in ends])
    standings = totals + served_wins(rules, dealt, games) * 10**6
    wins = [(own > np.delete(standings, i, axis=0).max(axis=0)).mean() for i, own in enumerate(standings)]
    assert result.tie_rate == pytest.approx(1 - sum(wins))
    for summary, own, scores, win_rate in zip(result.players, ends, totals, wins, strict=True):
        assert summary.totals.tolist() == scores.tolist()
        assert [bar.score for bar in summary.histogram for _ in range(bar.games)] == sorted(scores)
        for name, value in summary.percentiles.items():
            assert value == np.percentile(scores, int(name[1:]), method="inverted_cdf")
        expected = {
            "mean": scores.mean(),
            "std_dev": scores.std(ddof=1),
            "standard_error": scores.std(ddof=1) / games**0.5,
            "bonus_rate": np.mean([card.totals.upper_bonus > 0 for card in own]),
            "win_rate": win_rate,
            "target_rate": (scores >= target).mean(),
        }
        assert {key: getattr(summary, key) for key in expected} == pytest.approx(expected, abs=1e-4)
        for name in rules.index:
            points = np.array([card.scores[name] for card in own])
            expected = {"mean": points.mean(), "hit_rate": (points > 0).mean()}
            assert asdict(summary.categories[name]) == pytest.approx(expected, abs=1e-4)


def test_optimal_play_averages_the_tables_value_from_any_card(engine):
    cards = cards_of_a_game(engine.rules)
    players = [Player("optimal", card) for card in (cards[0], cards[len(cards) // 2])]
    for player, summary in zip(players, simulate(engine, players, 4000, "seed").players, strict=True):
        error = 4 * summary.standard_error + 0.001
        assert summary.mean == pytest.approx(engine.expected_score(player.scorecard), abs=error)


def test_a_finished_card_keeps_its_total(engine):
    card = cards_of_a_game(engine.rules)[-1]
    result = simulate(engine, [Player("optimal", card), Player("greedy", card)], 20, "seed", card.total)
    assert result.tie_rate == 1
    for summary in result.players:
        assert [(bar.score, bar.games) for bar in summary.histogram] == [(card.total, 20)]
        assert (summary.std_dev, summary.win_rate, summary.target_rate) == (0, 0, 1)


def test_the_chance_to_win_with_a_last_yatzy(engines):
    rules = engines["yatzy"].rules
    needs_yatzy = card_of(rules, lowest_scores(rules, "yatzy"))
    leader = card_of(rules, lowest_scores(rules) | {"chance": 30})
    result = simulate(
        engines["yatzy"], [Player("optimal", needs_yatzy), Player("greedy", leader)], 200_000, "seed"
    )
    assert result.players[0].win_rate == pytest.approx(2_783_176 / 6**10, abs=0.0015)


@pytest.mark.parametrize("name", ["yatzy", "yahtzee", "yatzy-sabotage", "maxi-yatzy"])
def test_a_seed_gives_the_same_result_on_any_number_of_threads(engines, name):
    engine = engines[name]
    players = [*map(Player, engine.strategies[:2])]
    alone = as_plain(simulate(engine, players, 333, "seed"))
    for threads in 2, 5, 40:  # each takes its share as one step
        assert as_plain(simulate(engine, players, 333, "seed", threads=threads)) == alone
    assert as_plain(simulate(engine, players, 333, "other"))["players"] != alone["players"]


@pytest.mark.parametrize("name", ["yatzy", "maxi-yatzy-no-saving"])
def test_simulated_dice_are_fair_and_each_player_has_their_own(engines, name, dealt):
    simulate(engines[name], [Player("greedy")] * 2, 10_000, "seed")
    first, second = (np.stack(turns, axis=1) for turns in dealt)
    assert len(np.unique(first.reshape(len(first), -1), axis=0)) == 10_000
    assert_fair(first)
    assert_uniform(first.ravel(), second.ravel())
