from contextlib import ExitStack

import pytest

from yatzy.api.service import SIMULATIONS_AT_ONCE

PATH = "/v1/simulations"


def test_one_optimal_player_by_default(api):
    result = api.post(PATH, seed="example")
    (player,) = result["players"]
    assert (result["games"], result["tie_rate"]) == (10_000, 0)
    assert (player["strategy"], player["win_rate"], player["target_rate"]) == ("optimal", 1, None)
    assert player["mean"] == pytest.approx(248.44, abs=4 * player["standard_error"])
    assert player["standard_error"] == pytest.approx(player["std_dev"] / 100, abs=0.0001)


def test_the_figures_agree_with_each_other(api):
    result = api.post(PATH, games=500, seed="example", target=200, players=[{}, {"strategy": "greedy"}])
    assert [player["strategy"] for player in result["players"]] == ["optimal", "greedy"]
    assert sum(player["win_rate"] for player in result["players"]) + result["tie_rate"] == pytest.approx(1)
    for player in result["players"]:
        totals = [bar["score"] for bar in player["histogram"] for _ in range(bar["games"])]
        assert len(totals) == 500
        assert player["mean"] == pytest.approx(sum(totals) / 500)
        assert player["percentiles"]["p50"] == totals[249]
        assert player["target_rate"] == sum(total >= 200 for total in totals) / 500
        points = sum(category["mean"] for category in player["categories"].values())
        assert points + 50 * player["bonus_rate"] == pytest.approx(player["mean"])


def test_a_drawn_seed_repeats_the_result(api):
    result = api.post(PATH, games=50)
    assert result == api.post(PATH, games=50, seed=result["seed"])
    assert result["players"] != api.post(PATH, games=50)["players"]


def test_each_player_has_dice_of_their_own(api):
    assert api.post(PATH, games=200, seed="example", players=[{}] * 4)["tie_rate"] < 0.1


def test_play_goes_on_from_any_card(api, full_card):
    total = api.post("/v1/scorecard", scorecard=full_card)["totals"]["total"]
    result = api.post(PATH, games=20, target=total, players=[{"scorecard": full_card}] * 2)
    player = result["players"][0]
    assert (result["tie_rate"], player["win_rate"], player["target_rate"]) == (1, 0, 1)
    assert player["histogram"] == [{"score": total, "games": 20}]
    assert api.post(PATH, games=1, target=2**63)["players"][0]["target_rate"] == 0


def test_games_times_players_is_capped_as_the_rule_set_says(api, full_card):
    most = api.get("/v1/rulesets/yatzy-sabotage")["max_simulated_games"] // 4
    request = {"ruleset": "yatzy-sabotage", "players": [{"scorecard": {"scores": full_card["scores"]}}] * 4}
    assert api.post(PATH, **request, games=most)["games"] == most
    assert str(most) in api.refuses(PATH, "limit-exceeded", "/games", **request, games=most + 1)


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"games": 0}, "/games"),
        ({"target": -1}, "/target"),
        ({"players": {}}, "/players"),
        ({"players": [{}] * 5}, "/players"),
        ({"players": [{}, {"strategy": "best"}]}, "/players/1/strategy"),
        ({"players": [{"scorecard": {"scores": []}}]}, "/players/0/scorecard/scores"),
    ],
)
def test_bad_requests(api, fields, pointer):
    api.refuses(PATH, "invalid-request", pointer, **fields)


def test_an_empty_list_of_players_is_an_absent_one(api):
    assert api.post(PATH, games=5, seed="a", players=[]) == api.post(PATH, games=5, seed="a")


def test_a_busy_worker_sheds_a_large_simulation_and_takes_a_small_one(api, client):
    large = {"games": api.get("/v1/rulesets/yatzy")["max_simulated_games"]}
    with ExitStack() as stack:
        for _ in range(SIMULATIONS_AT_ONCE):
            stack.enter_context(client.application.extensions["yatzy"].simulations.admit(1))
        assert api.post(PATH, 429, **large)["code"] == "busy"
        assert api.response.headers["Retry-After"] == "1"
        api.post(PATH)
    api.post(PATH, **large)
