"""Taps that come twice, late, or while the server is silent."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE, TOUCH


@pytest.fixture
def player(visit):
    return visit(viewport=PHONE, **TOUCH)


def middle(player, selector):
    box = player[selector].bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(player, selector):
    """The second tap comes after the server has answered the first."""
    spot = middle(player, selector)
    for _ in range(2):
        player.page.touchscreen.tap(*spot)
        player.settle(200)
    player.settle()


def test_a_double_tap_on_roll_spends_one_roll(player):
    double_tap(player, "#roll")
    assert player.text("#roll") == "Roll 2 rolls left"


def test_a_double_tap_on_start_does_not_roll(player):
    player.set_up("daily")
    player["#start"].tap()
    player.settle(200)
    player["#roll"].tap()
    player.settle()
    assert player.dice == [0] * 5


def test_a_double_tap_on_a_score_does_not_pick_for_the_opponent(player):
    player.start("computer", "yatzy-sabotage")
    player.roll()
    (category,) = player.choices
    player[f"#pick-{category}"].tap()
    player.settle(200)
    player[f"#pick-{category}"].tap()
    player.settle()
    assert (player.stage, list(player.column()), player.column(1)) == ("sabotage", [category], {})


def test_a_double_or_late_tap_on_skip_keeps_the_undo(visit):
    player = visit(viewport=PHONE, reduced_motion="no-preference", script="setTimeout = () => {}", **TOUCH)
    player.start("computer")
    player.play_turn()
    spot = middle(player, "#skip")
    double_tap(player, "#skip")
    player.page.touchscreen.tap(*spot)
    player.settle()
    assert (player.text("#roll"), len(player.column(1))) == ("Roll 3 rolls left", 1)
    expect(player["#undo"]).to_be_enabled()


def test_enter_held_on_a_category_does_not_roll(player):
    player.press("s", "ArrowDown")
    for _ in range(3):
        player.page.keyboard.down("Enter")
        player.settle()
    assert (len(player.column()), player.text("#roll")) == (1, "Roll 3 rolls left")
    expect(player["#undo"]).to_be_enabled()


def test_neither_a_failure_nor_a_hint_moves_the_card(player):
    player.roll()
    before = player["#pick-chance"].bounding_box()
    player.click("#hint")
    assert player["#pick-chance"].bounding_box() == before
    player.fail_once("matches/actions")
    player.pick("chance")
    expect(player["#failure"]).to_be_visible()
    assert player["#pick-chance"].bounding_box() == before
    player["#pick-chance"].tap()
    player.settle()
    assert list(player.column()) == ["chance"]


def test_a_slow_server_is_shown_and_spends_no_rolls(player):
    waiting = []
    player.page.route("**/v1/matches/actions", lambda route: waiting.append(route))
    player.page.keyboard.type("sss")
    expect(player["#waiting"]).to_have_text("Waiting for the server…")
    expect(player["#waiting"]).to_be_in_viewport()
    expect(player["#controls"]).to_have_css("opacity", "0.4")
    (route,) = waiting
    route.continue_()
    player.settle()
    assert (player.text("#roll"), player.text("#waiting")) == ("Roll 2 rolls left", "")


def test_play_goes_on_while_a_hint_or_the_chances_are_slow(player):
    player.intercept("matches/actions", lambda route: None, when=lambda body: body.get("hints"))
    player.start("computer")
    player.roll()
    player.page.route("**/v1/advice", lambda route: None)
    player["#hint"].tap()
    player[".die >> nth=1"].tap()
    player["#roll"].tap()
    expect(player["#roll"]).to_have_text("Roll 1 roll left")
    assert player.held == [1]


@pytest.mark.parametrize("opener", ["#new-game", "#open-rules", "tr[data-category=ones] th button"])
def test_a_double_tap_that_closes_a_dialog_does_nothing_beneath_it(player, opener):
    player.roll()
    before = player.stored
    player.click(opener)
    double_tap(player, "dialog[open] .close")
    assert (player.stored, player["dialog[open]"].count()) == (before, 0)
    player.click("#roll")
    assert player.text("#roll") == "Roll 1 roll left"


def test_a_double_tap_on_the_last_real_die_does_not_begin_the_next_roll(player):
    player.start("scorekeeper", players=["Anna"])
    player.enter(1, 2, 3, 4)
    for _ in range(2):
        player.page.keyboard.press("6")
        player.settle(200)
    player.settle()
    player.pick("chance")
    assert player.column() == {"chance": 16}


def test_a_sabotage_that_the_computer_has_played_out_cannot_be_tried_again(player):
    player.start("computer", "yatzy-sabotage")
    player.roll()
    player.pick()
    expect(player["#undo"]).to_be_enabled()
    player.pick()
    assert len(player.column(1)) == 1
    expect(player["#undo"]).to_be_disabled()
