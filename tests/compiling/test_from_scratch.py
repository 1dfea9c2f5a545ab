"""Each of these compiles all the kernels anew, which is too slow for `make test`."""

import subprocess
import sys

import pytest

from tests.operation.processes import ADVICE, UNPRIVILEGED, events, read_only, yatzy
from tests.server import KERNELS, ROOT, Server
from tests.solver.digests import NAMES, digest


def test_a_read_only_data_directory_with_sound_tables_and_no_cache_serves(own_data_dir, server):
    command = yatzy("serve", after=UNPRIVILEGED)
    with (
        read_only(own_data_dir, own_data_dir / "tables"),
        Server(own_data_dir, command, NUMBA_CACHE_DIR=None) as uncached,
    ):
        assert "Compiling the solver for this CPU." in events(uncached)
        assert uncached.post("/v1/advice", ADVICE).json() == server.post("/v1/advice", ADVICE).json()
    assert [path.name for path in own_data_dir.iterdir()] == ["tables"]


@pytest.mark.usefixtures("loader")
def test_a_table_does_not_depend_on_the_cpu(monkeypatch):
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    command = [sys.executable, "-m", "tests.solver.digests", KERNELS]
    generic = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert generic.stdout.split() == ["generic", *map(digest, NAMES)], generic.stderr
