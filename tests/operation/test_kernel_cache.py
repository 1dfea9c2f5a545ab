"""The cache of compiled kernels only saves time: nothing that happens to it may stop the service."""

import shutil
import signal

from tests.operation.processes import (
    ADVICE,
    UNPRIVILEGED,
    events,
    read_only,
    run,
    yatzy,
)
from tests.server import KERNELS, Server


def test_a_read_only_data_directory_with_sound_tables_and_no_cache_serves(own_data_dir, server):
    with (
        read_only(own_data_dir, own_data_dir / "tables"),
        Server(own_data_dir, yatzy("serve", after=UNPRIVILEGED), NUMBA_CACHE_DIR=None) as frozen,
    ):
        assert "Compiling the solver for this CPU." in events(frozen)
        assert frozen.post("/v1/advice", ADVICE).json() == server.post("/v1/advice", ADVICE).json()
    assert [path.name for path in own_data_dir.iterdir()] == ["tables"]


def harmed_cache_gives_the_same_games(harm, tmp_path, data_dir, server):
    cache = shutil.copytree(KERNELS, tmp_path / "kernels")
    harm(cache)
    result = run("simulate", "--games", 50, "--seed", "a", "--json", data_dir=data_dir, NUMBA_CACHE_DIR=cache)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip() == server.post("/v1/simulations", {"games": 50, "seed": "a"}).text


def test_a_truncated_cache_file_is_compiled_again(tmp_path, data_dir, server):
    def truncate(cache):
        paths = list(cache.rglob("*.pack_rows-*.nbc"))
        assert paths
        for path in paths:
            path.write_bytes(path.read_bytes()[:100])

    assert harmed_cache_gives_the_same_games(truncate, tmp_path, data_dir, server)


def test_corrupt_machine_code_is_never_run(tmp_path, data_dir, server):
    def corrupt(cache):
        multiplier = 0xBF58476D1CE4E5B9.to_bytes(8, "little")  # of the generator that deals the dice
        paths = list(cache.rglob("*.deal-*.nbc"))
        assert paths
        for path in paths:
            path.write_bytes(path.read_bytes().replace(multiplier, bytes(8)))

    assert harmed_cache_gives_the_same_games(corrupt, tmp_path, data_dir, server)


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
