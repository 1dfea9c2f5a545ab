"""The cores and memory that this process may use, which in a container are not the machine's."""

import math
import os
import resource
from pathlib import Path

import psutil

CGROUP = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def _words(file: Path) -> list[str]:
    try:
        return os.fsdecode(file.read_bytes()).split()
    except OSError:
        return []


def _groups(controller: str) -> list[Path]:
    """The cgroups whose limits bind this process: its own and their ancestors, in either version."""
    groups = {CGROUP, CGROUP / controller}
    for line in _words(MEMBERSHIP):
        controllers, _, name = line.partition(":")[2].partition(":/")
        if not controllers or controller in controllers.split(","):
            root = CGROUP / controller if controllers else CGROUP
            groups.update(root / group for group in (Path(name), *Path(name).parents))
    return list(groups)


def _numbers(group: Path, *files: str) -> list[int]:
    """No limit is written "max" or -1, and is left out."""
    return [int(word) for name in files for word in _words(group / name) if word.isdecimal()]


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _groups("cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                allowed = min(allowed, math.ceil(quota / period))
    return allowed


def free_memory() -> int:
    """Bytes. Cached files, and so mapped tables, count as free: the kernel drops them when it must."""
    free = [psutil.virtual_memory().available]
    for group in _groups("memory"):
        words = _words(group / "memory.stat")
        statistics = dict(zip(words[::2], words[1::2], strict=True))
        used = int(statistics.get("anon") or statistics.get("total_rss") or 0)
        free += [limit - used for limit in _numbers(group, "memory.max", "memory.limit_in_bytes")]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        free.append(address_space - psutil.Process().memory_info().vms)
    return max(0, int(min(free)))
