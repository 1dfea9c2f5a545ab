"""What to do in a position, and what each move is worth."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from yatzy.errors import invalid
from yatzy.play.choice import POSITIONS, TIE, as_row
from yatzy.play.engine import Engine
from yatzy.play.rating import (
    ENDS,
    HIT_SQUARE,
    HIT_VALUE,
    HITS,
    MEASURES,
    POINTS,
    RATED,
    rate_declarations,
    rate_positions,
    trace_outcomes,
)
from yatzy.play.strategies import WITHOUT_TABLE
from yatzy.rules.dice import parse_dice
from yatzy.rules.position import Position
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.jit import Array
from yatzy.solver.lattice import lattice
from yatzy.solver.turn import HOLD, MOVES, workspace

Move = dict[str, Any]


def describe(rules: RuleSet, rated: list[tuple[int, int, float | None, float | None]]) -> list[Move]:
    categories, faces = rules.categories, lattice(rules.dice).faces
    return [
        {
            "action": "hold",
            "hold": POSITIONS[detail],
            "keep": faces[move - HOLD],
            "expected_score": expected,
            "loss": loss,
        }
        if move >= HOLD
        else {
            "action": "score",
            "category": categories[move].id,
            "points": detail,
            "expected_score": expected,
            "loss": loss,
        }
        for move, detail, expected, loss in rated
    ]


def rate(
    engine: Engine, strategy: str, positions: Sequence[Position], limit: int, chosen: Any = None
) -> list[list[Move]]:
    """For each position: the strategy's move, or the `chosen` one, and then up to `limit` best moves."""
    rows, encoded, turn = np.array([*map(as_row, positions)]), engine.encoded, workspace.turn
    rated, counts = np.empty((len(rows), limit + 1), RATED), np.empty(len(rows), np.int64)
    if chosen is not None:
        rated["move"][:, 0] = chosen
    with engine.reading() as table:
        rate_positions(encoded, turn, *engine.strategy(strategy), chosen is not None, rows, rated, counts)
        if table and strategy in WITHOUT_TABLE:
            rate_positions(encoded, turn, *engine.strategy("optimal"), True, rows, rated, counts)
    if not table:
        return [
            describe(engine.rules, [(move, detail, None, None)]) for move, detail, *_ in rated[:, 0].tolist()
        ]
    return [describe(engine.rules, rated[i, : count + 1].tolist()) for i, count in enumerate(counts.tolist())]


def advise(
    engine: Engine, strategy: str, positions: Sequence[Position], limit: int | None
) -> list[dict[str, Any]]:
    """`best` and `options` for each position, none of which may have a finished card."""
    rated = rate(engine, strategy, positions, min(limit or MOVES, MOVES))
    return [{"best": moves[0], "options": moves[1:]} for moves in rated]


def advise_and_explain(
    engine: Engine, strategy: str, position: Position, limit: int | None
) -> dict[str, Any]:
    """Advice whose holds say what they aim for, and where the turn will end under optimal play."""
    engine.require_table("explain", "explain")
    (advice,) = advise(engine, strategy, [position], limit)
    graph, ids = lattice(engine.rules.dice), list(engine.rules.index)
    outcomes = np.empty((len(graph.faces), len(ids), MEASURES))
    trace_outcomes(engine.encoded, workspace.turn, position.rolls_left, outcomes)
    holds = [move for move in (advice["best"], *advice["options"]) if "keep" in move]
    outcomes = outcomes[[graph.node[move["keep"]] for move in holds]]
    ends, hits = np.minimum(outcomes[..., ENDS], 1), np.minimum(outcomes[..., HITS], 1)
    points = np.divide(outcomes[..., POINTS], ends, where=ends > 0, out=np.zeros_like(ends)).round(4)
    aims = _aims(outcomes, np.array([move["expected_score"] - position.card.total for move in holds]))
    columns = np.argsort(-ends, kind="stable"), aims, ends, hits, points
    for move, likeliest, aim, end, hit, mean in zip(holds, *(each.tolist() for each in columns), strict=True):
        move["outcomes"] = [
            {"category": ids[c], "probability": end[c], "hit_probability": hit[c], "expected_points": mean[c]}
            for c in likeliest
            if end[c]
        ]
        if hit[aim]:
            move["aim"] = ids[aim]
    return advice


def _aims(outcomes: Array, values: Array) -> Array:
    """For each hold, the category whose good results add the most above the hold's own value.

    A fallback may be likelier, but leaves the player below that value. The part of a gain that is above 0
    is half the sum of the gain and its size, and the root mean square stands in for the mean size.
    """
    hits, value, square = (outcomes[..., measure] for measure in (HITS, HIT_VALUE, HIT_SQUARE))
    own = values[:, None]
    gain, squared_gain = value - own * hits, np.maximum(square - 2 * own * value + own**2 * hits, 0)
    # Where nothing is left to gain, as when every end is worth the same, the likeliest hit decides.
    return (gain + np.sqrt(hits * squared_gain) + 10 * TIE * hits).argmax(axis=1)


def declarations(engine: Engine, card: Scorecard, dice: tuple[int, ...] | None) -> list[tuple[int, float]]:
    """Each open category and the roller's expected score with it, the declarer's best choice first."""
    rules = engine.rules
    position = Position(card, dice or (1,) * rules.dice)
    with engine.reading():
        best = rate_declarations(
            engine.encoded, workspace.turn, engine.declarer(), np.array([as_row(position)])
        )
    values = workspace.turn["declarations"][0, 0].tolist()
    options = [
        (i, round(card.total + (values[i] if abs(values[i] - values[best]) > TIE else values[best]), 4))
        for i in range(len(rules.categories))
        if card.playable >> i & 1
    ]
    sign = 1 if rules.declared_by == "opponent" else -1
    return sorted(options, key=lambda option: (option[0] != best, sign * option[1]))


def advise_declaration(engine: Engine, card: Scorecard, dice: object) -> list[dict[str, Any]]:
    rules = engine.rules
    if not rules.declared_by:
        raise invalid(f"{rules.id} has no declarations.", "ruleset")
    if rules.declared_by == "player" and dice is not None:
        raise invalid(f"In {rules.id} the category is declared before any dice are rolled.", "dice")
    card.require_unfinished()
    first_roll = parse_dice(dice, rules.dice) if rules.declared_by == "opponent" else None
    options = declarations(engine, card, first_roll)
    return [{"category": rules.categories[i].id, "expected_score": value} for i, value in options]
