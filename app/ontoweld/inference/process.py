"""Settings for processes that are ours alone. The Python API leaves its caller's as they are."""

import atexit
import gc
import os


def tune_process() -> None:
    """To be called before PyTorch is imported."""
    # Importing PyTorch and parsing make millions of objects and hardly any cycles.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)  # or a last collection walks them all
    # Idle math threads would spin, on the cores that parsing and other requests need.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
