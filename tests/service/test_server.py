"""Starting and stopping."""

import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tests.service.server import answer, melt_parts, melt_send, melt_upload, running, until

PAIR = {"source": b"s", "target": b"t"}


def test_the_port_is_open_and_requests_wait_while_the_models_load(tmp_path):
    with running(tmp_path, fake=True, env={"FAKE_LOAD_AFTER": str(tmp_path / "gate")}) as server:
        assert server.url.startswith("http://127.0.0.1:")
        early = melt_send(f"{server.url}/match", melt_parts(PAIR))
        until(lambda: server.client.get("/health").json()["queue"] == 1)
        assert server.client.get("/health").json()["status"] == "loading"
        (tmp_path / "gate").touch()
        assert answer(early)[0] == 200
        until(lambda: server.client.get("/health").json()["status"] == "ready")


def test_weights_that_are_not_ours_stop_the_start(tmp_path):
    (tmp_path / "changes.safetensors").write_bytes(b"not weights")
    with running(tmp_path, wait=False, models=tmp_path) as server:
        assert server.process.wait(60) != 0
    assert "changes.safetensors" in server.log
    assert "Traceback" not in server.log


@pytest.mark.parametrize("workers", [1, 2])
def test_weights_that_fail_to_load_stop_the_service(tmp_path, workers):
    env = {"FAKE_LOAD_FAILS": "1"}
    with running(tmp_path, fake=True, workers=workers, wait=False, env=env) as server:
        assert server.process.wait(60) != 0
    assert "The models cannot be loaded: the weights do not fit" in server.log


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sys.executable, "-m", "ontoweld", "serve", "--port", str(port)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0
    assert f"cannot listen on 127.0.0.1, port {port}" in done.stderr


def is_closed(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.client.base_url.port)) != 0


def test_sigterm_finishes_requests_and_jobs(tmp_path):
    with running(tmp_path, fake=True) as server:
        files = [PAIR | {"source": f"wait {tmp_path}/{gate}".encode()} for gate in "ab"]
        request = melt_send(f"{server.url}/match", melt_parts(files[0]))
        job = server.client.post("/match", files=files[1], headers={"Prefer": "respond-async"})
        until(lambda: server.metric('ontoweld_queue_running{lane="small"}') == 2)
        server.process.terminate()
        until(lambda: is_closed(server))
        (tmp_path / "a").touch()
        assert answer(request)[0] == 200
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(0.5)
        (tmp_path / "b").touch()
        assert server.process.wait(60) == 0
    assert (server.results / f"{job.json()['id']}.rdf").read_text().count("<Cell>") == 2


def test_workers_share_their_metrics_are_replaced_and_end_with_their_supervisor(tmp_path):
    with running(tmp_path, fake=True, workers=2, env={"TMPDIR": str(tmp_path)}) as server:

        def answering():
            return httpx.get(f"{server.url}/health", trust_env=False, timeout=60).json()["pid"]

        until(lambda: server.log.count("Ready on") == 2)
        assert melt_upload(f"{server.url}/match", PAIR)[0] == 200
        first = answering()
        os.kill(first, signal.SIGSTOP)  # So that the other one has to answer.
        assert melt_upload(f"{server.url}/match", PAIR)[0] == 200
        os.kill(first, signal.SIGKILL)
        until(lambda: server.log.count("Ready on") == 3)
        sample = 'ontoweld_requests_total{method="POST",route="/match",status="200"}'
        assert server.metric(sample) == 2
        server.process.kill()
        until(lambda: is_closed(server))
