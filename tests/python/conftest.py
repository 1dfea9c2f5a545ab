import os

import pytest


@pytest.fixture(autouse=True)
def settings(monkeypatch, data_dir):
    """`yatzy.load` reads the environment."""
    for name in [name for name in os.environ if name.startswith("YATZY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("YATZY_DATA_DIR", str(data_dir))
