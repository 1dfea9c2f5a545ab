"""The server restarts with other rules, tables or secrets. No request is intercepted, so the cache is on."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.server import Server, free_port, run_yatzy

OURS = 'name = "Ours"\ncategories.sixes = { face = 6 }\ncategories.chance = { points = "all" }\n'
# Too large to be solved at start-up, and yet quick to build.
LARGE = 'extends = "maxi-yatzy-no-saving"\nname = "Large"\n'


class Restartable:
    """A server that keeps its address."""

    def __init__(self, data_dir, rulesets_dir):
        self.data_dir, self.rulesets_dir, self.port = data_dir, rulesets_dir, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._running = contextlib.ExitStack()

    def restart(self, **settings):
        self.stop()
        self.server = Server(self.data_dir, rulesets_dir=self.rulesets_dir, port=self.port, **settings)
        self.server.url = self.url
        self._running.enter_context(self.server)

    def stop(self):
        self._running.close()


@pytest.fixture
def host(own_data_dir, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "ours.toml").write_text(OURS)
    host = Restartable(own_data_dir, tmp_path / "rules")
    yield host
    host.stop()


def test_a_house_rule_is_edited_and_then_removed(visit, host):
    host.restart()
    playing, returning = visit(site=host), visit(site=host, locale="sv")
    for player in playing, returning:
        player.start(ruleset="ours")
        player.play_turn()
    (host.rulesets_dir / "ours.toml").write_text(OURS + "categories.ones = { face = 1 }\n")
    host.restart()
    playing.roll()
    assert "The rules of Ours have been changed" in playing.text("#impasse")
    returning.reload()
    assert "Reglerna för Ours har ändrats" in returning.text("#impasse")
    for player in playing, returning:
        player.click("#start-over")
        player.click("#start")
        player.finish()
        assert len(player.column()) == 3
        player.start(ruleset="ours")

    (host.rulesets_dir / "ours.toml").unlink()
    host.restart()
    playing.roll()
    assert "Its rules have been removed" in playing.text("#impasse")
    returning.reload()
    assert "Dess regler har tagits bort" in returning.text("#impasse")
    for player in playing, returning:
        player.click("#start-over")
        player.click("#start")
        player.play_turn()
        assert (player.view["ruleset"], player.stored["records"]["ours"]["games"]) == ("yatzy", 1)


def test_the_daily_secret_changes(visit, host):
    host.restart()
    playing, newcomer = visit(site=host), visit(site=host)
    for player in playing, newcomer:
        player.start("daily", "crag")
    playing.roll()
    playing.pick()
    host.restart(daily_secret="another-secret-0123456789abcdef0")
    playing.finish()
    expect(playing["#unverified"]).to_be_visible()
    assert "has changed this day's dice" in playing.text("#standing-notes")
    assert " · Not verified · " in playing.text("#result .line")
    expect(playing["#account"]).to_be_visible()

    cached = newcomer.stored["game"]["daily"]["pars"]
    newcomer.start("daily", "crag")
    fresh = host.server.get("/v1/daily/2025-03-01?ruleset=crag").json()["par"]
    assert newcomer.stored["game"]["daily"]["pars"] == fresh != cached


def test_a_game_outlives_its_table(visit, host):
    (host.rulesets_dir / "large.toml").write_text(LARGE)
    built = run_yatzy("tables", "build", "large", data_dir=host.data_dir, rulesets_dir=host.rulesets_dir)
    assert built.returncode == 0, built.stderr
    host.restart()
    rival, alone = visit(site=host), visit(site=host)
    rival.start("computer", "large", skill=0.9)
    alone.start(ruleset="large")
    rival.play_turn()
    for player in rival, alone:
        player.press("s", "2", "s")
    before = rival.dice, rival.held, rival.column(), rival.column(1)
    host.stop()
    for table in (host.data_dir / "tables").glob("large.*"):
        table.unlink()
    host.restart()

    rival.pick()
    assert "no longer has the solution of Large" in rival.text("#impasse")
    rival.click("#go-on")
    assert (rival.dice, rival.held, rival.column(), rival.column(1)) == before
    rival.pick()
    assert (len(rival.column(1)), rival.text("#player-1 .name")) == (2, "CPU · Classic")

    alone.click("#hint")
    expect(alone["#message strong"]).to_be_visible()
    expect(alone["#failure"]).to_be_hidden()
