import shutil

import pytest
from hypothesis import settings

from tests.server import KERNELS, SECRET, TOKEN, Server
from yatzy.api.app import create_app
from yatzy.loading.loader import Loader
from yatzy.loading.settings import Settings
from yatzy.play.daily.dealer import Dealer

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def loader(tmp_path_factory):
    settings = Settings(
        data_dir=tmp_path_factory.mktemp("data"), chance_tables=(), operator_token=TOKEN, access_log=False
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", str(KERNELS))
        loader = Loader(settings, lambda message: None)
        loader.compile()
    return loader


@pytest.fixture(scope="session")
def engines(loader):
    """Every built-in rule set. The five-dice ones have freshly built tables, and Maxi has none."""
    return loader.engines()


@pytest.fixture(scope="session")
def data_dir(loader, engines):
    """A warm data directory. Tests that change one take `own_data_dir`."""
    return loader.settings.data_dir


@pytest.fixture
def own_data_dir(data_dir, tmp_path):
    return shutil.copytree(data_dir, tmp_path / "data")


@pytest.fixture
def house(tmp_path):
    """An empty directory for house rules."""
    (directory := tmp_path / "rules").mkdir()
    return directory


@pytest.fixture(scope="session")
def client(loader, engines):
    """The application in this process."""
    return create_app(loader.settings, engines, Dealer(SECRET)).test_client()


@pytest.fixture(scope="session")
def server(data_dir):
    """The real server, with two workers."""
    with Server(data_dir, workers=2, operator_token=TOKEN) as running:
        yield running
