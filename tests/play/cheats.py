"""Players who have read the whole schedule. They share nothing with the engine's hindsight."""

from itertools import combinations, product

import numpy as np

from tests.rules.cards import legal_points
from yatzy import Position, Roll, Turn


def endings(rolls, most):
    """The dice that a turn can end on and its rolls made, by trying every hold."""
    count, tables = len(rolls[0]), {rolls[0]}
    holds = [hold for size in range(count) for hold in combinations(range(count), size)]
    for made in range(1, most + 1):
        yield from ((dice, made) for dice in {tuple(sorted(each)) for each in tables})
        if made < most:
            tables = {
                tuple(dice[i] if i in hold else rolls[made][i] for i in range(count))
                for dice, hold in product(tables, holds)
            }


def brute_force(engine, schedule):
    """The highest total, from every card that the dice can reach."""
    rules, cards = engine.rules, [engine.scorecard()]
    for rolls in schedule:
        best, ways = {}, [*endings(rolls, max(card.rolls for card in cards))]
        for card in cards:
            for declared, (dice, made) in product(declarations(engine, card, rolls[0]), ways):
                if made <= card.rolls:
                    position = Position(card, dice, card.rolls - made, declared)
                    for after in (position.score(name).scorecard for name in legal_points(position)):
                        scored = frozenset(name for name in rules.ids(rules.arming) if after.scores.get(name))
                        state = after.filled, after.upper_total, after.saved_rolls, scored
                        best[state] = max(best.get(state, after), after, key=lambda each: each.total)
        cards = [*best.values()]
    return max(card.total for card in cards)


def declarations(engine, card, first_roll):
    if engine.rules.declared_by != "opponent":
        return card.totals.playable if engine.rules.declared_by else [None]
    options = engine.declaration(card, dice=first_roll).options
    return [each.category for each in options if each.expected_score == options[0].expected_score]


def cheat(rules, schedule):
    """The best game that `yatzy`'s dice allow. Each die is held once it shows the face that is wanted."""
    count, (threshold, bonus) = len(rules.categories), rules.upper_bonus
    aims = []  # by turn and category: the most points, and the dice for them
    for rolls in schedule:
        tables = [*product(*zip(*rolls, strict=True))]
        points = np.array([rules.points[tuple(sorted(dice))] for dice in tables])
        aims.append(
            [(points[row, category], tables[row]) for category, row in enumerate(points.argmax(axis=0))]
        )
    uppers, played = np.arange(threshold + 1), np.bitwise_count(np.arange(2**count))
    to_come = np.zeros((2**count, threshold + 1), np.int16)
    to_come[-1, threshold] = bonus

    def worth(filled, category):
        points = aims[played[filled[0]]][category][0]
        reached = np.minimum(threshold, uppers + points * (category < 6))
        return to_come[filled | 1 << category][:, reached] + np.int16(points)

    for number in reversed(range(count)):
        level = np.flatnonzero(played == number)
        for category in range(count):
            rows = level[level >> category & 1 == 0]
            to_come[rows] = np.maximum(to_come[rows], worth(rows, category))
    filled, upper, turns = np.array([0]), 0, []
    for rolls, aim in zip(schedule, aims, strict=True):
        choices = [category for category in range(count) if not filled[0] >> category & 1]
        category = max(choices, key=lambda each: worth(filled, each)[0, upper])
        points, wanted = aim[category]
        turns.append(Turn(steer(rolls, wanted), rules.categories[category].id))
        filled, upper = filled | 1 << category, min(threshold, upper + points * (category < 6))
    return turns


def steer(rolls, wanted):
    dice, made = rolls[0], []
    while dice != wanted:
        hold = tuple(i for i in range(len(dice)) if dice[i] == wanted[i])
        made.append(Roll(dice, hold))
        dice = tuple(dice[i] if i in hold else face for i, face in enumerate(rolls[len(made)]))
    return (*made, Roll(dice))
