"""Moving a match on: by a person's action if the rules allow it, and then by the computers' moves."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, pairwise, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from yatzy.errors import Code, Refusal, invalid, unknown, within
from yatzy.play import declarations
from yatzy.play.computer import Computer
from yatzy.play.effort import Runner
from yatzy.play.foresight import goals_of_strength, strength_work
from yatzy.play.games import computer_turn
from yatzy.play.matches.match import Match
from yatzy.play.matches.terms import Terms
from yatzy.play.positions import Start
from yatzy.play.replay import dealt, replay
from yatzy.play.strategies import Strength
from yatzy.rules.dice import as_places
from yatzy.rules.game import Buy, Declare, Game, Hold, Roll, Score, Throw, Turn
from yatzy.rules.goal import Goal
from yatzy.rules.scorecard import Scorecard
from yatzy.rules.values import as_flag, as_integer

ACTIONS = {"roll": ("hold", "dice", "extra"), "score": ("category",), "declare": ("category",)}
"""Each type, and the fields that it takes."""

_TYPES = {Throw: "roll", Hold: "roll", Score: "score", Declare: "declare"}


class Action(Struct, frozen=True):
    """What a person does: "roll" the dice that are not in `hold`, or "score" or "declare" a `category`.

    A roll is bought if it is `extra`. In a physical match it has the `dice` that then lie on the table.
    """

    type: str
    hold: Sequence[int] | None = None
    category: str | None = None
    dice: Sequence[int] | None = None
    extra: bool = False


def begin(computer: Computer, terms: Terms, histories: Sequence[Iterable[Turn]]) -> Match:
    """After each seat's turns so far. What the match would lack later is refused now."""
    for seat, entrant in enumerate(terms.entrants):
        if entrant.strength is not None:
            with within("players", seat):
                computer.strategy(entrant.strength)
    declared_by = computer.rules.declared_by
    has_computers = any(entrant.strength is not None for entrant in terms.entrants)
    if declared_by and (has_computers or (declared_by == "opponent" and terms.has_house)):
        computer.require_table(declarations.PURPOSE)
    games = [_taken_up(computer.empty_card, terms, seat, turns) for seat, turns in enumerate(histories)]
    for seat, (before, game) in enumerate(pairwise(games), 1):
        if not len(games[0].turns) - 1 <= len(game.turns) <= len(before.turns):
            detail = "Players take turns in the order listed, so this one cannot have had so few or so many."
            raise Refusal(Code.IMPOSSIBLE_GAME, detail, "players", seat, "turns")
    rounds = zip_longest(*(game.turns for game in games))
    turns = tuple(turn.record for turn in chain(*rounds) if turn)
    return Match.between_turns(terms, tuple(game.scorecard for game in games), turns)


def _taken_up(card: Scorecard, terms: Terms, seat: int, turns: Iterable[Turn]) -> Game:
    entrant, source = terms.entrants[seat], terms.source
    has_seed = (entrant.seed or not source.is_drawn) and not (source.physical and entrant.strength is None)
    with within("players", seat):
        game = replay(card, turns, terms.seed_of(seat) if has_seed else None)
        for index, turn in enumerate(game.turns):
            if turn.record.extra_rolls > terms.max_extra_rolls:
                raise Refusal(Code.IMPOSSIBLE_GAME, _purchase_limit(terms), "turns", index, "extra_rolls")
            if turn.rolls and terms.wins_at_once(card.rules, turn.rolls[0].dice):
                raise Refusal(Code.GAME_OVER, "This roll won the match at once.", "turns", index, "rolls", 0)
    return game


def _purchase_limit(terms: Terms) -> str:
    return (
        f"This match lets a turn buy {f'at most {most}' if (most := terms.max_extra_rolls) else 'no rolls'}."
    )


def allowed(match: Match) -> tuple[str, ...]:
    """The types of action that are allowed now, but for a bought roll."""
    return () if match.winners else tuple([_TYPES[kind] for kind in match.game.awaits if kind is not Buy])


