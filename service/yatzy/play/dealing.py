"""Dice for simulated games, from a stream in which each roll of each game has its own place."""

import hashlib
from collections.abc import Iterator
from functools import partial

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from yatzy.play.games import Deal
from yatzy.play.mixing import split_mix
from yatzy.play.positions import POSITION, Start
from yatzy.solver.jit import Array, array, i64, kernel, u64

_FRACTION_BITS = 60


@kernel(uint64, int64, int64, array(POSITION), array("i8", 2))
def deal(key: int, first: int, rolls_a_game: int, positions: Array, dice: Array) -> None:
    """Fill `dice[roll, index]` with six packed dice."""
    for roll in range(len(dice)):
        for index in range(len(positions)):
            bits = split_mix(key, first + positions[index].game * rolls_a_game + roll)
            fraction, faces = i64(bits >> u64(64 - _FRACTION_BITS)), 0
            for place in range(6):  # its leading base-6 digits
                fraction *= 6
                faces |= ((fraction >> _FRACTION_BITS) + 1) << (8 * place)
                fraction &= (1 << _FRACTION_BITS) - 1
            dice[roll, index] = faces


def _dealt(key: int, first: int, rolls_a_game: int, positions: Array) -> NDArray[np.int64]:
    dice = np.empty((int(positions["rolls_left"].max()) + 1, len(positions)), np.int64)
    deal.run(u64(key), first, rolls_a_game, positions, dice)
    return dice


def deals(stream: str, start: Start, first_game: int = 0) -> Iterator[Deal]:
    """One for each turn that is left on the card."""
    card, key = start.card, int.from_bytes(hashlib.sha256(stream.encode()).digest()[:8])
    rolls_a_turn = start.extra_rolls + card.saved_rolls + card.rules.most_rolls(max(0, card.turns_left - 1))
    rolls_a_game = card.turns_left * rolls_a_turn
    for played in range(card.turns_left):
        yield partial(_dealt, key, first_game * rolls_a_game + played * rolls_a_turn, rolls_a_game)
