"""The review after a game."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect


def figures(player):
    texts = player["#account dd"].all_text_contents()
    return [Decimal(text.replace("\N{MINUS SIGN}", "-").removeprefix("= ")) for text in texts]


def test_a_game_ends_in_a_review(player):
    player.finish()
    review = player.review()
    assert player.text("#headline") == f"{review['totals']['total']} points"
    exact = [review["start_score"], review["luck"], -review["loss"], review["totals"]["total"]]
    assert [float(figure) for figure in figures(player)] == pytest.approx(exact, abs=0.11)
    losses = sorted((roll["loss"] for turn in review["turns"] for roll in turn["rolls"]), reverse=True)
    costs = [f"This cost {loss:.1f} points on average." for loss in losses[:3]]
    assert player["#decisions .cost"].all_text_contents() == costs
    assert [len(line.get_attribute("points").split()) for line in player["#chart polyline"].all()] == [16, 16]


def test_the_figures_add_up_and_say_so(player):
    player.start("friends", "short", players="ABCDEF")
    player.finish()
    for seat in range(6):
        player.click(f"#review-{seat}")
        *parts, total = figures(player)
        assert sum(parts) == total == player.total(seat)
        assert f"That adds up to {total}." in player.text("#review")


def test_a_costly_decision_has_its_card_and_its_reason(player):
    player.start("scorekeeper", "short", players=["Anna"])
    player.write("fives", 5, 5, 5, 6, 1)
    player.write("sixes", 1, 1, 2, 3, 4)
    player.write("one_pair", 6, 6, 1, 2, 3)
    decision = player["#decisions li >> nth=0"]
    expect(decision).to_contain_text(
        "Strike out Sixes. It threw away the bonus of 10. It left 2 rolls unused."
    )
    expect(decision).to_contain_text("It aims for")
    decision.locator("summary").click()
    assert decision.locator(".mini-card div").all_text_contents() == ["Fives15", "Sixesopen", "One pairopen"]
    expect(decision.get_by_text("The bonus of 10 needs 5 more.")).to_be_visible()


def test_a_decision_names_the_category_that_was_played_for(player):
    player.start("scorekeeper", "short-preselect", players=["Anna"])
    for category, dice in ("fives", "56666"), ("sixes", "66666"), ("one_pair", "66123"):
        player.pick(category)
        player.write(category, *dice)
    assert "The turn was for Fives." in player.text("#decisions")


def test_following_the_hints_is_flawless_with_saved_rolls_too(player):
    player.start(ruleset="short-saving")
    player.finish_by_hints()
    expect(player["#flawless"]).to_be_visible()
