"""Comparing the engine's advice with another solver's values."""

import pytest
from msgspec.structs import astuple

from tests.slow_solver import SlowGoalSolver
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


def assert_chances_agree(engine, game, position, to_beat, tied_with=()):
    """For a target above `to_beat`, or against finished cards of that total, and to 0.00001."""
    card, scorecard = position.scorecard, card_json(position.scorecard)
    slow = SlowGoalSolver(game, to_beat, 1 / (1 + len(tied_with)) if tied_with else 0)
    goal = {"opponents": tied_with} if tied_with else {"target": to_beat + 1}
    advice = engine.advise(position.dice, position.rolls_left, card, declared=position.declared, **goal)
    found, expected = {move_key(move): move.chance for move in advice.options}, slow_options(slow, position)
    assert found == pytest.approx(expected, abs=1e-5), (position, goal)
    assert (advice.chance, advice.best.chance, advice.exact) == (max(found.values()),) * 2 + (True,)
    assert astuple(engine.chance(card, **goal)) == pytest.approx((slow.value(scorecard), True), abs=1e-5)
    if engine.rules.declared_by:
        first_roll = position.dice if engine.rules.declared_by == "opponent" else None
        options = engine.declaration(card, dice=first_roll, **goal).options
        values = {option.category: option.chance for option in options}
        assert values == pytest.approx(slow.declarations(scorecard, first_roll), abs=1e-5)
        assert list(values.values()) == sorted(values.values(), reverse=engine.rules.declared_by == "player")
    return advice
