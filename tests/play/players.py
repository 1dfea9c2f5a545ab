"""Whole games, played outside the kernels and without `Game`, on `dice[turn][roll]`."""

from msgspec.structs import replace

from tests.rules.cards import legal_points
from yatzy import Position, Roll, Scorecard, Turn


def play_out(card, dice, move, declare):
    """The turns, and the last card. `move` gives a category, or places to hold."""
    turns = []
    for fresh in dice:
        declared = declare(card, fresh[0]) if card.rules.declared_by else None
        position, rolls = Position(card, fresh[0], card.rolls - 1, declared), []
        while not isinstance(choice := move(position), str):
            rolls.append(Roll(position.dice, choice))
            rolled = [position.dice[i] if i in choice else face for i, face in enumerate(fresh[len(rolls)])]
            position = Position(card, rolled, position.rolls_left - 1, declared)
        turns.append(Turn((*rolls, Roll(position.dice)), choice))
        card = position.score(choice).scorecard
    return turns, card


def follow_advice(engine, strategy, card, dice, **goal):
    def move(position):
        best = engine.advise_batch([replace(position, **goal)], strategy=strategy)[0].best
        return best.category if best.action == "score" else best.hold

    def declare(card, first_roll):
        seen = first_roll if engine.rules.declared_by == "opponent" else None
        return engine.declaration(card, dice=seen, **goal).options[0].category

    return play_out(card, dice, move, declare)


def play_at_random(rules, dice, rng):
    def move(position):
        if position.rolls_left and rng.random() < 0.6:
            return tuple(sorted(rng.sample(range(rules.dice), rng.randrange(rules.dice))))
        return rng.choice(list(legal_points(position)))

    return play_out(Scorecard(rules), dice, move, lambda card, _: rng.choice(card.totals.playable))


def computer_game(engine, strategy, seed):
    card, turns = engine.scorecard(), []
    while card.turns_left:
        turn = engine.computer_turn(card, seed=seed, strategy=strategy)
        card = turn.scorecard
        turns.append(Turn(turn.rolls, turn.category))
    return turns, card
