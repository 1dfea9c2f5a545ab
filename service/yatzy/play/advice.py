"""What to do in a position, and what each move is worth."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from yatzy.errors import invalid
from yatzy.play.choice import POSITIONS, TIE, as_row
from yatzy.play.engine import Engine
from yatzy.play.rating import RATED, rate_declarations, rate_positions, trace_outcomes
from yatzy.play.strategies import WITHOUT_TABLE
from yatzy.rules.dice import parse_dice
from yatzy.rules.position import Position
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard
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
    rate_positions(encoded, turn, *engine.strategy(strategy), chosen is not None, rows, rated, counts)
    if strategy in WITHOUT_TABLE:
        if not engine.table:
            return [
                describe(engine.rules, [(move, detail, None, None)])
                for move, detail, *_ in rated[:, 0].tolist()
            ]
        rate_positions(encoded, turn, *engine.strategy("optimal"), True, rows, rated, counts)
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
    """Advice whose holds say where the turn will end under optimal play."""
    engine.require_table("explain", "explain")
    (advice,) = advise(engine, strategy, [position], limit)
    graph, categories = lattice(engine.rules.dice), engine.rules.categories
    outcomes = np.empty((len(graph.faces), len(categories), 2))
    trace_outcomes(engine.encoded, workspace.turn, position.rolls_left, outcomes)
    holds = [move for move in (advice["best"], *advice["options"]) if "keep" in move]
    outcomes = outcomes[[graph.node[move["keep"]] for move in holds]]
    chances = outcomes[..., 0]
    points = np.divide(outcomes[..., 1], chances, where=chances > 0, out=np.zeros_like(chances)).round(4)
    likeliest = np.argsort(-chances, kind="stable")
    for move, order, chance, mean in zip(
        holds, likeliest.tolist(), chances.tolist(), points.tolist(), strict=True
    ):
        move["outcomes"] = [
            {"category": categories[c].id, "probability": min(1.0, chance[c]), "expected_points": mean[c]}
            for c in order
            if chance[c]
        ]
    return advice


def declarations(engine: Engine, card: Scorecard, dice: tuple[int, ...] | None) -> list[tuple[int, float]]:
    """Each open category and the roller's expected score with it, the declarer's best choice first."""
    rules = engine.rules
    position = Position(card, dice or (1,) * rules.dice)
    best = rate_declarations(engine.encoded, workspace.turn, engine.declarer(), np.array([as_row(position)]))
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
