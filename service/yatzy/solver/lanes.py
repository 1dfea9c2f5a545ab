"""Sixteen numbers as one value, for compiled code. LLVM lowers them to the vectors that the CPU has.

They work like numpy arrays of float32, int32 or bool, and a `row` is the first LANES numbers of an array:

    total = load(row) + 3
    store(other_row, where(total >= 63, gather(values, total), 0))   # `gather` is values[total]

The left operand decides the type, and the right one may be a plain number. Only this module and `unrolling`
speak LLVM, and the rest of the solver can be read without them.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
LANE_NUMBERS = np.arange(LANES, dtype=np.int32)
_INT32 = ir.IntType(32)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Lanes({element})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.element].get_value_type(), LANES))


_FLOATS, _INTEGERS, _BOOLEANS = map(Lanes, (types.float32, types.int32, types.boolean))


def _lanes_for(number: Any) -> Lanes:
    return _FLOATS if isinstance(number, types.Float) else _INTEGERS


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Lanes) -> Any:
    vector = context.get_value_type(wanted)
    if isinstance(given, Lanes):
        return value if given == wanted else builder.sitofp(value, vector)
    first = builder.insert_element(
        vector(None), context.cast(builder, value, given, wanted.element), _INT32(0)
    )
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)(None))


def _address(context: Any, builder: Any, row: Any, kind: Any) -> Any:
    numbers = context.make_array(kind)(context, builder, row)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, cgutils.intp_t(LANES - 1), numbers.nitems)
    return builder.bitcast(numbers.data, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


@intrinsic
def load(typing: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        numbers = builder.load(_address(context, builder, operands[0], row), align=row.dtype.bitwidth // 8)
        return builder.zext(numbers, ir.VectorType(_INT32, LANES)) if row.dtype == types.uint16 else numbers

    return _lanes_for(row.dtype)(row), emit


@intrinsic
def store(typing: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> None:
        lanes = _convert(context, builder, operands[1], value, _lanes_for(row.dtype))
        builder.store(lanes, _address(context, builder, operands[0], row), align=4)

    return types.void(row, value), emit


@intrinsic
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return _convert(context, builder, operands[0], number, signature.return_type)

    return _lanes_for(number)(number), emit


@intrinsic
def where(typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.select(*operands[:2], _convert(context, builder, operands[2], if_false, if_true))

    return if_true(condition, if_true, if_false), emit


def _gather(context: Any, builder: Any, kind: Any, operands: Any, element: Any) -> Any:
    """The elements at the indexes, each read as an `element`."""
    source, result = context.make_array(kind)(context, builder, operands[0]), _lanes_for(element)
    first = builder.bitcast(source.data, context.get_data_type(element).as_pointer())
    lanes = context.get_value_type(result)(None)
    for lane in map(_INT32, range(LANES)):
        index = builder.zext(builder.extract_element(operands[1], lane), cgutils.intp_t)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, index, source.nitems)
        number = context.cast(builder, builder.load(builder.gep(first, [index])), element, result.element)
        lanes = builder.insert_element(lanes, number, lane)
    return lanes


@intrinsic
def gather(typing: Any, numbers: Any, indexes: Any) -> Any:
    """An array of several dimensions counts as flat."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return _gather(context, builder, numbers, operands, numbers.dtype)

    return _lanes_for(numbers.dtype)(numbers, indexes), emit


@intrinsic
def gather_fields(typing: Any, records: Any, indexes: Any) -> Any:
    """Lanes for each field, of records that have four bytes of unsigned integers. It costs one `gather`."""
    fields = records.dtype.fields.values()

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        whole = _gather(context, builder, records, operands, types.int32)
        shifted = (builder.lshr(whole, whole.type(8 * field.offset)) for field in fields)
        masks = (whole.type(2**field.type.bitwidth - 1) for field in fields)
        return context.make_tuple(builder, signature.return_type, [*map(builder.and_, shifted, masks)])

    return types.UniTuple(_INTEGERS, len(fields))(records, indexes), emit


def _across_lanes(operation: Any, context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    (lanes,) = operands
    for distance in 8, 4, 2, 1:
        swap = ir.VectorType(_INT32, LANES)([lane ^ distance for lane in range(LANES)])
        lanes = OPERATIONS[operation](builder, lanes, builder.shuffle_vector(lanes, lanes, swap))
    return builder.extract_element(lanes, _INT32(0))


@intrinsic
def highest_lane(typing: Any, floats: Any) -> Any:
    return types.float32(floats), partial(_across_lanes, maximum)


@intrinsic
def sum_of_lanes(typing: Any, floats: Any) -> Any:
    return types.float32(floats), partial(_across_lanes, operator.add)


@intrinsic
def as_bits(typing: Any, booleans: Any) -> Any:
    """An integer with bit i for lane i."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.zext(builder.bitcast(operands[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(booleans), emit


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The number of the lowest bit that is set in an integer."""
    zero_is_undefined = ir.IntType(1)(1)
    return types.uint64(types.int64), lambda _, builder, __, operands: builder.cttz(
        *operands, zero_is_undefined
    )


def maximum(left: Any, right: Any) -> Any:
    """`max` in each lane."""


def minimum(left: Any, right: Any) -> Any:
    """`min` in each lane."""


def _compare(symbol: str, builder: Any, left: Any, right: Any) -> Any:
    compare = builder.icmp_signed if left.type.element == _INT32 else builder.fcmp_ordered
    return compare(symbol, left, right)


def _by_type(on_floats: Any, on_integers: Any) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: (on_integers if a.type.element == _INT32 else on_floats)(builder, a, b)


OPERATIONS: dict[Any, Callable[[Any, Any, Any], Any]] = {
    operator.add: _by_type(ir.IRBuilder.fadd, ir.IRBuilder.add),
    operator.sub: _by_type(ir.IRBuilder.fsub, ir.IRBuilder.sub),
    operator.mul: _by_type(ir.IRBuilder.fmul, ir.IRBuilder.mul),
    operator.truediv: ir.IRBuilder.fdiv,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.ne: lambda builder, a, b: _compare("!=", builder, a, b),
    operator.ge: lambda builder, a, b: _compare(">=", builder, a, b),
    maximum: lambda builder, a, b: builder.select(_compare(">", builder, a, b), a, b),
    minimum: lambda builder, a, b: builder.select(_compare("<", builder, a, b), a, b),
}


def _teach_numba(operation: Any) -> None:
    @type_callable(operation)
    def typing(context: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            if isinstance(left, Lanes):
                return _BOOLEANS if operation in (operator.ne, operator.ge) else left
            return None

        return result

    @lower_builtin(operation, Lanes, types.Any)
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        right = _convert(context, builder, operands[1], signature.args[1], signature.args[0])
        return OPERATIONS[operation](builder, operands[0], right)


for _operation in OPERATIONS:
    _teach_numba(_operation)
