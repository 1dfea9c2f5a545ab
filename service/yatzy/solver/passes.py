"""The two passes over the lattice, which together take a turn one roll back.

`nodes` has a number for each node and lane. Each function handles the step between the nodes of one `size`
and those below. Compiled code calls `pass_up(nodes, dice)` and `pass_down(nodes, dice)`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from yatzy.rules.dice import MAX_DICE
from yatzy.solver.lattice import CHILDREN, PARENTS, nodes_of_size
from yatzy.solver.unrolling import best_of, unrolled


def up_step(nodes: Any, size: int) -> None:
    """The player's step: these dice are worth the best of themselves and of keeping one die fewer."""
    for node in nodes_of_size(size):
        nodes[node] = best_of(nodes[node], *(nodes[parent] for parent in PARENTS[node]))


def down_step(nodes: Any, size: int, add: Callable[..., Any]) -> None:
    """The dice's step: keeping one die fewer is worth the mean of the six faces that it may then show."""
    for keep in reversed(nodes_of_size(size - 1)):  # the last that the up pass wrote are still in the cache
        total = add(*(nodes[child] for child in CHILDREN[keep]))
        nodes[keep] = total / 6  # multiplying by a rounded sixth would bias a whole game by 0.0007


_SIZES = range(1, MAX_DICE + 1)
# The order of a sum decides its last bit, and so must not be left to the compiler.
_down_in_halves = partial(down_step, add=lambda a, b, c, d, e, f: (a + b + c) + (d + e + f))
_down_in_order = partial(down_step, add=lambda a, b, c, d, e, f: a + b + c + d + e + f)

pass_up = unrolled("pass_up", up_step, _SIZES, np.float32)
pass_down = unrolled("pass_down", _down_in_halves, _SIZES[::-1], np.float32)
precise_pass_down = unrolled("precise_pass_down", _down_in_order, _SIZES[::-1], np.float64)
