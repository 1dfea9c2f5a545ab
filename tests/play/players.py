"""Whole games, played outside the kernels and without `Game`, on `dice[turn][roll]`."""

from msgspec.structs import replace

from tests.rules.cards import legal_points
from yatzy import Action, Position, Roll, Scorecard, Turn


def play_out(card, dice, move, declare, buys=lambda position: False):
    """The turns, and the last card. `move` gives a category, or places to hold."""
    turns = []
    for fresh in dice:
        declared = declare(card, fresh[0]) if card.rules.declared_by else None
        position, rolls = Position(card, fresh[0], card.rolls - 1, declared), []
        while True:
            if not position.rolls_left and buys(position):
                position = replace(position, rolls_left=1, extra_rolls=position.extra_rolls + 1)
            if isinstance(choice := move(position), str):
                break
            rolls.append(Roll(position.dice, choice))
            rolled = [position.dice[i] if i in choice else face for i, face in enumerate(fresh[len(rolls)])]
            position = replace(position, dice=rolled, rolls_left=position.rolls_left - 1)
        turns.append(Turn((*rolls, Roll(position.dice)), choice, extra_rolls=position.extra_rolls))
        card = position.score(choice).scorecard
    return turns, card


def follow_advice(engine, strategy, card, dice, buys=0, **goal):
    def move(position):
        best = engine.advise_batch([replace(position, **goal)], **strength(strategy))[0].best
        return best.category if best.action == "score" else best.hold

    def declare(card, first_roll):
        seen = first_roll if engine.rules.declared_by == "opponent" else None
        return engine.declaration(card, dice=seen, **goal).options[0].category

    return play_out(card, dice, move, declare, lambda position: position.extra_rolls < buys)


def play_at_random(rules, dice, rng, buys=0):
    def move(position):
        if position.rolls_left and rng.random() < 0.6:
            return tuple(sorted(rng.sample(range(rules.dice), rng.randrange(rules.dice))))
        return rng.choice(list(legal_points(position)))

    def declare(card, first_roll):
        return rng.choice(card.totals.playable)

    return play_out(Scorecard(rules), dice, move, declare, lambda position: position.extra_rolls < buys)


def strength(name_or_skill):
    return {"strategy" if isinstance(name_or_skill, str) else "skill": name_or_skill}


def computer_game(engine, strategy, seed):
    card, turns = engine.scorecard(), []
    while card.turns_left:
        turn = engine.computer_turn(card, seed=seed, **strength(strategy))
        card = turn.scorecard
        turns.append(Turn(turn.rolls, turn.category))
    return turns, card


def follow_hints(view):
    if view.declaration:
        return Action("declare", category=view.declaration.options[0].category)
    if not view.advice:
        return Action("roll")
    best = view.advice.best
    return Action("roll", best.hold) if best.action == "hold" else Action("score", category=best.category)


def play_through(engine, state):
    """Every state, for people who follow the hints."""
    yield state
    while not state.view.finished:
        yield (state := engine.act(state.match, follow_hints(state.view), hints=True))
