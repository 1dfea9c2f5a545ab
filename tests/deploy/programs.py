"""Running the programs that these tests find on PATH."""

import contextlib
import shutil
import subprocess
import time

import pytest


def _found(command):
    if not shutil.which(command[0]):
        pytest.fail(f"{command[0]} is not on PATH. Run .ci/install-tools, and add .tools/bin to PATH.")
    return list(map(str, command))


def attempt(*command, **options):
    return subprocess.run(_found(command), capture_output=True, encoding="utf-8", timeout=900, **options)


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def refusal(result):
    assert result.returncode != 0, result.stdout
    return result.stderr


def run(*command, **options):
    return output(attempt(*command, **options))


@contextlib.contextmanager
def daemon(directory, *command):
    """A program that runs for the length of the block, with its log in `directory`."""
    with (directory / f"{command[0]}.log").open("wb") as log:
        process = subprocess.Popen(_found(command), stdout=log, stderr=log, cwd=directory)
    try:
        yield
    finally:
        process.kill()
        process.wait()


def eventually(condition, what):
    """The first true result of `condition`."""
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.25)
    return result
