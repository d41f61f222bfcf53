import psutil
import pytest

from ontoweld.service.limits import container_limit

V1 = "memory.limit_in_bytes"


@pytest.mark.parametrize(
    ("listing", "files", "expected"),
    [
        ("0::/", {"memory.max": "4000"}, 4000),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "3000"}, 3000),
        ("0::/a/b", {"a/b/memory.max": "2000", "a/memory.max": "3000"}, 2000),
        ("4:memory:/docker/1f\n3:cpu:/x\n0::/", {f"memory/{V1}": "5000"}, 5000),
        ("4:memory:/", {f"memory/{V1}": "9223372036854771712"}, None),
        ("0::/", {"memory.max": "max"}, None),
    ],
    ids=["v2", "v2 parent", "v2 own", "v1 in Docker", "v1 unlimited", "v2 unlimited"],
)
def test_the_limit_is_the_lowest_of_the_machine_and_its_cgroups(tmp_path, listing, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": listing}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert container_limit(tmp_path) == (expected or psutil.virtual_memory().total)


def test_a_system_without_cgroups_has_the_machines_memory(tmp_path):
    assert container_limit(tmp_path) == psutil.virtual_memory().total
