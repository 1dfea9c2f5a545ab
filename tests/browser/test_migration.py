"""Version 1 of the store. Each file in `released` is `localStorage.yatzy` as commit b48e3d4 wrote it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from yatzy.play.seeds import roll_dice


def open_released(player, name):
    text = (Path(__file__).with_name("released") / f"{name}.json").read_text()
    player.store(text)
    return json.loads(text)


@pytest.mark.parametrize("name", ["solo", "computer", "daily", "sabotage", "saboteur", "preselect", "maxi"])
def test_an_unfinished_game_opens_whole_and_goes_on(player, name):
    old = open_released(player, name)["game"]
    you, computer, turn = old["you"], old["computer"], old["turn"]
    player.reload()
    assert player["#notice, #failure, #impasse"].locator("visible=true").count() == 0
    assert (player.column(), player.total()) == (you["scorecard"]["scores"], you["totals"]["total"])
    assert (player.held, player.view["declared"]) == (turn["held"], turn["declared"])
    assert player.stored["game"]["hints"] == old["hints"]
    if computer:
        assert player.column(1) == computer["scorecard"]["scores"]
        assert player.view["players"][1]["strategy"] == computer["strategy"]
    if turn["rolls"]:
        assert player.dice == turn["rolls"][-1]["dice"]
        assert player.view["rolls_left"] == old["rolls"] + you["scorecard"]["saved_rolls"] - len(
            turn["rolls"]
        )
    if name == "saboteur":
        assert (player.stage, player.dice) == ("sabotage", computer["firstRolls"][1])
    if player.choices:
        player.pick()
    if player.stage == "sabotage":
        player.pick()
    if player.stage == "declare":
        player.pick()
    player.roll()
    number = len(player.column()) + 1
    assert player.dice == list(roll_dice(old["seed"], number, 1, len(player.dice))), "the dice are the same"


def test_records_and_preferences_are_kept(player):
    old = open_released(player, "computer")
    assert (player["html"].get_attribute("lang"), player["html"].get_attribute("data-theme")) == (
        "da",
        "dark",
    )
    best = old["records"]["yatzy"]["best"]
    assert player["#records td"].all_text_contents() == [str(best), f"{best},0", "1", "0\N{EN DASH}1"]
    player.click("#new-game")
    chosen = [player[field].input_value() for field in ("[name=mode]:checked", "[name=ruleset]")]
    assert (chosen, player.text("#opponent output")) == (["computer", "yahtzee"], "4 · Afslappet")


def test_the_undo_is_kept(player):
    undo = open_released(player, "computer")["game"]["undo"]
    player.click("#undo")
    assert (player.dice, player.held) == (undo["turn"]["rolls"][-1]["dice"], undo["turn"]["held"])
    assert player.column(1) == undo["computer"]["scorecard"]["scores"]


def test_a_finished_game_is_counted_once(player):
    total = open_released(player, "finished")["game"]["you"]["totals"]["total"]
    expect(player["#account"]).to_be_visible()
    player.start()
    player.reload()
    assert player.stored["records"] == {
        "yatzy": {"games": 1, "best": total, "points": total, "won": 0, "lost": 1}
    }


def test_a_challenge_is_still_a_first_go_and_is_verified(player):
    date = open_released(player, "daily")["game"]["daily"]["date"]
    player.pick()
    player.finish()
    expect(player["#verified"]).to_be_visible()
    assert (player.stored["records"]["yatzy"]["games"], player.stored["goes"]) == (2, {"yatzy": [date]})


def test_nothing_is_lost_if_the_server_is_away_at_first(player):
    player.fail_once("matches")
    old = open_released(player, "solo")["game"]
    player.click("#open-settings")
    player.choose("[name=theme]", "light")  # which writes the new version
    player.reload()
    assert (player.column(), player.held) == (old["you"]["scorecard"]["scores"], old["turn"]["held"])
