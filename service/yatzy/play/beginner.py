"""How a player with a `skill` goes wrong: by playing like a beginner in a share of all positions.

A beginner holds what looks best for one category, and writes the most points now. That is never absurd,
but it is blind to the bonus and to the rest of the card. A hash picks the positions, so the expected loss
grows evenly with their share, whatever the rules.
"""

from collections import Counter

import numpy as np

from yatzy.play.mixing import split_mix
from yatzy.rules.outcomes import Outcome
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_OUTCOMES, RuleSet
from yatzy.solver.compiled import DEPTH, CompiledRules, Rules
from yatzy.solver.jit import Array, Record, f32, i64, inlined, routine, u64
from yatzy.solver.lattice import FACES_OF, NO_DICE, NODES, PARENTS, mean_above
from yatzy.solver.moves import SCORE, is_score, members
from yatzy.solver.workspace import NEVER, Workspace

INSTINCT = np.dtype([("keeps", "f4", (NODES, MAX_CATEGORIES)), ("scores", "f4", MAX_OUTCOMES)])
"""How much each keep appeals for each category, and how much each outcome does."""

NO_INSTINCT = np.zeros(0, INSTINCT)
# Even a beginner is slow to use up a category that is easy to score in, and above all Chance.
_THRIFT, _THRIFT_WITH_CHANCE = 0.1, 0.4  # of what a roll scores there on average
_STRAY_DIE = 1 / 6  # of its points: a lone six does not tempt anyone who has several ones
_ALIKE = np.array([max(Counter(faces).values(), default=0) for faces in FACES_OF])


def instinct_for(compiled: CompiledRules) -> Array:
    """An array of one INSTINCT."""
    rules, instinct = compiled.rules, np.zeros(1, INSTINCT)
    by_roll = np.array([*rules.points.values()])
    means = mean_above(by_roll, rules.dice)
    reluctance = means[NO_DICE] * np.where(by_roll.min(axis=0) > 0, _THRIFT_WITH_CHANCE, _THRIFT)
    nodes, categories = means.shape
    # Nobody holds a die that is of no use. Rounding keeps the last bit of a mean from deciding.
    level = means.round(6)
    all_help = level > [level[parents or [NO_DICE]].max(axis=0) for parents in PARENTS[:nodes]]
    is_hand = compiled.record[0]["hands"][:nodes, None] >> np.arange(categories) & 1
    charm = np.where(is_hand, rules.dice, _ALIKE[:nodes, None]) ** 5  # of dice that are alike, or a hand
    instinct[0]["keeps"][:nodes, :categories] = (means - means[NO_DICE]) * all_help * charm
    instinct[0]["scores"][: len(rules.outcomes)] = [
        _appeal_of_score(rules, outcome, reluctance[outcome.category]) for outcome in rules.outcomes
    ]
    return instinct


def _appeal_of_score(rules: RuleSet, outcome: Outcome, reluctance: float) -> float:
    if not outcome.points:  # it goes where the least could be won, which saves the Yatzy for far too long
        return -rules.highest_points[outcome.category]
    is_stray = outcome.points == rules.categories[outcome.category].pattern.face
    return (outcome.points - reluctance) * (_STRAY_DIE if is_stray else 1)


@inlined
def lapses_here(rules: Rules, work: Workspace, lane: int, roll: int, rolls_left: int, share: float) -> bool:
    """Where a stronger player lapses, so does a weaker one. All alike is a roll that anyone plays well."""
    filled = i64(work.filled[lane])
    slot = i64(rules.upper_states[filled & rules.upper_categories, work.upper_total[lane]].slot)
    draw = split_mix(u64(filled << 8 | slot), roll * DEPTH + rolls_left)
    return draw / 2.0**64 < share and _ALIKE[roll] < rules.dice


@inlined
def _appeal(instinct: Record, keep: int, aims: int) -> float:
    strongest: float = f32(0)
    for category in members(aims):
        strongest = max(strongest, instinct.keeps[keep, category])
    return strongest


@routine
def beginners_choice(
    rules: Rules, work: Workspace, instinct: Record, lane: int, roll: int, count: int
) -> int:
    """Its index among the listed moves. To score is to keep the whole roll."""
    aims = i64(work.playable[lane]) & (-1 if work.armed[lane] else ~rules.dependent)
    hold, hold_appeal, score, score_appeal = -1, NEVER, -1, NEVER
    for index in range(count):
        move = i64(work.moves[index])
        if is_score(move):
            if instinct.scores[move - SCORE] > score_appeal:
                score, score_appeal = index, instinct.scores[move - SCORE]
        elif _appeal(instinct, move, aims) >= hold_appeal:  # of useless holds the last, which is of no dice
            hold, hold_appeal = index, _appeal(instinct, move, aims)
    return score if score >= 0 and _appeal(instinct, roll, aims) > hold_appeal else hold
