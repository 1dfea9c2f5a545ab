from itertools import product

import pytest

from tests.rules.cards import RULESETS, card_of, legal_points, lowest_scores, random_positions
from tests.slow_solver import GAMES, UPPER, SlowSolver, points_of
from tests.solver.odd import EVERY_RULESET, SLOW_GAMES, load_files
from yatzy.api.cards import card_json, read_card
from yatzy.errors import Refusal
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard


def score(card, dice, category, rolls_left=0):
    result = Position(card, tuple(map(int, dice)), rolls_left).score(category)
    return result.points, result.scorecard


def test_the_slow_solver_knows_every_built_in():
    assert RULESETS.keys() == GAMES.keys()


@pytest.mark.parametrize("name", EVERY_RULESET)
def test_every_roll_scores_as_the_slow_solver_says(name):
    rules, game = EVERY_RULESET[name], SLOW_GAMES[name]
    assert list(rules.index) == list(game.categories)
    assert len(rules.points) == {2: 21, 3: 56, 4: 126, 5: 252, 6: 462}[game.dice]
    for roll, points in rules.points.items():
        assert points == tuple(points_of(category, roll) for category in game.categories.values()), roll


@pytest.mark.parametrize("name", ["yatzy", "yahtzee", "yacht"])
def test_the_order_of_the_dice_does_not_matter(name):
    card, categories = Scorecard(RULESETS[name]), GAMES[name].categories
    for dice in product(range(1, 7), repeat=5):
        roll = tuple(sorted(dice))
        expected = {name: points_of(category, roll) for name, category in categories.items()}
        assert legal_points(Position(card, dice)) == expected, dice


@pytest.mark.parametrize("rules", EVERY_RULESET.values(), ids=EVERY_RULESET)
def test_legal_categories_and_jokers_are_as_the_slow_solver_says(rules):
    slow = SlowSolver(SLOW_GAMES[rules.id])
    for position in random_positions(rules, 1000 if rules.joker else 100):
        card, found = position.scorecard, {}
        for category in legal_points(position):
            result = position.score(category)
            found[category] = result.points, result.scorecard.extra_bonus - card.extra_bonus
        assert found == slow.placements(
            card_json(card), position.dice, position.rolls_left, position.declared
        ), position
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
        ("generala", "34561", "straight", 20),
        ("generala", "12456", "straight", 0),
        ("generala", "44444", "four_of_a_kind", 40),
        ("generala", "44444", "full_house", 0),
        ("yacht-dice", "44444", "full_house", 20),
        ("yacht-dice", "44444", "four_of_a_kind", 20),
        ("yacht-dice", "55556", "four_of_a_kind", 26),
        ("yacht-dice", "55556", "full_house", 0),
        ("yacht-dice", "13456", "small_straight", 15),
        ("yacht-dice", "13456", "large_straight", 0),
        ("crag", "553", "crag", 50),
        ("crag", "553", "thirteen", 26),
        ("crag", "652", "crag", 0),
        ("crag", "652", "thirteen", 26),
        ("crag", "554", "crag", 0),
        ("crag", "531", "odd_straight", 20),
        ("crag", "234", "low_straight", 0),
    ],
)
def test_easily_mistaken_scores(name, dice, category, points):
    assert score(Scorecard(RULESETS[name]), dice, category)[0] == points


@pytest.mark.parametrize(
    "ranks",
    [
        pytest.param({"12346": 1, "12356": 2, "12456": 3, "13456": 4}, id="nothing"),
        pytest.param({"11234": 5, "11456": 14, "22134": 15, "66345": 64}, id="one pair"),
        pytest.param({"22113": 65, "22116": 68, "33112": 69, "66554": 124}, id="two pairs"),
        pytest.param({"11123": 125, "11156": 134, "22213": 135, "66654": 184}, id="three alike"),
        pytest.param({"12345": 185, "23456": 186}, id="straight"),
        pytest.param({"11122": 187, "11166": 191, "22211": 192, "66655": 216}, id="full house"),
        pytest.param({"11112": 217, "11116": 221, "22221": 222, "66665": 246}, id="four alike"),
        pytest.param({"11111": 247, "66666": 252}, id="five alike"),
    ],
)
def test_poker_hands_have_their_ranks(ranks):
    assert {dice: score(Scorecard(RULESETS["poker-dice"]), dice, "hand")[0] for dice in ranks} == ranks


@pytest.mark.parametrize(
    ("dice", "category", "served", "later"),
    [
        ("34561", "straight", 25, 20),
        ("22333", "full_house", 35, 30),
        ("66662", "four_of_a_kind", 45, 40),
        ("66666", "generala", 50, 50),
        ("66662", "full_house", 0, 0),
        ("66662", "sixes", 24, 24),
    ],
)
def test_a_hand_is_served_only_on_the_first_roll(dice, category, served, later):
    card = Scorecard(RULESETS["generala"])
    assert [score(card, dice, category, rolls_left)[0] for rolls_left in (2, 1, 0)] == [served, later, later]


def test_only_rules_with_served_hands_ask_for_rolls_left(engines):
    dice = [1, 2, 3, 4, 5]
    for ask in lambda engine: engine.categories(dice), lambda engine: engine.score(dice, "ones"):
        assert ask(engines["yacht-dice"])
        with pytest.raises(Refusal) as raised:
            ask(engines["generala"])
        assert (raised.value.code, raised.value.path) == ("invalid-request", ("rolls_left",))
    assert engines["generala"].score(dice, "straight", rolls_left=0).points == 20


@pytest.mark.parametrize(("scores", "points"), [({}, 0), ({"generala": 0}, 0), ({"generala": 50}, 100)])
def test_a_double_generala_scores_only_after_a_generala(scores, points):
    assert score(card_of(RULESETS["generala"], scores), "33333", "double_generala")[0] == points


@pytest.mark.parametrize(
    ("yahtzee", "category", "served", "later"),
    [(24, "ends", 19, 12), (0, "ends", 19, 12), (24, "fifteen", 28, 25), (0, "fifteen", 0, 0)],
)
def test_a_joker_gets_plus_and_served_but_not_round_a_requirement(yahtzee, category, served, later):
    card = card_of(EVERY_RULESET["served-joker"], {"yahtzee": yahtzee})
    assert [score(card, "2222", category, rolls_left)[0] for rolls_left in (2, 1)] == [served, later]


@pytest.mark.parametrize(("tiers", "legal"), [("", 11), (', tiers = ["fixed"]', 3)])
def test_never_a_joker_earns_the_extra_bonus_and_follows_only_its_own_tiers(tiers, legal):
    rules = load_files({"ours": f'extends = "yahtzee"\njoker = {{ when = "never"{tiers} }}'})["ours"]
    card = card_of(rules, {"yahtzee": 50, "fours": 8})
    assert len(legal_points(Position(card, [4] * 5))) == legal
    points, card = score(card, "44444", "large_straight")
    assert (points, card.extra_bonus) == (0, 100)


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
    ("name", "total"),
    [
        ("yatzy", 374),
        ("maxi-yatzy", 649),
        ("yacht", 297),
        ("yahtzee-no-extras", 375),
        ("yacht-dice", 325),
        ("crag", 244),
        ("generala", 360),
        ("poker-dice", 252),
    ],
)
def test_a_perfect_card(name, total):
    rules = RULESETS[name]
    card = Scorecard(rules)
    for category, i in rules.index.items():
        best = max(rules.points, key=lambda roll: rules.points[roll][i])
        _, card = score(card, best, category, rules.rolls - 1)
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
