"""A rule set as one record of arrays, which is all that the kernels know of it.

It numbers the outcomes and placements of the `RuleSet`, and derives two things from them:

- A *link* leads into the table. Outcomes that leave the card in the same state share one.
- An *entrance* is a node at which an outcome enters the lattice. See `_entrances`.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain
from statistics import mode
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.bits import members
from yatzy.rules.dice import FACES, MAX_DICE
from yatzy.rules.documents import revision_of
from yatzy.rules.outcomes import Outcome
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_OUTCOMES, MAX_ROLLS, RuleSet
from yatzy.solver.lattice import (
    FACES_OF,
    MAX_ROLL_NODES,
    NODES,
    PARENTS,
    keeps_of,
    least_above,
    nodes_of_size,
)
from yatzy.solver.layout import UPPER_TOTALS, Layout

MAX_LINKS = len(FACES) * MAX_DICE + MAX_CATEGORIES + 1
DEPTH = (MAX_ROLLS - 1) * MAX_CATEGORIES + 2  # counts of rolls left, if every turn saves all that it can
NOBODY, PLAYER, OPPONENT = range(3)
_SECTIONS = 2 ** len(FACES)  # sets of upper categories

_SPAN = np.dtype([("start", "u4"), ("stop", "u4")])
_CATEGORY = np.dtype([("links", _SPAN), ("entrances", _SPAN), ("served_entrances", _SPAN)])
# An objective counts `sure_gain`, and on an armed card `armed_gain` too. That makes a dependent category's
# points worth 0 elsewhere, so its outcomes can enter the lattice whatever the lanes' states.
_OUTCOME = np.dtype([(name, "u2") for name in (*Outcome._fields, "sure_gain", "armed_gain")])
_LINK = np.dtype([("upper_gain", "u2"), ("arms", "u2"), ("outcomes", _SPAN)])
_UPPER_STATE = np.dtype([("slot", "u1"), ("width", "u1"), ("bonus", "u2")])  # the bonus that it has earned
_ENTRANCE = np.dtype([("node", "u2"), ("outcome", "u2")])
_PLACEMENT = np.dtype([("needs", "u4"), ("tiers", "u4", MAX_CATEGORIES), ("outcomes", "u2", MAX_CATEGORIES)])
_ROLL = np.dtype([("placement", "u2"), ("keep_count", "u2"), ("keeps", "i4", 2**MAX_DICE)])
_SETS = "upper_categories", "arming", "yatzy", "served", "dependent"

RULES = np.dtype(
    [
        *((name, "i8") for name in ("dice", "rolls", "declarer", "outcome_count", "special_count", *_SETS)),
        ("keep_nodes", _SPAN),
        ("roll_nodes", _SPAN),
        ("tiers", "u4", MAX_CATEGORIES),
        ("saved", "u1", DEPTH),  # by rolls left
        ("upper_states", _UPPER_STATE, (_SECTIONS, UPPER_TOTALS)),  # by filled upper categories and total
        ("slot_total", "u1", (_SECTIONS, UPPER_TOTALS)),  # see `Layout.total`
        ("categories", _CATEGORY, MAX_CATEGORIES),
        ("outcomes", _OUTCOME, MAX_OUTCOMES),
        ("as_scored", "u2", (2, 2, MAX_OUTCOMES)),  # see `RuleSet.as_scored`; the usual outcome comes last
        ("links", _LINK, MAX_LINKS),
        ("entrances", _ENTRANCE, MAX_CATEGORIES * (NODES + MAX_ROLL_NODES)),
        # The category with the most entrances, such as Chance, has none. It is what every node starts from.
        ("widest", "i8"),
        ("widest_outcome", "u2", NODES),
        ("placements", _PLACEMENT, MAX_ROLL_NODES + 2 * len(FACES)),
        ("by_roll", _ROLL, NODES),  # by node: the first of its placements, and what can be kept of it
        ("special", "u2", len(FACES)),  # the rolls with more than one placement
        ("hands", "u4", NODES),  # those of `RuleSet.hands` that a node makes, whatever the other dice show
    ],
    align=True,
)

Rules: TypeAlias = Any
"""A record of type RULES."""


class CompiledRules:
    """A rule set with all that the solver derives from it."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.layout = rules, Layout(rules)
        self.revision = revision_of(rules)
        self.outcome_number = {outcome: number for number, outcome in enumerate(rules.outcomes)}

    @cached_property
    def record(self) -> NDArray[np.void]:
        """An array of one RULES."""
        record = np.zeros(1, RULES)
        for path, value in (self._settings() | self._placements() | self._outcomes()).items():
            field: Any = record
            for name in path.split("."):
                field = field[name]
            field[(0, *map(slice, np.shape(value)))] = value
        return record

    def _settings(self) -> dict[str, Any]:
        rules, rolls, slot = self.rules, nodes_of_size(self.rules.dice), self.layout.slot
        return {
            "dice": rules.dice,
            "rolls": rules.rolls,
            "declarer": {None: NOBODY, "player": PLAYER, "opponent": OPPONENT}[rules.declared_by],
            "outcome_count": len(rules.outcomes),
            "keep_nodes.stop": rolls.start,
            "roll_nodes.start": rolls.start,
            "roll_nodes.stop": rolls.stop,
            **{name: getattr(rules, name) for name in (*_SETS, "tiers")},
            "saved": [*map(rules.saved, range(DEPTH))],
            "upper_states.slot": slot,
            "upper_states.width": np.broadcast_to(self.layout.width[:, None], slot.shape),
            "upper_states.bonus": np.broadcast_to([*map(rules.bonus_for, range(UPPER_TOTALS))], slot.shape),
            "slot_total": self.layout.total,
        }

    def _placements(self) -> dict[str, Any]:
        rolls, by_roll = nodes_of_size(self.rules.dice), self.rules.placements.values()
        placements, counts = [*chain(*by_roll)], np.array([*map(len, by_roll)])
        assert all(each[-1].tiers == self.rules.tiers for each in by_roll), "only special rolls may differ"
        keeps, keep_counts = _keeps(self.rules.dice)
        return {
            "placements.needs": [placement.needs for placement in placements],
            "placements.tiers": _padded(placement.tiers for placement in placements),
            "placements.outcomes": [[*map(self.outcome_number.get, each.outcomes)] for each in placements],
            "by_roll.placement": [0] * rolls.start + [*(counts.cumsum() - counts)],
            "by_roll.keeps": keeps,
            "by_roll.keep_count": keep_counts,
            "special": rolls.start + np.flatnonzero(counts > 1),
            "special_count": np.count_nonzero(counts > 1),
        }

    def _outcomes(self) -> dict[str, Any]:
        rules = self.rules
        number = {
            (each.category, each.points): i for i, each in enumerate(rules.outcomes) if not each.extra_bonus
        }
        leads = [(outcome.category, outcome.upper_gain, outcome.arms) for outcome in rules.outcomes]
        links, columns = sorted(set(leads)), zip(*rules.outcomes, strict=True)
        usual_points = [
            [outcome.points for outcome in each[-1].outcomes] for each in rules.placements.values()
        ]
        fewest = least_above(np.array(usual_points), rules.dice)
        entrances = _entrances(fewest)
        widest = mode(category for category, _, _ in entrances)
        entrances = [entrance for entrance in entrances if entrance[0] != widest]
        served = [*_served_entrances(rules)]
        sure = [rules.as_scored(outcome, False, False).points for outcome in rules.outcomes]
        return {
            **{f"outcomes.{name}": column for name, column in zip(Outcome._fields, columns, strict=True)},
            "outcomes.sure_gain": sure,
            "outcomes.armed_gain": np.subtract([o.points + o.extra_bonus for o in rules.outcomes], sure),
            "as_scored": self._as_scored(),
            "links.upper_gain": [upper for _, upper, _ in links],
            "links.arms": [arms for _, _, arms in links],
            "entrances.node": [node for _, node, _ in entrances + served],
            "entrances.outcome": [number[category, points] for category, _, points in entrances + served],
            "widest": widest,
            "widest_outcome": [number[widest, points] for points in fewest[:, widest].tolist()],
            **_spans("links.outcomes", map(links.index, leads)),
            **_spans("categories.links", (category for category, _, _ in links)),
            **_spans("categories.entrances", (category for category, _, _ in entrances)),
            **_spans("categories.served_entrances", (each for each, _, _ in served), after=len(entrances)),
            "hands": _as_categories(fewest > 0) & rules.hands,
        }

    def _as_scored(self) -> NDArray[np.intp]:
        number, variants = self.outcome_number, np.zeros((4, len(self.outcome_number)), np.intp)
        for usual, scored in self.rules.variants.items():
            variants[:, number[usual]] = [number[each] for each in scored]
        return variants.reshape(2, 2, -1)


