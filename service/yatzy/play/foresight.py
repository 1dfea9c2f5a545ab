"""Where the chances for a goal come from: the chance table, else an endgame, else an estimate."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from yatzy.play.choice import NO_GOALS, Goals, shown
from yatzy.play.computer import Computer
from yatzy.play.endgames import endgame_work, plan_for, solve_if_small, solve_plan
from yatzy.play.estimates import Unsolved, can_estimate, estimate_chance, estimate_outlooks
from yatzy.play.outlooks import chance_against, outlook_of_target, outlooks_of, reply_of, weigh_turn
from yatzy.play.positions import Start, as_array
from yatzy.play.strategies import Strength, slack_of
from yatzy.rules.goal import Goal
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.chances import NO_CHANCES, Chances
from yatzy.solver.jit import Array


class Prospect(Struct, frozen=True):
    """The chance of reaching a goal, from 0 to 1, and whether it is the true optimum."""

    chance: float | None  # None for rules that declare and have no table
    exact: bool


class Foresight(NamedTuple):
    """What it takes to play one card for a goal."""

    computer: Computer  # which has a table, if only of the endgame
    goals: Goals
    exact: bool


def foresee(computer: Computer, card: Scorecard, goal: Goal) -> Foresight | None:
    """For a turn. None if it is too early in the game."""
    if foresight := _before_the_reply(computer, card, goal) or _for_all_cards(computer, card, goal):
        return foresight
    if card.turns_left > computer.endgame_turns or not can_estimate(computer):
        return None
    # The opponents have too far to go, and yet the player's own last turns are worth playing well.
    solved, chances = solve_plan(computer, plan_for(computer, [card]))
    opponents = [Unsolved.of(computer, opponent) for opponent in goal.opponents]
    chances, outlooks = estimate_outlooks(computer, opponents, chances)
    return Foresight(solved, Goals(chances, outlooks[None]), exact=False)


def _before_the_reply(computer: Computer, card: Scorecard, goal: Goal) -> Foresight | None:
    """For a last turn against one opponent who has yet to finish, and whose best reply is then known."""
    if card.turns_left > 1 or len(goal.opponents) != 1:
        return None
    (opponent,), table = goal.opponents, computer.chance_table
    if not 0 < opponent.turns_left <= computer.endgame_turns:
        return None
    solved, with_ties = (
        (computer, table.with_ties)
        if table
        else solve_plan(computer, plan_for(computer, [card, opponent]), 1 / 2)
    )
    chances, outlook = reply_of(opponent, with_ties, computer.compiled.layout)
    computer.require_sound(with_ties)
    return Foresight(solved, Goals(chances, outlook[None]), exact=False)


def _for_all_cards(computer: Computer, card: Scorecard, goal: Goal) -> Foresight | None:
    """With everyone's chances from the one source, so that they add up."""
    if (table := computer.chance_table) and not _needs_own_tie(computer, card, goal):
        if not goal.opponents:
            return _exactly(computer, table.chances, goal)
        if goal.is_settled and card.turns_left <= computer.endgame_turns:
            return _exactly(computer, table.with_ties, goal)
        return _by_the_model(computer, table.chances, goal)
    if goal.is_settled:
        solved = solve_if_small(computer, [card], goal.tie)
        return solved and _exactly(*solved, goal)
    solved = solve_if_small(computer, [card, *goal.opponents])
    return solved and _by_the_model(*solved, goal)


def _needs_own_tie(computer: Computer, card: Scorecard, goal: Goal) -> bool:
    """A chance table has no tie of three or more, which an endgame can weigh exactly."""
    return goal.is_settled and 0 < goal.tie < 1 / 2 and card.turns_left <= computer.endgame_turns


def _exactly(computer: Computer, chances: Chances, goal: Goal) -> Foresight:
    """From chances that were solved for the goal's `tie`."""
    return Foresight(computer, Goals(chances, outlook_of_target(goal.total)[None]), exact=True)


def _by_the_model(computer: Computer, chances: Chances, goal: Goal) -> Foresight:
    outlooks = outlooks_of(goal.opponents, chances, computer.compiled.layout)
    return Foresight(computer, Goals(chances, outlooks[None]), exact=False)


def goal_work(computer: Computer, card: Scorecard, goal: Goal) -> float:
    """As `endgame_work`, and 0 if the chance table answers."""
    if computer.chance_table and not _needs_own_tie(computer, card, goal):
        return 0
    return endgame_work(computer, [card, *goal.opponents])


def goals_of_strength(
    computer: Computer, strength: Strength, card: Scorecard, goal: Goal | None
) -> tuple[Computer, Goals]:
    """As far as the player heeds the goal in this turn, and the chances are known."""
    slack = slack_of(strength, card.turns_left)
    if goal and slack < inf and (foresight := foresee(computer, card, goal)):
        return foresight.computer, foresight.goals._replace(slack=slack)
    return computer, NO_GOALS


def strength_work(computer: Computer, strength: Strength, card: Scorecard, goal: Goal | None) -> float:
    """The `goal_work` of that."""
    return goal_work(computer, card, goal) if goal and slack_of(strength, card.turns_left) < inf else 0


def _outlooks_of_all(computer: Computer, cards: Sequence[Scorecard]) -> tuple[Chances, Array]:
    if table := computer.chance_table:
        chances = table.chances
    elif solved := solve_if_small(computer, cards):
        _, chances = solved
    else:
        return estimate_outlooks(computer, [Unsolved.of(computer, card) for card in cards], NO_CHANCES)
    return chances, outlooks_of(cards, chances, computer.compiled.layout)


def win_shares(computer: Computer, cards: Sequence[Scorecard]) -> list[float]:
    """Each card's chance against the others by the model, from one solve or estimate for them all."""
    chances, outlooks = _outlooks_of_all(computer, cards)
    seats = np.arange(len(cards))
    shares = [chance_against(chances, outlooks[seats == seat], outlooks[seats != seat]) for seat in seats]
    computer.require_sound(chances)
    return shares


def prospect(computer: Computer, card: Scorecard, goal: Goal) -> Prospect:
    """Between turns."""
    if not card.turns_left and len(goal.opponents) == 1 and not goal.is_settled:
        # The other's chance may be exact, and the two should add up.
        theirs = prospect(computer, goal.opponents[0], Goal(None, (card,))).chance
        return Prospect(None if theirs is None else shown(1 - theirs), exact=False)
    if card.turns_left == len(card.rules.categories) == 1 and (turn := foresee(computer, card, goal)):
        # In a game of one turn, who goes first is all that tells the players apart. It is this card's.
        position, table = as_array([Start(card).packed()]), turn.computer.require_table("This request")
        return Prospect(
            shown(turn.computer.run_for_goals(weigh_turn, table, turn.goals, position)), turn.exact
        )
    if not (foresight := _for_all_cards(computer, card, goal)):
        return Prospect(estimate_chance(computer, Unsolved.of(computer, card), goal), exact=False)
    chances, opponents, _ = foresight.goals
    chance = chance_against(chances, outlooks_of([card], chances, computer.compiled.layout), opponents[0])
    computer.require_sound(chances)
    return Prospect(chance, foresight.exact)
