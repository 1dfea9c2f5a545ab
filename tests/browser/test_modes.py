"""A whole game in each mode, and the review after it."""

import pytest
from playwright.sync_api import expect


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-"))


def test_a_game_alone_ends_in_a_review(player):
    player.finish()
    review = player.review()
    assert player.column() == review["scorecard"]["scores"]
    assert player.text("#result") == f"{review['totals']['total']} points"
    shown = [number(text) for text in player["#account dd"].all_text_contents()]
    assert shown == pytest.approx([review["start_score"], review["luck"], -review["loss"]], abs=0.051)
    losses = sorted(-roll["loss"] for turn in review["turns"] for roll in turn["rolls"])
    costs = [number(text) for text in player["#decisions b"].all_text_contents()]
    assert costs == pytest.approx(losses[:3], abs=0.051)
    assert [len(line.get_attribute("points").split()) for line in player["#chart polyline"].all()] == [16, 16]


def test_a_record_is_set_beaten_and_kept(player):
    player.start(ruleset="short")
    player.finish()
    first = int(player.text("#total"))
    assert player.text("#verdict") == "This is your first record."
    player.start(ruleset="short")
    assert player.text("#rival") == str(first)
    player.finish_by_hints()
    second = int(player.text("#total"))
    assert player.text("#verdict") == f"A new record, by {second - first}!"
    expect(player["#flawless"]).to_be_visible()
    player.reload()
    player.click("#open-settings")
    best, mean, games, _ = player["#records td"].all_text_contents()
    assert (int(best), float(mean), games) == (second, (first + second) / 2, "2")


def test_a_game_against_the_computer(player):
    player.start("computer", strategy="casual")
    player.finish()
    seed, turn = player.stored["game"]["computer"]["seed"], {"scorecard": None}
    for _ in range(15):
        turn = player.ask("computer-turn", seed=seed, strategy="casual", scorecard=turn["scorecard"])
    assert player.column(2) == turn["scorecard"]["scores"]
    lead = turn["totals"]["total"] - int(player.text("#total"))
    assert player.text("#verdict").startswith(f"The computer won by {lead}.")
    assert player["#recap li"].count() == len(turn["rolls"])
    assert player["#recap .held"].count() == sum(len(roll["hold"] or ()) for roll in turn["rolls"])


def test_the_computer_shows_its_rolls_and_holds_before_its_points(visit):
    player = visit(reduced_motion="no-preference")
    player.start("computer", strategy="optimal")
    player.roll()
    player.page.clock.install(time=0)
    player.page.clock.pause_at(60)
    player.pick()
    turn = player.ask("computer-turn", seed=player.stored["game"]["computer"]["seed"])
    assert len(turn["rolls"]) > 1
    for roll in turn["rolls"]:
        assert (player.dice, player.column(2)) == (roll["dice"], {})
        player.page.clock.run_for(750)
        if roll["hold"] is not None:
            assert player.held == roll["hold"]
            player.page.clock.run_for(550)
    assert player.column(2) == {turn["category"]: turn["points"]}

    player.play_turn()
    assert (player.text("#roll"), len(player.column(2))) == ("Skip", 1)
    player.click("#roll")
    assert (player.text("#roll"), len(player.column(2))) == ("Roll 3 rolls left", 2)


def test_todays_challenge_is_verified_and_shared(visit, site):
    player = visit(timezone_id="Pacific/Kiritimati", permissions=["clipboard-read", "clipboard-write"])
    with player.page.expect_response("**/v1/daily/today?*tz=Pacific%2FKiritimati") as dealt:
        player.start("daily")
    daily = dealt.value.json()
    assert player.text("#rival") == str(daily["par"]["optimal"])
    player.roll()
    assert player.dice == daily["schedule"][0][0]
    player.press("h")
    player.pick()
    with player.page.expect_response(f"**/v1/daily/{daily['date']}/verify") as verified:
        player.finish()
    expect(player["#verified"]).to_be_visible()
    player.click("#share")
    expect(player["#share-status"]).to_have_text("Copied.")
    line = player.page.evaluate("navigator.clipboard.readText()")
    total = verified.value.json()["totals"]["total"]
    assert line.startswith(f"Yatzy {daily['date']}: {total} points · Par {daily['par']['optimal']} · Luck ")
    assert line.endswith(f" · 1 hint · {site.url}/")


def test_hints_make_par_and_a_replay_sets_no_record(player):
    player.start("daily", "short")
    player.finish()
    player.start("daily", "short")
    player.finish_by_hints()
    assert player.text("#verdict").startswith("Exactly par. You had played these dice before")
    assert "Replay" in player.text("#share-line")
    player.start()
    assert player.stored["records"]["short"]["games"] == 1


def test_a_challenge_without_a_table_has_par_and_a_second_opinion(player):
    player.start("daily", "maxi-yatzy")
    game = player.stored["game"]
    assert player.text("#rival") == str(game["daily"]["par"]["classic"])
    player.finish()
    expect(player["#verified"]).to_be_visible()
    expect(player["#review"]).to_contain_text("luck cannot be measured")
    assert player["#decisions li"].count() == 3
    assert player["#chart polyline"].count() == 1
    assert not {"null", "NaN", "undefined"} & set(player["#review"].inner_text().split())


def test_hints_make_par_without_a_table_too(player):
    player.start("daily", "maxi-yatzy")
    player.finish_by_hints()
    assert player.text("#verdict").startswith("Exactly par.")
    expect(player["#review"]).to_contain_text("would have made 100% of your moves")