def _entrances(fewest: NDArray[np.intp]) -> list[tuple[int, int, int]]:
    """Category, node and points. With these, scoring rides the up pass instead of being tried on every roll.

    A node has the `fewest` points of any roll that contains it: 8 in One pair for (4, 4). More points are
    never worth less, so the best that a roll finds among the nodes within it is its own score. And a node
    needs an entrance only if it has more points than all its parents.
    """
    parents = _padded(PARENTS[: len(fewest)])  # padded with the node of no dice, which has the fewest of all
    rises = fewest > fewest[parents].max(axis=1)
    rises[0] = True
    return [(category, node, int(fewest[node, category])) for category, node in np.argwhere(rises.T).tolist()]


def _served_entrances(rules: RuleSet) -> Iterator[tuple[int, int, int]]:
    """These are all at whole rolls, and so leave alone the keeps, from which a hand is no longer served."""
    for category in members(rules.served):
        for node, points in zip(nodes_of_size(rules.dice), rules.points.values(), strict=True):
            if usual := points[category]:
                yield category, node, rules.categories[category].points_for(usual, True, True)


def _as_categories(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Each row of flags by category as a set of categories."""
    return (flags << np.arange(flags.shape[1])).sum(axis=1)  # type: ignore[no-any-return]


def _spans(path: str, owners: Iterable[int], after: int = 0) -> dict[str, Any]:
    """Where each owner's items start and stop, from the owner of each item. They come in order."""
    counts = np.bincount(np.fromiter(owners, np.intp))
    return {f"{path}.start": after + counts.cumsum() - counts, f"{path}.stop": after + counts.cumsum()}


@cache
def _keeps(dice: int) -> tuple[NDArray[np.intp], list[int]]:
    """By node, though only rolls have any: the keeps, padded with NO_DICE, and how many they are."""
    keeps = [keeps_of(faces) if len(faces) == dice else [] for faces in FACES_OF[: nodes_of_size(dice).stop]]
    return _padded(keeps), [*map(len, keeps)]


def _padded(rows: Iterable[Any]) -> NDArray[np.intp]:
    rows = list(rows)
    width = max(map(len, rows))
    return np.array([[*row, *[0] * (width - len(row))] for row in rows])
