"""A match as the one value that an app stores:

    match1.q8J0ZpulWWF0enm...    the version, and in base64url a CRC-32 and a MessagePack array

Apps keep matches for days, so what a version means never changes. The checksum catches damage. Nothing is
signed, since whoever has the value has its seed anyway. The turn under way and the cards are checked as
any request's are. The dice of earlier turns are only shown, so an action does not pay to replay them.
"""

from itertools import starmap
from typing import Annotated, NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from yatzy.errors import Code, Refusal, clip, invalid
from yatzy.play.computer import Computer
from yatzy.play.matches.match import Match
from yatzy.play.matches.terms import Day, MatchPlayer, Source, as_terms
from yatzy.play.replay import play_rolls
from yatzy.play.seeds import as_seed
from yatzy.play.strategies import strategy_and_skill
from yatzy.rules.game import Roll, Turn
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.rules.sealing import seal, unseal

_PREFIX = "match1."

_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**16)]
_Rolls = list[tuple[tuple[_Count, ...], tuple[_Count, ...] | None]]  # the dice and the hold


class Stored(NamedTuple):
    """What the value holds, before it is checked against the rules."""

    ruleset: str
    revision: str
    seed: str
    physical: bool
    daily: tuple[str, str] | None  # the date and the series
    target: int | None
    max_extra_rolls: int
    players: list[tuple[str, str | float | None, str, str | None]]  # as an Entrant has them
    turns: list[tuple[_Rolls, str, _Count, _Count, _Count | None, _Count | None]]  # as a Turn has them
    declared: str | None
    rolls: _Rolls


_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(Stored).decode


def write(match: Match, revision: str) -> str:
    terms, game = match.terms, match.game
    players = [(each.name, each.strength, each.goal, each.seed) for each in terms.entrants]
    turns = [
        (
            [(roll.dice, roll.hold) for roll in t.rolls],
            t.category,
            t.points,
            t.extra_rolls,
            t.extra_bonus,
            t.rolls_left,
        )
        for t in match.turns
    ]
    seed, physical, daily, _ = terms.source
    heading = (
        match.rules.id,
        revision,
        seed,
        physical,
        daily and astuple(daily),
        terms.target,
        terms.max_extra_rolls,
    )
    rolls = [(roll.dice, roll.hold) for roll in game.rolls]
    return _PREFIX + seal(_PREFIX, _encode((*heading, players, turns, game.declared, rolls)))


def _damaged(cause: str) -> Refusal:
    return Refusal(Code.INVALID_MATCH, f"{cause} Send the `match` of an answer, unchanged.", "match")


def unpack(value: object) -> Stored:
    if not isinstance(value, str):
        raise invalid("Must be the string that an answer had as its `match`.", "match")
    if not value.startswith(_PREFIX):
        raise _damaged("This is no match, or one from a later release.")
    if (packed := unseal(_PREFIX, value.removeprefix(_PREFIX))) is None:
        raise _damaged("This match is cut short or altered.")
    try:
        return _decode(packed)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise _damaged("The service did not write this match.") from None


def read(computer: Computer, stored: Stored) -> Match:
    rules = computer.rules
    if stored.ruleset != rules.id:
        detail = f"This match is of {clip(stored.ruleset)!r}, and not of {rules.label!r}."
        raise Refusal(Code.RULESET_MISMATCH, detail, "match")
    if stored.revision != computer.compiled.revision:
        detail = f"The rules of {rules.label} were edited after this match began, so it cannot go on."
        raise Refusal(Code.RULESET_CHANGED, detail, "match")
    try:
        return _checked(rules, stored)
    except Refusal as refusal:
        raise _damaged(f"No match reaches this state: {refusal.detail}") from None


def _checked(rules: RuleSet, stored: Stored) -> Match:
    players = [
        MatchPlayer(name, *strategy_and_skill(strength), goal, seed)
        for name, strength, goal, seed in stored.players
    ]
    source = Source(as_seed(stored.seed), stored.physical, stored.daily and Day(*stored.daily))
    terms = as_terms(rules, players, source, stored.target, stored.max_extra_rolls)
    turns = tuple([Turn(tuple(starmap(Roll, rolls)), *rest) for rolls, *rest in stored.turns])  # type: ignore[arg-type]
    cards = tuple([_card(rules, turns[seat :: len(players)]) for seat in range(len(players))])
    match = Match.between_turns(terms, cards, turns)
    return replace(match, game=play_rolls(match.game, [*starmap(Roll, stored.rolls)], stored.declared))


def _card(rules: RuleSet, turns: tuple[Turn, ...]) -> Scorecard:
    scores, bonus = {turn.category: turn.points for turn in turns}, sum([t.extra_bonus or 0 for t in turns])
    if len(scores) < len(turns):
        raise invalid("A category is filled twice.")
    return Scorecard(rules, scores, bonus, turns[-1].rolls_left or 0 if turns else 0)
