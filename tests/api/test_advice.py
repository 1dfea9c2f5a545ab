import pytest

from yatzy.api.batches import MAX_BATCH_MOVES, MAX_POSITIONS
from yatzy.api.gate import Gate
from yatzy.monitoring.counts import Counts

POSITION = {"dice": [1, 3, 3, 4, 6], "rolls_left": 2}
BATCH = "/v1/advice/batch"


def test_every_distinct_move_is_listed_best_first(api):
    advice = api.post("/v1/advice", **POSITION)
    best, options = advice["best"], advice["options"]
    assert best == options[0]
    assert best == {
        "action": "hold", "hold": [1, 2], "keep": [3, 3], "expected_score": best["expected_score"], "loss": 0,
    }  # fmt: skip
    holds = [move for move in options if move["action"] == "hold"]
    scores = [move for move in options if move["action"] == "score"]
    assert len({tuple(move["keep"]) for move in holds}) == len(holds) == 2 * 3 * 2 * 2 - 1
    assert all(move["keep"] == sorted(POSITION["dice"][i] for i in move["hold"]) for move in holds)
    assert [set(move) for move in scores] == [{"action", "category", "points", "expected_score", "loss"}] * 15
    assert [move["loss"] for move in options] == sorted(move["loss"] for move in options)
    for move in options:
        assert move["expected_score"] == round(move["expected_score"], 4)
        assert move["loss"] == pytest.approx(best["expected_score"] - move["expected_score"], abs=0.00021)


def test_with_no_rolls_left_a_move_is_worth_the_card_that_it_leaves(api):
    position = {"dice": [6, 6, 6, 2, 2], "scorecard": {"scores": {"ones": 3, "chance": 22}}}
    options = api.post("/v1/advice", **position, rolls_left=0)["options"]
    assert len(options) == 13
    for move in options:
        card = api.post("/v1/score", **position, category=move["category"])["scorecard"]
        value = api.post("/v1/scorecard", scorecard=card)["expected_score"]
        assert move["expected_score"] == pytest.approx(value, abs=0.00021)


def test_equal_faces_are_held_from_the_left(api):
    options = api.post("/v1/advice", dice=[5, 2, 5, 2, 5], rolls_left=1)["options"]
    assert [move["hold"] for move in options if move.get("keep") == [2, 5, 5]] == [[0, 1, 2]]


def test_of_equal_moves_a_score_comes_first_and_then_the_most_dice(api, full_card):
    card = {"scores": full_card["scores"] | {"ones": None}}
    assert api.post("/v1/advice", dice=[1] * 5, rolls_left=2, scorecard=card)["best"]["action"] == "score"
    card = {"scores": full_card["scores"] | {"yatzy": None}}
    best, second = api.post("/v1/advice", dice=[1, 2, 3, 4, 6], rolls_left=2, scorecard=card, limit=2)[
        "options"
    ]
    assert (len(best["hold"]), second["loss"]) == (1, 0)


@pytest.mark.parametrize("limit", [1, 3, 1000, 2**63])
def test_limit_cuts_the_options(api, limit):
    options = api.post("/v1/advice", **POSITION)["options"]
    assert api.post("/v1/advice", **POSITION, limit=limit)["options"] == options[:limit]


@pytest.mark.parametrize("strategy", ["classic", "casual", "greedy"])
def test_the_strategy_decides_best_and_options_stay_exact(api, strategy):
    position = {"dice": [1, 1, 2, 3, 4], "rolls_left": 1}
    advice = api.post("/v1/advice", **position, strategy=strategy)
    assert advice["options"] == api.post("/v1/advice", **position)["options"]
    assert advice["best"] in advice["options"]


def test_greedy_keeps_the_most_of_a_kind_at_a_loss(api):
    best = api.post("/v1/advice", dice=[1, 1, 6, 5, 3], rolls_left=2, strategy="greedy", limit=1)["best"]
    assert best["keep"] == [1, 1]
    assert best["loss"] > 0


