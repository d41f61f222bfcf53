import pytest

from tests.training.changes.histories import write_history


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    return write_history(tmp_path_factory.mktemp("histories") / "tools", snapshots=4)
