import os
from pathlib import Path

import pytest


def pytest_runtest_setup(item):
    if item.get_closest_marker("data") and not os.environ.get("ONTOWELD_DATA"):
        pytest.skip("ONTOWELD_DATA is not set")
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("no GPU")


@pytest.fixture(scope="session")
def data():
    """The folder of real data, for tests marked `data`."""
    return Path(os.environ["ONTOWELD_DATA"])


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def matcher():
    """The bundled matcher, on the CPU."""
    from ontoweld.inference.worker import Worker
    from ontoweld.matching import Matcher

    worker = Worker("cpu")
    yield Matcher.load(worker)
    worker.close()
