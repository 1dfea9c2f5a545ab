"""Languages, themes, layout, access by keyboard and screen reader, and what the server sends."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.server import Server


@pytest.mark.parametrize(
    ("locale", "roll", "ones"),
    [
        ("da-DK", "Slå 3 slag tilbage", "Enere"),
        ("sv-FI", "Slå 3 slag kvar", "Ettor"),
        ("de-DE", "Roll 3 rolls left", "Ones"),
    ],
)
def test_the_language_follows_the_browser(visit, locale, roll, ones):
    player = visit(locale=locale)
    assert (player.text("#roll"), player.text("[data-category=ones] th")) == (roll, ones)


def test_every_language_has_every_phrase(player):
    languages = player.page.evaluate("import('./web/i18n.js').then((module) => module.LANGUAGES)")
    en, da, sv = (
        {key: set(re.findall(r"\{\w+\}", str(phrase))) for key, phrase in languages[code].items()}
        for code in ("en", "da", "sv")
    )
    assert en == da == sv


def is_dark(player):
    colour = player["body"].evaluate("body => getComputedStyle(body).backgroundColor")
    return max(map(int, re.findall(r"\d+", colour))) < 128


def test_language_and_theme_are_chosen_in_mid_game_and_kept(visit):
    player = visit(color_scheme="dark")
    assert is_dark(player)
    player.roll()
    dice = player.dice
    player.click("#open-settings")
    player["[name=language]"].select_option("sv")
    player["[name=theme]"].select_option("light")
    expect(player["[data-category=full_house] th"]).to_have_text("Kåk")
    player.reload()
    assert (player["html"].get_attribute("lang"), is_dark(player), player.dice) == ("sv", False, dice)


@pytest.mark.parametrize("ruleset", ["yatzy", "maxi-yatzy"])
def test_a_phone_shows_the_whole_card_above_the_dice(visit, ruleset):
    player = visit(viewport=PHONE, is_mobile=True, has_touch=True)
    player.start("computer", ruleset)
    player["#roll"].tap()
    player.settle()
    player[".die >> nth=2"].tap()
    assert player.held == [2]
    card, table, die, roll = (
        player[part].first.bounding_box() for part in ("#card", "#table", ".die", "#roll")
    )
    assert card["y"] + card["height"] <= table["y"]
    assert PHONE["height"] * 0.75 < die["y"] < roll["y"] <= PHONE["height"] - roll["height"]
    assert min(die["width"], roll["height"]) >= 44
    assert player.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_full_screen(player):
    for pressed in ("true", "false"):
        player.click("#fullscreen")
        expect(player["#fullscreen"]).to_have_attribute("aria-pressed", pressed)


def tab_to(player, selector):
    for _ in range(40):
        player.press("Tab")
        if player[f"{selector}:focus"].count():
            return
    pytest.fail(f"Tab never reaches {selector}.")


def test_a_turn_with_tab_space_and_enter(player):
    tab_to(player, "#roll")
    player.press("Enter")
    tab_to(player, ".die")
    player.press("Space")
    assert (player.held, player.text("#roll")) == ([0], "Roll 2 rolls left")
    tab_to(player, "#pick-chance")
    player.press("Enter")
    assert list(player.column()) == ["chance"]
    expect(player["#roll"]).to_be_focused()


def test_a_screen_reader_hears_the_dice_and_the_card(player):
    player.start("computer")
    player.press("s", "1")
    page, dice = player.page, player.dice
    expect(page.get_by_role("status")).to_contain_text(
        f"You rolled {', '.join(map(str, dice))}. 2 rolls left."
    )
    expect(page.get_by_role("button", name=f"Die 1: {dice[0]}", pressed=True)).to_be_visible()
    expect(page.get_by_role("columnheader", name="Computer")).to_have_count(2)
    assert not re.search(r"- button(?! \")", player["body"].aria_snapshot()), "a button has no name"
    page.get_by_role("button", name=f"Chance: score {sum(dice)} points").click()
    expect(page.get_by_role("status")).to_contain_text(
        f"You scored {sum(dice)} in Chance. The computer scored"
    )


def test_the_policy_allows_nothing_inline(site):
    policy = site.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_the_game_works_under_a_path_prefix(visit, site):
    player = visit()
    seen = []

    def proxy(route):
        seen.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/games/yatzy/", "/")))

    player.page.route("**/*", proxy)
    player.page.goto(f"{site.url}/games/yatzy/")
    player.settle()
    player.play_turn()
    assert len(player.column()) == 1
    assert all(url.startswith(f"{site.url}/games/yatzy/") for url in seen)


def test_a_setting_turns_the_game_off(data_dir):
    with Server(data_dir, game="false") as server:
        statuses = [server.get(path).status_code for path in ("/", "/web/main.js", "/docs")]
    assert statuses == [404, 404, 200]


def test_the_api_docs_render(visit):
    reader = visit("/docs")
    reader[".opblock-summary-path[data-path='/v1/advice']"].click()
    expect(reader[".opblock-body"]).to_contain_text("rolls_left")
