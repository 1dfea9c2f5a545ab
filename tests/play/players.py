"""Whole games, played outside the kernels on `dice[turn][roll]`, in the form that reviews take."""

from tests.rules.cards import indexes
from yatzy.play.advice import advise, declarations
from yatzy.play.games import computer_turn
from yatzy.play.simulation import Simulator
from yatzy.rules.position import Position
from yatzy.rules.scorecard import Scorecard


def play_out(card, dice, move, declare):
    """The turns, and the last card. `move` gives a category, or positions to hold."""
    rules, turns = card.rules, []
    for fresh in dice:
        declared = declare(card, fresh[0]) if rules.declared_by else None
        position, rolls = Position(card, tuple(fresh[0]), card.rolls - 1, declared), []
        while not isinstance(choice := move(position), str):
            assert position.rolls_left
            rolls.append({"dice": list(position.dice), "hold": list(choice)})
            rolled = [position.dice[i] if i in choice else face for i, face in enumerate(fresh[len(rolls)])]
            position = Position(card, tuple(rolled), position.rolls_left - 1, declared)
        turns.append({"rolls": [*rolls, {"dice": list(position.dice), "hold": None}], "category": choice})
        _, card = position.score(rules.index[choice])
    return turns, card


def follow_advice(engine, strategy, card, dice):
    def move(position):
        best = advise(engine, strategy, [position], 1)[0]["best"]
        return best.get("category") or best["hold"]

    return play_out(card, dice, move, lambda card, first: declarations(engine, card, tuple(first))[0][0])


def play_at_random(rules, dice, rng):
    def move(position):
        if position.rolls_left and rng.random() < 0.6:
            return sorted(rng.sample(range(rules.dice), rng.randrange(rules.dice)))
        return rng.choice(rules.ids(position.legal(position.placement)))

    return play_out(Scorecard(rules, {}), dice, move, lambda card, _: rng.choice(indexes(card.playable)))


def computer_game(engine, strategy, seed):
    card, turns = Scorecard(engine.rules, {}), []
    while card.turns_left:
        turn = computer_turn(engine, strategy, card, seed, None)
        card = Scorecard.parse(engine.rules, turn["scorecard"])
        rolls = [
            {"dice": list(roll["dice"]), "hold": None if roll["hold"] is None else list(roll["hold"])}
            for roll in turn["rolls"]
        ]
        turns.append({"rolls": rolls, "category": turn["category"]})
    return turns, card


def simulate(engine, players, games, seed, target=None, threads=1, **options):
    return Simulator(engine, players, games, seed, **options).play_all(threads).summary(target)
