"""How functions become machine code, and where that code is kept between starts."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
import xxhash
from numba.core.registry import cpu_target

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
    directory = cache / _fingerprint()
    if not os.access(directory, os.W_OK):
        on_first_use()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        # numba would run damaged machine code, so it only gets to see files that match their checksums.
        for file in directory.glob("*/*.nb[ci]"):
            if not _checksum_file(file).exists():
                file.unlink()
        caching = os.access(directory, os.W_OK)
    except OSError:
        caching = False
    while _kernels:
        dispatcher, signature = _kernels.pop()
        with contextlib.suppress(OSError, RuntimeError):  # the cache is full or unusable
            if caching:
                numba.config.CACHE_DIR = str(directory)  # compiling may reload numba's settings
                dispatcher.enable_caching()
                dispatcher.compile(signature)
        if not dispatcher.signatures:
            dispatcher._cache.disable()
            dispatcher.compile(signature)
        dispatcher.disable_compile()
    with contextlib.suppress(OSError):
        for file in directory.glob("*/*.nb[ci]") if caching else ():
            _checksum_file(file).touch()


def _fingerprint() -> str:
    """Of the CPU and of all sources, since numba notices a change only in a kernel's own file."""
    digest = xxhash.xxh3_64(
        repr((numba.__version__, cpu_target.target_context.codegen().magic_tuple())).encode()
    )
    for part in ("rules", "solver", "play"):
        for source in sorted(Path(__file__).parents[1].glob(f"{part}/*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()


def _checksum_file(file: Path) -> Path:
    """An empty file whose name vouches for the contents of `file`."""
    return file.with_name(f"{file.name}.{xxhash.xxh3_64_hexdigest(file.read_bytes())}")
