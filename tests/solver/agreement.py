"""Comparing the engine's advice with another solver's values."""

import pytest

from yatzy.api.cards import card_json


def move_key(move):
    """A move as the slow solver names it: the category, or the held faces."""
    return move.category if move.action == "score" else move.keep


def assert_same_options(engine, positions, options_of, tolerance):
    for position, advice in zip(positions, engine.advise_batch(positions, limit=None), strict=True):
        found = {move_key(move): move.expected_score for move in advice.options}
        assert len(found) == len(advice.options), position
        assert found == pytest.approx(options_of(position), abs=tolerance), position


def slow_options(slow, position):
    return slow.options(card_json(position.scorecard), position.dice, position.rolls_left, position.declared)


def assert_agrees(engine, slow, positions, tolerance):
    """The value of every option, of the card before the turn, and of every declaration."""
    rules = engine.rules
    assert_same_options(engine, positions, lambda position: slow_options(slow, position), tolerance)
    for card in (position.scorecard for position in positions):
        scorecard = card_json(card)
        assert engine.expected_score(card) == pytest.approx(slow.value(scorecard), abs=tolerance), scorecard

    for position in positions if rules.declared_by else ():
        card = position.scorecard
        first_roll = position.dice if rules.declared_by == "opponent" else None
        options = engine.declaration(card, dice=first_roll).options
        values = {option.category: option.expected_score for option in options}
        assert values == pytest.approx(slow.declarations(card_json(card), first_roll), abs=tolerance)
        assert list(values.values()) == sorted(values.values(), reverse=rules.declared_by == "player")
