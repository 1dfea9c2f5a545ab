"""Positions as kernels take them, and how they get their lanes.

*Packed* dice are one integer with a byte for each die, the leftmost lowest. Packed places have a bit each.
"""

import struct
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yatzy.rules.dice import MAX_DICE, Dice
from yatzy.rules.position import Position, require_declarable
from yatzy.rules.ruleset import MAX_CATEGORIES
from yatzy.rules.scorecard import Scorecard
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import Array, Record, first_open, i64, inlined, only, routine, u64
from yatzy.solver.lanes import LANES
from yatzy.solver.lattice import CHILDREN, FACES_OF, NO_DICE
from yatzy.solver.workspace import Workspace, empty_lanes, seat

UNDECIDED = -1  # for `declared` and `move`

_GIVEN = {
    "dice": "q",
    "filled": "i",
    "total": "i",
    "upper_total": "h",
    "armed": "b",
    "rolls_left": "b",
    "move": "h",  # as `moves` numbers them
    "declared": "b",
    "extra_rolls": "b",
}
_NOTED = {  # by the kernels
    "lane": "b",
    "options": "b",  # how many moves were rated
    "roll": "h",  # the node of the dice
    "game": "i",  # its number, among games that are played side by side
}
POSITION = np.dtype([*_GIVEN.items(), *_NOTED.items()])
# `struct` takes the same type codes. The dice go in as bytes, and the notes are left as zeros.
_write = struct.Struct(
    "8s{}{}x".format("".join(_GIVEN.values())[1:], np.dtype([*_NOTED.items()]).itemsize)
).pack

_DECLARED_BITS, _ARMED_BITS, _SLOT_BITS = 5, 1, 8
STATE_KEY_BITS = MAX_CATEGORIES + _DECLARED_BITS + _ARMED_BITS + _SLOT_BITS

PLACES = [tuple(place for place in range(MAX_DICE) if bits >> place & 1) for bits in range(2**MAX_DICE)]
"""By their packed form."""

# For each node, a counter of four bits for each face
_FACE_COUNTS = np.array([sum(1 << 4 * face for face in faces) for faces in FACES_OF], np.uint32)
_DIE_BYTES = np.array([sum(0xFF << 8 * place for place in places) for places in PLACES])


def pack_dice(dice: Dice) -> int:
    return int.from_bytes(bytes(dice), "little")


def pack_position(
    card: Scorecard, dice: Dice, rolls_left: int, declared: str | None,
    extra_rolls: int = 0, move: int = UNDECIDED,
) -> bytes:  # fmt: skip
    category = card.rules.index[declared] if declared else UNDECIDED
    return _write(
        bytes(dice),
        card.filled,
        card.total,
        card.upper_total,
        card.armed,
        rolls_left,
        move,
        category,
        extra_rolls,
    )


class Start(NamedTuple):
    """Where play begins: between turns, or with dice on the table."""

    card: Scorecard
    dice: Dice = ()
    rolls_left: int | None = None  # all but the first, unless it is given
    declared: str | None = None
    extra_rolls: int = 0

    @classmethod
    def between_turns(cls, card: Scorecard, declared: str | None) -> "Start":
        if declared is not None:
            require_declarable(card, declared, "declared")
        return cls(card, declared=declared)

    @classmethod
    def of(cls, position: Position) -> "Start":
        return cls(
            position.scorecard, position.dice, position.rolls_left, position.declared, position.extra_rolls
        )

    def packed(self) -> bytes:
        rolls_left = self.card.rolls - 1 if self.rolls_left is None else self.rolls_left
        return pack_position(self.card, self.dice, rolls_left, self.declared, self.extra_rolls)


def as_array(packed: Iterable[bytes]) -> NDArray[np.void]:
    return np.frombuffer(bytearray().join(packed), POSITION)


@inlined
def face_at(dice: int, place: int) -> int:
    return (dice >> (8 * place)) & 7


@inlined
def roll_of(rules: Rules, dice: int) -> int:
    """The node of packed dice."""
    node = i64(NO_DICE)
    for place in range(rules.dice):
        node = i64(CHILDREN[u64(node), u64(face_at(dice, place) - 1)])
    return node


@inlined
def places_of(rules: Rules, dice: int, keep: int) -> int:
    """The packed places of the dice that make up a keep, taking equal faces from the left."""
    wanted, places = i64(_FACE_COUNTS[u64(keep)]), 0
    for place in range(rules.dice):
        shift = 4 * face_at(dice, place)
        is_held = i64((wanted >> shift) & 15 != 0)  # while its face's counter is above 0,
        wanted -= is_held << shift  # and that counts down
        places |= is_held << place
    return places


@inlined
def reroll(dice: int, places: int, fresh: int) -> int:
    """As `dice.reroll`, with everything packed."""
    held = _DIE_BYTES[u64(places)]
    return (dice & held) | (fresh & ~held)


@inlined
def state_key(rules: Rules, position: Record) -> int:
    """Equal for positions that one evaluation serves. It does so for any number of rolls left."""
    slot = rules.upper_states[u64(position.filled & rules.upper_categories), u64(position.upper_total)].slot
    key = (i64(position.filled) << _DECLARED_BITS) + (position.declared - UNDECIDED)
    key = (key << _ARMED_BITS) + position.armed
    return (key << _SLOT_BITS) + i64(slot)


@routine
def seat_next(
    rules: Rules, work: Workspace, positions: Array, first: int, lanes_each: int
) -> tuple[int, int]:
    """Give positions a `lane`, from the `first` on, until none is free. Neighbours in one state share it.

    With more than one lane each, as a goal needs, none is shared.
    Returns where it stopped, and the most rolls that one of them has left.
    """
    empty_lanes(work)
    lane, free, last_key, rolls_left = 0, 0, -1, 0
    for number in range(first, len(positions)):
        position = positions[u64(number)]
        key = state_key(rules, position)
        if key != last_key or lanes_each > 1 or position.extra_rolls != work.extra_rolls[lane]:
            if free == LANES:
                return number, rolls_left
            lane, free, last_key = free, free + lanes_each, key
            filled, declared = i64(position.filled), i64(position.declared)
            playable = first_open(rules.tiers, filled) if declared == UNDECIDED else only(declared)
            for each in range(lane, free):
                seat(work, each, filled, i64(position.upper_total), i64(position.armed), playable)
                work.extra_rolls[each] = position.extra_rolls
        position.lane, rolls_left = lane, max(rolls_left, position.rolls_left)
    return len(positions), rolls_left