def act(match: Match, action: Action, player: object = None) -> Match:
    """`player` is the seat that sent the action, if the caller knows."""
    with within("action"):
        _check_shape(action)
    if player is not None and as_integer(player) not in range(len(match.cards)):
        raise invalid(f"Must be a seat from 0 to {len(match.cards) - 1}.", "player")
    if match.winners:
        raise Refusal(Code.GAME_OVER, "The match is finished.", "action")
    if player is not None and player != match.mover:
        raise Refusal(Code.OUT_OF_TURN, f"It is for player {match.mover} to act, not {player}.", "player")
    with within("action"):
        if action.extra:
            match = _buy(match)
        if action.type not in (types := allowed(match)):
            raise _illegal(f"{_why_not(match, action.type)} Allowed now: {', '.join(types)}.", "type")
        if action.type == "roll":
            return replace(match, game=_roll(match, action))
        if action.category is None:
            raise invalid("This field is required.", "category")
        if action.type == "declare":
            return replace(match, game=match.game.apply(Declare(action.category)))
        return match.after(match.game.apply(Score(action.category)).turns[0])


def _illegal(detail: str, *path: str) -> Refusal:
    return Refusal(Code.ILLEGAL_ACTION, detail, *path)


def _check_shape(action: Action) -> None:
    if not isinstance(action, Action):
        raise invalid("Must be an Action.")
    if not isinstance(action.type, str) or action.type not in ACTIONS:
        raise invalid(unknown("action", str(action.type), ACTIONS), "type")
    given = {
        "hold": action.hold,
        "category": action.category,
        "dice": action.dice,
        "extra": as_flag(action.extra, "extra") or None,
    }
    for name, value in given.items():
        if value is not None and name not in ACTIONS[action.type]:
            raise invalid(f"To {action.type} takes no `{name}`.", name)


def _why_not(match: Match, wanted: str) -> str:
    game, rules = match.game, match.rules
    if Declare in game.awaits:
        return "A category must be declared first."
    if wanted == "roll":
        return "No roll is left." + " One can be bought, with `extra`." * match.may_buy
    if wanted == "declare" and (game.declared or not rules.declared_by):
        return f"{game.declared} is declared." if game.declared else f"{rules.label} has no declarations."
    return "No dice have been rolled."


def _buy(match: Match) -> Match:
    if match.may_buy:
        return replace(match, game=match.game.apply(Buy()))
    match.rules.as_extra_rolls(1, "extra")  # refused with the rules' own reason, if they have one
    if match.game.extra_rolls >= match.terms.max_extra_rolls:
        raise _illegal(_purchase_limit(match.terms), "extra")
    if match.game.rolls_left:
        raise _illegal("A roll can be bought only when the turn's own have run out.", "extra")
    raise _illegal(_why_not(match, "roll"), "extra")


def _roll(match: Match, action: Action) -> Game:
    game, is_physical = match.game, match.terms.source.physical
    if is_physical and action.dice is None:
        raise invalid("A physical match needs the dice that lie on the table after the roll.", "dice")
    if not is_physical and action.dice is not None:
        raise _illegal("The service rolls the dice of this match, since it is not `physical`.", "dice")
    hold = () if action.hold is None else as_places(action.hold, match.rules.dice)
    if game.rolls:
        game = game.apply(Hold(hold))
    elif hold:
        raise _illegal("There is nothing to hold before a turn's first roll.", "hold")
    return game.apply(Throw(action.dice) if is_physical else dealt(game, match.rollers_seed))  # type: ignore[arg-type]


def play_computers(computer: Computer, match: Match, run: Runner) -> Match:
    """Until a person must act, or the match is finished."""
    while not match.winners:
        if (seat := match.mover) is None:
            strength, goal = "optimal", None
        elif (strength := match.terms.entrants[seat].strength) is None:  # type: ignore[assignment]
            break
        else:  # a saboteur who plays to win lowers the roller's chance of that, and any other their mean
            kind = match.terms.entrants[seat].goal
            goal = match.goal(kind) if seat == match.roller or kind == "win" else None
        work = strength_work(computer, strength, match.game.scorecard, goal)
        match = run(work, partial(_computers_move, computer, match, strength, goal))
    return match


def _computers_move(computer: Computer, match: Match, strength: Strength, goal: Goal | None) -> Match:
    game, card = match.game, match.game.scorecard
    if match.rules.declared_by == "opponent" and not game.rolls:
        return replace(match, game=game.apply(dealt(game, match.rollers_seed)))
    computer, goals = goals_of_strength(computer, strength, card, goal)
    if match.awaits_saboteur:
        ((best, *_),) = declarations.rate_declarations(computer, [Start(card, game.rolls[0].dice)], goals)
        return replace(match, game=game.apply(Declare(best.category)))
    turn = computer_turn(computer, strength, Start(card, declared=game.declared), match.rollers_seed, goals)
    served = replace(match, game=Game(card, declared=turn.declared, rolls=(Roll(turn.rolls[0].dice),)))
    return served if served.is_won_at_once else match.after(turn)
