"""A whole game in each mode but the daily."""

from playwright.sync_api import expect

from tests.browser.player import PHONE, TOUCH


def test_a_record_is_set_beaten_and_kept(player):
    player.start(ruleset="short")
    player.finish()
    first = player.total()
    assert player.text("#verdict") == "This is your first record."
    assert player.text("#yardstick .total") == str(first), "the scoreboard has the game that just ended"
    expect(player["#undo"]).to_be_disabled()
    player.start(ruleset="short")
    player.finish_by_hints()
    second = player.total()
    assert player.text("#verdict") == f"You beat your record by {second - first} points!"
    player.reload()
    player.click("#open-settings")
    best, mean, games, _ = player["#records td"].all_text_contents()
    assert (int(best), float(mean), games) == (second, (first + second) / 2, "2")


def test_a_game_against_the_computer(player):
    player.start("computer", skill=0.3)
    player.finish()
    you, computer = player.view["players"]
    assert (computer["skill"], player.column(1)) == (0.3, computer["scorecard"]["scores"])
    assert player.text("#headline") == "The computer won!"
    assert player.text("#verdict").startswith(f"It ended {player.total(1)} to {you['totals']['total']}.")
    assert player.stored["records"]["yatzy"]["lost"] == 1


def test_the_computer_shows_its_rolls_and_holds_before_its_points(visit):
    timers = "window.timers = []; setTimeout = (then, ms) => ms > 500 && timers.push(then)"
    player = visit(reduced_motion="no-preference", script=timers)
    player.start("computer", skill=1)
    player.play_turn()
    (turn,) = player.view["players"][1]["turns"]
    assert len(turn["rolls"]) > 1
    for roll in turn["rolls"]:
        assert (player.dice, player.column(1)) == (roll["dice"], {})
        player.page.evaluate("timers.pop()()")
        if roll is not turn["rolls"][-1]:
            assert player.held == roll["hold"]
            player.page.evaluate("timers.pop()()")
    assert player.column(1) == {turn["category"]: turn["points"]}
    assert player["#recap li"].count() == len(turn["rolls"])


def test_six_round_a_table_on_a_phone(visit):
    player = visit(viewport=PHONE, **TOUCH)
    seats = [("Hal", 1), "Anna", "Bo", ("Eve", 0.2), "Cai", "Dee"]
    player.start("friends", "short", players=seats)
    assert player[".chip .name"].all_text_contents() == ["Hal", "Anna", "Bo", "Eve", "Cai", "Dee"]
    assert [each["skill"] for each in player.view["players"]] == [1, None, None, 0.2, None, None]
    for name in ("Anna", "Bo", "Cai", "Dee"):
        assert player.text("#message b") == f"{name}:"
        assert player["#card thead th:visible"].all_text_contents() == ["Upper", name, "Lower", name]
        player.play_turn()
    player["#player-3"].tap()
    assert player["#card thead th:visible"].all_text_contents() == ["Upper", "Eve", "Lower", "Eve"]
    player.finish()
    (winner,) = player.view["winners"]
    assert player.text("#headline") == f"{player.view['players'][winner]['name']} won!"
    assert player["#review .tabs button"].all_text_contents() == ["Anna", "Bo", "Cai", "Dee"]
    player.click("#review-4")
    assert player.text("#account .total dd") == f"= {player.total(4)}"
    assert player.stored["records"] == {}
    player.click("#roll")
    assert player["#seats [type=text]"].last.input_value() == "Dee"
    expect(player["#add-person"]).to_be_disabled()


def test_friends_sabotage_each_other(player):
    player.start("friends", "yatzy-sabotage", players=["Anna", "Bo"])
    player.roll()
    assert "Bo: Anna rolled this." in player.text("#message")
    player.pick("yatzy")
    assert "Anna: The saboteur picks Yatzy." in player.text("#message")
    assert list(player.choices) == ["yatzy"]


def test_the_scorekeeper_takes_real_dice_by_touch(visit):
    player = visit(viewport=PHONE, **TOUCH)

    def tap(*selectors):
        for selector in selectors:
            player[selector].tap()
            player.settle(0)
        player.settle()

    player.start("scorekeeper", "short", players=["Anna", ("Hal", 0.5)])
    tap("#face-6", "#face-6", "#face-3", "#roll")
    assert (player.dice, player.choices) == ([6, 6, 0, 0, 0], {})
    tap("#face-1", "#face-2", "#face-4")
    assert player.choices == {"fives": "0", "sixes": "12", "one_pair": "12"}
    tap("#hint")
    assert player.text("#message").startswith("Hold 6 6.")
    tap(".die >> nth=0", ".die >> nth=1", "#face-6", "#face-5", "#face-5")
    assert (player.dice, player.text("#roll")) == ([6, 6, 6, 5, 5], "1 roll left")
    tap("#undo")
    assert (player.dice, player.held) == ([6, 6, 1, 2, 4], [0, 1]), "a mistyped roll can be taken back"
    tap("#face-6", "#face-6", "#face-5")
    tap("#pick-sixes")
    assert (player.total(), len(player.column(1))) == (24 + 10, 1)
    player.write("fives", 5, 5, 5, 5, 5)
    player.write("one_pair", 6, 6, 5, 5, 5)
    assert player.text("#headline") == "Anna won!"
