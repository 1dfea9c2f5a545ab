"""The odds of each category in this turn, for a player who goes for it and nothing else."""

import numpy as np
from msgspec.structs import replace

from yatzy.play.choice import first_best, list_choices, shown
from yatzy.play.computer import Computer
from yatzy.play.positions import PLACES, POSITION, Start, as_array, places_of, roll_of, seat_next
from yatzy.rules import bits
from yatzy.rules.dice import kept_faces
from yatzy.rules.position import CategoryOption, Odds, Position
from yatzy.solver.compiled import RULES
from yatzy.solver.jit import Array, array, has, i64, kernel, only
from yatzy.solver.lanes import LANE_NUMBERS, LANES, load, splat, store, where
from yatzy.solver.moves import is_score, list_moves
from yatzy.solver.turn import maximise
from yatzy.solver.workspace import WORKSPACE, seat_everywhere, this_thread

_ODDS = np.dtype([("chance", "f4"), ("points", "f4"), ("places", "i8")])


@kernel(array(RULES), array(WORKSPACE), array(POSITION), array("i4"), array(_ODDS))
def rate_odds(record: Array, workspace: Array, positions: Array, by_lane: Array, out: Array) -> None:
    """`by_lane` has each category twice: as with a goal, for the mean and then for the chance.

    Dice that go in any other category are worth 0.
    """
    rules, work, position = record[0], workspace[0], positions[0]
    _, rolls_left = seat_next(rules, work, positions, i64(0), i64(1))
    armed = i64(position.armed)
    seat_everywhere(work, i64(work.filled[0]), i64(0), armed, i64(work.playable[0]))
    store(work.extra_rolls, i64(position.extra_rolls))
    roll, is_chance = roll_of(rules, position.dice), (load(LANE_NUMBERS) & 1) != 0
    for first in range(0, 2 * len(out), LANES):
        for number in range(rules.outcome_count):
            outcome = rules.outcomes[number]
            points = outcome.points if armed else outcome.sure_gain
            worth = where(is_chance, splat(1.0 if points else 0.0), points)
            for saved in range(rules.saved[rolls_left] + 1):
                store(
                    work.worth[saved, number],
                    where(load(by_lane[first:]) != outcome.category, splat(0.0), worth),
                )
        maximise(rules, work, rolls_left)
        for lane in range(0, min(LANES, 2 * len(out) - first), 2):
            odds, is_upper = out[(first + lane) // 2], has(rules.upper_categories, i64(by_lane[first + lane]))
            _, odds.points = list_moves(rules, work, lane, roll, rolls_left)
            _, odds.chance = list_moves(rules, work, lane + 1, roll, rolls_left)
            _, highest = list_choices(rules, work, lane, roll, rolls_left, np.inf if is_upper else 0.0)
            move = first_best(work, highest)
            odds.places = only(rules.dice) - 1 if is_score(move) else places_of(rules, position.dice, move)


def with_odds(computer: Computer, position: Position) -> tuple[CategoryOption, ...]:
    """The position's categories, with `odds` in the open ones."""
    options, card = list(position.categories()), position.scorecard
    categories = [*bits.members(card.rules.everything & ~card.filled)]
    if categories:
        by_lane, out = (
            np.array(categories + [-1] * LANES, np.int32).repeat(2),
            np.empty(len(categories), _ODDS),
        )
        packed = as_array([Start.of(position).packed()])
        rate_odds.run(computer.compiled.record, this_thread.workspace, packed, by_lane, out)
        for category, (chance, points, places) in zip(categories, out.tolist(), strict=True):
            hold = PLACES[places]
            odds = Odds(shown(chance), round(points, 4), hold, kept_faces(position.dice, hold))
            options[category] = replace(options[category], odds=odds)
    return tuple(options)
