"""Comparing the engine's advice with another solver's values."""

import pytest

from tests.rules.cards import declared_id
from yatzy.play.advice import advise


def move_key(move):
    """A move as the slow solver names it: the category, or the held faces."""
    return move.get("category") or tuple(move["keep"])


def assert_same_options(engine, positions, options_of, tolerance):
    for position, advice in zip(positions, advise(engine, "optimal", positions, None), strict=True):
        found = {move_key(move): move["expected_score"] for move in advice["options"]}
        where = position.card.to_json(), *position[1:]
        assert len(found) == len(advice["options"]), where
        assert found == pytest.approx(options_of(position), abs=tolerance), where


def slow_options(slow, position):
    return slow.options(position.card.to_json(), position.dice, position.rolls_left, declared_id(position))


def assert_agrees(engine, slow, positions, tolerance):
    """Every option's value, and that of the card before the turn."""
    assert_same_options(engine, positions, lambda position: slow_options(slow, position), tolerance)
    for card, *_ in positions:
        scorecard = card.to_json()
        assert engine.table.expected_score(card) == pytest.approx(slow.value(scorecard), abs=tolerance), (
            scorecard
        )
