"""Reloads, failed requests, and whatever the browser has stored."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.player import Player


def problem(status, code):
    return {"status": status, "json": {"type": f"urn:yatzy:problem:{code}", "code": code, "detail": "Raw."}}


def test_a_reload_keeps_the_turn_and_the_undo(player):
    player.start("computer", "short", skill=0.2)
    player.play_turn()
    player.reload()
    expect(player["#undo"]).to_be_enabled()
    player.press("s", "2", "s", "4")
    before = [player[part].aria_snapshot() for part in ("#card", "#table")]
    player.reload()
    assert [player[part].aria_snapshot() for part in ("#card", "#table")] == before
    assert player.held == [1, 3]
    player.click("#new-game")
    fields = ("[name=mode]:checked", "[name=ruleset]", "#opponent input")
    assert [player[field].input_value() for field in fields] == ["computer", "short", "0.2"]


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ({}, "did not answer"),
        ({"status": 502, "body": "<h1>Bad Gateway</h1>"}, "did not answer"),
        ({"status": 200, "json": {"message": "Sign in"}}, "did not answer"),
        ({"status": 200, "json": {"match": "x", "view": {"players": []}}}, "did not answer"),
        ({"status": 404, "json": {"code": "not-found"}}, "did not answer"),
        (problem(429, "busy"), "needs a moment"),
        (problem(500, "internal-error"), "Something went wrong"),
    ],
)
def test_a_failed_scoring_loses_nothing(player, response, words):
    player.press("s", "1")
    before, dice = player.stored, player.dice
    player.fail_once("matches/actions", **response)
    player.pick("chance")
    expect(player["#failure"]).to_contain_text(words)
    assert (player.stored, player.dice) == (before, dice)
    player.click("#retry")
    assert player.column() == {"chance": sum(dice)}
    expect(player["#failure"]).to_be_hidden()


@pytest.mark.parametrize("path", ["daily/*/verify", "reviews", "scorecard"])
def test_a_result_shows_and_stays_sound_when_what_follows_it_fails(player, path):
    player.start("daily", "short")
    player.fail_once(path, json={"message": "Sign in"})
    player.finish()
    assert player.text("#headline") == f"{player.total()} points"
    expect(player["#failure"]).to_contain_text("Nothing is lost")
    player.reload()
    expect(player["#verified"]).to_be_visible()
    expect(player["#account"]).to_be_visible()
    assert player.stored["records"]["short"]["games"] == 1


def test_a_failed_start_keeps_the_game_and_can_be_retried(player):
    player.roll()
    before = player.stored
    player.set_up("computer")
    player.fail_once("matches", json={"message": "Sign in"})
    player.click("#start")
    assert player.stored == before
    player.click("#setup .status button")
    assert len(player.view["players"]) == 2


def test_a_failed_first_request_can_be_retried(player):
    player.roll()
    dice = player.dice
    player.fail_once("rulesets?*")
    player.reload()
    player.click("#retry")
    assert player.dice == dice


def test_newer_data_is_left_untouched(player):
    newer = json.dumps(player.stored | {"version": player.stored["version"] + 1})
    player.store(newer)
    expect(player["#notice"]).to_contain_text("newer version")
    player.play_turn()
    assert len(player.column()) == 1
    assert player.page.evaluate("({...localStorage})") == {"yatzy": newer}


@pytest.mark.parametrize(
    "text", ['{"version": 1, "rec', "null", '{"version": 1, "preferences": {}, "records": {}, "game": {}}']
)
def test_unreadable_data_is_set_aside(player, text):
    player.store(text)
    expect(player["#notice"]).to_contain_text("could not be read")
    player.play_turn()
    player.reload()
    assert len(player.column()) == 1
    everything = player.page.evaluate("({...localStorage})")
    assert [value for key, value in everything.items() if key.startswith("yatzy.unreadable.")] == [text]


def test_a_damaged_game_does_not_take_the_records_with_it(player):
    player.start(ruleset="short")
    player.finish()
    stored = player.stored
    player.store(json.dumps(stored | {"game": stored["game"] | {"view": {"message": "Sign in"}}}))
    assert player.stored["records"] == stored["records"] != {}


def test_the_game_plays_where_storage_is_refused(visit):
    player = visit(script="Storage.prototype.setItem = () => { throw new DOMException('Full') }")
    expect(player["#notice"]).to_contain_text("does not let the game save")
    player.click("#dismiss-notice")
    player.play_turn()
    assert len(player.column()) == 1
    expect(player["#notice"]).to_be_hidden()


def test_a_second_tab_follows_the_first(player, site):
    other = Player(player.page.context.new_page(), site)
    other.open(site.url)
    other.play_turn()
    expect(player["td.written"]).to_have_count(1)
    player.settle()
    player.play_turn()
    expect(other["td.written"]).to_have_count(2)
    assert other.errors == []


def test_a_match_that_the_server_does_not_accept_can_be_left(player):
    stored = player.stored
    player.store(json.dumps(stored | {"game": stored["game"] | {"match": "match9.later"}}))
    player.roll()
    assert "no longer accepts it" in player.text("#impasse")
    player.click("#start-over")
    player.click("#start")
    player.play_turn()
    assert len(player.column()) == 1


@pytest.mark.parametrize("damage", [{"news": [{"seat": 9}]}, {"entrants": [{}]}])
def test_a_game_that_disagrees_with_itself_on_its_seats_is_set_aside(player, damage):
    player.start("computer")
    stored = player.stored
    player.store(json.dumps(stored | {"game": stored["game"] | damage}))
    assert [key for key in player.page.evaluate("Object.keys(localStorage)") if "unreadable" in key]
    assert len(player.view["players"]) == 1
