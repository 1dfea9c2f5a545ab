"""Two-player matches, and how well the chance to win foretells them."""

import random

import numpy as np

from yatzy import Player


def moments(engine, count, seed):
    """Each from another match, after any number of turns: the two cards, and first the one to move."""
    rng = random.Random(seed)
    for match in range(count):
        cards = engine.scorecard(), engine.scorecard()
        for turn in range(rng.randrange(2 * cards[0].turns_left)):
            played = engine.computer_turn(cards[0], seed=f"{seed}.{match}.{turn % 2}", opponents=cards[1:])
            cards = cards[1], played.scorecard
        yield cards


def calibration_errors(engine, moments, games, other_goal):
    """For each tenth of the predictions: the share of wins in `games` played on from there, less them.

    They are for a player who plays to win, in turn between turns, after a first roll, and while waiting.
    """
    rng, predicted, won = random.Random(0), [], []
    for number, (mover, other) in enumerate(moments):
        dice, seat = rng.choices(range(1, 7), k=engine.rules.dice), number % 3 == 2
        rolled = {"dice": dice, "rolls_left": mover.rolls - 1} if number % 3 == 1 else {}
        if rolled:
            predicted.append(engine.advise(**rolled, scorecard=mover, opponents=[other]).chance)
        else:
            predicted.append(engine.chance((mover, other)[seat], opponents=[(other, mover)[seat]]).chance)
        goals = (other_goal, "win") if seat else ("win", other_goal)
        players = [Player("optimal", mover, goals[0], **rolled), Player("optimal", other, goals[1])]
        won.append(engine.simulate(games, players, seed=str(number)).players[seat].win_share)
    tenths = np.minimum(9, np.multiply(predicted, 10).astype(int))
    return np.bincount(tenths, np.subtract(won, predicted)) / np.bincount(tenths)
