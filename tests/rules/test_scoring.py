from itertools import product

import pytest

from tests.rules.cards import RULESETS, card_of, legal_points, lowest_scores, random_positions
from tests.slow_solver import GAMES, UPPER, SlowSolver, points_of
from yatzy.api.cards import card_json, read_card
from yatzy.errors import Refusal
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard


def score(card, dice, category):
    result = Position(card, tuple(map(int, dice))).score(category)
    return result.points, result.scorecard


def test_the_slow_solver_knows_every_built_in():
    assert RULESETS.keys() == GAMES.keys()


@pytest.mark.parametrize("name", RULESETS)
def test_every_roll_scores_as_the_slow_solver_says(name):
    rules, game = RULESETS[name], GAMES[name]
    assert list(rules.index) == list(game.categories)
    assert len(rules.points) == {5: 252, 6: 462}[game.dice]
    for roll, points in rules.points.items():
        assert points == tuple(points_of(category, roll) for category in game.categories.values()), roll


@pytest.mark.parametrize("name", ["yatzy", "yahtzee", "yacht"])
def test_the_order_of_the_dice_does_not_matter(name):
    card, categories = Scorecard(RULESETS[name]), GAMES[name].categories
    for dice in product(range(1, 7), repeat=5):
        roll = tuple(sorted(dice))
        expected = {name: points_of(category, roll) for name, category in categories.items()}
        assert legal_points(Position(card, dice)) == expected, dice


@pytest.mark.parametrize("name", RULESETS)
def test_legal_categories_and_jokers_are_as_the_slow_solver_says(name):
    rules, slow = RULESETS[name], SlowSolver(GAMES[name])
    for position in random_positions(rules, 1000 if rules.joker else 100):
        card, found = position.scorecard, {}
        for category in legal_points(position):
            result = position.score(category)
            found[category] = result.points, result.scorecard.extra_bonus - card.extra_bonus
        assert found == slow.placements(card_json(card), position.dice, position.declared), position
        assert card.total == slow.total(card_json(card))


@pytest.mark.parametrize(
    ("name", "dice", "category", "points"),
    [
        ("yatzy", "55556", "three_of_a_kind", 15),
        ("yatzy", "55556", "four_of_a_kind", 20),
        ("yatzy", "55556", "two_pairs", 0),
        ("yatzy", "12245", "two_pairs", 0),
        ("yatzy", "33366", "one_pair", 12),
        ("yatzy", "44444", "full_house", 0),
        ("yahtzee", "55556", "three_of_a_kind", 26),
        ("yahtzee", "55556", "four_of_a_kind", 26),
        ("yahtzee", "12334", "small_straight", 30),
        ("yahtzee", "34466", "small_straight", 0),
        ("yahtzee", "44444", "full_house", 0),
        ("yacht", "55556", "four_of_a_kind", 20),
        ("maxi-yatzy", "344666", "full_house", 26),
        ("maxi-yatzy", "666622", "three_pairs", 0),
        ("maxi-yatzy", "666622", "full_house", 22),
        ("maxi-yatzy", "555666", "full_house", 28),
        ("maxi-yatzy", "444441", "five_of_a_kind", 20),
    ],
)
def test_easily_mistaken_scores(name, dice, category, points):
    assert score(Scorecard(RULESETS[name]), dice, category)[0] == points


def test_a_struck_yahtzee_still_makes_a_joker_but_earns_no_extra_bonus():
    points, card = score(card_of(RULESETS["yahtzee"], {"yahtzee": 0, "fours": 8}), "44444", "large_straight")
    assert (points, card.extra_bonus) == (40, 0)


def test_the_extra_bonus_does_not_count_toward_the_upper_bonus():
    _, card = score(card_of(RULESETS["yahtzee"], {"yahtzee": 50}), "66666", "sixes")
    totals = card.totals
    assert [getattr(totals, key) for key in ("upper", "upper_bonus", "extra_bonus", "total")] == [
        30,
        0,
        100,
        180,
    ]


@pytest.mark.parametrize(("ones", "bonus", "needed"), [(2, 0, 1), (3, 50, 0), (4, 50, 0)])
def test_the_bonus_is_earned_at_the_threshold_and_counted_once(ones, bonus, needed):
    scores = {name: 3 * face for face, name in enumerate(UPPER, 1)} | {"ones": ones}
    totals = card_of(RULESETS["yatzy"], scores).totals
    assert (totals.upper_bonus, totals.total) == (bonus, 60 + ones + bonus)
    assert (totals.bonus_needed, totals.bonus_possible) == (needed, bool(bonus))


@pytest.mark.parametrize(
    ("name", "total"), [("yatzy", 374), ("maxi-yatzy", 649), ("yacht", 297), ("yahtzee-no-extras", 375)]
)
def test_a_perfect_card(name, total):
    rules = RULESETS[name]
    card = Scorecard(rules)
    for category, i in rules.index.items():
        _, card = score(card, max(rules.points, key=lambda roll: rules.points[roll][i]), category)
    assert (card.total, card.turns_left) == (total, 0)


def test_thirteen_yahtzees_total_1575():
    rules = RULESETS["yahtzee"]
    card = Scorecard(rules)
    for category in dict.fromkeys(["yahtzee", *rules.index]):
        face = UPPER.index(category) + 1 if category in UPPER else 6
        _, card = score(card, [face] * 5, category)
    assert read_card(rules, card_json(card)).total == 1575


@pytest.mark.parametrize("category", ["", "Ones", "yatzi", 0, None])
def test_a_category_must_be_named_exactly(category):
    with pytest.raises(Refusal):
        RULESETS["yatzy"].find(category)


def test_a_finished_card_takes_no_more_points():
    rules = RULESETS["yatzy"]
    with pytest.raises(Refusal, match="game is over"):
        score(card_of(rules, lowest_scores(rules)), "12345", "chance")
