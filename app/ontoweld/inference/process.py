"""Settings of the whole process. The Python API leaves its caller's as it found them."""

import atexit
import ctypes
import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Importing PyTorch, parsing and answering make millions of objects and hardly any cycles.
_RARELY = 50_000, 20, 20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_LARGEST_REUSED = 32 << 20  # the most that glibc allows
_tuning = threading.Lock()


def tune_process() -> None:
    """For a process that is ours alone, before PyTorch is imported and threads are started."""
    gc.set_threshold(*_RARELY)
    atexit.register(gc.freeze)  # or a last collection walks them all
    # Idle math threads would spin, on the cores that parsing and other requests need.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    _share_one_heap()


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Put off garbage collection for a block. Of overlapping blocks, the first decides how long.

    Each full collection walks all of PyTorch, which took an eighth of the time of annotating.
    """
    with _tuning:
        usual = gc.get_threshold()
        if changed := 0 < usual[0] < _RARELY[0]:
            gc.set_threshold(*_RARELY)
    try:
        yield
    finally:
        if changed and gc.get_threshold()[0] == _RARELY[0]:  # or another thread has set its own
            gc.set_threshold(*usual)


def give_back() -> None:
    """Return freed memory to the system, which glibc does unasked only at the end of its heap."""
    _ask_glibc("malloc_trim", 0)


def _share_one_heap() -> None:
    """Let any thread reuse what another has freed.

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
