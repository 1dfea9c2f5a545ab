"""Where a hold leads under optimal play, and which category it aims for."""

import numpy as np
from msgspec.structs import replace

from yatzy.play.advice import Advice, Ending, RatedHold, RatedMove
from yatzy.play.choice import GOALS, NO_GOALS, TIE, Goals, first_best, has_goals, list_choices, value_next
from yatzy.play.computer import Computer
from yatzy.play.positions import POSITION, Start, as_array
from yatzy.rules.position import Position
from yatzy.solver.compiled import RULES, Rules
from yatzy.solver.jit import Array, array, i64, kernel, routine, span
from yatzy.solver.lanes import LANES
from yatzy.solver.lattice import NODE, NODES
from yatzy.solver.moves import members
from yatzy.solver.table import TABLE, Table
from yatzy.solver.turn import average, maximise
from yatzy.solver.workspace import WORKSPACE, Workspace

# What is averaged for each category. All are 0 if the turn ends elsewhere.
ENDS = 0  # 1
POINTS = 1
HITS = 2  # 1 if it ends there with more than 0 points. The next two are 0 unless it does.
HIT_WORTH = 3
HIT_SQUARE = 4  # of the worth
MEASURES = 5
_PRECISE_LANES = LANES // 2  # of float64
_A_CERTAINTY = 1e3  # points; with a goal, the chance decides the aim, and the mean only where that is level


@routine
def _measure(rules: Rules, work: Workspace, category: int, certainty: float, amounts: Array) -> None:
    for saved in range(len(amounts)):
        for number in range(rules.outcome_count):
            outcome, amount = rules.outcomes[number], amounts[saved, number]
            ends = outcome.category == category
            hit = ends and outcome.points > 0
            mean, chance = work.worth[saved, number, :2]
            worth = mean + (certainty * chance if certainty else 0.0) if hit else 0.0
            amount[ENDS], amount[POINTS], amount[HITS] = ends, ends * outcome.points, hit
            amount[HIT_WORTH], amount[HIT_SQUARE] = worth, worth * worth


@kernel(
    array(RULES), array(WORKSPACE), TABLE, GOALS, array(POSITION),
    array("i8"), array("f8", 3), array("f8", 2), array("f8", 3),
)  # fmt: skip
def follow_keeps(
    record: Array, workspace: Array, table: Table, goals: Goals, positions: Array,
    keeps: Array, amounts: Array, nodes: Array, means: Array,
) -> None:  # fmt: skip
    """Fill `means[keep, category, measure]` for the one position. `amounts` and `nodes` are scratch."""
    rules, work, lane = record[0], workspace[0], i64(0)
    _, rolls_left = value_next(rules, table, goals, work, positions, i64(0))
    maximise(rules, work, rolls_left)
    policy = work.policy[:, :, lane]
    for left in range(rolls_left):
        for roll in span(rules.roll_nodes):
            _, highest = list_choices(rules, work, lane, i64(roll), left, goals.slack)
            policy[left, roll] = first_best(work, highest)
    for category in members(work.playable[lane]):
        _measure(rules, work, category, _A_CERTAINTY * has_goals(goals), amounts)
        average(rules, policy, amounts, rolls_left, nodes)
        for row, keep in enumerate(keeps):
            for measure in range(MEASURES):
                means[row, category, measure] = nodes[keep, measure]


def explain(computer: Computer, position: Position, advice: Advice, goals: Goals = NO_GOALS) -> Advice:
    """The advice with `outcomes` and `aim` in each hold."""
    table, rules, card = computer.require_table("explain", "explain"), computer.rules, position.scorecard
    holds = [move for move in (advice.best, *advice.options) if isinstance(move, RatedHold)]
    if not holds:
        return advice
    means = np.zeros((len(holds), len(rules.categories), MEASURES))
    computer.run_for_goals(
        follow_keeps,
        table,
        goals,
        as_array([Start.of(position).packed()]),
        np.array([NODE[hold.keep] for hold in holds]),
        np.zeros((rules.saved(position.rolls_left - 1) + 1, len(rules.outcomes), _PRECISE_LANES)),
        np.empty((NODES, _PRECISE_LANES)),
        means,
    )
    ends, hits = np.minimum(means[..., ENDS], 1), np.minimum(means[..., HITS], 1)
    points = np.divide(means[..., POINTS], ends, where=ends > 0, out=np.zeros_like(ends)).round(4)
    values = [(hold.expected_score or 0) - card.total + _A_CERTAINTY * (hold.chance or 0) for hold in holds]
    aims = _aims(means, np.array(values))
    columns = np.argsort(-ends, kind="stable"), aims, ends, hits, points
    ids, explained = computer.category_ids, dict[RatedMove, RatedMove]()
    for hold, likeliest, aim, end, hit, mean in zip(holds, *(each.tolist() for each in columns), strict=True):
        outcomes = tuple([Ending(ids[c], end[c], hit[c], mean[c]) for c in likeliest if end[c]])
        explained[hold] = replace(hold, outcomes=outcomes, aim=ids[aim] if hit[aim] else None)
    best, *options = (explained.get(move, move) for move in (advice.best, *advice.options))
    return replace(advice, best=best, options=tuple(options))


def _aims(means: Array, values: Array) -> Array:
    """For each hold, the category whose good results add the most above the hold's own value.

    A fallback may be likelier, but leaves the player below that value. The part of a gain that is above 0
    is half the sum of the gain and its size, and the root mean square stands in for the mean size.
    """
    hits, worth, square = (means[..., measure] for measure in (HITS, HIT_WORTH, HIT_SQUARE))
    own = values[:, None]
    gain, squared_gain = worth - own * hits, np.maximum(square - 2 * own * worth + own**2 * hits, 0)
    # Where nothing is left to gain, as when every end is worth the same, the likeliest hit decides.
    return (gain + np.sqrt(hits * squared_gain) + 10 * TIE * hits).argmax(axis=1)
