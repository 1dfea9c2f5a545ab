"""How functions become machine code, and where that code is kept between starts."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

Array: TypeAlias = Any
"""A numpy array as a kernel sees it."""

# Casts for kernels. An unsigned index skips the test for wrapping round, and a cast constant keeps numba
# from compiling a routine once more for that value.
i64: Any = np.int64
u64: Any = np.uint64
f32: Any = np.float32

# Kernels allocate nothing, so they go without numba's reference counts. Without fastmath every CPU
# does the same arithmetic in the same order, and builds the same table.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_kernels: list[tuple[Any, tuple[Any, ...]]] = []


def routine(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """A routine that is too small to be worth a call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def kernel(*signature: Any) -> Callable[[F], F]:
    """Declare a function that Python calls, without the GIL. `compile_kernels` compiles it.

    Records go in as arrays of one: numba takes microseconds to unbox a large record on its own.
    """

    def declare(function: F) -> F:
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        _kernels.append((dispatcher, signature))
        return cast(F, dispatcher)

    return declare


def array(dtype: Any, dimensions: int = 1, readonly: bool = False) -> Any:
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=readonly)


def compile_kernels(cache: Path, on_first_use: Callable[[], object] = lambda: None) -> None:
    """Compile every kernel declared so far, or load it from `cache`, which need not be writable."""
    if not _kernels:
        return
    # numba notices a change only in a kernel's own file, so the directory is named after all of them.
    package = Path(__file__).parents[1]
    sources = sorted(path for part in ("rules", "solver", "play") for path in (package / part).glob("*.py"))
    directory = cache / hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    if not os.access(directory, os.W_OK):
        on_first_use()
    with contextlib.suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    while _kernels:
        dispatcher, signature = _kernels.pop()
        if os.access(directory, os.W_OK):
            numba.config.CACHE_DIR = str(directory)
            with contextlib.suppress(RuntimeError):  # numba's own test of the directory failed
                dispatcher.enable_caching()
        try:
            dispatcher.compile(signature)
        except Exception:
            # The cache is damaged, unreadable or full. Do without it now, and let the next start refill it.
            shutil.rmtree(directory, ignore_errors=True)
            dispatcher._cache.disable()
            dispatcher.compile(signature)
        dispatcher.disable_compile()
