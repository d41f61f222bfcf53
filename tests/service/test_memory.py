"""Requests that wait for memory, that can never fit, and that run out of it."""

import gzip
import json
import os
import signal
from contextlib import closing
from http.client import HTTPConnection

import pytest
from fastapi.testclient import TestClient

from ontoweld.inference.worker import Worker
from ontoweld.matching.decide import decision
from ontoweld.service import create_app
from ontoweld.service.budget import Budget
from ontoweld.settings import Settings
from tests.service.server import (
    BOUNDARY,
    answer,
    melt_parts,
    melt_send,
    melt_upload,
    running,
    until,
)
from tests.service.test_scheduler import lane

PAIR = {"source": b"s", "target": b"t"}


def ready(server):
    until(lambda: server.client.get("/health").json()["status"] == "ready")


def send(server, order, target=b"t"):
    files = {"source": order.encode(), "target": target}
    return melt_send(f"{server.url}/match", melt_parts(files))


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    """A request can have 582 MiB, and one thread is for small requests."""
    folder = tmp_path_factory.mktemp("tight")
    with running(folder, fake=True, memory_bytes="1GiB", concurrency=1) as server:
        ready(server)
        yield server


def test_health_tells_the_limit(tight):
    memory = tight.client.get("/health").json()["memory"]
    assert (memory["limit"], memory["per_request"] >> 20) == (1 << 30, 582)


def test_large_requests_wait_for_each_other_and_small_ones_pass(tight, tmp_path):
    large = gzip.compress(os.urandom(1 << 20))
    held = [send(tight, f"need 570 {tmp_path}/gate", large) for _ in range(2)]
    until(lambda: lane(tight, "large") == [1, 1])
    medium = send(tight, "need 100")
    until(lambda: lane(tight, "memory") == [0, 1])
    assert answer(send(tight, "need 30"))[0] == 200
    (tmp_path / "gate").touch()
    assert [answer(connection)[0] for connection in (*held, medium)] == [200] * 3


def test_a_small_file_with_large_needs_leaves_the_threads_for_small_requests(tmp_path):
    with running(tmp_path, fake=True, memory_bytes="2GiB", concurrency=1) as server:
        held = send(server, f"need 700 {tmp_path}/gate")
        until(lambda: lane(server, "large") == [1, 0])
        assert answer(send(server, "need 1"))[0] == 200
        (tmp_path / "gate").touch()
        assert answer(held)[0] == 200


@pytest.mark.parametrize("size", [1, 1 << 20], ids=["small", "large"])
def test_a_request_that_can_never_fit_is_refused_without_waiting(tight, tmp_path, size):
    large = gzip.compress(os.urandom(1 << 20))
    held = [send(tight, f"need 500 {tmp_path}/gate", large) for _ in range(2)]
    until(lambda: lane(tight, "large") == [1, 1])
    status, body = answer(send(tight, "need 600", gzip.compress(os.urandom(size))))
    (tmp_path / "gate").touch()
    assert (status, [answer(connection)[0] for connection in held]) == (413, [200, 200])
    assert json.loads(body)["detail"] == (
        "the input needs at least 600 MiB of memory, and a request can have 582 MiB"
        " (the container's limit, or ONTOWELD_MEMORY_BYTES)"
    )


def test_a_file_larger_than_the_memory_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.write(b"crash if this is read")
        file.truncate(600 << 20)
    with running(tmp_path, fake=True, memory_bytes="1GiB", file_roots=tmp_path) as server:
        url = (tmp_path / "huge").as_uri()
        refused = server.client.post("/match", json={"source": url, "target": url})
    assert refused.status_code == 413
    assert "needs at least 1,200 MiB" in refused.json()["detail"]


def test_workers_wait_for_each_other_and_not_for_one_that_died(tmp_path):
    with running(tmp_path, fake=True, workers=2, memory_bytes="1536MiB") as server:
        until(lambda: server.log.count("Ready on") == 2)
        connections = {}
        while len(connections) < 2:  # one to each worker
            connection = HTTPConnection(server.url.removeprefix("http://"), timeout=120)
            connection.request("GET", "/health")
            if (
                connections.setdefault(json.load(connection.getresponse())["pid"], connection)
                is not connection
            ):
                connection.close()
        (holder, first), (_, second) = connections.items()

        def post(connection, order):
            body = b"".join(melt_parts(PAIR | {"source": order.encode()}))
            kind = f"multipart/form-data; boundary={BOUNDARY}"
            connection.request("POST", "/match", body, {"Content-Type": kind})

        post(first, f"need 700 {tmp_path}/never")
        until(lambda: lane(server, "large") == [1, 0])
        post(second, "need 500")
        until(lambda: lane(server, "memory") == [0, 1])
        os.kill(holder, signal.SIGKILL)
        first.close()
        assert answer(second)[0] == 200


