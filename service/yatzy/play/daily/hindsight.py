"""The highest total that a game's dice allow, for a player who knows them all in advance.

With no chance left, a turn is a choice among the rolls that it can be made to end on. More points are never
worth less, so each category needs only its best of those.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import int64

from yatzy.play.computer import Computer
from yatzy.play.declarations import rate_declarations
from yatzy.play.positions import Start
from yatzy.rules.dice import FACES, MAX_DICE, Dice, Faces
from yatzy.rules.ruleset import MAX_CATEGORIES, RuleSet
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.jit import Array, array, first_open, has, has_all, i64, kernel, only, u64

_MOST_VALUES = 2**24  # of 16 bits; `yatzy` has a fifth of that
_MOST_CARDS = 20_000  # that a saboteur is asked about


class _Way(NamedTuple):
    """One way to end a turn."""

    # When it is open: as for a `Placement`, but not once all the categories in `unless` are filled too
    needs: int
    unless: int
    tiers: tuple[int, ...]
    rolls_made: int
    category: int
    upper_gain: int
    # By whether the card is armed
    gain: tuple[int, int]
    arms: tuple[bool, bool]


_SHAPES = {"tiers": (MAX_CATEGORIES,), "gain": (2,), "arms": (2,)}
_WAY = np.dtype([(name, "i8", _SHAPES.get(name, ())) for name in _Way._fields])


def best_possible(computer: Computer, schedule: Sequence[Sequence[Dice]]) -> int | None:
    """None if that is too much to work out."""
    if computer.rules.declared_by == "opponent":
        return _against_saboteur(computer, schedule)
    rules = computer.rules
    threshold = rules.upper_bonus.threshold if rules.upper_bonus else 0
    layers = 2 if rules.arming else computer.compiled.layout.saved_layers(len(schedule))
    rows, width = sum(2 ** tier.bit_count() for tier in rules.tiers), threshold + 1 + MAX_DICE * max(FACES)
    if rows * layers * width > _MOST_VALUES:
        return None
    levels, row_of = computer.compiled.layout.levels(), np.zeros(rules.everything + 1, np.uint32)
    later = np.tile(np.array([*map(rules.bonus_for, range(width))], np.uint16), (1, layers, 1))
    for level, rolls in reversed([*zip(levels, schedule, strict=False)]):
        row_of[level.filled] = np.arange(len(level.filled))
        values = np.zeros((len(level.filled), layers, width), np.uint16)
        saving = rules.rolls if rules.saving else 0
        look_back.run(_ways(rules, rolls), level.filled, row_of, saving, threshold, later, values)
        later = values
    return int(later[0, 0, 0])


@kernel(array(_WAY), array("i8"), array("u4"), int64, int64, array("u2", 3), array("u2", 3))
def look_back(
    ways: Array, rows: Array, row_of: Array, saving: int, threshold: int, later: Array, values: Array
) -> None:
    """Fill `values[row, layer, upper total]` with the most that is still to come, the bonus included.

    If rolls are saved, `saving` is those of a turn and the layer counts them. Else the layer is 1 if armed.
    """
    for row, filled in enumerate(rows):
        for layer in range(values.shape[1]):
            best, armed = values[row, layer], 0 if saving else layer
            for way in ways:
                is_shut = not has_all(filled, way.needs) or (way.unless and has_all(filled, way.unless))
                if is_shut or not has(first_open(way.tiers, filled), way.category):
                    continue
                next_layer = layer + saving - way.rolls_made if saving else way.arms[armed]
                if 0 <= next_layer < values.shape[1]:
                    to_come = later[row_of[filled | only(way.category)], next_layer, way.upper_gain :]
                    for upper in range(u64(threshold + 1)):
                        best[upper] = max(best[upper], np.uint16(to_come[upper] + way.gain[armed]))
            best[i64(threshold) :] = best[threshold]


def _reachable(rolls: Sequence[Dice]) -> Iterator[tuple[int, set[Faces]]]:
    """By the number of rolls made: what the dice can then show, and could not before.

    Each die can show its face from any of the rolls so far, since it can be held from there on.
    """
    seen: set[Faces] = set()
    for made in range(1, len(rolls) + 1):
        shown: set[Faces] = {()}
        for faces in map(set, zip(*rolls[:made], strict=True)):
            shown = {tuple(sorted((*some, face))) for some in shown for face in faces}
        yield made, shown - seen
        seen = shown


def _ways(rules: RuleSet, rolls: Sequence[Dice]) -> Array:
    best: dict[tuple[object, ...], _Way] = {}
    for made, fresh in _reachable(rolls):
        for (needs, unless, tiers), rows in _by_placement(rules, fresh).items():
            for usual in map(max, zip(*rows, strict=True)):
                unarmed, armed = (rules.as_scored(usual, made == 1, is_armed) for is_armed in (False, True))
                gain = unarmed.points, armed.points + armed.extra_bonus
                key = needs, unless, usual.category, made * rules.saving
                if key not in best or gain[1] > best[key].gain[1]:
                    best[key] = _Way(
                        needs, unless, tiers, made, usual.category, usual.upper_gain, gain, (usual.arms, True)
                    )
    return np.array([*best.values()], _WAY)


def _by_placement(rules: RuleSet, rolls: set[Faces]) -> dict[tuple[int, int, tuple[int, ...]], list[Any]]:
    """The rolls' rows of outcomes, by `needs`, `unless` and `tiers`."""
    rows = defaultdict(list)
    for roll in rolls:
        unless = 0
        for needs, tiers, outcomes in rules.placements[roll]:
            rows[needs, unless, tiers + (0,) * (MAX_CATEGORIES - len(tiers))].append(outcomes)
            unless = needs
    return rows


def _against_saboteur(computer: Computer, schedule: Sequence[Sequence[Dice]]) -> int | None:
    """Fewer points may now steer the saboteur to a better category, so every card is followed."""
    rules, cards, asked = computer.rules, [computer.empty_card], 0
    for rolls in schedule:
        if not computer.table or (asked := asked + len(cards)) > _MOST_CARDS:
            return None
        endings = {
            (outcome, made == 1)
            for made, fresh in _reachable(rolls)
            for roll in fresh
            for outcome in rules.placements[roll][-1].outcomes
        }
        by_state: dict[tuple[int, int, bool], Scorecard] = {}
        for card, options in zip(
            cards, rate_declarations(computer, [Start(c, rolls[0]) for c in cards]), strict=True
        ):
            harshest = {
                rules.index[each.category]
                for each in options
                if each.expected_score == options[0].expected_score
            }
            for usual, is_served in endings:
                if usual.category in harshest:
                    after = card.after(rules.as_scored(usual, is_served, card.armed), 0)
                    state = after.filled, after.upper_total, after.armed
                    if state not in by_state or after.total > by_state[state].total:
                        by_state[state] = after
        cards = [*by_state.values()]
    return max(card.total for card in cards)
