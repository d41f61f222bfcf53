"""GPUs that work, fail or are short of memory. All are mocks: the arithmetic is the CPU's."""

from collections import Counter

import pytest
import torch
from fastapi.testclient import TestClient

from ontoweld.engine.core import Engine
from ontoweld.engine.operations import CHANGES, MATCH
from ontoweld.engine.request import Request
from ontoweld.errors import ModelError
from ontoweld.inference import device
from ontoweld.inference.device import choose_device
from ontoweld.inference.worker import Worker
from ontoweld.options import Options
from ontoweld.service import create_app
from ontoweld.settings import Settings
from tests.service.server import running, until

CPU = torch.device("cpu")
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"
OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 12040)."


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Pretends to have a GPU, whose first computation raises `error` if that is given."""
    compute_on = device._compute_on

    def pretend(error=None, *, available=True, cuda="13.0"):
        def compute(_):
            if error:
                raise RuntimeError(f"{error}\nAdvice on debugging.")
            compute_on(CPU)

        (tmp_path / "nvidia0").touch()
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(device, "_DEVICE_FILES", tmp_path)
        monkeypatch.setattr(device, "_compute_on", compute)
        monkeypatch.setattr(torch.version, "cuda", cuda)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (7, 0))

    return pretend


@pytest.mark.parametrize(("cuda", "hip"), [("13.0", None), (None, "7.0")])
def test_a_gpu_that_computes_is_chosen(machine, monkeypatch, cuda, hip):
    machine(cuda=cuda)
    monkeypatch.setattr(torch.version, "hip", hip)
    assert choose_device() == choose_device("cuda") == (torch.device("cuda"), None)


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ({"error": NO_KERNEL}, "for CUDA 13.0; the GPU has compute capability 7.0"),
        ({"error": OLD_DRIVER, "available": False}, "driver on your system is too old"),
        ({"cuda": None, "available": False}, "was built without CUDA"),
    ],
)
def test_an_unusable_gpu_is_explained_and_refused_if_it_was_named(machine, caplog, state, reason):
    machine(**state)
    chosen, problem = choose_device()
    assert chosen == CPU
    assert reason in problem
    assert caplog.messages == [f"The GPU cannot be used, so the CPU is: {problem}"]
    with pytest.raises(ModelError, match=f"ONTOWELD_DEVICE is 'cuda', but .*{reason}"):
        choose_device("cuda")


def test_no_gpu_or_one_that_is_not_wanted_is_no_problem(machine, monkeypatch, tmp_path):
    machine(OLD_DRIVER, available=False)
    assert choose_device("cpu") == (CPU, None)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert choose_device() == (CPU, None)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    (tmp_path / "nvidia0").unlink()
    assert choose_device() == (CPU, None)


def test_health_says_why_the_gpu_is_not_used(machine, tmp_path):
    machine(NO_KERNEL)
    with TestClient(create_app(Settings(device="auto", results=tmp_path))) as client:
        until(lambda: client.get("/health").json()["status"] == "ready")
        health = client.get("/health").json()
    assert health["device"] == "cpu"
    assert health["gpu_problem"].startswith(f"{NO_KERNEL} (PyTorch ")


def test_a_named_gpu_that_cannot_be_used_stops_the_start(tmp_path):
    with running(tmp_path, wait=False, device="cuda", env={"CUDA_VISIBLE_DEVICES": ""}) as server:
        assert server.process.wait(120) != 0
    assert "ONTOWELD_DEVICE is 'cuda', but that GPU cannot be used: " in server.log
    assert "Ready on" not in server.log
    assert "Traceback" not in server.log


def test_loading_fails_if_the_models_cannot_run(monkeypatch):
    def broken(*_):
        raise RuntimeError(NO_KERNEL)

    monkeypatch.setattr(Worker, "_apply", broken)
    with Engine(Settings(device="cpu")) as engine, pytest.raises(RuntimeError, match="no kernel"):
        engine.load()


def test_every_network_gives_the_same_answer_in_halved_batches(monkeypatch, examples):
    pair = [("source", f"{examples}/source.ttl"), ("target", f"{examples}/target.owl")]
    release = [("alignment", f"{examples}/reference.sssom.tsv")]
    release += [("newSource", f"{examples}/source-v2.ttl")]

    def answers():
        with Engine(Settings(device="cpu")) as engine:
            rows = engine.run(Request(MATCH, pair, Options()))
            report = engine.run(Request(CHANGES, pair + release))
        confidences = {(row.entity1, row.entity2): row.confidence for row in rows}
        return confidences | {change.label: change.probability for change in report.changes}

    def short_of_memory(worker, function, arrays):
        """The first two tries of each network fail, unless the batch is small already."""
        name = getattr(function, "__name__", type(function).__name__)
        if failures[name] < 2 and len(arrays[0]) > 16:
            failures[name] += 1
            raise torch.OutOfMemoryError
        return apply(worker, function, arrays)

    expected, apply, failures = answers(), Worker._apply, Counter()
    monkeypatch.setattr(Worker, "_apply", short_of_memory)
    assert answers() == pytest.approx(expected, abs=1e-4)
    assert failures.keys() >= {"names", "_search", "DifferenceNetwork", "Ensemble"}
