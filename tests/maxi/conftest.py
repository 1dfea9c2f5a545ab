"""The four full Maxi tables. They are kept in .cache/maxi, and solved only where no sound one is there."""

import json
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from tests.server import CACHE, KERNELS, YATZY, environment
from tests.solver.values import MAXI
from yatzy.loading.loader import Loader
from yatzy.loading.settings import Settings

DATA_DIR = CACHE / "maxi"


class Build(NamedTuple):
    report: dict
    peak_bytes: int


@pytest.fixture(scope="session")
def builds():
    """Each in a process of its own, for its peak memory."""
    builds = {}
    for name in MAXI:
        command = [*YATZY, "tables", "build", name, "--json"]
        with subprocess.Popen(command, env=environment(DATA_DIR), stdout=subprocess.PIPE) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0
        builds[name] = Build(json.loads(output), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    return builds


@pytest.fixture(scope="session")
def maxi_engines(builds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", str(KERNELS))
        return Loader(Settings(data_dir=DATA_DIR), print).engines(builds)


@pytest.fixture(params=MAXI)
def engine(request, maxi_engines):
    return maxi_engines[request.param]
