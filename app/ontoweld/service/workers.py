"""How many worker processes a service starts, if its operator does not say."""

import sys
from pathlib import Path

from ontoweld.service import limits
from ontoweld.settings import Settings

_MOST = 4  # each has a cache of its own, so more would mostly read the same files again
_BYTES_EACH = 3 << 30  # an idle worker then takes a tenth of the memory from the largest request
_GPU_FILES = ("nvidia[0-9]*", "kfd", "dxg")  # NVIDIA's driver, AMD's, and any under WSL


def default_workers(settings: Settings, root: Path = Path("/")) -> int:
    """One for each core, as far as memory allows: a process runs Python on one core at a time.

    A GPU gets a single worker, which batches the work of all requests for it.
    """
    if _may_use_gpu(settings.device, root):
        return 1
    memory = min(limits.container_limit(root), settings.memory_bytes or 1 << 63)
    return max(1, min(limits.cores(root), memory // _BYTES_EACH, _MOST))


def _may_use_gpu(device: str, root: Path) -> bool:
    """Told without PyTorch, which would keep the port silent for a second."""
    if device != "auto":
        return device != "cpu"
    return sys.platform == "win32" or any(any(root.glob(f"dev/{name}")) for name in _GPU_FILES)
