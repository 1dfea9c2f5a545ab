"""Rolling, holding, scoring, undo and keys."""

from playwright.sync_api import expect

from yatzy.play.seeds import roll_dice


def first_turn(player):
    seed = player.stored["game"]["entrants"][0]["seed"]
    return [list(roll_dice(seed, 1, roll, 5)) for roll in (1, 2, 3)]


def test_a_turn_by_mouse(player):
    first, second, third = first_turn(player)
    assert (player.text("#roll"), player.choices) == ("Roll 3 rolls left", {})
    player.click("#roll")
    assert (player.dice, player.text("#roll")) == (first, "Roll 2 rolls left")
    player.click(".die >> nth=0")
    player.click(".die >> nth=3")
    assert player[".die .tag"].all_text_contents() == ["Held", "", "", "Held", ""]
    player.click("#roll")
    assert player.dice == [first[0], *second[1:3], first[3], second[4]]
    player.click(".die >> nth=0")
    player.click("#roll")
    dice = [*third[:3], first[3], third[4]]
    assert player.dice == dice
    expect(player["#roll"]).to_be_disabled()
    options = player.ask("categories", dice=dice)["categories"]
    assert player.choices == {option["id"]: str(option["points"]) for option in options}
    player.click("#pick-chance")
    assert (player.column(), player.total()) == ({"chance": sum(dice)}, sum(dice))


def test_keys(player):
    first, second, third = first_turn(player)
    player.press("1", "Space", "1", "2", "5", "6", "2")
    assert (player.dice, player.held) == (first, [0, 4])
    player.press("S")
    assert player.dice == [first[0], *second[1:4], first[4]]
    player.press("2", "3", "4", "s")
    assert player.text("#roll") == "Roll 1 roll left", "holding all dice is not a roll"
    player.click(".die >> nth=1")
    player.press("Space")
    assert player.dice[1] == third[1], "Space rolls after a click"
    player.pick("chance")
    player.press("Control+z")
    assert player.column() == {}


def test_the_arrows_and_enter_score_as_the_legend_says(player):
    assert "Choose a category Enter Score there" in player.text("#keys")
    player.start("scorekeeper", players=["Anna"])
    player.enter(2, 3, 4, 5, 6)
    for key, category in [
        ("ArrowDown", "large_straight"),
        ("ArrowLeft", "sixes"),
        ("ArrowUp", "fives"),
        ("ArrowRight", "small_straight"),
        ("ArrowDown", "large_straight"),
    ]:
        player.press(key)
        expect(player[f"#pick-{category}"]).to_be_focused()
    player.press("Enter")
    assert player.column() == {"large_straight": 20}


def test_keys_rest_while_a_dialog_is_open(player):
    player.click("#new-game")
    player.press("s", "Escape")
    assert player.dice == [0] * 5


def test_undo_takes_back_both_turns_until_the_next_roll(player):
    player.start("computer")
    expect(player["#undo"]).to_be_disabled()
    player.press("s", "1", "s")
    dice = player.dice
    player.pick("chance")
    assert len(player.column(1)) == 1
    player.click("#undo")
    assert (player.column(), player.column(1), player.dice, player.held) == ({}, {}, dice, [0])
    assert player.text("#roll") == "Roll 1 roll left"
    expect(player["#undo"]).to_be_disabled()
    player.pick("ones")
    player.press("s", "Control+z")
    assert list(player.column()) == ["ones"]


def test_the_upper_bonus_is_counted_down_previewed_and_announced(player):
    player.start("scorekeeper", players=["Anna"])
    player.write("sixes", 6, 6, 6, 6, 6)
    player.write("fives", 5, 5, 5, 5, 5)
    assert player.text("#bonus td") == "8 to go"
    player.enter(4, 4, 3, 3, 1)
    assert (player.choices["fours"], player.choices["threes"]) == ("8+50", "6")
    player.pick("fours")
    assert player.text("#message").startswith("Anna scored 8 in Fours. Bonus: +50!")
    assert player.total() == 113


def test_a_joker_is_restricted_and_its_bonus_previewed_and_announced(player):
    player.start("scorekeeper", "yahtzee", players=["Anna"])
    player.write("yahtzee", 4, 4, 4, 4, 4)
    player.enter(4, 4, 4, 4, 4)
    assert player.choices == {"fours": "20+100"}
    assert "Joker!" in player.text("#message")
    player.pick("fours")
    assert player.text("#message").startswith("Anna scored 20 in Fours. Extra bonus: +100!")
    assert (player.text("#extra td"), player.total()) == ("100", 170)


def test_forced_order_names_the_category_to_play(player):
    player.start(ruleset="yatzy-forced")
    player.play_turn()
    assert player.text("#message").endswith("This turn is for Twos. Roll the dice.")
    assert player["tr.due"].get_attribute("data-category") == "twos"
    player.roll()
    assert list(player.choices) == ["twos"]


def test_saved_rolls_count_down_as_they_are_spent(player):
    player.start(ruleset="maxi-yatzy")
    player.roll()
    player.pick("chance")
    assert player.text("#roll") == "Roll 5 rolls left"
    saved = []
    for _ in range(5):
        player.roll()
        saved.append(player.text("#saved td"))
    assert saved == ["2", "2", "2", "1", "0"]
