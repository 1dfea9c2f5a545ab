"""Compiling the kernels once for each CPU and version of the sources, and keeping them on disk."""

import contextlib
import gc
import os
import shutil
import threading
from collections.abc import Callable
from pathlib import Path

import numba
import xxhash
from numba.core.registry import cpu_target

from yatzy.solver.jit import KERNELS, Kernel
from yatzy.solver.unrolling import UNROLLED, Unrolled

KEPT_VERSIONS = 4  # enough for two kinds of CPU on one volume, during an upgrade
_compiling = threading.Lock()


def compile_kernels(cache: Path, on_first_use: Callable[[], object] = lambda: None) -> None:
    """Compile every kernel declared so far, or load it from `cache`, which need not be writable."""
    with _compiling:
        if not KERNELS:
            return
        directory = cache / _fingerprint()
        if is_first_use := not os.access(directory, os.W_OK):
            on_first_use()
        usable = _prepare(directory)
        for waiting in UNROLLED, KERNELS:  # in this order, as kernels call the unrolled passes
            while waiting:
                _compile(waiting[-1], directory if usable else None)
                waiting.pop()
                if is_first_use:  # the compiler leaves much garbage, and a server starts with collection off
                    gc.collect(generation=0)
        with contextlib.suppress(OSError):
            for file in _compiled_files(directory) if usable else ():
                _checksum_file(file).touch()


def _compile(code: Kernel | Unrolled, directory: Path | None) -> None:
    if directory:
        others = numba.config.CACHE_DIR  # a program that imports this one may have a cache of its own
        numba.config.CACHE_DIR = str(directory)
        try:
            with contextlib.suppress(OSError, RuntimeError):  # the cache is full or unusable
                return code.compile(cache=True)
        finally:
            numba.config.CACHE_DIR = others
    return code.compile(cache=False)


def _prepare(directory: Path) -> bool:
    """Clear away what is damaged or long unused. False if the directory cannot be written."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        # numba would run damaged machine code, so it only gets to see files that match their checksums.
        for file in _compiled_files(directory):
            if not _checksum_file(file).exists():
                file.unlink()
    except OSError:
        return False
    with contextlib.suppress(OSError):
        os.utime(directory)
        versions = sorted(directory.parent.glob("[0-9a-f]" * 16), key=os.path.getmtime, reverse=True)
        for unused in versions[KEPT_VERSIONS:]:
            shutil.rmtree(unused)
    return os.access(directory, os.W_OK)


def _fingerprint() -> str:
    """Of the CPU and of all sources, since numba notices a change only in a kernel's own file."""
    compiler = numba.__version__, numba.config.BOUNDSCHECK, cpu_target.target_context.codegen().magic_tuple()
    digest = xxhash.xxh3_64(repr(compiler).encode())
    for part in ("rules", "solver", "play"):
        for source in sorted(Path(__file__).parents[1].glob(f"{part}/*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()


def _compiled_files(directory: Path) -> list[Path]:
    return list(directory.glob("*/*.nb[ci]"))


def _checksum_file(file: Path) -> Path:
    """An empty file whose name vouches for the contents of `file`."""
    return file.with_name(f"{file.name}.{xxhash.xxh3_64_hexdigest(file.read_bytes())}")
