"""Turning a pass over the lattice into straight machine code.

As a loop, a pass spends most of its time loading the numbers of the nodes that it is about to load. So it is
run once here, on stand-ins that write down each operation, and all those numbers become constants.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partialmethod, reduce
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic

from yatzy.solver.jit import Array, inlined
from yatzy.solver.lanes import LANES, OPERATIONS, maximum
from yatzy.solver.lattice import NODES

ROW_BYTES = 4 * LANES
_REACH = 128  # rows. An address this near to a register takes one byte, and shorter code stays in the cache.
_STRETCH = 32  # nodes. LLVM's time grows faster than a stretch of code, so it gets to see one at a time.


class _Row:
    """Stands in for one node's numbers."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def combine(self, operation: Any, other: "_Row | float") -> "_Row":
        kind = self.value.type
        right = other.value if isinstance(other, _Row) else kind([float(other)] * kind.count)
        return _Row(self.builder, OPERATIONS[operation](self.builder, self.value, right))

    __add__ = partialmethod(combine, operator.add)
    __truediv__ = partialmethod(combine, operator.truediv)


def best_of(*rows: _Row) -> _Row:
    return reduce(lambda best, row: best.combine(maximum, row), rows)


def _offset(builder: Any, address: Any, rows: int) -> Any:
    return builder.gep(address, [ir.IntType(64)(rows)])


class _Nodes:
    """Stands in for the array of all nodes."""

    def __init__(self, builder: Any, first_row: Any) -> None:
        self._builder = builder
        self._centres = [
            self._opaque(_offset(builder, first_row, at)) for at in range(_REACH, NODES, 2 * _REACH)
        ]

    def _opaque(self, address: Any) -> Any:
        """The same address, from an empty instruction, so that LLVM keeps it in a register."""
        kind = ir.FunctionType(address.type, [address.type])
        return self._builder.asm(kind, "", "=r,0", [address], side_effect=False)

    def _address(self, node: int) -> Any:
        centre, place = divmod(int(node), 2 * _REACH)
        return _offset(self._builder, self._centres[centre], place - _REACH)

    def __getitem__(self, node: int) -> _Row:
        return _Row(self._builder, self._builder.load(self._address(node), align=4))

    def __setitem__(self, node: int, row: _Row) -> None:
        self._builder.store(row.value, self._address(node), align=4)
        if node % _STRETCH == 0:  # an instruction that is empty, and yet may do anything to memory
            self._builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], side_effect=True)


class Unrolled:
    """A C function that kernels call by name. Else each of them would compile a copy."""

    def __init__(self, name: str, body: Any) -> None:
        self.symbol, self._body = f"yatzy_{name}", body

    def compile(self, cache: bool) -> None:
        def function(address: int, dice: int) -> None:
            body(address, dice)  # type: ignore[name-defined]  # noqa: F821

        # A copy with a name of its own and `body` as a global, since numba could not cache a closure.
        named = FunctionType(function.__code__, {"body": self._body, "__name__": __name__})
        named.__qualname__ = self.symbol
        self._code = numba.cfunc(_SIGNATURE, cache=cache)(named)
        binding.add_symbol(self.symbol, self._code.address)


_SIGNATURE = types.void(types.uintp, types.int64)
UNROLLED: list[Unrolled] = []


def unrolled(
    name: str, step: Callable[[Any, int], None], sizes: Iterable[int], number: Any
) -> Callable[[Array, int], None]:
    """A routine of `(nodes, dice)` that takes the `step` for each of the `sizes` that so many dice have."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        (address, dice), dtype = operands, np.dtype(number)
        row = ir.VectorType(context.get_value_type(numba.from_dtype(dtype)), ROW_BYTES // dtype.itemsize)
        nodes = _Nodes(builder, builder.inttoptr(address, row.as_pointer()))
        for size in sizes:
            with builder.if_then(builder.icmp_signed(">=", dice, dice.type(size))):
                step(nodes, size)

    UNROLLED.append(Unrolled(name, intrinsic(lambda typing, address, dice: (_SIGNATURE, emit))))
    function = types.ExternalFunction(UNROLLED[-1].symbol, _SIGNATURE)
    return inlined(lambda nodes, dice: function(nodes.ctypes.data, dice))
