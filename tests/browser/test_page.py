"""Languages, access by keyboard and screen reader, and what the server sends."""

import re

import pytest
from playwright.sync_api import expect

from tests.server import ROOT, Server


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


def test_every_phrase_that_is_named_exists(player):
    phrases = player.page.evaluate("import('./web/lang/en.js').then((module) => Object.keys(module.default))")
    source = "".join(path.read_text() for path in (ROOT / "service/yatzy/web").rglob("*.[jh][st]*"))
    named = set(re.findall(r'(?:\bt\(|data-text=|data-label=)"([\w.]+)"', source))
    assert len(named) > 100
    assert named <= set(phrases)


def test_the_language_is_chosen_in_mid_game_and_kept(player):
    player.roll()
    dice = player.dice
    player.click("#open-settings")
    player.choose("[name=language]", "sv")
    assert player.text("[data-category=full_house] th") == "Kåk"
    player.reload()
    assert (player["html"].get_attribute("lang"), player.dice) == ("sv", dice)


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
    expect(page.get_by_role("main").get_by_role("status")).to_contain_text(
        f"The dice show {', '.join(map(str, dice))}. 2 rolls left."
    )
    expect(page.get_by_role("button", name=f"Die 1: {dice[0]}", pressed=True)).to_be_visible()
    expect(page.get_by_role("columnheader", name="Computer")).to_have_count(2)
    assert not re.search(r"- button(?! \")", player["body"].aria_snapshot()), "a button has no name"
    page.get_by_role("button", name=f"Chance: score {sum(dice)}").click()
    expect(page.get_by_role("main").get_by_role("status")).to_contain_text(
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


@pytest.mark.parametrize("path", ["/docs", "/docs/"])
def test_the_api_docs_render(visit, path):
    reader = visit(path)
    reader[".opblock-summary-path[data-path='/v1/advice']"].click()
    expect(reader[".opblock-body"]).to_contain_text("rolls_left")
