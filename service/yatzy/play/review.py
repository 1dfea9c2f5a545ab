"""A game's analysis: what each roll gave and each decision cost.

Every step is the change in the expected score, so the steps add up from the empty card's value to the total.
"""

from typing import Any

from yatzy.play.advice import Move, declarations, describe, rate
from yatzy.play.choice import POSITIONS
from yatzy.play.engine import Engine
from yatzy.play.replay import PlayedTurn
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.lattice import lattice
from yatzy.solver.turn import HOLD


def review(engine: Engine, turns: list[PlayedTurn]) -> dict[str, Any]:
    rules, empty = engine.rules, Scorecard(engine.rules, {})
    start = engine.expected_score(empty)  # None without a table
    card = turns[-1].after if turns else empty
    moves = [move for turn in turns for move in _moves(turn)]
    if start is not None and turns:
        positions = [position for turn in turns for position in turn.positions]
        rated = iter(rate(engine, "optimal", positions, 1, chosen=[move for move, _ in moves]))
    else:
        rated = ([move] for move in describe(rules, [(*move, None, None) for move in moves]))
    described = [
        {
            "rolls": [
                _roll(position.dice, hold, *next(rated))
                for position, hold in zip(turn.positions, [*turn.holds, None], strict=True)
            ],
            "category": rules.categories[turn.category].id,
            "points": turn.points,
            **dict.fromkeys(("declaration", "luck", "loss", "gift")),
        }
        for turn in turns
    ]
    result = {
        "turns": described,
        "scorecard": card.to_json(),
        "totals": card.totals(),
        "complete": not card.turns_left,
        **dict.fromkeys(("start_score", "expected_score", "luck", "loss", "gift", "accuracy")),
    }
    if start is not None:
        result |= _account(engine, start, turns, described)
    return result


def _moves(turn: PlayedTurn) -> list[tuple[int, int]]:
    """The turn's moves as `advice.describe` takes them."""
    node = lattice(turn.after.rules.dice).node
    holds = [
        (HOLD + node[tuple(sorted([position.dice[i] for i in hold]))], POSITIONS.index(hold))
        for position, hold in zip(turn.positions, turn.holds, strict=False)
    ]
    return [*holds, (turn.category, turn.points)]


def _roll(dice: object, hold: object, played: Move, best: Move | None = None) -> dict[str, Any]:
    if hold is not None:
        played["hold"] = hold  # the very dice that were held, where equal faces leave a choice
    return {"dice": dice, "hold": hold, "played": played, "best": best, "luck": None, "loss": played["loss"]}


def _account(engine: Engine, start: float, turns: list[PlayedTurn], described: list[Any]) -> dict[str, Any]:
    """Fill in each roll's luck and each turn's sums, and return the game's."""
    rules, expected, losses = engine.rules, start, []
    for turn, entry in zip(turns, described, strict=True):
        gift, costs = 0.0, [roll["loss"] for roll in entry["rolls"]]
        if rules.declared_by:
            options = declarations(engine, turn.positions[0].card, turn.positions[0].dice)
            difference = round(dict(options)[turn.category] - options[0][1], 4)
            entry["declaration"] = {"best": rules.categories[options[0][0]].id, "loss": abs(difference)}
            expected += difference
            if rules.declared_by == "opponent":
                gift = difference
            else:
                costs.append(abs(difference))
        for roll in entry["rolls"]:
            roll["luck"] = round(roll["best"]["expected_score"] - expected, 4)
            expected = roll["played"]["expected_score"]
        luck = sum(roll["luck"] for roll in entry["rolls"])
        entry.update(luck=round(luck, 4), loss=round(sum(costs), 4), gift=gift)
        losses += costs
    return {
        "start_score": start,
        "expected_score": expected,
        **{key: round(sum(entry[key] for entry in described), 4) for key in ("luck", "loss", "gift")},
        "accuracy": round(losses.count(0) / len(losses), 4) if losses else None,
    }
