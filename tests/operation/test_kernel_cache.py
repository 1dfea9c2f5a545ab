"""The cache of compiled kernels only saves time: nothing that happens to it may stop the service."""

import os
import shutil
import signal

from tests.operation.processes import run
from tests.server import KERNELS
from yatzy.solver.kernel_cache import KEPT_VERSIONS


def test_truncated_and_corrupt_kernels_are_compiled_again(tmp_path, data_dir, server):
    multiplier = 0xBF58476D1CE4E5B9.to_bytes(8, "little")  # in the machine code that deals the dice
    harms = {"pack_rows": lambda code: code[:100], "deal": lambda code: code.replace(multiplier, bytes(8))}
    cache = shutil.copytree(KERNELS, tmp_path / "kernels")
    for kernel, harm in harms.items():
        codes = {path: path.read_bytes() for path in cache.rglob(f"*.{kernel}-*.nbc")}
        for path, code in codes.items():
            path.write_bytes(harm(code))
        assert any(path.read_bytes() != code for path, code in codes.items())
    result = run("simulate", "--games", 50, "--seed", "a", "--json", data_dir=data_dir, NUMBA_CACHE_DIR=cache)
    assert result.returncode == 0, result.stderr
    assert result.stdout.strip() == server.post("/v1/simulations", {"games": 50, "seed": "a"}).text


def test_only_the_caches_that_were_used_last_are_kept(tmp_path, data_dir):
    cache = shutil.copytree(KERNELS, tmp_path / "kernels")
    for path in cache.iterdir():
        os.utime(path, (0, 0))  # the one in use is the oldest, until it is used
    others = [cache / f"{age:016x}" for age in range(1, KEPT_VERSIONS + 3)]
    for age, path in enumerate([*others, foreign := cache / "another_program"], 1):
        (path / "solver").mkdir(parents=True)
        os.utime(path, (1e9 - age, 1e9 - age))
    result = run("simulate", "--games", 1, data_dir=data_dir, NUMBA_CACHE_DIR=cache)
    assert (result.returncode, "Compiling" in result.stderr) == (0, False)
    assert [path for path in others if path.exists()] == others[: KEPT_VERSIONS - 1]
    assert (len(list(cache.iterdir())), foreign.exists()) == (KEPT_VERSIONS + 1, True)


def test_sigterm_stops_a_first_start_while_it_compiles(tmp_path):
    in_a_finaliser = """
class Garbage:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
import numba.core.dispatcher as numba
def compile(*arguments, compile=numba.Dispatcher.compile):
    Garbage()
    return compile(*arguments)
numba.Dispatcher.compile = compile
"""
    result = run("tables", "build", "yacht", data_dir=tmp_path, after=in_a_finaliser, NUMBA_CACHE_DIR=None)
    assert (result.returncode, result.stderr) == (
        128 + signal.SIGTERM,
        "Compiling the solver for this CPU.\n",
    )
