"""The guides, followed as a reader would: clients are generated, and play whole games on the real server."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api import examples
from tests.api.contract import OPERATIONS, SPEC, Api
from tests.clients.dart import through_models
from tests.server import ROOT, TOKEN, environment
from yatzy.api.spec import EXAMPLES

BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
INSTALL = re.compile(r"^(pip|npm) install .*\n", re.MULTILINE)  # pinned versions are used instead
DRAWN = re.compile(r"\w*\d\w*")


def follower(server, data_dir, directory):
    """Saves a page's files, runs its commands and compares what they print with what it shows."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = environment(data_dir, operator_token=TOKEN, PATH=path, NO_PROXY="127.0.0.1")

    def run(*command):
        done = subprocess.run(
            command, cwd=directory, env=variables, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def follow(page, until="\0"):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8").replace("http://127.0.0.1:8000", server.url)
        printed = []
        for language, title, code in BLOCK.findall(text.partition(until)[0]):
            if title:
                with (directory / title).open("a", encoding="utf-8") as file:
                    file.write(code)
            elif language == "json":
                shown, real = json.loads(code), json.loads(printed[-1])
                assert shown | {"title": None} == real | {"title": None}  # Python 3.13 renames status 422
            elif language == "text":
                assert code == printed[-1]
            elif language == "output":  # of drawn dice, so numbers and seeds differ
                assert DRAWN.sub("#", code) == DRAWN.sub("#", printed[-1])
            else:
                command = {"sh": ("sh", "-ec"), "python": (sys.executable, "-c")}[language]
                printed.append(run(*command, INSTALL.sub("", code)))
        return printed

    return follow


@pytest.fixture
def follow(server, data_dir, tmp_path):
    return follower(server, data_dir, tmp_path)


def test_the_api_page(follow):
    assert len(follow("api.md")) == 3
    assert len(follow("goals.md")) == 2
    assert len(follow("rules.md")) == 1
    assert len(follow("house-rules.md", until="## As a file")) == 1


def test_python_and_typescript_clients_each_play_a_match(follow, tmp_path):
    for name in "package.json", "package-lock.json":
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=tmp_path, check=True)
    results = re.findall(r"Ann (\d+), Computer (\d+)\n", "".join(follow("app-backend.md")))
    assert len(results) == 2
    assert all(80 < int(total) <= 374 for result in results for total in result)
    assert not [*tmp_path.glob("yatzy_client/models/*_type_[0-9]*")]


@pytest.fixture(scope="module")
def mobile(server, data_dir, tmp_path_factory):
    """The directory where the mobile guide was followed, and what its commands printed."""
    directory = tmp_path_factory.mktemp("mobile")
    return directory, follower(server, data_dir, directory)("mobile.md")


def test_an_offline_game_verifies(mobile):
    _, (*_, played) = mobile
    assert played == "Verified.\n"


def test_mobile_clients_generate_cleanly(mobile):
    directory, (generated, *_) = mobile
    warnings = re.findall(r".*\b(?:WARN|ERROR)\b.*", generated)
    # Dart's generator tells of a ModelDate for the path parameter `date`, and makes it a String all the same.
    harmless = "OpenAPI 3.1 support is still in beta|AbstractDartCodegen - Date .* Renamed to ModelDate"
    assert [line for line in warnings if not re.search(harmless, line)] == []
    assert not any("ModelDate" in file.read_text(encoding="utf-8") for file in directory.rglob("*.dart"))
    for pattern in "kotlin/src/main/kotlin/yatzy/client/models/*", "swift/Sources/YatzyClient/Models/*":
        models = {file.stem: file.read_text(encoding="utf-8") for file in directory.glob(pattern)}
        assert set(models) == set(SPEC["components"]["schemas"])
        assert [name for name in models if "BigDecimal" in models[name]] == []
        # Only a rule file has keys that take several types, such as `points`.
        untyped = {name for name in models if re.search(r"kotlin\.Any\b|JSONValue", models[name])}
        assert untyped == {"RulesetDocument", "CategoryDocument"}


@pytest.mark.parametrize("name", ["AdviceApi.kt", "APIs.swift", "api_client.dart"])
def test_a_mobile_client_aims_at_the_default_port(mobile, name):
    (file,) = mobile[0].rglob(name)
    assert re.findall(r"""["'](https?://.*?)["']""", file.read_text(encoding="utf-8")) == [
        "http://127.0.0.1:8000"
    ]


def said(value):
    """Without the nulls and empty lists that Dart writes for what is absent."""
    if isinstance(value, dict):
        return {key: said(inner) for key, inner in value.items() if inner not in (None, [])}
    return [said(inner) for inner in value] if isinstance(value, list) else value


def test_the_dart_models_compile_and_keep_every_request_and_answer(mobile):
    pairs = [
        (content["schema"]["$ref"].rpartition("/")[2], content["example"])
        for _, _, operation in OPERATIONS.values()
        for part in (operation.get("requestBody", {}), operation["responses"]["200"])
        if (content := part.get("content", {}).get("application/json"))
    ]
    assert dict(pairs).keys() >= {"DiceSchedule", "DailyChallenge"}  # which have a schedule
    assert said(through_models(mobile[0] / "dart", pairs)) == said([example for _, example in pairs])


def test_requests_mean_the_same_as_dart_writes_them(mobile, server):
    recorded = json.loads(EXAMPLES.read_bytes())
    posts = {name: example for name, example in recorded.items() if "body" in example}
    schemas = [OPERATIONS[name][2]["requestBody"]["content"]["application/json"]["schema"] for name in posts]
    pairs = [
        (schema["$ref"].rpartition("/")[2], each["body"])
        for schema, each in zip(schemas, posts.values(), strict=True)
    ]
    for (name, example), body in zip(posts.items(), through_models(mobile[0] / "dart", pairs), strict=True):
        assert examples.run(Api(server), name, example | {"body": body}) == example["response"], name


def test_the_daily_guide(follow, tmp_path):
    today, _, ranked = follow("daily-challenge.md")
    assert json.loads(today)["series"] == "my-app"
    assert len((tmp_path / "march.jsonl").read_text().splitlines()) == 31
    assert "lost by decisions" in ranked
    assert len((tmp_path / "ranked.py").read_text().splitlines()) <= 15


def test_the_match_pages(follow):
    assert json.loads(*follow("matches.md"))["view"]["actions"] == ["roll"]
    assert len(follow("scorekeeper.md")) == 1
