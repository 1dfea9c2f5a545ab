"""Load from wrk, on loopback and for a fixed time."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

SCRIPT = Path(__file__).with_name("load.lua")
CORES = sorted(os.sched_getaffinity(0))
BROWSER = {  # what Chromium 156 adds to a cross-origin fetch()
    "Connection": "keep-alive",
    "sec-ch-ua-platform": '"Linux"',
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/156.0.0.0 Safari/537.36",
    "sec-ch-ua": '"Not:A-Brand";v="8", "Chromium";v="156"',
    "sec-ch-ua-mobile": "?0",
    "Accept": "*/*",
    "Origin": "https://app.example",
    "Sec-Fetch-Site": "cross-site",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Dest": "empty",
    "Referer": "https://app.example/",
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-US,en;q=0.9",
}


class Result(NamedTuple):
    requests: int
    per_second: float
    p50_ms: float
    p99_ms: float
    refused: int  # answered with an error
    failed: int  # not answered
    cpu_seconds: float  # of the server


def processes(server):
    master = psutil.Process(server.process.pid)
    return [master, *master.children()]


def pin(server):
    """Give the server one core, so that the load can have another."""
    for process in processes(server):
        process.cpu_affinity(CORES[:1])


def megabytes(server):
    """Proportional set size, less the mapped tables: the kernel pages those in and out as it likes."""
    maps = [mapping for process in processes(server) for mapping in process.memory_maps()]
    return sum(mapping.pss for mapping in maps if not mapping.path.endswith((".table", ".chances"))) / 1e6


def peak_megabytes(status):
    """Resident, from the text of a process's status file."""
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def _cpu_seconds(server):
    return sum(sum(process.cpu_times()[:2]) for process in processes(server))


def load(server, requests, seconds, connections=16, pinned=True, headers=None):
    """`requests` are pairs of a path and a body, which is None for GET."""
    with tempfile.NamedTemporaryFile() as file:
        for path, body in requests:
            file.write(b"%s %s\n" % (path.encode(), b"" if body is None else msgspec.json.encode(body)))
        file.flush()
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", f"-s{SCRIPT}"]
        options += [f"-H{name}: {value}" for name, value in (headers or {}).items()]
        core = ["taskset", "-c", str(CORES[-1])] if pinned else []
        before = _cpu_seconds(server)
        output = subprocess.check_output([*core, "wrk", *options, server.url, "--", file.name], text=True)
    count, duration, p50, p99, refused, failed = map(int, output.splitlines()[-1].split())
    cpu = _cpu_seconds(server) - before
    return Result(count, count / duration * 1e6, p50 / 1e3, p99 / 1e3, refused, failed, cpu)


def clean(result):
    """A figure counts only if every request succeeded."""
    assert not result.refused, result
    assert not result.failed, result
    return result
