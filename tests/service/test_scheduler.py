"""The queue, and work that must be stopped."""

import gzip
import json
import threading
from pathlib import Path

import pytest

from ontoweld.service.scheduler import taking_turns
from tests.io.fetch.origin import OK, endless
from tests.service.server import answer, melt_parts, melt_send, melt_upload, running, until

PAIR = {"source": b"s", "target": b"t"}


@pytest.fixture(scope="module")
def narrow(tmp_path_factory):
    limits = {"concurrency": 1, "large_concurrency": 1, "large_bytes": 1000, "max_queue": 4}
    folder = tmp_path_factory.mktemp("narrow")
    with running(folder, fake=True, allowed_hosts="127.0.0.1", **limits) as server:
        yield server


def hold(server, gate, target=b"t"):
    """Start a request that lasts until the file `gate` exists."""
    files = {"source": f"wait {gate}".encode(), "target": target}
    return melt_send(f"{server.url}/match", melt_parts(files))


def lane(server, name):
    return [server.metric(f'ontoweld_queue_{s}{{lane="{name}"}}') for s in ("running", "waiting")]


@pytest.mark.parametrize(
    "large", [bytes(2000), gzip.compress(bytes(99_000))], ids=["plain", "gzip"]
)
def test_a_small_request_passes_large_ones(narrow, tmp_path, large):
    held = [hold(narrow, tmp_path / "gate", large) for _ in range(2)]
    until(lambda: lane(narrow, "large") == [1, 1])
    assert melt_upload(f"{narrow.url}/match", PAIR)[0] == 200
    (tmp_path / "gate").touch()
    assert [answer(connection)[0] for connection in held] == [200, 200]


def test_a_tiny_request_passes_a_tiny_one_that_is_slow(tmp_path):
    with running(tmp_path, fake=True) as server:
        held = hold(server, tmp_path / "gate")
        until(lambda: lane(server, "small") == [1, 0])
        assert melt_upload(f"{server.url}/match", PAIR)[0] == 200
        (tmp_path / "gate").touch()
        assert answer(held)[0] == 200


def test_going_ahead_leaves_the_turn_with_its_holder():
    turn = threading.Lock()
    with taking_turns(turn):
        with taking_turns(turn, patience=0):
            pass
        assert turn.locked()
    assert not turn.locked()


def test_requests_wait_up_to_the_bound_and_health_still_answers(narrow, tmp_path):
    held = [hold(narrow, tmp_path / "gate") for _ in range(4)]
    until(lambda: lane(narrow, "small") == [1, 3])
    assert narrow.client.get("/health").json()["queue"] == 4
    status, body = melt_upload(f"{narrow.url}/match", PAIR)
    assert (status, json.loads(body)["detail"]) == (
        503,
        "4 requests are already queued (ONTOWELD_MAX_QUEUE)",
    )
    (tmp_path / "gate").touch()
    assert [answer(connection)[0] for connection in held] == [200] * 4


def test_a_slow_download_holds_nobody_up_and_ends_with_its_client(narrow, origin):
    url = origin.add("/drip", endless(OK, b"x", 1))
    body = json.dumps({"source": url, "target": url}).encode()
    slow = melt_send(f"{narrow.url}/match", body, "application/json")
    until(lambda: lane(narrow, "fetch") == [1, 0])
    assert melt_upload(f"{narrow.url}/match", PAIR)[0] == 200
    slow.close()
    until(lambda: lane(narrow, "fetch") == [0, 0], seconds=15)


def spooled(server):
    folder = Path(f"/proc/{server.process.pid}/fd")
    return sum(str(link.resolve()).endswith("(deleted)") for link in folder.iterdir())


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc")
def test_a_client_that_leaves_stops_its_work_and_its_upload_is_removed(narrow, tmp_path):
    before = spooled(narrow)
    held = [hold(narrow, tmp_path / "never", bytes(3_000_000)) for _ in range(2)]
    until(lambda: lane(narrow, "large") == [1, 1])
    assert spooled(narrow) == before + 2
    for connection in reversed(held):
        connection.close()
    until(lambda: narrow.client.get("/health").json()["queue"] == 0)
    assert (lane(narrow, "large"), spooled(narrow)) == ([0, 0], before)


def test_work_past_the_time_limit_is_refused(tmp_path):
    with running(tmp_path, fake=True, max_seconds=0.2) as server:
        status, body = answer(hold(server, tmp_path / "never"))
    assert (status, json.loads(body)["detail"]) == (
        413,
        "the work took more than 0.2 s (ONTOWELD_MAX_SECONDS)",
    )


def test_a_parser_that_panics_fails_only_its_own_request(narrow):
    assert melt_upload(f"{narrow.url}/match", PAIR | {"source": b"panic"})[0] == 422
    assert melt_upload(f"{narrow.url}/match", PAIR)[0] == 200
