import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from tests.play.players import computer_game, follow_advice
from tests.rules.cards import legal_points, random_positions
from tests.server import ROOT
from yatzy.play.games import SCORED, Games
from yatzy.play.positions import Start, pack_dice
from yatzy.play.seeds import schedule
from yatzy.play.simulation import Player
from yatzy.play.strategies import MARGINS, STRATEGIES, WITHOUT_TABLE
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard


@pytest.fixture(scope="module")
def figures(engines):
    """What docs/strategies.md measures."""
    return {
        player.strategy: player
        for player in engines["yatzy"].simulate(100_000, map(Player, STRATEGIES), seed="docs").players
    }


def test_each_strategy_has_its_strength(figures):
    optimal, classic = figures["optimal"], figures["classic"]
    assert optimal.mean == pytest.approx(248.44, abs=3 * optimal.standard_error)
    assert optimal.std_dev == pytest.approx(38.5, abs=0.3)
    assert optimal.bonus_rate == pytest.approx(0.898, abs=0.005)
    assert optimal.categories["yatzy"].hit_rate == pytest.approx(0.388, abs=0.005)
    assert classic.mean == pytest.approx(235, abs=2)
    assert classic.bonus_rate == pytest.approx(0.65, abs=0.05)
    assert classic.categories["yatzy"].hit_rate == pytest.approx(0.38, abs=0.03)
    assert figures["casual"].mean == pytest.approx(210, abs=3)
    assert 168 <= figures["greedy"].mean <= 178


def test_the_manual_gives_these_figures(figures):
    page = (ROOT / "docs/strategies.md").read_text("utf-8")
    for name, player in figures.items():
        rates = player.bonus_rate, player.categories["yatzy"].hit_rate
        cells = [f"{getattr(player, key):.1f}" for key in ("mean", "std_dev")] + [
            f"{rate:.1%}" for rate in rates
        ]
        assert re.findall(rf"^\| `{name}` \| ([\d.].*) \|$", page, re.M) == [" | ".join(cells)]


def test_casual_never_throws_away_a_yatzy(engine):
    """A double Generala counts only once it can score."""

    def places(position):
        return {name for name, points in legal_points(position).items() if points} & {*rules.ids(rules.yatzy)}

    rules = engine.rules
    alike = [
        replace(position, dice=(face,) * rules.dice)
        for position in random_positions(rules, 300)
        for face in range(1, 7)
    ]
    yatzies = list(filter(places, alike))
    assert bool(yatzies) == bool(rules.yatzy)
    advised = engine.advise_batch(yatzies, strategy="casual") if yatzies else ()
    for position, advice in zip(yatzies, advised, strict=True):
        assert advice.best.category in places(position)


def test_casuals_other_mistakes_are_small(engine):
    positions = [p for p in random_positions(engine.rules, 300) if len(set(p.dice)) > 1]
    losses = [advice.best.loss for advice in engine.advise_batch(positions, strategy="casual")]
    assert max(losses) <= MARGINS["casual"] + 0.001


@pytest.mark.parametrize("name", ["yatzy", "yahtzee", "yacht", "kniffel"])
def test_casual_keeps_a_hand_that_the_dice_have_made(engines, name):
    """On the cards of its own games."""
    engine, rules, kept = engines[name], engines[name].rules, 0
    hands = {
        (1, 2, 3, 4, 5): "small_straight",
        (2, 3, 4, 5, 6): "large_straight",
        (4, 4, 4, 6, 6): "full_house",
    }
    if name in ("yahtzee", "kniffel"):
        hands |= {(1, 2, 3, 4, 5): "large_straight", (2, 3, 4, 5, 5): "small_straight"}
    for seed in range(20):
        card = Scorecard(rules)
        while card.turns_left:
            for (dice, hand), rolls_left in product(hands.items(), (1, 2)):
                if hand not in card.scores:
                    best = engine.advise(dice, rolls_left, card, strategy="casual").best
                    assert best.points if best.action == "score" else best.keep == (2, 3, 4, 5), (
                        card,
                        dice,
                        best,
                    )
                    kept += 1
            card = engine.computer_turn(card, seed=str(seed), strategy="casual").scorecard
    assert kept > 500


def test_casual_aims_for_the_only_category_that_it_may_play(engines):
    engine = engines["yatzy-forced"]
    position = Position(Scorecard(engine.rules), (1, 1, 5, 5, 6), 2)
    assert engine.advise_batch([position], strategy="casual")[0].best.keep == (1, 1)


def test_greedy_holds_the_most_of_a_kind_and_takes_the_most_points(engines):
    engine = engines["yatzy"]
    positions = random_positions(engine.rules, 1000)
    for position, advice in zip(positions, engine.advise_batch(positions, strategy="greedy"), strict=True):
        count, face = max((count, face) for face, count in Counter(position.dice).items())
        points = legal_points(position)
        if position.rolls_left and count < 5:
            assert advice.best.keep == (face,) * count
        else:
            assert advice.best.points == max(points.values())


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_computer_turns_play_what_advice_says(engine, strategy):
    card = Scorecard(engine.rules)
    for seed in "one", "two":
        advised = follow_advice(engine, strategy, card, schedule(engine.rules, seed))
        assert computer_game(engine, strategy, seed) == advised


@pytest.mark.parametrize("strategy", WITHOUT_TABLE)
def test_maxi_is_played_without_a_table(engines, strategy):
    engine = engines["maxi-yatzy"]
    advised = follow_advice(engine, strategy, Scorecard(engine.rules), schedule(engine.rules, "maxi"))
    assert computer_game(engine, strategy, "maxi") == advised


@pytest.mark.parametrize("name", ["yatzy-preselect", "yatzy-sabotage"])
def test_the_computer_plays_the_category_that_is_declared_for_it(engines, name):
    engine = engines[name]
    for category in engine.rules.index:
        assert engine.computer_turn(seed="seed", declared=category).category == category


@pytest.mark.parametrize("strategy", [*STRATEGIES, 0.3])
def test_no_strategy_sees_dice_that_have_not_been_rolled(engine, strategy):
    """Game n has one game's dice up to its nth roll, and others after it. So far they must play alike."""

    def packed(*seeds):
        """By turn, roll and game."""
        turns = zip(*map(engine.dice, seeds), strict=True)
        return [np.array([[*map(pack_dice, rolls)] for rolls in zip(*turn, strict=True)]) for turn in turns]

    def moves(dice):
        """A hold's places, or a score, which is above SCORED."""
        games = Games(
            engine.computer, engine.computer.strategy(strategy), Start(engine.scorecard()), dice[0].shape[1]
        )
        played = []
        for rolls in dice:
            held = games.play_turn(lambda positions, rolls=rolls: rolls.take(positions["game"], axis=1))
            in_any_order = np.where(held == SCORED, games.positions["move"], held)
            played.append(in_any_order[:, np.argsort(games.positions["game"])])
        return played

    own = packed("seen")
    seen = moves(own)
    made = [(turn, roll) for turn, each in enumerate(seen) for roll in range(np.argmax(each > SCORED) + 1)]
    dice = packed(*(f"unseen-{n}" for n in range(len(made))))
    for n, (turn, roll) in enumerate(made):
        dice[turn][roll, n:] = own[turn][roll]
    played = moves(dice)
    for n, (turn, roll) in enumerate(made):
        assert set(played[turn][roll, n:]) == set(seen[turn][roll])
