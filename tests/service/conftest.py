import pytest

from tests.io.fetch.origin import Origin
from tests.service.server import running


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    """The folder from which the shared servers read `file:` URLs."""
    return tmp_path_factory.mktemp("root")


@pytest.fixture(scope="session")
def origin():
    """The one host that the shared servers may fetch from."""
    with Origin() as server:
        yield server


def _shared(tmp_path_factory, root, origin, **more):
    allowed = origin.url.removeprefix("http://")
    folder = tmp_path_factory.mktemp("service")
    return running(folder, file_roots=root, allowed_hosts=allowed, **more)


@pytest.fixture(scope="session")
def service(tmp_path_factory, root, origin):
    """The real service, with the bundled weights."""
    with _shared(tmp_path_factory, root, origin) as server:
        yield server


@pytest.fixture(scope="session")
def fake(tmp_path_factory, root, origin):
    with _shared(tmp_path_factory, root, origin, fake=True) as server:
        yield server


@pytest.fixture(scope="session")
def pair(examples):
    return {
        "source": (examples / "source.ttl").read_bytes(),
        "target": (examples / "target.owl").read_bytes(),
    }


@pytest.fixture(scope="session")
def release(examples, pair):
    return pair | {
        "alignment": (examples / "reference.sssom.tsv").read_bytes(),
        "newSource": (examples / "source-v2.ttl").read_bytes(),
    }
