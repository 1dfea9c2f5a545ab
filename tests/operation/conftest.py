import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.operation.processes import ADVICE, UNPRIVILEGED, events, read_only, yatzy
from tests.server import TOKEN, Server


@pytest.fixture(scope="package")
def impatient(data_dir):
    """One worker with a short deadline for requests. Only these tests use it, so its counts are theirs."""
    settings = {"read_timeout": 2, "idle_timeout": 600, "operator_token": TOKEN}
    with Server(data_dir, yatzy("serve"), **settings) as server:
        yield server


@pytest.fixture(scope="package")
def uncached_start(data_dir, tmp_path_factory):
    """A future: the events and advice of a server whose data directory is read-only and has no kernels."""
    frozen = shutil.copytree(data_dir, tmp_path_factory.mktemp("frozen") / "data")

    def serve():
        with Server(frozen, yatzy("serve", after=UNPRIVILEGED), NUMBA_CACHE_DIR=None) as server:
            return events(server), server.post("/v1/advice", ADVICE).json()

    with read_only(frozen, frozen / "tables"), ThreadPoolExecutor(1) as pool:
        yield pool.submit(serve)
    assert [path.name for path in frozen.iterdir()] == ["tables"]


@pytest.fixture(scope="package", autouse=True)
def head_start(request):
    """That server compiles everything, so it does so on the core that the other tests leave idle."""
    if any("uncached_start" in test.fixturenames for test in request.session.items):
        request.getfixturevalue("uncached_start")


@pytest.fixture
def house(tmp_path):
    """An empty directory for house rules."""
    (directory := tmp_path / "rules").mkdir()
    return directory
