"""How functions become machine code. `kernel_cache` keeps that code between starts."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

from yatzy.rules import bits

F = TypeVar("F", bound=Callable[..., Any])

Array: TypeAlias = Any
"""A numpy array as compiled code sees it."""

Record: TypeAlias = Any
"""An element of a structured array, whose fields are attributes there."""

# Casts for compiled code. An unsigned index skips the test for wrapping round, and a cast constant keeps
# numba from compiling a routine once more for that value.
i32: Any = np.int32
i64: Any = np.int64
u64: Any = np.uint64
f32: Any = np.float32

# Compiled code allocates nothing, so it goes without numba's reference counts. Without fastmath every CPU
# does the same arithmetic in the same order, and builds the same table.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def routine(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """A routine that is too small to be worth a call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


class Kernel:
    """A compiled function that Python calls. It releases the GIL."""

    def __init__(self, function: Callable[..., Any], signature: tuple[Any, ...]) -> None:
        self._function, self._signature = function, signature

    def compile(self, cache: bool) -> None:
        dispatcher = numba.njit([self._signature], nogil=True, cache=cache, **_OPTIONS)(self._function)
        self._owner_of_the_code = dispatcher
        # Checking the arguments' types takes longer than a turn, so it goes with checking the indexes.
        self.run = dispatcher if numba.config.BOUNDSCHECK else dispatcher.get_overload(self._signature)


KERNELS: list[Kernel] = []


def kernel(*signature: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """Records go in as arrays of one: numba takes microseconds to unbox a large record on its own."""

    def declare(function: Callable[..., Any]) -> Kernel:
        KERNELS.append(Kernel(function, signature))
        return KERNELS[-1]

    return declare


def array(dtype: Any, dimensions: int = 1, readonly: bool = False) -> Any:
    """The type of a contiguous array, for a kernel's signature."""
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=readonly)


def read_only(numbers: Array) -> Array:
    """A view for a kernel whose signature has `readonly`, as it must for a mapped file."""
    view = numbers.view()
    view.flags.writeable = False
    return view


@inlined
def span(items: Record) -> range:
    """From a record's `start` to its `stop`."""
    return range(items.start, items.stop)


only = inlined(bits.only)
has = inlined(bits.has)
has_all = inlined(bits.has_all)
has_several = inlined(bits.has_several)
first_open = inlined(bits.first_open)
