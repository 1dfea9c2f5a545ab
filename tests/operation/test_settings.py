"""Settings, their page in the manual, and the local secret."""

import re
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import click
import pytest

from tests.operation.processes import UNPRIVILEGED, json_lines, read_only, refusal, run
from tests.server import ROOT, SECRET, Server
from yatzy.cli import commands
from yatzy.errors import SetupError
from yatzy.loading.secret import find_daily_secret
from yatzy.loading.settings import Settings

PAGE = ROOT / "docs" / "settings.md"


def test_the_manual_lists_every_setting_with_its_default():
    rows = dict(re.findall(r"^\| `(YATZY_\w+)` \| (.*?) \|", PAGE.read_text(), re.MULTILINE))
    assert list(rows) == [f"YATZY_{setting.name.upper()}" for setting in fields(Settings)]
    defaults = {name: text.strip("`") for name, text in rows.items() if re.fullmatch("`[^`]+`", text)}
    assert Settings.load(defaults) == Settings.load({})
    assert len(defaults) == 11


@pytest.mark.parametrize(
    "command", [*commands.yatzy.commands.values(), *commands.tables.commands.values()], ids=str
)
def test_the_manual_shows_every_command_with_its_options(command):
    usage = re.search(rf"^yatzy (tables )?{command.name}\b.*", PAGE.read_text(), re.MULTILINE)[0]
    options = [each.opts[0] for each in command.params if isinstance(each, click.Option)]
    assert isinstance(command, click.Group) or sorted(re.findall("--[a-z]+", usage)) == sorted(options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("DATA_DIR", __file__),
        ("PREBUILT_DIR", "/no/such/directory"),
        ("RULESETS_DIR", "~no-such-user/rules"),
        ("RULESETS_DIR", "x" * 5000),
        ("DAILY_ZONE", "+01:00"),
        ("DAILY_ZONE", "../zones"),
        ("DAILY_SECRET", "x" * 31),
        ("DAILY_SECRET", "x" * 31 + "\udcff"),
        ("REQUIRE_DAILY_SECRET", "maybe"),
        ("OPERATOR_TOKEN", "x" * 20 + "\n" + "x" * 20),
        ("PORT", "65536"),
        ("PORT", "\N{FULLWIDTH DIGIT EIGHT}"),
        ("WORKERS", "0"),
        ("THREADS", "1.5"),
        ("CORS_ORIGINS", "example.com"),
        ("CORS_ORIGINS", "https://*.example.com"),
        ("IDLE_TIMEOUT", "-1"),
        ("READ_TIMEOUT", "9" * 5000),
        ("WORKER", "2"),
    ],
    ids=lambda text: ascii(text[-20:]),
)
def test_a_bad_setting_is_named(name, text):
    with pytest.raises(SetupError, match=f"^YATZY_{name} "):
        Settings.load({f"YATZY_{name}": text})


@pytest.mark.parametrize(
    ("options", "settings", "name"),
    [
        (["--workers", "many"], {}, "--workers"),
        ([], {"operator_token": "hunter2"}, "YATZY_OPERATOR_TOKEN"),
        ([], {"rulesets_dir": "/two\nlines\x1b[2J"}, "YATZY_RULESETS_DIR"),
        ([], {"dailysecret": "hunter2"}, "Did you mean YATZY_DAILY_SECRET?"),
        ([], {"host": ":::"}, "YATZY_HOST"),
    ],
)
def test_a_bad_setting_stops_start_up_in_one_line(tmp_path, options, settings, name):
    line = refusal(run("serve", *options, data_dir=tmp_path, **settings))
    assert name in line
    assert line.isprintable()
    assert "hunter2" not in line


def test_options_win_and_blanks_are_unset():
    variables = {
        "YATZY_PORT": "1",
        "YATZY_HOST": " ",
        "YATZY_DAILY_SECRET": SECRET + "\n",
        "YATZY_GAME": "Off",
    }
    settings = Settings.load(variables, port="2", host=None)
    assert settings == Settings(port=2, daily_secret=SECRET, game=False)
    assert SECRET not in repr(settings)


