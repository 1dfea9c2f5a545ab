"""The page knows no rules, so each kind of rule set has to come through from the API."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE


def test_every_rule_set_plays_a_round(player, site):
    for rules in site.get("/v1/rulesets").json()["rulesets"]:
        player.start("computer", rules["id"])
        names = player["[data-category] th"].all_text_contents()
        assert sorted(names) == sorted(category["name"] for category in rules["categories"])
        player.play_turn()
        assert (len(player.column()), len(player.column(2)), len(player.dice)) == (1, 1, rules["dice"])


def test_a_sabotage_turn(player):
    ruleset = "yatzy-sabotage"
    player.start("computer", ruleset, "optimal")
    player.roll()
    declared = player.ask("declaration", ruleset=ruleset, dice=player.dice)["options"][0]["category"]
    assert "The saboteur picks" in player.text("#message")
    player.roll()
    assert list(player.choices) == [declared]
    player.pick(declared)

    player.reload()
    seed = player.stored["game"]["computer"]["seed"]
    turn = player.ask("computer-turn", ruleset=ruleset, seed=seed, declared="large_straight")
    assert (player.stage, player.dice, len(player.choices)) == ("sabotage", turn["rolls"][0]["dice"], 15)
    player.click("#hint")
    meanest = player.ask("declaration", ruleset=ruleset, dice=player.dice)["options"][0]["category"]
    assert player["tr.hinted"].get_attribute("data-category") == meanest
    player.pick("large_straight")
    assert player.column(2) == {"large_straight": turn["points"]}
    player.click("#undo")
    assert (player.column(2), list(player.choices)) == ({}, [declared])


@pytest.mark.parametrize(("ruleset", "verified"), [("yatzy-sabotage-4", 1), ("maxi-sabotage", 0)])
def test_a_sabotage_challenge_is_verified_if_there_is_a_table(player, ruleset, verified):
    player.start("daily", ruleset)
    player.finish()
    assert player["#verified"].count() == verified
    assert "undefined" not in player.text("#review")


@pytest.mark.parametrize("ruleset", ["yatzy-preselect", "maxi-preselect"])
def test_preselect_declares_before_the_roll(player, ruleset):
    player.start(ruleset=ruleset)
    expect(player["#roll"]).to_be_disabled()
    player.click("#hint")
    assert player["tr.hinted"].count() == 1
    player.pick("sixes")
    player.pick("chance")
    player.roll()
    assert player.choices == {"chance": str(sum(player.dice))}


def test_a_listed_order_and_a_served_hand_come_through(player):
    player.start(ruleset="served")
    player.roll()
    assert player.choices == {"chance": str(sum(player.dice) + 100)}
    player.roll()
    assert player.choices == {"chance": str(sum(player.dice))}


def test_forced_order_offers_one_category(player):
    player.start(ruleset="yatzy-forced")
    player.play_turn()
    player.roll()
    player.click("[data-category=chance]")
    assert list(player.choices) == ["twos"]


def test_a_joker_is_restricted_and_earns_its_bonus(player):
    player.page.route("**/v1/dice?*", lambda route: route.fulfill(json={"schedule": [[[4] * 5]] * 13}))
    player.start(ruleset="yahtzee")
    player.roll()
    player.pick("yahtzee")
    player.roll()
    assert player.choices == {"fours": "20"}
    assert "Joker!" in player.text("#message")
    player.pick("fours")
    player.roll()
    assert (player.choices["large_straight"], "ones" in player.choices) == ("40", False)
    assert (player.text("#extra td"), player.text("#total")) == ("100", "170")


def test_a_maxi_turn_saves_rolls_and_the_next_spends_them(visit):
    player = visit(viewport=PHONE)
    player.start("computer", "maxi-yatzy")
    assert player["[name=strategy] option"].all_text_contents() == ["Classic", "Greedy"]
    player.roll()
    player.pick("chance")
    assert (player.text("#saved td >> nth=0"), player.text("#roll")) == ("2", "Roll 5 rolls left")
    schedule = player.stored["game"]["schedule"][1]
    player.press("s", "6", "s", "s", "s", "s")
    assert player.dice == [*schedule[4][:5], schedule[0][5]]
    player.pick()
    assert (player.text("#saved td >> nth=0"), player.text("#roll")) == ("0", "Roll 3 rolls left")


def test_a_hint_without_a_table_still_says_why(player):
    dice = [6, 1, 6, 2, 6, 6]
    player.page.route("**/v1/dice?*", lambda route: route.fulfill(json={"schedule": [[dice] * 3] * 20}))
    player.start(ruleset="maxi-yatzy-no-saving")
    player.press("s", "h")
    assert Counter(dice[i] for i in player.dice_matching(".hinted")) == {6: 4}
    # Four sixes are certain when held. Of all 6**6 rolls, 406 have four or more of a given face.
    unheld = 406 * 4 * 21 / 6**6
    why = f"it lifts the next roll's average in Four of a kind from {unheld:.1f} to 24.0"
    assert player.text("#message") == f"Hold 6 6 6 6: {why}."


def test_saved_rolls_are_hinted_and_reviewed_with_a_table(player):
    player.start(ruleset="short-saving")
    player.roll()
    player.pick("one_pair")
    player.press("s", "s", "s", "s")
    player.finish_by_hints()
    _, spent, hinted = player.review()["turns"]
    assert len(spent["rolls"]) > 3
    assert {roll["loss"] for roll in spent["rolls"][3:] + hinted["rolls"]} == {0}
    assert player["#account dt"].all_text_contents() == ["Expected", "Luck", "Decisions"]


def test_names_from_house_rules_stay_text(player):
    name, fives = "<img src=x onerror=alert(1)> & {turn}", "<b>Fives</b><script>alert(1)</script>"
    player.start("daily", "markup")
    assert (player.text("#rules-name"), player.text("[data-category=fives] th")) == (name, fives)
    player.play_turn()
    assert fives in player.text("#message")
    player.finish()
    assert player.text("#share-line").startswith(name)
    player.click("#open-settings")
    assert player.text("#records tbody th") == player.text("option[value=markup]") == name
    assert player["body script, [onerror], #card b, #message b"].count() == 0
