import csv
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.service.server import until

PAIRS = """source,target,name
source.ttl,target.owl,first
source.ttl,reference.sssom.tsv,broken
gone.ttl,target.owl,missing
source-v2.ttl,target.owl,second
"""


@pytest.fixture(autouse=True)
def pairs(here):
    (here / "pairs.csv").write_text(PAIRS)


def statuses(folder):
    with (folder / "report.tsv").open() as file:
        return [row["status"] for row in csv.DictReader(file, delimiter="\t")]


def test_failures_are_reported_and_the_other_pairs_are_matched(run, here):
    result = run("batch pairs.csv -o out")
    assert (result.status, result.out) == (1, b"")
    assert "error: missing: source: cannot read" in result.err
    assert "error: broken: target" in result.err
    assert statuses(here / "out") == ["done", "failed", "failed", "done"]
    assert (here / "out" / "first.rdf").read_bytes() == run("match source.ttl target.owl").out


def test_a_second_run_does_only_what_is_missing_or_out_of_date(run, here):
    def again(more=""):
        run(f"batch pairs.csv -o out {more}")
        return statuses(here / "out")[::3]

    assert again() == ["done", "done"]
    assert again() == ["kept", "kept"]
    (here / "out" / "first.rdf").unlink()
    assert again() == ["done", "kept"]
    with (here / "source-v2.ttl").open("a") as file:
        file.write("ws:Horn a owl:Class .")
    assert again() == ["kept", "done"]
    assert again("--threshold 0.9") == ["done", "done"]


def test_no_result_takes_the_place_of_an_input(run, here):
    (here / "pairs.csv").write_text("source.ttl,target.owl,source\n")
    before = (here / "source.ttl").read_bytes()
    assert "source.ttl is one of the inputs" in run("batch pairs.csv -o . -f turtle").err
    assert "is one of the inputs" in run("batch pairs.csv -o . -f turtle --overwrite").err
    assert (here / "source.ttl").read_bytes() == before


@pytest.mark.parametrize("name", ["report.tsv", "second.sssom.tsv"])
def test_a_users_own_file_is_replaced_only_when_asked(run, here, name):
    (out := here / "out").mkdir()
    (out / name).write_text("source\ttarget\nmine\tmine\n")
    for _ in range(2):
        result = run("batch pairs.csv -o out -f sssom")
        assert result.status == 1
        assert result.err.startswith(f"error: output: out/{name} was not written by a batch")
        assert [path.name for path in out.iterdir()] == [name]
        assert "mine" in (out / name).read_text()
    run("batch pairs.csv -o out -f sssom --overwrite")
    assert statuses(out) == ["done", "failed", "failed", "done"]
    assert "mine\tmine" not in (out / name).read_text()


@pytest.fixture
def cluster():
    """A Ray head of our own that stays on loopback: its address, and the environment to use it."""
    pytest.importorskip("ray")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Ray puts sockets in this folder, and pytest's paths are too long for those.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        # Without this file the head probes cloud metadata addresses, usage stats or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        environment = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            # The head would still tell its makers that usage stats are off.
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}/",
            "no_proxy": "*",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback only, on Linux too
        }
        command = [
            Path(sys.executable).with_name("ray"), "start", "--head", "--block", f"--port={port}",
            "--node-ip-address=127.0.0.1", "--num-cpus=1", "--num-gpus=0",
            "--object-store-memory=100000000", "--include-dashboard=false", "--disable-usage-stats",
        ]  # fmt: skip
        log = Path(home, "log")
        with log.open("w") as file:
            head = subprocess.Popen(
                command, env=environment, cwd=home, stdout=file, stderr=file, start_new_session=True
            )
        try:
            until(lambda: head.poll() is not None or "Ray runtime started" in log.read_text())
            assert head.poll() is None, log.read_text()
            yield f"127.0.0.1:{port}", environment
        finally:
            head.send_signal(signal.SIGTERM)
            head.wait(60)


def test_ray_gives_the_same_results(run, spawn, here, cluster):
    address, environment = cluster
    result = spawn("batch pairs.csv -o ray --ray", address, env=environment, timeout=300)
    assert (result.status, result.out) == (1, b"")
    assert statuses(here / "ray") == ["done", "failed", "failed", "done"]
    run("batch pairs.csv -o local")
    for name in ("first.rdf", "second.rdf", "report.tsv"):
        assert (here / "ray" / name).read_bytes() == (here / "local" / name).read_bytes()
