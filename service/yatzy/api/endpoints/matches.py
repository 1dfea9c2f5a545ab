"""Whole matches, with the service as the referee."""

from typing import Any

from flask import Response
from marshmallow import Schema, fields
from marshmallow.validate import Length, Range
from msgspec.structs import replace

from yatzy.api import days, shapes
from yatzy.api.cards import read_turns
from yatzy.api.delivery import uncacheable
from yatzy.api.endpoints.advice import Advice, DeclarationOptions
from yatzy.api.endpoints.scoring import CategoryOption
from yatzy.api.goals import solve_in_steps, with_null_chances
from yatzy.api.reading import Fields
from yatzy.api.resource import Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional, sometimes
from yatzy.errors import Refusal, invalid, within
from yatzy.play.matches import hosting, referee, stored, terms
from yatzy.play.simulation import PLAYER_GOALS
from yatzy.rules.format import Flag
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_EXTRA_ROLLS

resource = Resource(
    "matches", __name__, url_prefix="/v1", description="Whole matches, one request an action."
)


def _hints() -> Flag:
    return Flag(**optional("Add `advice` or `declaration` to the view, and each player's `chance`."))


class MatchPlayer(Schema):
    """A person, or with a `strategy` or a `skill` a computer."""

    name = fields.String(
        validate=Length(1, terms.MAX_NAME_LENGTH), **optional("If absent, `Player 1` and so on.")
    )
    strategy = shapes.strategy("If absent, and so is `skill`, the player is a person.")
    skill = shapes.skill()
    goal = shapes.Choice(
        "goal",
        PLAYER_GOALS,
        **optional(
            "What a computer plays for, and a person's hints: to `win`, the request's `target`, or the "
            "`mean`. If absent, the first of these that the match has."
        ),
    )
    seed = shapes.seed("For dice of this player's own. If absent, they follow from the match's.")
    turns = shapes.Items(
        fields.Nested(shapes.Turn),
        validate=Length(max=MAX_CATEGORIES),
        **optional("To take up a game that was begun elsewhere: this player's turns so far."),
    )


class MatchDay(Schema):
    """A daily challenge. The first person in the match has its dice."""

    date = fields.String(**optional("YYYY-MM-DD or `today`.", load_default="today"))
    series = days.series()
    tz = days.zone()


class MatchRequest(Schema):
    """Who plays, and with which dice: at most one of `seed`, `daily` and `physical`."""

    ruleset = shapes.ruleset()
    players = shapes.Items(
        fields.Nested(MatchPlayer),
        validate=Length(1, terms.MAX_SEATS),
        **given("In the order of play."),
    )
    seed = shapes.seed("Anyone who guesses it knows the dice. If absent, a secure one is drawn.")
    daily = shapes.Object(MatchDay, allow_none=True)
    physical = Flag(**optional("People roll real dice, and send them with each roll."))
    target = shapes.integer(0, **optional("A total for the goal `target`. To beat a record, add 1 to it."))
    max_extra_rolls = shapes.extra_rolls(
        f"The most rolls that a turn may buy. If absent, {MAX_EXTRA_ROLLS} where they can be bought at all."
    )
    hints = _hints()


class Action(Schema):
    """What a person does. `type` says which other fields it takes."""

    type = shapes.Choice("action", referee.ACTIONS, **given("`roll`, `score` or `declare`."))
    hold = shapes.hold(**optional("For a roll: the positions in the view's `dice` that stay on the table."))
    extra = Flag(**optional("For a roll: it is a bought one. The view's `may_buy` says when it can be."))
    dice = shapes.dice(**optional("For a roll in a physical match: all dice after it, the held ones too."))
    category = fields.String(**optional("To score or declare: a category id."))


class ActionRequest(Schema):
    """A stored match, and the next action in it."""

    match = fields.String(**given("As the last answer had it."))
    action = shapes.Object(Action, allow_none=True)
    player = shapes.Count(
        validate=Range(0, terms.MAX_SEATS - 1),
        **optional("The index of the player who sent the action. It is refused unless it is theirs to make."),
    )
    hints = _hints()


class PlayerView(shapes.WithCard):
    """A seat at the table."""

    name = fields.String(**given("Users' text: escape it."))
    strategy = fields.String(**given("Null for a person, and for a computer with a skill.", nullable=True))
    skill = fields.Float(**given("Null for a person, and for a computer with a strategy.", nullable=True))
    turns = fields.List(fields.Nested(shapes.PlayedTurn), **given("So far, as a review takes them."))
    chance = fields.Float(
        **sometimes(
            "With hints: from 0 to 1, of a win if all play equally well from here, or for a lone player of "
            "the `target`. A shared win counts as one over the number who share it."
        )
    )