def test_explain_gives_each_hold_its_outcomes(api, full_card):
    for move in api.post("/v1/advice", **POSITION, explain=True)["options"]:
        chances = [outcome["probability"] for outcome in move.get("outcomes", ())]
        assert sum(chances) == pytest.approx(1 if move["action"] == "hold" else 0)
    card = {"scores": full_card["scores"] | {"yatzy": None}}
    best = api.post("/v1/advice", dice=[2, 2, 2, 2, 5], rolls_left=1, scorecard=card, explain=True)["best"]
    assert best["outcomes"] == [
        pytest.approx(
            {"category": "yatzy", "probability": 1, "hit_probability": 1 / 6, "expected_points": 8.3333}
        )
    ]


def test_rolls_left_is_bounded_by_the_rules(api):
    api.refuses("/v1/advice", "invalid-request", "/rolls_left", **POSITION | {"rolls_left": 3})
    api.post("/v1/advice", **POSITION | {"rolls_left": 3}, ruleset="yatzy-sabotage-4", declared="threes")


@pytest.mark.parametrize(("strategy", "limit"), [(None, None), ("classic", 2)])
def test_a_batch_answers_as_single_requests_do_and_in_order(api, strategy, limit):
    positions = [
        {
            "dice": [1 + n // 6**i % 6 for i in range(5)],
            "rolls_left": n % 3,
            "scorecard": {"scores": {"ones": n % 5}},
        }
        for n in range(0, 6**5, 199)
    ]
    results = api.post(BATCH, positions=positions, strategy=strategy, limit=limit)["results"]
    assert results == [
        api.post("/v1/advice", **each, strategy=strategy, limit=limit or 1) for each in positions
    ]


def test_an_error_in_a_batch_points_at_its_position(api):
    positions = [POSITION] * 40 + [POSITION | {"dice": [1, 2, 7, 4, 5]}]
    api.refuses(BATCH, "invalid-request", "/positions/40/dice/2", positions=positions)
    api.refuses(BATCH, "invalid-request", "/positions/1", positions=[POSITION, None])
    api.refuses(BATCH, "invalid-request", "/positions", positions=POSITION)


def test_a_batch_is_limited_in_positions_and_in_moves(api, client):
    positions, limit = [POSITION] * MAX_POSITIONS, MAX_BATCH_MOVES // MAX_POSITIONS
    results = client.post(BATCH, json={"positions": positions, "limit": limit}).json["results"]
    assert [len(result["options"]) for result in results] == [limit] * 1000
    api.refuses(BATCH, "limit-exceeded", "/positions", positions=[*positions, POSITION])
    api.refuses(BATCH, "limit-exceeded", "/limit", positions=positions, limit=limit + 1)
    assert api.post(BATCH, positions=[]) == {"results": []}


def test_a_batch_is_shed_when_the_queue_is_full(api, client, monkeypatch):
    gate = Gate("batch", 0, Counts(work=["batch"]))
    monkeypatch.setattr(client.application.extensions["yatzy"], "batches", gate)
    assert api.post(BATCH, 429, positions=[POSITION])["code"] == "busy"
    api.post("/v1/advice", **POSITION)


def test_the_saboteur_leaves_the_roller_least(api):
    position = {"ruleset": "yatzy-sabotage", "dice": POSITION["dice"]}
    options = api.post("/v1/declaration", **position)["options"]
    values = [option["expected_score"] for option in options]
    assert values == sorted(values)
    assert len(values) == 15
    best = api.post("/v1/advice", **position, rolls_left=2, declared=options[-1]["category"])["best"]
    assert best["expected_score"] == pytest.approx(values[-1], abs=0.00021)


def test_in_preselect_every_declaration_is_worth_the_same(api):
    options = api.post("/v1/declaration", ruleset="yatzy-preselect")["options"]
    assert options[0]["category"] == "ones"
    assert [option["expected_score"] for option in options] == pytest.approx([122.5585] * 15, abs=0.001)


def test_a_declaration_takes_dice_in_sabotage_only(api):
    api.refuses("/v1/declaration", "invalid-request", "/dice", ruleset="yatzy-sabotage")
    api.refuses("/v1/declaration", "invalid-request", "/dice", ruleset="yatzy-preselect", dice=[1] * 5)
    api.refuses("/v1/declaration", "invalid-request", "/ruleset")
