"""What the system says about cores and memory: how much there is, and what this process has."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

# By a controller of control groups, the files that hold its limit. Version 2 names no controller.
_MEMORY_FILES = {"": ["memory.max"], "memory": ["memory.limit_in_bytes"]}
_CPU_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}


def container_limit(root: Path = Path("/")) -> int:
    """The bytes that all processes here may use together: the machine's, or a cgroup's if fewer."""
    limits = (size for (size,) in _cgroup_limits(root, _MEMORY_FILES))
    return min([int(psutil.virtual_memory().total), *limits])


def cores(root: Path = Path("/")) -> int:
    """The cores that all processes here may keep busy: the machine's, or a cgroup's if fewer."""
    quotas = (quota // period for quota, period in _cgroup_limits(root, _CPU_FILES))
    return max(1, min([_processors(), *quotas]))


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _cgroup_limits(root: Path, names: dict[str, list[str]]) -> Iterator[list[int]]:
    """The numbers in these files, for this process's group and those above it that set a limit.

    A container may see its own group at the top, and not under the path that is listed.
    """
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, path = line.split(":", 2)
        group = PurePosixPath(path.lstrip("/"))
        for controller in names.keys() & controllers.split(","):
            for folder in (group, *group.parents):
                files = [
                    root / "sys/fs/cgroup" / controller / folder / n for n in names[controller]
                ]
                words = [word for f in files if f.exists() for word in f.read_text().split()]
                if words and all(map(str.isdigit, words)):
                    yield list(map(int, words))


def address_space_left() -> float:
    """The bytes that this process may still map under `ulimit -v` and `ulimit -d`."""
    left = [float("inf")]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                left.append(limit - taken)
    return min(left)


def resident() -> int:
    """This process's bytes in memory, without mapped files, which the system can drop."""
    used = psutil.Process().memory_info()
    return int(used.rss - getattr(used, "shared", 0))
