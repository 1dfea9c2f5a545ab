"""What players may see of a match. Nothing in it depends on a die that has not been rolled."""

from msgspec import Struct
from msgspec.structs import replace

from yatzy.play.advice import Advice
from yatzy.play.declarations import Declaration
from yatzy.play.matches.hints import Hints
from yatzy.play.matches.match import Match
from yatzy.play.matches.referee import allowed
from yatzy.play.matches.terms import Day
from yatzy.play.strategies import strategy_and_skill
from yatzy.rules.dice import Dice
from yatzy.rules.game import Declare, Roll, Turn
from yatzy.rules.position import CategoryOption, declarable
from yatzy.rules.scorecard import Scorecard, Totals


class PlayerView(Struct, frozen=True, omit_defaults=True):
    """A seat at the table. A person has neither a `strategy` nor a `skill`."""

    name: str
    strategy: str | None
    skill: float | None
    scorecard: Scorecard
    totals: Totals
    turns: tuple[Turn, ...]
    chance: float | None = None  # with hints: of a win, or for a lone player of the target


class View(Struct, frozen=True, omit_defaults=True):
    """A match as any player may see it. Players are given by their index in `players`."""

    ruleset: str
    revision: str
    finished: bool
    winners: tuple[int, ...]
    player: int | None  # who must act
    roller: int | None  # whose turn it is, which differs only while a saboteur declares
    actions: tuple[str, ...]
    dice: Dice
    rolls: tuple[Roll, ...]  # of this turn
    rolls_left: int
    extra_rolls: int
    may_buy: bool
    declared: str | None
    categories: tuple[CategoryOption, ...]  # where the dice may go, or what may be declared
    players: tuple[PlayerView, ...]
    daily: Day | None = None
    # With hints
    advice: Advice | None = None
    declaration: Declaration | None = None


def view_of(match: Match, revision: str, hints: Hints) -> View:
    game, winners, seats = match.game, match.winners, len(match.cards)
    players = [
        PlayerView(
            entrant.name, *strategy_and_skill(entrant.strength), card, card.totals, match.turns[seat::seats]
        )
        for seat, (entrant, card) in enumerate(zip(match.terms.entrants, match.cards, strict=True))
    ]
    for seat, chance in enumerate(hints.chances):
        players[seat] = replace(players[seat], chance=chance)
    return View(
        ruleset=match.rules.id,
        revision=revision,
        finished=bool(winners),
        winners=winners,
        player=None if winners else match.mover,
        roller=None if winners else match.roller,
        actions=allowed(match),
        dice=game.rolls[-1].dice if game.rolls else (),
        rolls=game.rolls,
        rolls_left=0 if winners else game.rolls_left,
        extra_rolls=game.extra_rolls,
        may_buy=not winners and match.may_buy,
        declared=game.declared,
        categories=() if winners else _categories(match),
        players=tuple(players),
        daily=match.terms.source.daily,
        advice=hints.advice,
        declaration=hints.declaration,
    )


def _categories(match: Match) -> tuple[CategoryOption, ...]:
    game = match.game
    if Declare in game.awaits:
        return declarable(game.scorecard, game.rolls[0].dice if game.rolls else ())
    return game.position.categories() if game.rolls else ()
