"""The best move, for one position or a thousand, and the best declaration."""

from functools import partial
from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length, Range
from msgspec.structs import replace

from yatzy.api import shapes
from yatzy.api.batches import MAX_BATCH_MOVES, MAX_POSITIONS, answer_batch
from yatzy.api.cards import read_card
from yatzy.api.goals import read_goal, with_goal, with_null_chances
from yatzy.api.reading import Fields
from yatzy.api.resource import OutOfLine, Resource
from yatzy.api.service import Service
from yatzy.api.shapes import given, optional
from yatzy.errors import Code, Refusal, invalid
from yatzy.play.engine import Engine
from yatzy.rules import position
from yatzy.rules.format import Flag

resource = Resource("advice", __name__, url_prefix="/v1", description="The best move, by exact expectimax.")


class Position(shapes.WithGoal):
    """A moment after a roll."""

    dice = shapes.dice()
    rolls_left = shapes.Count(
        validate=Range(0),
        **given("Rolls that the player may still make this turn, saved and bought ones included."),
    )
    extra_rolls = shapes.extra_rolls()
    scorecard = shapes.scorecard()
    declared = shapes.declared()


class AdviceRequest(Position):
    """A moment after a roll, and how much to say about it."""

    ruleset = shapes.ruleset_of_cards()
    strategy = shapes.strategy()
    skill = shapes.skill()
    limit = shapes.integer(1, **optional("The most options to return; all if absent."))
    explain = Flag(**optional("Add to each hold where the turn will end under optimal play."))


class Advice(shapes.WithChance):
    """The strategy's move, and the exact value of the alternatives."""

    best = fields.Nested(shapes.Move, **given("What `strategy` would do."))
    options = fields.List(
        fields.Nested(shapes.Move),
        **given(
            "Distinct moves, best first: by `chance` if any, then by `expected_score`. Empty without a table."
        ),
    )
    extra_roll_value = fields.Float(
        **given(
            "The expected points that one more roll would add here, in play for the mean. Null without a "
            "table, and where no roll can be bought.",
            nullable=True,
        )
    )


class BatchAdviceRequest(Schema):
    """Many positions under one rule set."""

    ruleset = shapes.ruleset_of_cards()
    strategy = shapes.strategy()
    skill = shapes.skill()
    limit = shapes.integer(
        1, **optional(f"Options for each position; at most {MAX_BATCH_MOVES} in all.", load_default=1)
    )
    positions = shapes.Items(
        fields.Nested(Position), validate=Length(max=MAX_POSITIONS), **given("Each is advised on its own.")
    )


class BatchAdvice(Schema):
    """Advice for each position."""

    results = fields.List(fields.Nested(Advice), **given("In the order of `positions`."))


class DeclarationRequest(shapes.WithGoal):
    """The moment at which a category is declared."""

    ruleset = shapes.ruleset_of_cards()
    scorecard = shapes.scorecard()
    dice = shapes.dice(**optional("The first roll; sabotage only, and required there."))


class DeclarationOption(Schema):
    """A category that may be declared."""

    category = shapes.category()
    expected_score = shapes.expected_score(nullable=False)
    chance = shapes.move_chance()


class DeclarationOptions(shapes.WithChance):
    """The categories that may be declared."""

    options = fields.List(
        fields.Nested(DeclarationOption),
        **given("The declarer's best choice first. Scores and chances are the roller's."),
    )


_load_position = Fields(Position)


def _read_position(engine: Engine, entry: object) -> position.Position:
    given = _load_position(entry)
    card = read_card(engine.rules, given.get("scorecard"))
    read = position.Position(
        card, given["dice"], given["rolls_left"], given.get("declared"), given.get("extra_rolls", 0)
    )
    card.require_unfinished()
    goal = read_goal(engine.rules, given)
    return replace(read, target=goal.target, opponents=goal.opponents) if goal else read


@resource.operation("/advice", "getAdvice", Advice, body=AdviceRequest)
def get_advice(service: Service, body: dict[str, Any]) -> object:
    """Recommend a move

    `best` is what `strategy` would do. `options` always has exact values. Moves within 0.0001 of the best
    tie with it; then scores come first, in card order, and then holds of the most dice.

    With `target` or `opponents`, play is for that goal, and for the mean among equal chances. Early in a
    game without a chance table, moves are those for the mean, and the answer's own `chance` is an estimate.
    """
    engine = service.engine(body, "optimal")
    card = read_card(engine.rules, body.get("scorecard"))
    advise = partial(
        engine.advise,
        body["dice"],
        body["rolls_left"],
        card,
        declared=body.get("declared"),
        extra_rolls=body.get("extra_rolls", 0),
        strategy=body.get("strategy"),
        skill=body.get("skill"),
        limit=body.get("limit"),
        explain=body.get("explain", False),
    )
    goal = read_goal(engine.rules, body)
    return with_null_chances(with_goal(service, engine, card, goal, advise)) if goal else advise()


@resource.operation("/advice/batch", "getBatchAdvice", BatchAdvice, body=BatchAdviceRequest, batch=True)
def get_batch_advice(service: Service, body: dict[str, Any]) -> object:
    """Recommend moves for many positions

    The same answers as one request for each, many times faster. One bad position refuses the whole batch.
    """
    limit, positions = body["limit"], body["positions"]
    if type(positions) is not list:
        raise invalid("Must be a list.", "positions")
    if len(positions) > MAX_POSITIONS:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A batch has at most {MAX_POSITIONS} positions.", "positions")
    if len(positions) * limit > MAX_BATCH_MOVES:
        raise Refusal(Code.LIMIT_EXCEEDED, f"Positions times limit is at most {MAX_BATCH_MOVES}.", "limit")
    answer = partial(_answer_batch, service, body)
    return answer() if service.is_ready(body) else OutOfLine(answer)


def _answer_batch(service: Service, body: dict[str, Any]) -> object:
    engine = service.engine(body, "optimal")
    advise = partial(
        engine.advise_batch, strategy=body.get("strategy"), skill=body.get("skill"), limit=body["limit"]
    )
    if not body["positions"]:
        advise([])  # a strategy that is unavailable is refused even so
    return answer_batch(service, engine, body["positions"], partial(_read_position, engine), advise)


@resource.operation("/declaration", "getDeclaration", DeclarationOptions, body=DeclarationRequest)
def get_declaration(service: Service, body: dict[str, Any]) -> object:
    """Recommend a declaration

    In preselect the player declares before rolling. In sabotage the opponent declares after the first
    roll, and the best choice is the one that leaves the roller least. A goal is the roller's.
    """
    engine = service.engine(body, "optimal")
    card = read_card(engine.rules, body.get("scorecard"))
    declare, goal = partial(engine.declaration, card, dice=body.get("dice")), read_goal(engine.rules, body)
    return with_null_chances(with_goal(service, engine, card, goal, declare)) if goal else declare()
