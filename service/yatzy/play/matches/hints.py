"""Advice for the person who must act, and everyone's chance."""

from typing import NamedTuple

from msgspec.structs import replace

from yatzy.play.advice import Advice, advise
from yatzy.play.choice import shown
from yatzy.play.computer import Computer
from yatzy.play.declarations import Declaration, rate_declarations
from yatzy.play.foresight import goal_work, prospect, win_shares
from yatzy.play.goal_advice import advise_for_goal, declare_for_goal
from yatzy.play.matches.match import Match
from yatzy.play.positions import Start
from yatzy.rules.game import Declare
from yatzy.rules.goal import Goal
from yatzy.solver.workspace import MAX_MOVES


class Hints(NamedTuple):
    advice: Advice | None = None
    declaration: Declaration | None = None
    chances: tuple[float, ...] = ()  # by seat, if there is anything to reach and a way to tell


NO_HINTS = Hints()


def hints_work(computer: Computer, match: Match) -> float:
    kinds = () if match.winners else {match.terms.stake, match.terms.entrants[match.roller].goal}
    goals = filter(None, map(match.goal, kinds))
    return sum(goal_work(computer, match.game.scorecard, goal) for goal in goals)


def hints_for(computer: Computer, match: Match) -> Hints:
    if match.winners:
        return Hints(chances=_result(match))
    stake = match.terms.stake
    kind = stake if match.awaits_saboteur else match.terms.entrants[match.roller].goal
    hint = _hint(computer, match, match.goal(kind))
    if isinstance(hint, Advice) and match.game.extra_rolls >= match.terms.max_extra_rolls:
        hint = replace(hint, extra_roll_value=None)
    hints = Hints(hint) if isinstance(hint, Advice) else Hints(declaration=hint)
    if not (goal := match.goal(stake)):
        return hints
    chance = _rollers_chance(computer, match, goal, hint if kind == stake else _hint(computer, match, goal))
    return hints if chance is None else hints._replace(chances=_shared_out(computer, match, chance))


def _result(match: Match) -> tuple[float, ...]:
    if len(match.cards) > 1:
        return tuple(shown((seat in match.winners) / len(match.winners)) for seat in range(len(match.cards)))
    return () if match.terms.target is None else (float(match.cards[0].total >= match.terms.target),)


def _hint(computer: Computer, match: Match, goal: Goal | None) -> Advice | Declaration | None:
    """None if there is nothing to decide, or no table to choose a declaration."""
    game, strongest = match.game, computer.strategies[0]
    if Declare in game.awaits:
        return _declaration(computer, match, goal)
    if not game.rolls:
        return None
    if goal:
        return advise_for_goal(computer, strongest, game.position, goal, MAX_MOVES)
    return advise(computer, strongest, Start.of(game.position).packed(), MAX_MOVES)


def _declaration(computer: Computer, match: Match, goal: Goal | None) -> Declaration | None:
    if not computer.table:
        return None
    start = Start(match.game.scorecard, match.game.rolls[0].dice if match.game.rolls else ())
    return (
        declare_for_goal(computer, start, goal)
        if goal
        else Declaration(rate_declarations(computer, [start])[0])
    )


def _rollers_chance(
    computer: Computer, match: Match, goal: Goal, hint: Advice | Declaration | None
) -> float | None:
    if hint:
        return hint.chance
    if (declared := match.game.declared) and (choices := _declaration(computer, match, goal)):
        (chance,) = (option.chance for option in choices.options if option.category == declared)
        return choices.chance if chance is None else chance
    return prospect(computer, match.game.scorecard, goal).chance


def _shared_out(computer: Computer, match: Match, rollers: float) -> tuple[float, ...]:
    """The others share what the roller's dice leave them, in their proportions before the turn."""
    seats = len(match.cards)
    shares = win_shares(computer, match.cards) if seats > 2 else [1.0] * seats
    shares[match.roller] = 0.0
    if not any(shares):
        shares = [float(seat != match.roller) for seat in range(seats)]
    return tuple(
        rollers if seat == match.roller else shown((1 - rollers) * share / sum(shares))
        for seat, share in enumerate(shares)
    )
