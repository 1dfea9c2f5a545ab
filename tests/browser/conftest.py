import contextlib
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.player import DESKTOP, RIGGING, Player
from tests.server import Server

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def site(data_dir):
    with Server(data_dir, rulesets_dir=Path(__file__).with_name("house_rules")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "The browser tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, site):
    """Opens a page in a fresh profile. Any console error, or request to another host, fails the test."""
    players = []
    with contextlib.ExitStack() as stack:

        def visit(path="/", script="", site=site, **options):
            options = {"viewport": DESKTOP, "locale": "en-GB", "reduced_motion": "reduce"} | options
            context = stack.enter_context(browser.new_context(**options))
            context.add_init_script(RIGGING + script)
            players.append(Player(context.new_page(), site))
            players[-1].page.goto(site.url + path)
            if not path.startswith("/docs"):
                players[-1].settle()
            return players[-1]

        yield visit
    assert [error for player in players for error in player.errors] == []


@pytest.fixture
def player(visit):
    return visit()
