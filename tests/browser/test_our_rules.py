"""The form for rules of the players' own."""

import pytest
from playwright.sync_api import expect


def fill_in(player, name, value):
    player[f"#ours [name={name}]"].fill(str(value))
    player.press("Tab")


def test_our_rules_are_priced_played_shared_and_remembered(player, visit, site):
    player.set_up(ruleset="short")
    player.click("#open-ours")
    fill_in(player, "title", "Cabin rules")
    fill_in(player, "bonus", 30)
    fill_in(player, "threshold", 15)
    player.choose("#ours [name=rolls]", "4")
    player.choose("#ours [name=order]", "bottom-up")
    player.choose("[name=scoring-one_pair]", "fixed")
    fill_in(player, "points-one_pair", 77)
    rules = player.ask(
        "rulesets",
        extends="short",
        name="Cabin rules",
        rolls=4,
        order="bottom-up",
        upper_bonus={"threshold": 15, "points": 30},
        categories={"one_pair": {"points": 77}},
    )
    assert player.text("#ours-worth").startswith(
        f"Perfect play averages {rules['expected_score']:.1f} points."
    )
    link = player.text("#ours-link .line")
    assert link == f"{site.url}/?rules={rules['id']}"
    player["#play-ours"].click()
    expect(player["#rules-name"]).to_have_text("Cabin rules")
    player.settle()
    assert (player.text("#roll"), player.text("#bonus th")) == ("Roll 4 rolls left", "Bonus 30 at 15")
    player.finish()
    player.start()
    player.reload()
    player.start(ruleset=rules["id"])
    assert player.text("#records tbody th") == "Cabin rules"

    guest = visit(link.removeprefix(site.url))
    expect(guest["#rules-summary"]).to_contain_text("Scores 77 points")
    guest.click("#start")
    assert guest.view["ruleset"] == rules["id"]


@pytest.mark.parametrize(
    ("ruleset", "change", "words"),
    [
        ("short", lambda player: fill_in(player, "threshold", 500), "cannot reach that sum"),
        ("short", lambda player: fill_in(player, "bonus", 5000), "at most 1,000"),
        ("yahtzee", lambda player: player.choose("#ours [name=order]", "forced"), "order does not go with"),
        ("maxi-yatzy", lambda player: player.choose("#ours [name=rolls]", "4"), "too large"),
    ],
)
def test_rules_that_make_no_game_say_why(player, ruleset, change, words):
    game = player.stored["game"]
    player.set_up(ruleset=ruleset)
    player.click("#open-ours")
    change(player)
    player.click("#play-ours")
    assert words in player.text("#ours .status")
    assert player.stored["game"] == game


def test_a_link_to_rules_that_are_not_there_says_so(visit):
    player = visit("/?rules=nothing")
    expect(player["#setup .status"]).to_contain_text("does not have those rules")
    player.click("#start")
    assert player.view["ruleset"] == "yatzy"


def test_rules_that_are_refused_offer_no_link_to_earlier_ones(player):
    player.set_up(ruleset="short")
    player.click("#open-ours")
    expect(player["#ours-link"]).to_contain_text("?rules=short_")
    player.click("#ours .close")
    player.choose("[name=ruleset]", "maxi-yatzy")
    player.click("#open-ours")
    expect(player["#ours-link"]).to_be_empty()
