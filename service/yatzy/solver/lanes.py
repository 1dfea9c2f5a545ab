"""Sixteen float32 values as one, for kernels. LLVM lowers them to the vectors that the CPU has."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES = _LanesType()


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(builder.bitcast(rows.data, _VECTOR.as_pointer()), [args[1]])


def _load(typing: Any, rows: Any, row: Any) -> Any:
    """The `row`-th LANES values of a contiguous float32 array."""
    return _LANES(rows, types.intp), lambda *call: call[1].load(_row(*call), align=4)


def _store(typing: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row(context, builder, signature, args), align=4)

    return types.void(rows, types.intp, _LANES), generate


def _splat(typing: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), generate


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def operation(typing: Any, left: Any, right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda context, builder, signature, args: emit(builder, *args)

    return intrinsic(operation)


def _at_least(typing: Any, lanes: Any, floor: Any) -> Any:
    """A bit for each lane that reaches the floor."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", *args), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(_LANES, _LANES), generate


def _lowest_bit(typing: Any, mask: Any) -> Any:
    """The number of the lowest bit that is set."""
    zero_is_undefined = ir.IntType(1)(1)
    return types.int64(types.int64), lambda context, builder, _, args: builder.cttz(*args, zero_is_undefined)


load, store, splat, at_least, lowest_bit = map(intrinsic, (_load, _store, _splat, _at_least, _lowest_bit))
add = _lanewise(lambda builder, a, b: builder.fadd(a, b))
subtract = _lanewise(lambda builder, a, b: builder.fsub(a, b))
multiply = _lanewise(lambda builder, a, b: builder.fmul(a, b))
divide = _lanewise(lambda builder, a, b: builder.fdiv(a, b))
higher = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
lower = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
