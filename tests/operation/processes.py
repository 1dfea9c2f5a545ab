"""The real command in adverse circumstances, and ways to watch it."""

import contextlib
import json
import os
import subprocess
import sys
import time

import psutil
from prometheus_client.parser import text_string_to_metric_families

from tests.server import environment

ADVICE = {"dice": [1, 3, 3, 4, 6], "rolls_left": 2}

# Root ignores file modes only by its capabilities. This gives them up; other users have none.
UNPRIVILEGED = """
import ctypes
if os.geteuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
"""


def limit(name, amount):
    return f"resource.setrlimit(resource.RLIMIT_{name}, ({amount}, {amount}))"


def before_publishing(statement):
    """Run `statement` when a table is written in full and about to get its name."""
    return f"""
def hook(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(".table"):
        {statement}
sys.addaudithook(hook)
"""


def yatzy(*arguments, after=""):
    """The command line that runs `yatzy` once the Python statements `after` have set the scene."""
    script = f"""
import os, resource, signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with these ignored
signal.signal(signal.SIGHUP, signal.SIG_DFL)
{after}
from yatzy.cli.commands import main
main()
"""
    return [sys.executable, "-c", script, *map(str, arguments)]


@contextlib.contextmanager
def started(*arguments, data_dir, after="", **settings):
    with subprocess.Popen(
        yatzy(*arguments, after=after),
        env=environment(data_dir, **settings),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process):
    output = process.communicate(timeout=180)
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def run(*arguments, **options):
    with started(*arguments, **options) as process:
        return finish(process)


def refusal(result):
    """The one line with which a command gave up."""
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    (line,) = result.stderr.splitlines()
    assert line.startswith("yatzy: ")
    return line


def read_until(stream, text):
    seen = ""
    while text not in seen:
        character = stream.read(1)
        assert character, seen
        seen += character


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def logged(server, **fields):
    """The lines with these fields, once there are any. The log is written a moment after the event."""
    return eventually(lambda: [line for line in json_lines(server.log) if fields.items() <= line.items()])


def events(server):
    return [line["event"] for line in json_lines(server.log)]


def workers(server):
    return set(psutil.Process(server.process.pid).children())


@contextlib.contextmanager
def paused(processes):
    for process in processes:
        process.suspend()
    try:
        eventually(lambda: all(process.status() == psutil.STATUS_STOPPED for process in processes))
        yield
    finally:
        for process in processes:
            process.resume()


def samples(server):
    families = text_string_to_metric_families(server.get("/metrics", headers={"Connection": "close"}).text)
    return [sample for family in families for sample in family.samples]


def metric(server, name, **labels):
    return sum(s.value for s in samples(server) if s.name == name and labels.items() <= s.labels.items())


def table_of(data_dir, ruleset):
    (path,) = (data_dir / "tables").glob(f"{ruleset}.*.table")
    return path


def flip_a_bit(path):
    with path.open("r+b") as file:
        (byte,) = os.pread(file.fileno(), 1, middle := path.stat().st_size // 2)
        os.pwrite(file.fileno(), bytes([byte ^ 1]), middle)


@contextlib.contextmanager
def read_only(*directories):
    for directory in directories:
        directory.chmod(0o555)
    try:
        yield
    finally:
        for directory in directories:
            directory.chmod(0o755)
