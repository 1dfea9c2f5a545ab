"""Small screens, large text, notches and themes."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE, TOUCH

SHORT, LANDSCAPE, SMALL_LANDSCAPE = (
    {"width": w, "height": h} for w, h in [(360, 560), (844, 390), (640, 360)]
)
CONTROLS = ("#new-game", "#open-settings", "#undo", "#roll", "#hint")


def expect_in_sight(player, *selectors):
    for selector in selectors:
        expect(player[selector]).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("viewport", [PHONE, LANDSCAPE])
def test_a_phone_shows_the_whole_card(visit, viewport):
    player = visit(viewport=viewport, **TOUCH)
    player.start("computer")
    player.roll()
    expect_in_sight(player, "#card", "#dice", *CONTROLS)
    expect(player["#more-below"]).to_be_hidden()


@pytest.mark.parametrize("viewport", [SHORT, SMALL_LANDSCAPE])
def test_rows_out_of_sight_have_a_cue_and_open_ones_are_brought_in(visit, viewport):
    player = visit(viewport=viewport, **TOUCH)
    player.start(ruleset="maxi-yatzy")
    expect(player["#more-below"]).to_be_visible()
    for _ in range(18):
        player.play_turn()
    player["#sheet"].evaluate("sheet => sheet.scrollTo(0, 0)")
    player.roll()
    expect_in_sight(player, "#card .choice >> nth=0", "#card .choice >> nth=1", "#more-above", *CONTROLS)


def test_a_dialogs_buttons_are_always_in_sight(visit):
    player = visit(viewport=SMALL_LANDSCAPE, **TOUCH)
    player.set_up("scorekeeper", "yahtzee", players="ABCDEF")
    expect_in_sight(player, "#start")
    player.click("#open-ours")
    expect_in_sight(player, "#play-ours")
    player.press("Escape")
    player.click("#start")
    expect_in_sight(player, "#keypad", "#dice", *CONTROLS)


def test_maxis_buttons_fit_a_finger(visit):
    player = visit(viewport=PHONE, **TOUCH)
    player.start("computer", "maxi-yatzy")
    player.roll()
    sizes = player.each("td.open, .die", "each => [each.offsetWidth, each.offsetHeight]")
    assert (len(sizes), min(w for w, _ in sizes) >= 44, min(h for _, h in sizes) >= 36) == (26, True, True)


@pytest.mark.parametrize("locale", ["en", "da", "sv"])
def test_no_name_is_broken_or_cut(visit, locale):
    player = visit(viewport=PHONE, locale=locale, **TOUCH)
    spoilt = """name => {
        const [text] = name.childNodes;
        const isBroken = ({ index, 0: word }) => {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            return range.getClientRects().length > 1;
        };
        const words = [...text.data.matchAll(/\\p{L}+/gu)];
        return (name.scrollWidth > name.clientWidth || words.some(isBroken)) && text.data;
    }"""
    for ruleset in "maxi-yatzy", "generala", "crag", "yahtzee":
        player.start("computer", ruleset)
        assert set(player.each(".about, .sum th", spoilt)) == {False}


@pytest.mark.parametrize("viewport", [PHONE, LANDSCAPE])
def test_large_text_pushes_nothing_off_the_screen(visit, viewport):
    player = visit(viewport=viewport, locale="sv", **TOUCH)
    devtools = player.page.context.new_cdp_session(player.page)
    devtools.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    expect(player["html"]).to_have_css("font-size", "32px")
    player.set_up("computer")
    expect_in_sight(player, "#start")
    player.click("#start")
    player.roll()
    expect_in_sight(player, "#dice", *CONTROLS)
    assert player["#sheet"].evaluate(
        "sheet => sheet.scrollWidth <= sheet.clientWidth && sheet.clientHeight > 200"
    )


def test_nothing_lies_under_a_notch(visit):
    player = visit(viewport=LANDSCAPE, **TOUCH)
    devtools = player.page.context.new_cdp_session(player.page)
    devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"left": 47, "right": 47}})
    player.click("#new-game")
    for selector in "#card", "#table", "#bar", "#setup":
        box = player[selector].bounding_box()
        assert 47 <= box["x"] < box["x"] + box["width"] <= LANDSCAPE["width"] - 47


def is_dark(player):
    colour = player["body"].evaluate("body => getComputedStyle(body).backgroundColor")
    return max(map(int, re.findall(r"\d+", colour))) < 128


def test_the_chosen_theme_is_there_before_the_game_has_loaded(player):
    assert not is_dark(player)
    player.click("#open-settings")
    player.choose("[name=theme]", "dark")
    player.page.route("**/main.js", lambda route: route.fulfill(content_type="text/javascript", body=""))
    player.page.reload()
    assert is_dark(player)
