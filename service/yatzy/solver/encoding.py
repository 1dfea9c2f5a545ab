"""A rule set as one record of arrays, which is all that the kernels know of it.

A *target* is a way to leave a state: a category, and what its points do to the next state. Upper
categories have one for each number of points, the category that arms the extra bonus has two, and
the rest have one. A *placement* is a roll, or after those an extra Yahtzee by face and own category.
"""

from functools import cache
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.dice import FACES, MAX_DICE
from yatzy.rules.ruleset import MAX_CATEGORIES, RuleSet
from yatzy.solver.lattice import lattice
from yatzy.solver.layout import UPPER_TOTALS, arming_category, slots

NODES = comb(MAX_DICE + 6, 6)
ROLLS = comb(MAX_DICE + 5, 5)
HOLDS = NODES - ROLLS
PLACEMENTS = ROLLS + 12
TARGETS = 6 * MAX_DICE + MAX_CATEGORIES + 1
FIELD_BITS = 10  # the passes are bound by loads, so one integer carries up to six indexes
NOBODY, PLAYER, OPPONENT = range(3)

_SCALARS = (
    "dice", "rolls", "saving", "declarer", "holds", "nodes", "categories", "targets", "upper", "yatzy",
    "threshold", "bonus", "joker", "arming", "extra_bonus",
)  # fmt: skip
RULES = np.dtype(
    [
        *((name, "i8") for name in _SCALARS),
        ("tiers", "i8", MAX_CATEGORIES),
        # the lattice; from `moves` on, by roll
        ("children", "i8", HOLDS),  # fields
        ("parents", "i8", NODES),  # fields; those after the last are 0
        ("face_counts", "u4", NODES),  # four bits for each face
        ("hands", "i8", NODES),  # those of `RuleSet.hands` that these dice make, whatever the others show
        ("moves", "u2", (ROLLS, 64)),
        ("move_count", "u1", ROLLS),
        ("orderings", "f4", ROLLS),  # in how many ways the dice can show it
        ("alike", "u1", ROLLS),  # the face, if all dice show it
        # by placement and category
        ("points", "u2", (PLACEMENTS, MAX_CATEGORIES)),
        ("target", "u1", (PLACEMENTS, MAX_CATEGORIES)),
        ("paying", "i8", PLACEMENTS),
        # by face
        ("own", "i8", 7),
        ("extra_tiers", "i8", (7, 5)),
        # by target; each category has a range of them
        ("first_target", "u2", MAX_CATEGORIES + 1),
        ("adds", "u1", TARGETS),
        ("arms", "u1", TARGETS),
        # by seed, in the order of their nodes
        ("seed_node", "u2", MAX_CATEGORIES * NODES + 1),
        ("seed_target", "u1", MAX_CATEGORIES * NODES),
        ("seed_points", "f4", MAX_CATEGORIES * NODES),
        # see `layout.Slots`
        ("width", "u1", 64),
        ("slot", "u1", (64, UPPER_TOTALS)),
        ("slot_total", "u1", (64, UPPER_TOTALS)),
    ],
    align=True,
)

Rules: TypeAlias = Any
"""A record of type RULES."""


@cache
def encode(rules: RuleSet) -> NDArray[np.void]:
    graph, extras = lattice(rules.dice), rules.extra_placements
    threshold, bonus = rules.upper_bonus or (0, 0)
    points = np.array([*rules.points.values(), *(extra.points for extra in extras.values())])
    fewest = graph.fewest(points[: len(rules.points)])
    values: dict[str, Any] = {
        "dice": rules.dice,
        "rolls": rules.rolls,
        "saving": rules.saving,
        "declarer": {None: NOBODY, "player": PLAYER, "opponent": OPPONENT}[rules.declared_by],
        "holds": graph.holds,
        "nodes": len(graph.faces),
        "categories": len(rules.categories),
        "upper": rules.upper,
        "yatzy": rules.yatzy,
        "threshold": threshold,
        "bonus": bonus,
        "joker": rules.joker_category,
        "arming": arming_category(rules),
        "extra_bonus": rules.joker.extra_bonus if rules.joker else 0,
        "tiers": rules.tiers,
        "children": _fields(graph.children),
        "parents": _fields(graph.parents),
        **dict(zip(("moves", "move_count"), graph.moves, strict=True)),
        **dict(zip(("width", "slot", "slot_total"), slots(rules), strict=True)),
        "face_counts": [sum(1 << 4 * face for face in faces) for faces in graph.faces],
        "hands": (fewest > 0) @ (1 << np.arange(len(rules.categories))) & rules.hands,
        "orderings": graph.orderings,
        "alike": [roll[0] * (roll[0] == roll[-1]) for roll in rules.points],
        "points": points,
        "paying": [0] * len(rules.points) + [extra.paying for extra in extras.values()],
        "own": [0, *rules.own.values()],
        **_targets_and_seeds(rules, points, fewest),
    }
    if extras:
        tiers = [extras[face, True].tiers for face in FACES]
        values["extra_tiers"] = [tiers[0], *tiers]
    encoded = np.zeros(1, RULES)
    for name, value in values.items():
        corner: Any = (0, *map(slice, np.shape(value)))
        encoded[name][corner] = value
    return encoded


def _fields(rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows @ (1 << FIELD_BITS * np.arange(rows.shape[1]))


def _targets_and_seeds(rules: RuleSet, points: NDArray[np.intp], fewest: NDArray[np.intp]) -> dict[str, Any]:
    """Scoring rides the lattice's up pass, from a few *seeds* and not from every roll.

    Each node has the `fewest` points of any roll that contains it. More points never leave a worse
    state, so the best that a roll finds below itself is its own score. A seed is needed only where
    that number rises.
    """
    graph = lattice(rules.dice)
    rises = fewest > fewest[graph.parents].max(axis=1)
    rises[0] = True
    target, seed_target = np.zeros_like(points), np.zeros_like(fewest)
    first_target, adds, arms = [0], [], []
    for i, category in enumerate(rules.categories):
        arming = arming_category(rules) >> i & 1
        steps = sorted(rules.possible_points[i]) if category.section == "upper" else range(1 + arming)
        for table, by_points in (target, points), (seed_target, fewest):
            table[:, i] = first_target[-1] + np.searchsorted(steps, by_points[:, i], side="right") - 1
        first_target.append(first_target[-1] + len(steps))
        adds += [step * (category.section == "upper") for step in steps]
        arms += [step * arming for step in steps]
    nodes, categories = np.nonzero(rises)
    return {
        "targets": first_target[-1],
        "target": target,
        "first_target": first_target,
        "adds": adds,
        "arms": arms,
        "seed_node": [*nodes, NODES],
        "seed_target": seed_target[nodes, categories],
        "seed_points": fewest[nodes, categories],
    }
