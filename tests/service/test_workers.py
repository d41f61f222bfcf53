from types import SimpleNamespace

import psutil
import pytest

from ontoweld.service import limits
from ontoweld.service.workers import default_workers
from ontoweld.settings import Settings

V1 = "sys/fs/cgroup/cpu/cpu.cfs_{}_us".format


@pytest.mark.parametrize(
    ("cores", "files", "settings", "workers"),
    [
        (1, {}, {}, 1),
        (2, {}, {}, 2),
        (64, {}, {}, 4),
        (64, {"sys/fs/cgroup/cpu.max": "max 100000"}, {}, 4),
        (64, {"sys/fs/cgroup/cpu.max": "250000 100000"}, {}, 2),
        (64, {"sys/fs/cgroup/cpu.max": "50000 100000"}, {}, 1),
        (64, {V1("quota"): "300000", V1("period"): "100000"}, {}, 3),
        (64, {V1("quota"): "-1", V1("period"): "100000"}, {}, 4),
        (8, {"sys/fs/cgroup/memory.max": str(4 << 30)}, {}, 1),
        (8, {}, {"memory_bytes": "7GiB"}, 2),
        (8, {}, {"memory_bytes": "1GiB"}, 1),
        (8, {"dev/nvidia0": ""}, {}, 1),
        (8, {"dev/nvidia0": ""}, {"device": "cpu"}, 4),
        (8, {}, {"device": "cuda:1"}, 1),
    ],
)
def test_each_core_gets_a_worker_unless_memory_is_short_or_a_gpu_does_the_work(
    tmp_path, monkeypatch, cores, files, settings, workers
):
    monkeypatch.setattr(limits, "_processors", lambda: cores)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 << 30))
    for name, text in (files | {"proc/self/cgroup": "3:cpu,cpuacct:/\n0::/"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert default_workers(Settings(**{"device": "auto"} | settings), tmp_path) == workers
