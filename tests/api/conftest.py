import dataclasses

import pytest

from tests.api.contract import Api
from tests.api.games import computer_game
from tests.server import SECRET
from yatzy.api.app import create_app
from yatzy.play.daily.dealer import Dealer


@pytest.fixture(scope="session")
def api(client):
    return Api(client)


@pytest.fixture(scope="session")
def make_client(loader, engines):
    """An application with other settings, engines or secret."""

    def make(engines=engines, secret=SECRET, **settings):
        settings = dataclasses.replace(loader.settings, **settings)
        return create_app(settings, engines, Dealer(secret)).test_client()

    return make


@pytest.fixture(scope="session")
def full_card(api):
    return computer_game(api)[1]["scorecard"]
