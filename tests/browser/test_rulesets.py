"""The page knows no rules, so each kind of rule set has to come through from the API, and be taught."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import seed_with

NO_COMPUTER = {"maxi-preselect", "maxi-sabotage"}  # declaring takes a table


def test_every_rule_set_plays_a_round(player, site):
    for rules in site.get("/v1/rulesets").json()["rulesets"]:
        if rules["id"] in NO_COMPUTER:
            continue
        player.start("computer", rules["id"])
        names = player["[data-category] th"].all_text_contents()
        assert sorted(names) == sorted(category["name"] for category in rules["categories"])
        player.play_turn()
        assert (len(player.column()), len(player.column(1)), len(player.dice)) == (1, 1, rules["dice"])


def test_rules_without_a_table_say_what_they_lack(player):
    player.set_up("computer", "maxi-sabotage")
    player.click("#start")
    assert "it has not solved these" in player.text("#setup .status")
    player.press("Escape")
    player.start(ruleset="maxi-preselect")
    player.click("#hint")
    assert player.text("#message").startswith("There is no hint here.")


def test_a_sabotage_turn(player):
    player.start("computer", "yatzy-sabotage")
    player.press("s", "s")
    assert "The saboteur picks" in player.text("#message")
    (declared,) = player.choices
    player.pick(declared)
    player.reload()
    assert (player.stage, len(player.choices)) == ("sabotage", 15)
    player.click("#hint")
    view = player.ask("matches/actions", match=player.stored["game"]["match"], hints=True)["view"]
    assert player["tr.hinted"].get_attribute("data-category") == view["declaration"]["options"][0]["category"]
    player.press("Control+z")
    assert (player.column(), list(player.choices)) == ({}, [declared])
    player.pick(declared)
    player.pick("large_straight")
    assert list(player.column(1)) == ["large_straight"]


def test_preselect_declares_before_the_roll(player):
    player.start(ruleset="yatzy-preselect")
    expect(player["#roll"]).to_be_disabled()
    player.click("#hint")
    assert player["tr.hinted"].count() == 1
    player.pick("sixes")
    player.click("#undo")
    player.pick("chance")
    player.roll()
    assert player.choices == {"chance": str(sum(player.dice))}


def test_a_listed_order_and_a_served_hand_come_through(player):
    player.start(ruleset="served")
    player.roll()
    assert player.choices == {"chance": str(sum(player.dice) + 100)}
    player.roll()
    assert player.choices == {"chance": str(sum(player.dice))}


def test_a_served_generala_wins_at_once(player):
    player.start("computer", "generala", seed=seed_with(lambda dice: len(set(dice(1, 1))) == 1))
    player.roll()
    assert player.text("#headline") == "You won!"
    assert player.text("#verdict") == "These dice on a first roll win the game at once."
    assert player.stored["records"]["generala"] == {"games": 0, "best": 0, "points": 0, "won": 1, "lost": 0}


def test_poker_dice_has_card_faces_and_hand_names(player):
    player.start("scorekeeper", "poker-dice", players=["Anna", "Bo"])
    player.enter(6, 6, 6, 5, 5)
    assert player[".die .face"].all_text_contents() == list("AAAKK")
    assert player.choices == {"hand": "Full house"}
    player.pick()
    player.enter(1, 1, 2, 3, 6)
    player.click("#hint")
    assert "points" not in player.text("#message").replace("not for points", "")
    player.pick()
    assert player.text("#verdict") == "Full house beats One pair."


def test_the_list_is_by_family_and_tells_variants_apart(player, site):
    rulesets = site.get("/v1/rulesets").json()["rulesets"]
    family = [rules for rules in rulesets if rules["family"] == "yahtzee"]
    player.click("#new-game")
    listed = player.each("optgroup[label=Yahtzee] option", "option => option.value")
    assert (listed[0], sorted(listed)) == ("yahtzee", sorted(rules["id"] for rules in family))
    differences = set()
    for rules in family:
        player.choose("[name=ruleset]", rules["id"])
        assert player.text("#rules-summary").startswith(rules["description"].split(". ")[0])
        differences.add(tuple(player["#rules-summary li"].all_text_contents()))
    assert len(differences) == len(family)


@pytest.mark.parametrize("category", ["villa", "tower"])
def test_a_name_explains_its_category_without_scoring(player, site, category):
    player.start(ruleset="maxi-yatzy")
    player.roll()
    categories = site.get("/v1/rulesets/maxi-yatzy").json()["categories"]
    (words,) = (each["description"] for each in categories if each["name"].lower() == category)
    player.click(f"#card th:text-is('{category.title()}'), #card .about:text-is('{category.title()}')")
    expect(player["#rules-text"]).to_contain_text(words)
    player.press("Escape", "r")
    assert player["#rules-text .categories li"].count() == 20
    assert player.column() == {}


def test_names_stay_text(player):
    name, fives = "<img src=x onerror=alert(1)> & {turn}", "<b>Fives</b><script>alert(1)</script>"
    player.start("daily", "markup")
    assert (player.text("#rules-name"), player.text("[data-category=fives] th")) == (name, fives)
    player.play_turn()
    assert fives in player.text("#message")
    player.finish()
    assert player.text("#result .line").startswith(name)
    assert player.text("#records tbody th") == player.text("option[value=markup]") == name
    player.start("friends", "markup", players=["<i>{score}</i>", "Bo"])
    player.play_turn()
    assert player.text("#message").startswith("<i>{score}</i> scored")
    assert player["body script, [onerror], body i"].count() == 0
