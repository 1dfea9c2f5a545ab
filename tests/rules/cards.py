"""Seeded legal play, for positions that games can reach."""

import random

from msgspec.structs import replace

from yatzy.rules.files import load_rulesets
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard

RULESETS = load_rulesets()


def card_of(rules, scores, **fields):
    return Scorecard(rules, scores, **fields)


def lowest_scores(rules, *still_open):
    """Every category but these, filled with the least that it can hold."""
    return {name: min(rules.possible_points[i]) for name, i in rules.index.items() if name not in still_open}


def legal_points(position):
    return {option.id: option.points for option in position.categories() if option.legal}


def random_game(rules, rng):
    """(position, category, card after) for each turn.

    The dice lean to the face that is aimed for, so upper totals fall around the threshold, and all dice
    alike are common. Some games hoard their rolls.
    """
    card, hoarding = Scorecard(rules), rng.choice([0, 0.7, 1])
    while card.turns_left:
        aim = rng.choice(card.totals.playable)
        face, lean = (
            rules.categories[rules.index[aim]].pattern.face or rng.randint(1, 6),
            rng.choice([0, 0.4, 0.6, 1]),
        )
        dice = tuple(face if rng.random() < lean else rng.randint(1, 6) for _ in range(rules.dice))
        rolls_left = card.rolls - 1 if rng.random() < hoarding else rng.randrange(card.rolls)
        position = Position(card, dice, rolls_left, aim if rules.declared_by else None)
        legal = list(legal_points(position))
        category = aim if aim in legal else rng.choice(legal)
        card = position.score(category).scorecard
        yield position, category, card


def random_positions(rules, count, turns_left=99):
    """Positions with at most `turns_left` turns to go, each with any number of its rolls left."""
    rng, positions = random.Random(rules.id), []
    while len(positions) < count:
        positions += [
            replace(position, rolls_left=rng.randrange(position.scorecard.rolls))
            for position, _, _ in random_game(rules, rng)
            if position.scorecard.turns_left <= turns_left
        ]
    return positions[:count]
