import pytest

from tests.api.games import computer_game

PATH = "/v1/reviews"
FIRST = {"dice": [5, 4, 1, 4, 1], "hold": [1, 3]}  # with the seed "example"
SECOND = {"dice": [3, 4, 5, 4, 4], "hold": None}
TURN = {"rolls": [FIRST, SECOND], "category": "fours"}


def first_open(api, ruleset):
    """A declarer who simply goes down the card."""
    return lambda card: api.post("/v1/scorecard", ruleset=ruleset, scorecard=card)["totals"]["playable"][0]


@pytest.mark.parametrize("ruleset", ["yatzy", "yahtzee", "yatzy-preselect", "yatzy-sabotage"])
def test_luck_loss_and_gift_account_for_the_total(api, ruleset):
    rules = api.get(f"/v1/rulesets/{ruleset}")
    declare = first_open(api, ruleset) if rules["declared_by"] else lambda card: None
    turns, end = computer_game(api, ruleset, strategy="greedy", declare=declare)
    review = api.post(PATH, ruleset=ruleset, turns=turns, seed="example")
    assert (review["complete"], review["scorecard"], review["totals"]) == (
        True,
        end["scorecard"],
        end["totals"],
    )
    total = rules["expected_score"] + review["luck"] - review["loss"] + review["gift"]
    assert total == pytest.approx(end["totals"]["total"], abs=0.005)
    assert (review["gift"] > 0) == (ruleset == "yatzy-sabotage")


def test_accuracy_is_the_share_of_decisions_without_loss(api):
    review = api.post(PATH, turns=computer_game(api)[0])
    assert (review["loss"], review["accuracy"]) == (0, 1)
    review = api.post(PATH, turns=computer_game(api, strategy="greedy")[0])
    losses = [roll["loss"] for turn in review["turns"] for roll in turn["rolls"]]
    assert 0 < review["accuracy"] == round(losses.count(0) / len(losses), 4) < 1


def test_a_partial_game_is_judged_as_advice_would(api):
    review = api.post(PATH, turns=[TURN], seed="example")
    assert (review["complete"], review["totals"]["total"]) == (False, 12)
    for roll, rolls_left in zip(review["turns"][0]["rolls"], (2, 1), strict=True):
        advice = api.post("/v1/advice", dice=roll["dice"], rolls_left=rolls_left)
        assert roll["best"] == advice["best"]
        assert roll["played"] in advice["options"]


def test_a_game_that_has_not_begun(api):
    review = api.post(PATH, turns=[])
    assert (review["luck"], review["loss"], review["accuracy"]) == (0, 0, None)


def test_physical_dice_may_lie_in_any_order_and_seeded_ones_may_not(api):
    turns = [TURN | {"rolls": [FIRST, {"dice": [4, 4, 4, 3, 5]}]}]
    assert api.post(PATH, turns=turns)["luck"] == api.post(PATH, turns=[TURN])["luck"]
    api.refuses(PATH, "dice-mismatch", "/turns/0/rolls/1/dice", turns=turns, seed="example")
    api.refuses(PATH, "dice-mismatch", "/turns/0/rolls/0/dice", turns=[TURN], seed="another")


@pytest.mark.parametrize(
    ("change", "code", "pointer"),
    [
        ({"rolls": [FIRST, {"dice": [3, 4, 5, 6, 6]}]}, "impossible-game", "rolls/1/dice"),
        ({"rolls": [FIRST, FIRST, FIRST, SECOND]}, "impossible-game", "rolls/3"),
        ({"rolls": [FIRST]}, "impossible-game", "rolls/0/hold"),
        ({"rolls": [FIRST | {"hold": [0, 1, 2, 3, 4]}, SECOND]}, "impossible-game", "rolls/0/hold"),
        ({"rolls": [FIRST | {"hold": [1, 1]}, SECOND]}, "invalid-request", "rolls/0/hold/1"),
        ({"rolls": [FIRST | {"hold": [5]}, SECOND]}, "invalid-request", "rolls/0/hold/0"),
        ({"rolls": [SECOND, SECOND]}, "invalid-request", "rolls/0/hold"),
        ({"rolls": []}, "invalid-request", "rolls"),
        ({"category": "fours"}, "illegal-category", "category"),
        ({"category": "sevens"}, "unknown-category", "category"),
        ({"points": 50}, "impossible-game", "points"),
        ({"score": 20}, "invalid-request", "score"),
    ],
)
def test_an_impossible_game_is_refused_at_its_turn_and_roll(api, change, code, pointer):
    api.refuses(PATH, code, f"/turns/1/{pointer}", turns=[TURN, TURN | {"category": "chance"} | change])


def test_a_game_has_no_more_turns_than_categories(api):
    assert "15" in api.refuses(PATH, "invalid-request", "/turns", turns=[TURN] * 16)
