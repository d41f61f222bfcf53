"""The garbage collector, in processes that are ours alone. The Python API leaves it be."""

import gc


def collect_rarely() -> None:
    """Importing PyTorch and parsing make millions of objects and hardly any cycles."""
    gc.set_threshold(50_000, 20, 20)
