import pytest

from tests.operation.processes import yatzy
from tests.server import TOKEN, Server


@pytest.fixture(scope="package")
def impatient(data_dir):
    """One worker with a short deadline for requests. Only these tests use it, so its counts are theirs."""
    settings = {"read_timeout": 2, "idle_timeout": 600, "operator_token": TOKEN}
    with Server(data_dir, yatzy("serve"), **settings) as server:
        yield server
