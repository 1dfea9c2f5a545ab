"""Limits of a container or a systemd unit, from files laid out as each version of cgroups has them."""

from types import SimpleNamespace

import pytest

from yatzy.loading import machine


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(64), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10_000))

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


V1 = {"membership": "4:cpu,cpuacct:/docker/a\n3:memory:/docker/a", "cpu/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "1000 100000"}, 1),
        ({"cpu.max": "9900000 100000"}, 64),
        ({"membership": "0::/a/b", "a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        (V1 | {"cpu/cpu.cfs_quota_us": -1}, 64),
        (V1 | {"cpu/cpu.cfs_quota_us": 400_000}, 4),
    ],
)
def test_cores_follow_the_quota(cgroups, files, cores):
    cgroups(files)
    assert machine.cores() == cores


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 10_000),
        ({"memory.max": "max", "memory.stat": "anon 100"}, 10_000),
        ({"memory.max": 1000, "memory.stat": "anon 100\nfile 800"}, 900),
        ({"membership": "0::/a", "a/memory.max": 1000, "a/memory.stat": "anon 300"}, 700),
        (V1 | {"memory/memory.limit_in_bytes": 2**63 - 4096}, 10_000),
        (V1 | {"memory/memory.limit_in_bytes": 1000, "memory/memory.stat": "cache 5\ntotal_rss 400"}, 600),
    ],
)
def test_free_memory_is_the_limit_less_what_cannot_be_dropped(cgroups, files, free):
    cgroups(files)
    assert machine.free_memory() == free
