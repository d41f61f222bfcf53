import csv
import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

from ontoweld.batch.cluster import local_head
from ontoweld.inference.weights import BUNDLED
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


needs_ray = pytest.mark.skipif(find_spec("ray") is None, reason="Ray is not installed")


@needs_ray
def test_a_local_ray_gives_the_same_results(run, spawn, here):
    (here / "own").mkdir()
    shutil.copy(BUNDLED / "classifier.safetensors", here / "own")
    environment = os.environ | {"ONTOWELD_MODELS": "own"}
    result = spawn("batch pairs.csv -o ray --ray local", env=environment, timeout=300)
    assert (result.status, result.out) == (1, b"")
    assert statuses(here / "ray") == ["done", "failed", "failed", "done"]
    run("batch pairs.csv -o local")
    for name in ("first.rdf", "second.rdf", "report.tsv"):
        assert (here / "ray" / name).read_bytes() == (here / "local" / name).read_bytes()


@needs_ray
def test_a_head_stays_on_loopback_and_its_gpu_process_serves_every_pair(spawn, here):
    """The head only counts the GPU. A process that ended after a pair would leave its log."""
    before = set(psutil.Process().children(recursive=True))
    (here / "pairs.csv").write_text("".join(f"source.ttl,target.owl,{n}\n" for n in range(4)))
    with local_head(gpus=1) as (address, variables):
        line = "batch pairs.csv -o ray --ray-gpus 1 --ray"
        assert spawn(line, address, env=os.environ | variables, timeout=300).status == 0
        logs = Path(variables["RAY_TMPDIR"], "ray/session_latest/logs")
        assert sum(":task_name:" in log.read_text() for log in logs.glob("worker-*.out")) == 1
        started = set(psutil.Process().children(recursive=True)) - before
        hosts = set()
        for process in started:
            with suppress(psutil.NoSuchProcess):
                ends = (
                    end for each in process.net_connections() for end in (each.laddr, each.raddr)
                )
                hosts |= {end.ip for end in ends if end}
        assert hosts
        assert [
            host for host in hosts if not ip_address(host.removeprefix("::ffff:")).is_loopback
        ] == []
    until(lambda: not any(map(is_alive, started)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_a_batch_takes_a_scope_and_reports_the_unmatched_terms_when_resumed_too(run, here):
    (here / "scoped.tsv").write_text("source\ttarget\nsource.ttl\ttarget.owl\n")
    for status in ("done", "kept"):
        assert run("batch scoped.tsv -o scoped --source-roots ws:Bell").status == 0
        cells = (here / "scoped/report.tsv").read_text().splitlines()[1].split("\t")
        assert (cells[2], *cells[4:]) == (status, "1", "", "0", "62")
