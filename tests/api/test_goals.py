import re

import pytest

from tests.api.contract import Api
from tests.play.test_goals import SCORES_OF_233
from tests.server import ROOT
from tests.solver.odd import with_chance_table
from yatzy.api.batches import MAX_BATCH_SOLVES

CARD, LEADER = {"scores": SCORES_OF_233}, {"scores": SCORES_OF_233 | {"chance": 29}}
LAST_TURN = {"dice": [6, 6, 6, 5, 5], "rolls_left": 2, "scorecard": CARD}
FIRST_TURN = {"dice": [1, 3, 3, 5, 6], "rolls_left": 2}
WITH_GOALS = {
    "/v1/advice": FIRST_TURN,
    "/v1/scorecard": {},
    "/v1/computer-turn": {},
    "/v1/declaration": {"ruleset": "yatzy-preselect"},
}


def test_advice_for_a_target(api):
    advice = api.post("/v1/advice", **LAST_TURN, target=263, limit=1)
    best = {"action": "hold", "hold": [0, 1, 2], "keep": [6, 6, 6], "expected_score": 259.5, "loss": 1.5}
    best["chance"] = 0.093364
    assert advice == {
        "best": best,
        "options": [best],
        "chance": 0.093364,
        "exact": True,
        "extra_roll_value": 0,
    }


@pytest.mark.parametrize("none", [{}, {"target": None, "opponents": []}])
def test_without_a_goal_there_is_no_word_of_chances(api, none):
    for path, body in WITH_GOALS.items():
        api.post(path, **body, **none)
        assert '"chance":0' not in api.response.text
        assert '"chance":n' not in api.response.text
        assert "exact" not in api.response.text


def test_too_early_each_move_has_a_null_chance(api):
    for path in "/v1/advice", "/v1/declaration":
        answer = api.post(path, **WITH_GOALS[path], opponents=[{}])
        assert (0.3 < answer["chance"] < 0.7, answer["exact"]) == (True, False)
        assert {move["chance"] for move in answer["options"]} == {None}
    assert api.post("/v1/advice", **FIRST_TURN, target=250)["best"]["chance"] is None


def test_a_scorecard_has_its_chance(api):
    for others in range(1, 6):
        summary = api.post("/v1/scorecard", scorecard=LEADER, opponents=[LEADER] * others)
        assert (summary["chance"], summary["exact"]) == (round(1 / (1 + others), 6), True)
    assert api.post("/v1/scorecard", scorecard=CARD, target=238)["chance"] == 1


def test_a_batch_mixes_goals_and_gives_the_single_answers(api):
    positions = [LAST_TURN | {"target": 263}, LAST_TURN, FIRST_TURN | {"opponents": [CARD]}]
    positions += [LAST_TURN | {"opponents": [LEADER, CARD]}]
    singles = [api.post("/v1/advice", **position, limit=2) for position in positions]
    assert api.post("/v1/advice/batch", positions=positions, limit=2)["results"] == singles


def test_a_batch_is_limited_by_what_its_goals_take_to_solve(api):
    early = [FIRST_TURN | {"target": 250}] * (MAX_BATCH_SOLVES + 1)
    detail = api.refuses("/v1/advice/batch", "limit-exceeded", "/positions", positions=early)
    assert f"the work of {len(early)} early positions" in detail
    assert len(api.post("/v1/advice/batch", positions=[LAST_TURN | {"target": 263}] * 200)["results"]) == 200


def test_with_a_chance_table_the_first_turn_is_exact(make_client, engines):
    api = Api(make_client(engines | {"yacht": with_chance_table(engines["yacht"])}))
    described = {rules["id"]: rules for rules in api.get("/v1/rulesets")["rulesets"]}
    assert [name for name, rules in described.items() if rules["chance_table"]] == ["yacht"]
    assert described["yatzy"]["endgame_turns"] == 5
    results = api.post("/v1/advice/batch", ruleset="yacht", positions=[FIRST_TURN | {"target": 170}] * 200)[
        "results"
    ]
    assert (results[-1]["exact"], results[-1]["best"]["chance"]) == (True, results[0]["chance"])
    assert 'yatzy_chance_table_ready{ruleset="yacht"} 1.0' in api.get("/metrics")


def test_a_computer_turn_goes_for_the_win(api):
    seed = next(
        seed
        for seed in map(str, range(999))
        if 25 <= sum(api.get("/v1/dice", seed=seed)["schedule"][14][0]) < 28
    )
    turn = api.post("/v1/computer-turn", scorecard=CARD, seed=seed, target=233 + 25)
    assert len(turn["rolls"]) == 1 or turn["points"] >= 25
    assert len(api.post("/v1/computer-turn", scorecard=CARD, seed=seed, opponents=[LEADER])["rolls"]) > 1


def test_the_rule_set_may_come_from_an_opponents_card(api):
    turn = api.post("/v1/computer-turn", opponents=[{}, {"ruleset": "yacht"}])
    assert turn["scorecard"]["ruleset"] == "yacht"