@pytest.mark.parametrize(("yes", "no"), [("true", "false"), ("1", "0"), ("YES", "No"), ("oN", "off")])
def test_a_flag_has_several_spellings(yes, no):
    settings = Settings.load({"YATZY_REQUIRE_DAILY_SECRET": yes, "YATZY_GAME": no})
    assert settings == Settings(require_daily_secret=True, game=False)


def test_a_directory_may_be_relative_or_in_the_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    settings = Settings.load({"YATZY_DATA_DIR": "~/new", "YATZY_RULESETS_DIR": "."})
    assert (settings.data_dir, settings.rulesets_dir) == (tmp_path / "new", tmp_path)


def test_the_variables_of_a_kubernetes_service_called_yatzy_are_ignored():
    links = {"YATZY_PORT": "tcp://10.0.0.1:80", "YATZY_PORT_80_TCP": "tcp://10.0.0.1:80"}
    assert Settings.load(links | {"YATZY_SERVICE_HOST": "10.0.0.1", "YATZY_SERVICE_PORT": "80"}) == Settings()


def test_a_user_without_a_home_needs_a_data_directory(monkeypatch, tmp_path):
    for name in "HOME", "XDG_DATA_HOME":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", lambda uid: {}[uid])
    with pytest.raises(SetupError, match="YATZY_DATA_DIR"):
        Settings.load({})
    assert Settings.load({"YATZY_DATA_DIR": str(tmp_path)}).data_dir == tmp_path


def test_the_local_secret_is_made_once_kept_private_and_announced(own_data_dir, server):
    path = own_data_dir / "daily-secret"
    with Server(own_data_dir, daily_secret=None) as local:
        daily = local.get("/v1/daily/2020-01-01").json()
        (warning,) = [line["event"] for line in json_lines(local.log) if line["level"] == "warning"]
        assert f"Created the local secret in {path}" in warning
        assert path.read_text().strip() not in local.log + local.get("/metrics").text
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert daily["seed"] != server.get("/v1/daily/2020-01-01").json()["seed"]
    result = run(
        "daily", "--from", "2020-01-01", "--to", "2020-01-01", data_dir=own_data_dir, daily_secret=None
    )
    assert json_lines(result.stdout) == [daily]
    assert f"Using the local secret in {path}" in result.stderr


def test_racing_starts_agree_on_one_secret(tmp_path):
    def start(directory, notices):
        together.wait()
        return find_daily_secret(Settings(data_dir=directory), notices.append)

    together, found = threading.Barrier(8), set()
    with ThreadPoolExecutor(8) as pool:
        for race in range(5):
            directory, notices = tmp_path / str(race), []
            (secret,) = set(pool.map(start, [directory] * 8, [notices] * 8))
            found.add(secret)
            assert sum("Created" in notice for notice in notices) == 1
            assert [path.name for path in directory.iterdir()] == ["daily-secret"]
    assert len(found) == 5


@pytest.mark.parametrize("content", [b"short", b"x" * 40 + b"\xff"])
def test_a_damaged_local_secret_is_not_replaced(tmp_path, content):
    (path := tmp_path / "daily-secret").write_bytes(content)
    with pytest.raises(SetupError, match=re.escape(str(path))):
        find_daily_secret(Settings(data_dir=tmp_path), print)
    assert path.read_bytes() == content


def test_a_required_secret_is_never_invented(tmp_path):
    with pytest.raises(SetupError, match="YATZY_DAILY_SECRET must be set"):
        find_daily_secret(Settings(data_dir=tmp_path, require_daily_secret=True), print)
    assert not list(tmp_path.iterdir())


def test_a_secret_that_cannot_be_kept_is_not_used(tmp_path):
    days = "--from", "2020-01-01", "--to", "2020-01-01"
    with read_only(tmp_path):
        line = refusal(run("daily", *days, data_dir=tmp_path, daily_secret=None, after=UNPRIVILEGED))
    assert f"YATZY_DAILY_SECRET is not set, and {tmp_path / 'daily-secret'}" in line


def test_the_daily_zone_is_an_iana_name():
    assert Settings.load({"YATZY_DAILY_ZONE": "Europe/Oslo"}).daily_zone.key == "Europe/Oslo"
