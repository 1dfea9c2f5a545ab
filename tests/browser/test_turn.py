"""Rolling, holding, scoring, hints, undo and keys."""

from playwright.sync_api import expect


def test_a_turn_by_mouse(player):
    first, second, third = player.stored["game"]["schedule"][0]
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
    player.click("[data-category=chance] th")
    assert (player.column(), player.text("#total")) == ({"chance": sum(dice)}, str(sum(dice)))


def test_the_bonus_row_counts_down(player):
    assert player.text("#bonus td") == "63 to go"
    player.roll()
    face = player.dice[0]
    points = face * player.dice.count(face)
    player.pick(list(player.choices)[face - 1])
    assert player.text("#bonus td") == f"{63 - points} to go"


def test_keys(player):
    first, second, third = player.stored["game"]["schedule"][0]
    player.press("1", "Space", "1", "2", "5", "6", "2")
    assert (player.dice, player.held) == (first, [0, 4])
    player.press("S")
    assert player.dice == [first[0], *second[1:4], first[4]]
    player.press("2", "3", "4", "s")
    assert player.text("#roll") == "Roll 1 roll left", "holding all dice is not a roll"
    player.click(".die >> nth=1")
    player.press("Space")
    assert player.dice[1] == third[1], "Space rolls after a click"
    assert player.text("#roll") == "Roll 0 rolls left"
    player.pick("chance")
    player.press("Control+z")
    assert player.column() == {}


def test_keys_rest_while_a_dialog_is_open(player):
    player.click("#new-game")
    player.press("s", "Escape")
    assert player.dice == [0] * 5


def test_a_hint_marks_the_best_move_and_says_why(player):
    player.roll()
    advice = player.ask("advice", dice=player.dice, rolls_left=2, explain=True)
    player.click("#hint")
    assert (player.dice_matching(".hinted"), player.held) == (advice["best"]["hold"], [])
    best = advice["best"]
    assert player.text("#message").startswith(f"Hold {' '.join(map(str, best['keep']))}: it aims for")
    (aim,) = [outcome for outcome in best["outcomes"] if outcome["category"] == best["aim"]]
    assert f"scores there {aim['hit_probability']:.0%} of the time" in player.text("#message")
    player.press("s", "s")
    assert player[".hinted"].count() == 0
    best, second, *_ = player.ask("advice", dice=player.dice, rolls_left=0)["options"]
    player.click("#hint")
    assert player["tr.hinted"].get_attribute("data-category") == best["category"]
    assert player.text("#message").endswith(f": {second['loss']:.1f} points better than the next best move.")


def test_a_hint_gives_a_long_shot_its_true_chance(player):
    player.start(ruleset="long-shot")
    player.press("s", "s")
    assert max(map(player.dice.count, player.dice)) == 2  # so three dice must match: 1 chance in 216
    player.click("#hint")
    assert "it aims for Yatzy and scores there 0.5% of the time" in player.text("#message")


def test_undo_takes_back_both_turns_until_the_next_roll(player):
    player.start("computer")
    expect(player["#undo"]).to_be_disabled()
    player.press("s", "1", "s")
    dice = player.dice
    player.pick("chance")
    computers = player.column(2)
    assert len(computers) == 1
    player.click("#undo")
    assert (player.column(), player.column(2), player.dice, player.held) == ({}, {}, dice, [0])
    assert player.text("#roll") == "Roll 1 roll left"
    expect(player["#undo"]).to_be_disabled()
    player.pick("ones")
    assert player.column(2) == computers, "undo does not give the computer new dice"
    player.press("s", "Control+z")
    assert list(player.column()) == ["ones"]
    expect(player["#undo"]).to_be_disabled()


def test_undoing_the_last_turn_counts_the_game_once(player):
    player.start(ruleset="short")
    player.finish()
    player.click("#undo")
    expect(player["#review"]).to_be_hidden()
    player.pick()
    player.start()
    assert player.stored["records"]["short"]["games"] == 1