@pytest.mark.parametrize(
    ("goal", "code", "pointer"),
    [
        ({"target": -1}, "invalid-request", "/target"),
        ({"target": 250.0}, "invalid-request", "/target"),
        ({"target": 250, "opponents": [{}]}, "invalid-request", "/target"),
        ({"opponents": {}}, "invalid-request", "/opponents"),
        ({"opponents": [{}] * 6}, "invalid-request", "/opponents"),
        ({"opponents": [{}, None]}, "invalid-request", "/opponents/1"),
        ({"opponents": [262]}, "invalid-request", "/opponents/0"),
        ({"opponents": [{"ones": 3}]}, "invalid-request", "/opponents/0/ones"),
        ({"opponents": [{"scores": {"ones": 7}}]}, "impossible-scorecard", "/opponents/0/scores/ones"),
        (
            {"ruleset": "yatzy-preselect", "opponents": [{"ruleset": "yacht"}]},
            "ruleset-mismatch",
            "/opponents/0/ruleset",
        ),
    ],
)
def test_a_bad_goal_is_refused_with_its_place(api, goal, code, pointer):
    for path, body in WITH_GOALS.items():
        api.refuses(path, code, pointer, **body | goal)
    if "ruleset" not in goal:
        api.refuses(
            "/v1/advice/batch", code, f"/positions/1{pointer}", positions=[FIRST_TURN, FIRST_TURN | goal]
        )


def test_early_in_maxi_a_goal_needs_a_strategy_that_can_play(api):
    body = {"ruleset": "maxi-yatzy", "dice": [1, 2, 3, 4, 5, 5], "rolls_left": 2, "target": 400}
    api.refuses("/v1/advice", "strategy-unavailable", "/strategy", **body)
    advice = api.post("/v1/advice", **body, strategy="classic")
    assert (advice["options"], advice["best"]["chance"], 0.5 < advice["chance"] < 1) == ([], None, True)


def test_odds(api):
    body = {"dice": [2, 3, 4, 5, 5], "scorecard": {"scores": {"ones": 3}}, "rolls_left": 1}
    options = {each["id"]: each for each in api.post("/v1/categories", **body, odds=True)["categories"]}
    odds = {"chance": 0.166667, "expected_points": 3.3333, "hold": [0, 1, 2, 3], "keep": [2, 3, 4, 5]}
    assert (options["large_straight"]["odds"], "odds" in options["ones"]) == (odds, False)
    assert not any("odds" in each for each in api.post("/v1/categories", **body)["categories"])
    api.refuses("/v1/categories", "invalid-request", "/rolls_left", dice=body["dice"], odds=True)
    api.refuses("/v1/categories", "invalid-request", "/rolls_left", **body | {"rolls_left": 3}, odds=True)


def test_a_simulation_from_mid_turn_with_a_goal(api):
    def wins(goal):
        players = [LAST_TURN | {"goal": goal}, {"scorecard": LEADER}]
        return api.post("/v1/simulations", players=players, seed="seed")["players"][0]

    assert wins("mean")["histogram"] == [{"score": 261, "games": 10_000}]
    assert wins("win")["win_share"] == pytest.approx(0.156637, abs=0.012)


@pytest.mark.parametrize(
    ("player", "pointer"),
    [
        ({"goal": "winn"}, "/goal"),
        ({"goal": "win"}, "/goal"),
        ({"goal": "target"}, "/goal"),
        ({"dice": [1, 2, 3, 4, 5]}, "/rolls_left"),
        ({"rolls_left": 1}, "/dice"),
        ({"dice": [1, 2, 3, 4, 5], "rolls_left": 3}, "/rolls_left"),
        ({"declared": "ones"}, "/declared"),
    ],
)
def test_a_bad_player_is_refused_with_its_place(api, player, pointer):
    api.refuses("/v1/simulations", "invalid-request", f"/players/0{pointer}", players=[player])


def test_a_player_in_mid_turn_may_not_come_after_one_who_would_have_to_watch_it(api):
    api.refuses("/v1/simulations", "invalid-request", "/players/1/dice", players=[{"goal": "win"}, LAST_TURN])
    api.post("/v1/simulations", games=1, players=[{}, LAST_TURN])


def test_a_goal_lowers_the_limit_of_a_simulation(api):
    detail = api.refuses(
        "/v1/simulations", "limit-exceeded", "/games", games=10_001, players=[{"goal": "win"}, {}]
    )
    assert "At most 10000 games" in detail


def test_the_manual_gives_the_endgame_turns(api):
    rows = re.findall(r"^\| (`[a-z].*`) \| (\d+) \|$", (ROOT / "docs/goals.md").read_text(), re.MULTILINE)
    documented = {name: int(turns) for names, turns in rows for name in re.findall("`(.*?)`", names)}
    served = {rules["id"]: rules["endgame_turns"] for rules in api.get("/v1/rulesets")["rulesets"]}
    assert len(documented) == 15
    assert documented.items() <= served.items()
