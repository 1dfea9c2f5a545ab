"""Installing as a user would, outside the checkout. This needs git and a package index."""

import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.server import ROOT, Server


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
