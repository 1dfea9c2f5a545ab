"""From a request to its answer: begin or resume a match, let the computers move, and report."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from yatzy.play.computer import Computer
from yatzy.play.effort import Runner, on_the_spot
from yatzy.play.matches import referee, stored
from yatzy.play.matches.hints import NO_HINTS, hints_for, hints_work
from yatzy.play.matches.match import Match
from yatzy.play.matches.referee import Action
from yatzy.play.matches.terms import MatchPlayer, Source, as_terms
from yatzy.play.matches.view import View, view_of


class MatchState(Struct, frozen=True):
    """`match` decides all dice to come: store it, and show players only the `view`."""

    match: str
    view: View


def open_match(
    computer: Computer, players: Sequence[MatchPlayer], source: Source, run: Runner = on_the_spot,
    *, hints: bool, target: int | None, max_extra_rolls: int | None,
) -> MatchState:  # fmt: skip
    terms = as_terms(computer.rules, players, source, target, max_extra_rolls)
    return _carry_on(computer, referee.begin(computer, terms, [each.turns for each in players]), hints, run)


def resume_match(
    computer: Computer, unpacked: stored.Stored, action: Action | None, player: int | None,
    hints: bool, run: Runner = on_the_spot,
) -> MatchState:  # fmt: skip
    match = stored.read(computer, unpacked)
    return _carry_on(computer, match if action is None else referee.act(match, action, player), hints, run)


def _carry_on(computer: Computer, match: Match, wants_hints: bool, run: Runner) -> MatchState:
    match, revision = referee.play_computers(computer, match, run), computer.compiled.revision
    hints = run(hints_work(computer, match), partial(hints_for, computer, match)) if wants_hints else NO_HINTS
    return MatchState(stored.write(match, revision), view_of(match, revision, hints))
