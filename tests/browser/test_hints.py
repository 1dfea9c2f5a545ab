"""Hints, and the chances that they play for."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.player import seed_with


def test_tapping_the_marked_dice_plays_the_hinted_move(player):
    seed = seed_with(lambda dice: dice(1, 1)[4] == 6 and dice(1, 2)[:4] == [3, 3, 2, 5])
    player.start(seed=seed)
    player.press("s", "5", "s", "h")
    assert player.dice == [3, 3, 2, 5, 6]
    assert player.text("#message").startswith("Release 6. Hold 3 3. It aims for")
    assert player[".die .tag"].all_text_contents() == ["Hold", "Hold", "", "", "Release"]
    for die in player.dice_matching(".hinted"):
        player.click(f".die >> nth={die}")
    assert (player.held, player.dice_matching(".hinted")) == ([0, 1], [])
    player.roll()
    assert player.view["rolls"][1]["hold"] == [0, 1]


@pytest.mark.parametrize("held", [0, 4])
def test_among_equal_faces_a_hint_keeps_the_one_that_is_held(player, held):
    player.start("scorekeeper", players=["Anna"])
    player.enter(2, 3, 4, 5, 2)
    player.press(f"Shift+Digit{held + 1}", "h")
    assert player.text("#message").startswith("Hold 2 3 4 5.")
    assert player.dice_matching(".hinted") == [1, 2, 3]


def test_a_hint_says_why(player):
    player.press("s", "h")
    best = player.ask("advice", dice=player.dice, rolls_left=2, explain=True)["best"]
    hits = {outcome["category"]: outcome["hit_probability"] for outcome in best["outcomes"]}
    why = f"most often scores in Twos ({hits['twos']:.0%}), and keeps a {hits['yatzy']:.0%} chance of Yatzy"
    assert (best["aim"], why in player.text("#message")) == ("yatzy", True)
    player.press("s", "s")
    assert player[".hinted"].count() == 0
    best, second, *_ = player.ask("advice", dice=player.dice, rolls_left=0)["options"]
    player.click("#hint")
    assert player["tr.hinted"].get_attribute("data-category") == best["category"]
    assert player.text("#message").endswith(f"beats the next best move by {second['loss']:.1f} points.")


def test_a_hint_gives_a_long_shot_its_true_chance(player):
    player.start("scorekeeper", "long-shot", players=["Anna"])
    player.enter(1, 2, 3, 4, 6, 5, 5, 1, 2, 3)  # three dice must match: 1 chance in 216
    player.click("#hint")
    assert "It aims for Yatzy, and 0.5% of such turns end with points there" in player.text("#message")


def test_a_hint_without_a_table_still_says_why(player):
    player.start("scorekeeper", "maxi-yatzy-no-saving", players=["Anna"])
    player.enter(6, 1, 6, 2, 6, 6)
    player.click("#hint")
    assert player.dice_matching(".hinted") == [0, 2, 4, 5]
    suited = "Sixes, Five of a kind, Chance, and Maxi Yatzy"
    assert player.text("#message") == f"Hold 6 6 6 6. It is the best hold for {suited}."


def test_a_hint_that_plays_to_win_says_so_and_the_review_agrees(player):
    player.start("scorekeeper", "one-chance", players=["Anna", "Bo"])
    player.write("chance", 6, 6, 6, 6, 5)
    player.enter(6, 6, 6, 5, 5)
    player.click("#hint")
    chance = player.ask(
        "advice", ruleset="one-chance", dice=player.dice, rolls_left=2, opponents=[{"scores": {"chance": 29}}]
    )["chance"]
    assert player.text("#message").endswith(
        "This plays to win, not for points. "
        f"Your chance is {chance:.0%}, against 0% with “Take 28 in Chance”."
    )
    expect(player["#player-1 .aside"]).to_have_text(f"{chance:.0%} to win")
    player.press(*(f"Shift+Digit{die + 1}" for die in player.dice_matching(".hinted")))
    player.enter(*[6] * (5 - len(player.held)))
    player.pick()
    player.click("#review-1")
    assert "It was still the best move for the win." in player.text("#decisions li >> nth=0")


def test_a_lone_player_plays_for_the_record(player):
    record = {"games": 1, "best": 29, "points": 29, "won": 0, "lost": 0}
    player.store(json.dumps(player.stored | {"records": {"one-chance": record}}))
    player.start(ruleset="one-chance", seed=seed_with(lambda dice: sorted(dice(1, 1)) == [5, 5, 6, 6, 6]))
    player.press("s", "h")
    chance = (1 - (5 / 6) ** 2) ** 2  # two sixes in two rolls
    expect(player["#player-0 .aside"]).to_have_text(f"{chance:.0%} to beat it")
    assert player.text("#message").startswith("Hold 6 6 6. This plays for the record, not for points.")


def test_the_chances_follow_the_game(player):
    player.start("computer", "short")
    for _ in range(2):
        player.roll()
        view = player.ask("matches/actions", match=player.stored["game"]["match"], hints=True)["view"]
        expect(player[".chip .aside"]).to_have_text(
            [f"{each['chance']:.0%} to win" for each in view["players"]]
        )
        player.pick()