class PlayedDay(Schema):
    """In a daily match: the day to verify its first person's turns with."""

    date = fields.String(**given("YYYY-MM-DD."))
    series = fields.String(**given("The series that the dice belong to."))


class View(Schema):
    """A match as any player may see it."""

    ruleset = shapes.ruleset_used()
    revision = shapes.revision()
    finished = fields.Boolean(**given("Whether all cards are full, or a served hand has won at once."))
    winners = fields.List(fields.Integer(), **given("Indexes into `players`; several in a tie."))
    player = fields.Integer(
        **given("The index of the person who must act. Null when finished.", nullable=True)
    )
    roller = fields.Integer(
        **given("Whose turn it is. That is `player`, except while a saboteur declares.", nullable=True)
    )
    actions = fields.List(fields.String(), **given("The types of action that are allowed now."))
    dice = fields.List(fields.Integer(), **given("The faces on the table. Empty before a turn's first roll."))
    rolls = fields.List(fields.Nested(shapes.Roll), **given("Of the turn that is under way."))
    rolls_left = fields.Integer(**given("Rolls that may still be made this turn, saved ones included."))
    extra_rolls = fields.Integer(**given("Rolls that were bought this turn."))
    may_buy = fields.Boolean(**given("Whether a roll with `extra` is allowed now, beside `actions`."))
    declared = fields.String(**given("This turn's category, once it is declared.", nullable=True))
    categories = fields.List(
        fields.Nested(CategoryOption),
        **given("Where the dice may go, or what may be declared. Empty if a roll is all that is allowed."),
    )
    players = fields.List(fields.Nested(PlayerView), **given("In the order of play."))
    daily = fields.Nested(PlayedDay)
    advice = fields.Nested(Advice)
    declaration = fields.Nested(DeclarationOptions)


class MatchState(Schema):
    """A match after the computers have moved."""

    match = fields.String(
        **given("Store it, and send it with the next action. It decides all dice to come: never show it.")
    )
    view = fields.Nested(View, required=True)


_load_player, _load_day, _load_action = Fields(MatchPlayer), Fields(MatchDay), Fields(Action)


def _send(state: hosting.MatchState) -> Response:
    hints = {name: getattr(state.view, name) for name in ("advice", "declaration")}
    view = replace(state.view, **{name: with_null_chances(hint) for name, hint in hints.items() if hint})
    return uncacheable(replace(state, view=view))


@resource.operation(
    "/matches", "startMatch", MatchState, body=MatchRequest, errors=(403,), security=days.OPERATOR
)
def start_match(service: Service, body: dict[str, Any]) -> Response:
    """Start a match

    One to six people and computers. Keep `match` in your backend and show players the `view`. A private
    series or a later date needs the operator token, for this request only.
    """
    engine, players = service.engine(body), []
    for index, entry in enumerate(terms.require_seats(body["players"])):
        with within("players", index):
            player = _load_player(entry)
            turns = read_turns(engine.computer.empty_card, player.pop("turns", []))
            players.append(terms.MatchPlayer(**player, turns=turns))
    seed, physical = body.get("seed"), body.get("physical", False)
    options: dict[str, Any] = {name: body.get(name) for name in ("hints", "target", "max_extra_rolls")}
    if "daily" not in body:
        source, run = terms.dice_of(seed, physical), solve_in_steps(service)
        return _send(hosting.open_match(engine.computer, players, source, run, **options))
    if seed or physical:
        raise invalid("Give at most one of `seed`, `daily` and `physical`.", "daily")
    with within("daily"):
        day = _load_day(body["daily"])
        daily, _ = days.open_day(service, engine, day["date"], day)
    return _send(daily.match(players, **options))


@resource.operation("/matches/actions", "actInMatch", MatchState, body=ActionRequest)
def act_in_match(service: Service, body: dict[str, Any]) -> Response:
    """Act in a match

    An action against the rules is refused with the cause. The same request gives the same answer, so a
    retry is safe, and undo is the previous `match`. With no `action`, it gives the view as it stands.
    """
    unpacked, action = stored.unpack(body["match"]), None
    if "action" in body:
        with within("action"):
            action = referee.Action(**_load_action(body["action"]))
    try:
        engine = service.engine({"ruleset": unpacked.ruleset})
    except Refusal as refusal:
        raise refusal.at("match") if refusal.path else refusal from None
    player, hints = body.get("player"), body.get("hints", False)
    return _send(
        hosting.resume_match(engine.computer, unpacked, action, player, hints, solve_in_steps(service))
    )
