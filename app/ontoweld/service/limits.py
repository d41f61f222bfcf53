"""What the system says about memory: how much there is, and how much this process has taken."""

import ctypes
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

# Where each version of control groups is mounted, and what it calls the limit, by its controller.
_CGROUP_LIMITS = {"": ("", "memory.max"), "memory": ("memory", "memory.limit_in_bytes")}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_LARGEST_REUSED = 32 << 20  # the most that glibc allows


def container_limit(root: Path = Path("/")) -> int:
    """The bytes that all processes here may use together: the machine's, or a cgroup's if fewer."""
    return min([int(psutil.virtual_memory().total), *_cgroup_limits(root)])


def _cgroup_limits(root: Path) -> Iterator[int]:
    """Those of this process's group and of the groups above it.

    A container may see its own group at the top, and not under the path that is listed.
    """
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controller, path = line.split(":", 2)
        if controller in _CGROUP_LIMITS:
            mount, name = _CGROUP_LIMITS[controller]
            group = PurePosixPath(path.lstrip("/"))
            for folder in (group, *group.parents):
                file = root / "sys/fs/cgroup" / mount / folder / name
                if file.exists() and (limit := file.read_text().strip()).isdigit():
                    yield int(limit)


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


def give_back() -> None:
    """Return freed memory to the system, which glibc does unasked only at the end of its heap."""
    _ask_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """Let any thread reuse what another has freed. To be called before threads are started.

    With a heap for each thread, large requests that take turns would add up all the same. Freed
    arrays are kept for the next ones, as glibc by itself comes to do only after it has seen the
    largest: fresh pages from the system cost a large request a tenth of its time.
    """
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)
    _ask_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGEST_REUSED)
    _ask_glibc("mallopt", _M_TRIM_THRESHOLD, 2 * _LARGEST_REUSED)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
