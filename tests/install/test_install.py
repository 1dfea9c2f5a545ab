"""Installing as a user would, outside the checkout. This needs git and a package index."""

import ast
import json
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.parse import urljoin

import pytest
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.api import examples
from tests.api.contract import OPERATIONS, SPEC, Api
from tests.server import ROOT, Server
from yatzy.api.spec import EXAMPLES

UV = sys.executable, "-m", "uv"
DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
MINIMUMS = {name: Version(lowest) for name, lowest, *_ in (re.split(">=|,", each) for each in DECLARED)}


def call(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1200)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository with what the next commit could hold, and none of the ignored files."""
    copy = tmp_path_factory.mktemp("source")
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    call("git", "init", cwd=copy)
    call("git", "add", ".", cwd=copy)
    options = "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
    call("git", *options, "commit", "--message", "Test", cwd=copy)
    return copy


TYPED = """
from typing import assert_type
import yatzy
best = yatzy.load().advise([1, 3, 3, 5, 6], rolls_left=2).best
if best.action == "hold":
    assert_type(best.keep, tuple[int, ...])
"""


def wheel(source, directory):
    call(sys.executable, "-m", "build", "--outdir", directory, source, cwd=directory)  # by way of the sdist
    (path,) = directory.glob("*.whl")
    return "--constraint", ROOT / "constraints.txt", path


def git_url(source, directory):
    return (f"git+{source.as_uri()}",)  # with the dependencies that pyproject.toml alone allows


def files(package):
    return {p.relative_to(package) for p in package.rglob("*") if p.is_file() and p.suffix != ".pyc"}


@pytest.mark.parametrize("route", [wheel, git_url])
def test_an_installed_yatzy_serves(route, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "venv", with_pip=True)
    scripts = tmp_path / "venv" / "bin"
    call(scripts / "pip", "install", *route(source, tmp_path), cwd=tmp_path)
    found = call(scripts / "python", "-c", "import yatzy; print(*yatzy.__path__)", cwd=tmp_path)
    package = Path(found.strip())
    assert package.is_relative_to(tmp_path)
    assert files(package) == files(source / "service" / "yatzy")

    (tmp_path / "typed.py").write_text(TYPED)
    call(
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        scripts / "python",
        "typed.py",
        cwd=tmp_path,
    )

    first_run = {
        "daily_secret": None,
        "NUMBA_CACHE_DIR": None,
        "XDG_DATA_HOME": None,
        "HOME": tmp_path / "home",
    }
    with Server(None, [scripts / "yatzy", "serve"], **first_run) as server:
        best = server.post("/v1/advice", {"dice": [1, 3, 3, 4, 6], "rolls_left": 2}).json()["best"]
        assert (best["keep"], best["expected_score"]) == ([3, 3], 245.7548)
        assert server.get("/v1/daily/today?tz=Europe/Copenhagen").ok
        assert server.get("/openapi.json").json()["openapi"].startswith("3.1")
        for path in "/docs", "/":
            page = server.get(path)
            assert (page.status_code, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
            assets = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page.text)
            assert assets
            assert all(server.session.get(urljoin(page.url, asset), timeout=60).ok for asset in assets)
    assert list((tmp_path / "home").rglob("tables/yatzy.*.table"))


@pytest.fixture(scope="module")
def oldest(source, tmp_path_factory):
    """The programs of an installation with the lowest version that is declared of each library."""
    home = tmp_path_factory.mktemp("oldest")
    venv.create(home)
    lowest = "--resolution", "lowest-direct", "--requirements", "pyproject.toml"
    call(*UV, "pip", "install", "--python", home, *lowest, ".", cwd=source)
    return home / "bin"


def test_the_lowest_versions_are_the_declared_ones(oldest):
    """A minimum that another library overrules would never be tried."""
    listed = json.loads(call(*UV, "pip", "list", "--python", oldest / "python", "--format=json", cwd=oldest))
    installed = {each["name"]: Version(each["version"]) for each in listed}
    assert {name: installed[name] for name in MINIMUMS} == MINIMUMS


def test_the_lowest_versions_serve_every_operation(oldest, tmp_path):
    with Server(tmp_path, [oldest / "yatzy", "serve"], workers=2, NUMBA_CACHE_DIR=None) as server:
        assert server.get("/openapi.json").json() == SPEC
        recorded = json.loads(EXAMPLES.read_bytes())
        for name in OPERATIONS:
            assert examples.run(Api(server), name, recorded[name]) == recorded[name]["response"]
        Api(server).refuses("/v1/advice", "invalid-request", "/limit", dice=[1] * 5, rolls_left=0, limit="1")
        for path in "/openapi.json", "/docs/swagger/swagger-ui-bundle.js":
            for encoding in "gzip", "br":
                packed = server.get(path, headers={"Accept-Encoding": encoding})
                assert packed.headers["Content-Encoding"] == encoding
                assert packed.content == server.get(path, headers={"Accept-Encoding": "identity"}).content
        assert server.get("/").headers["Content-Security-Policy"]
        for path in "/v1/rulesets/yatzy/points", "/docs/swagger/swagger-ui-bundle.js":
            assert (
                server.get(path, headers={"If-None-Match": server.get(path).headers["ETag"]}).status_code
                == 304
            )
        answer = server.get("/v1/rulesets", headers={"Origin": "https://example.com"})
        assert answer.headers["Access-Control-Allow-Origin"] == "*"
        assert {json.loads(line)["level"] for line in server.log.splitlines()} == {"info"}


def test_the_lowest_versions_notice_a_user_without_a_home(oldest, tmp_path):
    """An older platformdirs would put the data in a directory named "~"."""
    homeless = "import pwd; pwd.getpwuid = {}.__getitem__; from yatzy.cli.commands import main; main()"
    command = oldest / "python", "-c", homeless, "tables", "list"
    result = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True, timeout=120)
    assert "YATZY_DATA_DIR must be set" in result.stderr


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize(
    "platform", ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin"]
)
def test_the_platforms_in_the_guide_have_every_wheel(platform, python):
    target = "--python-platform", platform, "--python-version", python
    resolved = call(*UV, "pip", "compile", "--only-binary", ":all:", *target, "pyproject.toml", cwd=ROOT)
    assert set(re.findall(r"^(\S+)==", resolved, re.MULTILINE)) >= MINIMUMS.keys()


def test_every_library_that_the_source_imports_is_declared():
    nodes = [
        node for file in (ROOT / "service").rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))
    ]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    imported = {module.partition(".")[0] for module in modules}
    providers = packages_distributions()
    libraries = {
        canonicalize_name(providers[name][0]) for name in imported - sys.stdlib_module_names - {"yatzy"}
    }
    assert libraries == MINIMUMS.keys() - {"flask-swagger-ui", "tzdata"}  # of which only files are read
