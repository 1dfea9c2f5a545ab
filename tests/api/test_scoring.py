import pytest

DICE = [5, 6, 5, 5, 5]
UPPER_63 = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18}
ARMED = {"ruleset": "yahtzee", "dice": [4] * 5, "scorecard": {"scores": {"yahtzee": 50}}}


def test_scoring_returns_a_card_that_can_be_sent_back(api):
    first = api.post("/v1/score", dice=DICE, category="fives")
    assert first["points"] == 20
    assert first["scorecard"] == {
        "ruleset": "yatzy",
        "scores": {"fives": 20},
        "extra_bonus": 0,
        "saved_rolls": 0,
    }
    second = api.post("/v1/score", dice=DICE, category="two_pairs", scorecard=first["scorecard"])
    assert second["scorecard"]["scores"] == {"fives": 20, "two_pairs": 0}
    assert second["totals"]["turns_left"] == 13


def test_points_leave_out_the_bonus_and_totals_count_it_once(api):
    card = {"scores": UPPER_63 | {"sixes": None, "chance": 20}}
    scored = api.post("/v1/score", dice=[6, 6, 6, 1, 2], category="sixes", scorecard=card)
    assert scored["points"] == 18
    assert len(scored["totals"].pop("playable")) == 8
    assert scored["totals"] == {
        "upper": 63, "upper_bonus": 50, "bonus_needed": 0, "bonus_possible": True,
        "lower": 20, "extra_bonus": 0, "total": 133, "turns_left": 8,
    }  # fmt: skip


def test_a_bonus_out_of_reach(api):
    totals = api.post("/v1/scorecard", scorecard={"scores": {"fives": 0, "sixes": 0}})["totals"]
    assert (totals["bonus_needed"], totals["bonus_possible"]) == (63, False)


def test_the_extra_bonus_is_in_points(api):
    scored = api.post("/v1/score", **ARMED, category="fours")
    assert (scored["points"], scored["scorecard"]["extra_bonus"], scored["totals"]["total"]) == (20, 100, 170)


def test_unused_rolls_are_saved_only_with_saving(api):
    maxi = {"ruleset": "maxi-yatzy", "dice": [*DICE, 1], "category": "fives"}
    card = {"scores": {"ones": 2}, "saved_rolls": 2}
    assert api.post("/v1/score", **maxi, scorecard=card, rolls_left=4)["scorecard"]["saved_rolls"] == 4
    api.refuses("/v1/score", "invalid-request", "/rolls_left", **maxi, scorecard=card, rolls_left=5)
    api.refuses("/v1/score", "invalid-request", "/rolls_left", **maxi)
    assert api.post("/v1/score", dice=DICE, category="fives", rolls_left=2)["scorecard"]["saved_rolls"] == 0


@pytest.mark.parametrize(
    ("position", "category", "reason"),
    [
        ({"dice": DICE, "scorecard": {"scores": {"fives": 0}}}, "fives", "filled"),
        ({"dice": DICE, "ruleset": "yatzy-forced"}, "fives", "out-of-order"),
        ({"dice": DICE, "ruleset": "yatzy-preselect", "declared": "chance"}, "fives", "not-declared"),
        (ARMED, "chance", "joker-restricted"),
    ],
)
def test_an_illegal_category_has_a_reason_and_is_told_where_the_dice_may_go(api, position, category, reason):
    offers = {offer["id"]: offer for offer in api.post("/v1/categories", **position)["categories"]}
    rules = api.get(f"/v1/rulesets/{position.get('ruleset', 'yatzy')}")
    assert list(offers) == [each["id"] for each in rules["categories"]]
    assert offers[category]["reason"] == reason
    assert all(offer["legal"] == (offer["reason"] is None) for offer in offers.values())
    detail = api.refuses("/v1/score", "illegal-category", "/category", **position, category=category)
    assert detail.endswith(f": {', '.join(name for name in offers if offers[name]['legal'])}.")


def test_playable_follows_the_order_of_play(api):
    assert api.post("/v1/scorecard", ruleset="yatzy-half-forced")["totals"]["playable"] == list(UPPER_63)
    summary = api.post("/v1/scorecard", ruleset="yatzy-half-forced", scorecard={"scores": UPPER_63})
    assert summary["totals"]["playable"] == ["one_pair"]


def test_an_empty_category_is_not_the_first_one(api):
    api.refuses("/v1/score", "unknown-category", "/category", dice=DICE, category="")


def test_the_expected_score_runs_from_the_games_value_to_its_total(api, full_card):
    assert api.post("/v1/scorecard")["expected_score"] == api.get("/v1/rulesets/yatzy")["expected_score"]
    finished = api.post("/v1/scorecard", scorecard=full_card)
    assert finished["expected_score"] == finished["totals"]["total"]


@pytest.mark.parametrize(
    ("ruleset", "card", "pointer"),
    [
        ("yatzy", {"scores": {"twos": 7}}, "scores/twos"),
        ("yatzy", {"scores": {"ones": -1}}, "scores/ones"),
        ("yatzy", {"scores": {"yatzy": 50}, "extra_bonus": 100}, "extra_bonus"),
        ("yatzy", {"scores": {"ones": 1}, "saved_rolls": 1}, "saved_rolls"),
        ("yatzy-forced", {"scores": {"twos": 2}}, "scores/twos"),
        ("yahtzee", {"scores": {"yahtzee": 50}, "extra_bonus": 100}, "extra_bonus"),
        ("yahtzee", {"scores": {"yahtzee": 0, "fours": 20}, "extra_bonus": 100}, "extra_bonus"),
        ("maxi-yatzy", {"scores": {"ones": 1}, "saved_rolls": 3}, "saved_rolls"),
    ],
)
def test_an_impossible_card_is_refused(api, ruleset, card, pointer):
    api.refuses(
        "/v1/scorecard", "impossible-scorecard", f"/scorecard/{pointer}", ruleset=ruleset, scorecard=card
    )


@pytest.mark.parametrize(
    ("path", "fields"),
    [("/v1/score", {"category": "fives"}), ("/v1/categories", {}), ("/v1/advice", {"rolls_left": 1})],
)
def test_declared_is_required_where_there_are_declarations_and_refused_elsewhere(api, path, fields):
    api.refuses(path, "invalid-request", "/declared", dice=DICE, **fields, declared="fives")
    for ruleset in "yatzy-preselect", "yatzy-sabotage":
        position = {"ruleset": ruleset, "dice": DICE, **fields}
        api.post(path, **position, declared="fives")
        api.refuses(path, "invalid-request", "/declared", **position)
        filled = {"scores": {"fives": 5}}
        api.refuses(path, "illegal-category", "/declared", **position, declared="fives", scorecard=filled)


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/v1/score", {"dice": DICE, "category": "fives"}),
        ("/v1/advice", {"dice": DICE, "rolls_left": 1}),
        ("/v1/declaration", {"ruleset": "yatzy-preselect"}),
        ("/v1/computer-turn", {}),
    ],
)
def test_a_full_card_has_no_next_turn(api, full_card, path, fields):
    api.refuses(path, "game-over", "/scorecard", scorecard={"scores": full_card["scores"]}, **fields)
