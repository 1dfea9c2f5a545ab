"""The guides, followed as a reader would: clients are generated, and play whole games on the real server."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.contract import SPEC, Api
from tests.api.games import computer_game
from tests.server import ROOT, TOKEN, environment

BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
INSTALL = re.compile(r"^(pip|npm) install .*\n", re.MULTILINE)  # pinned versions are used instead


@pytest.fixture
def follow(server, data_dir, tmp_path):
    """Saves a page's files, runs its commands and compares what they print with what it shows."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = environment(data_dir, operator_token=TOKEN, PATH=path, NO_PROXY="127.0.0.1")

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def follow(page):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8").replace("http://127.0.0.1:8000", server.url)
        printed = []
        for language, title, code in BLOCK.findall(text):
            if title:
                with (tmp_path / title).open("a", encoding="utf-8") as file:
                    file.write(code)
            elif language == "json":
                shown, real = json.loads(code), json.loads(printed[-1])
                assert shown | {"title": None} == real | {"title": None}  # Python 3.13 renames status 422
            elif language == "text":
                assert code == printed[-1]
            else:
                command = {"sh": ("sh", "-ec"), "python": (sys.executable, "-c")}[language]
                printed.append(run(*command, INSTALL.sub("", code)))
        return printed

    return follow


def test_the_api_page(follow):
    assert len(follow("api.md")) == 3


def test_python_and_typescript_clients_each_play_a_whole_game(follow, server, tmp_path):
    for name in "package.json", "package-lock.json":
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=tmp_path, check=True)
    printed = follow("app-backend.md")
    mine, theirs = (
        computer_game(Api(server), seed=seed)[1]["totals"]["total"] for seed in ("example", "opponent")
    )
    assert f"{mine} points, 0 lost\n" in printed
    assert f"{mine} points against {theirs}\n" in printed
    assert not [*tmp_path.glob("yatzy_client/models/*_type_[0-9]*")]


def test_kotlin_and_swift_generate_cleanly_and_an_offline_game_verifies(follow, tmp_path):
    generated, played = follow("mobile.md")
    assert played == "Verified.\n"
    warnings = re.findall(r".*\b(?:WARN|ERROR)\b.*", generated)
    assert [line for line in warnings if "OpenAPI 3.1 support is still in beta" not in line] == []
    for pattern in "kotlin/src/main/kotlin/yatzy/client/models/*", "swift/Sources/YatzyClient/Models/*":
        models = {file.stem: file.read_text(encoding="utf-8") for file in tmp_path.glob(pattern)}
        assert set(models) == set(SPEC["components"]["schemas"])
        assert [
            name for name in models if re.search(r"kotlin\.Any\b|BigDecimal|JSONValue", models[name])
        ] == []


def test_the_daily_guide(follow, tmp_path):
    today, _, ranked = follow("daily-challenge.md")
    assert json.loads(today)["series"] == "my-app"
    assert len((tmp_path / "march.jsonl").read_text().splitlines()) == 31
    assert ranked == "Complete: True\n"
