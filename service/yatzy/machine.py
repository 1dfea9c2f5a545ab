"""The cores and memory that this process may use, which in a container are not the machine's."""

import contextlib
import math
import os
from pathlib import Path

import psutil

CGROUP = Path("/sys/fs/cgroup")


def _numbers(*files: str) -> list[int]:
    """The contents of cgroup files; none where they are absent or say "max"."""
    with contextlib.suppress(OSError, ValueError):
        return [int(word) for name in files for word in (CGROUP / name).read_text().split()]
    return []


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = (
        _numbers("cpu.max") or _numbers("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us") or (-1, 1)
    )
    return min(allowed, math.ceil(quota / period)) if quota > 0 else allowed


def free_memory() -> int:
    limits = _numbers("memory.max") or _numbers("memory/memory.limit_in_bytes")
    used = psutil.Process().memory_info().rss
    return int(min([psutil.virtual_memory().available, *(limit - used for limit in limits)]))
