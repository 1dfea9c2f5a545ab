"""Reloads, failed requests, and whatever the browser has stored."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.player import Player


def test_a_reload_keeps_the_turn_and_the_undo(player):
    player.start("computer", "yahtzee", "greedy")
    player.play_turn()
    player.reload()
    expect(player["#undo"]).to_be_enabled()
    player.press("s", "2", "s", "4")
    before = player["#game"].aria_snapshot()
    player.reload()
    assert player["#game"].aria_snapshot() == before
    assert player.held == [1, 3]
    player.click("#new-game")
    chosen = [
        player[field].input_value() for field in ("[name=mode]:checked", "[name=ruleset]", "[name=strategy]")
    ]
    assert chosen == ["computer", "yahtzee", "greedy"]


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ({}, "did not answer"),
        ({"status": 502, "body": "<h1>Bad Gateway</h1>"}, "did not answer"),
        ({"status": 429, "json": {"code": "busy", "detail": "Soon."}}, "needs a moment"),
        ({"status": 500, "json": {"code": "internal-error", "detail": "<b>Oh.</b>"}}, "<b>Oh.</b>"),
    ],
)
def test_a_failed_scoring_loses_nothing(player, response, words):
    player.press("s", "1")
    before, dice = player.stored, player.dice
    player.fail_once("score", **response)
    player.pick("chance")
    player.expect_failure(words)
    assert (player.stored, player.dice) == (before, dice)
    player.click("#retry")
    assert player.column() == {"chance": sum(dice)}
    expect(player["#failure"]).to_be_hidden()


def test_a_failed_roll_is_not_spent(player):
    player.fail_once("categories")
    player.roll()
    player.expect_failure("Nothing is lost")
    assert player.text("#roll") == "Roll 3 rolls left"
    player.click("#retry")
    assert (player.dice, player.text("#roll")) == (
        player.stored["game"]["schedule"][0][0],
        "Roll 2 rolls left",
    )


@pytest.mark.parametrize(
    "recover", [lambda player: player.click("#retry"), Player.reload], ids=["retry", "reload"]
)
def test_the_computer_takes_its_turn_after_a_failure(player, recover):
    player.start("computer")
    player.fail_once("computer-turn")
    player.play_turn()
    player.expect_failure("Nothing is lost")
    expect(player["#roll"]).to_be_disabled()
    recover(player)
    assert (len(player.column()), len(player.column(2))) == (1, 1)


def test_a_failed_review_is_fetched_again(player):
    player.start(ruleset="short")
    player.fail_once("reviews")
    for _ in range(3):
        player.play_turn()
    player.expect_failure("Nothing is lost")
    player.click("#retry")
    assert player.text("#result") == f"{player.text('#total')} points"


def test_a_failed_first_request_can_be_retried(player):
    player.roll()
    dice = player.dice
    player.fail_once("rulesets?*")
    player.reload()
    player.expect_failure("Nothing is lost")
    player.click("#retry")
    assert player.dice == dice


def test_input_during_a_slow_request_spends_no_rolls(player):
    waiting = []
    player.page.route("**/v1/categories", lambda route: waiting.append(route))
    with player.page.expect_request("**/v1/categories"):
        player.page.keyboard.type("sss")
    expect(player["#game"]).to_have_attribute("data-busy", "true")
    (route,) = waiting
    route.continue_()
    player.settle()
    assert player.text("#roll") == "Roll 2 rolls left"


def store(player, text):
    player.page.evaluate("text => { localStorage.yatzy = text }", text)
    player.reload()


def test_a_game_whose_rule_set_is_gone_can_be_left(player):
    stored = player.stored
    stored["game"]["ruleset"] = stored["preferences"]["ruleset"] = "gone"
    store(player, json.dumps(stored))
    player.expect_failure("gone")
    assert player.stored == stored
    player.start()
    player.play_turn()
    assert len(player.column()) == 1


def test_newer_data_is_left_untouched(player):
    newer = json.dumps(player.stored | {"version": player.stored["version"] + 1})
    store(player, newer)
    expect(player["#notice"]).to_contain_text("newer version")
    player.play_turn()
    assert len(player.column()) == 1
    assert player.page.evaluate("({...localStorage})") == {"yatzy": newer}


@pytest.mark.parametrize(
    "text", ['{"version": 1, "rec', "null", '{"version": 1, "preferences": {}, "records": {}, "game": {}}']
)
def test_unreadable_data_is_set_aside(player, text):
    store(player, text)
    expect(player["#notice"]).to_contain_text("could not be read")
    player.play_turn()
    player.reload()
    assert len(player.column()) == 1
    everything = player.page.evaluate("({...localStorage})")
    assert [value for key, value in everything.items() if key.startswith("yatzy.unreadable.")] == [text]


def test_the_game_plays_where_storage_is_refused(visit):
    player = visit(script="Storage.prototype.setItem = () => { throw new DOMException('Full') }")
    expect(player["#notice"]).to_contain_text("does not let the game save")
    player.click("#dismiss")
    player.play_turn()
    assert len(player.column()) == 1
    expect(player["#notice"]).to_be_hidden()


def test_a_second_tab_follows_the_first(player, site):
    other = Player(player.page.context.new_page(), site)
    other.page.goto(site.url)
    other.settle()
    other.play_turn()
    expect(player["td.written:not(:empty)"]).to_have_count(1)
    player.play_turn()
    expect(other["td.written:not(:empty)"]).to_have_count(2)
    assert other.errors == []