def test_a_request_that_ran_out_of_memory_is_tried_once_more_alone(tmp_path):
    with running(tmp_path, fake=True) as server:
        ready(server)
        status, body = answer(send(server, "exhaust always"))
        assert (status, server.log.count("Recovered")) == (413, 2)
        assert json.loads(body)["detail"] == "the input needs more memory than the server has"
        assert answer(send(server, "exhaust once"))[0] == 200


def test_health_is_not_ready_and_requests_wait_until_a_trial_match_has_passed(tmp_path):
    with running(tmp_path, fake=True, env={"FAKE_VERIFY_AFTER": str(tmp_path / "gate")}) as server:
        ready(server)
        failing = send(server, "exhaust always")
        until(lambda: server.client.get("/health").json()["status"] == "recovering")
        following = send(server, "s")
        until(lambda: server.client.get("/health").json()["queue"] == 2)
        assert server.client.get("/health").json()["status"] == "recovering"
        (tmp_path / "gate").touch()
        assert (answer(failing)[0], answer(following)[0]) == (413, 200)
        assert server.client.get("/health").json()["status"] == "ready"


def test_a_lone_worker_that_cannot_recover_exits_with_a_failure(tmp_path):
    with running(tmp_path, fake=True) as server:
        ready(server)
        assert answer(send(server, "exhaust thread"))[0] == 503
        assert server.process.wait(60) == 1
    assert "This worker can no longer match" in server.log


def test_a_broken_worker_exits_though_a_request_never_ends(tmp_path):
    with running(tmp_path, fake=True, env={"FAKE_IMPATIENT": "1"}) as server:
        ready(server)
        with closing(send(server, f"wait {tmp_path}/never")):
            until(lambda: lane(server, "small") == [1, 0])
            with closing(send(server, "exhaust thread")):
                assert server.process.wait(60) == 1


def test_one_of_several_workers_that_cannot_recover_is_replaced(tmp_path):
    with running(tmp_path, fake=True, workers=2) as server:
        until(lambda: server.log.count("Ready on") == 2)
        assert answer(send(server, "exhaust thread"))[0] == 503
        until(lambda: server.log.count("Ready on") == 3)
        assert melt_upload(f"{server.url}/match", PAIR)[0] == 200


@pytest.fixture
def real(tmp_path, monkeypatch):
    """The real engine in this process, and a list that notes when it has given up."""
    # This process also holds all that the other tests left.
    monkeypatch.setattr(Budget, "measure_idle", lambda _: None)
    broken = []
    app = create_app(Settings(results=tmp_path), on_broken=lambda: broken.append(True))
    with TestClient(app, base_url="http://127.0.0.1") as client:
        until(lambda: client.get("/health").json()["status"] == "ready")
        yield client, broken


TORCH = RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 9 bytes")


@pytest.mark.parametrize(
    ("owner", "step", "error"),
    [(decision, "repair", MemoryError()), (Worker, "_apply", TORCH)],
    ids=["repair", "inference"],
)
def test_after_running_out_the_next_answer_is_right(real, pair, monkeypatch, owner, step, error):
    client, broken = real
    expected = client.post("/match", files=pair).content
    works = getattr(owner, step)

    def fail_unless_in_the_trial(*arguments):
        if client.app.state.service.health.status == "ready":
            raise error
        return works(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, fail_unless_in_the_trial)
        assert client.post("/match", files=pair).status_code == 413
    assert client.app.state.service.engine.cache.bytes == 0
    assert client.get("/health").json()["status"] == "ready"
    assert (client.post("/match", files=pair).content, broken) == (expected, [])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_worker_whose_inference_thread_died_says_so_and_gives_up(real, pair, monkeypatch):
    client, broken = real

    def run_out(_):
        raise MemoryError

    monkeypatch.setattr(Worker, "_next_jobs", run_out)
    assert client.post("/match", files=pair).status_code == 500
    health = client.get("/health")
    assert (health.status_code, health.json()["status"]) == (503, "failed")
    assert client.post("/match", files=pair).status_code == 503
    until(lambda: broken)
