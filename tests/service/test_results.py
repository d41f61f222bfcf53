import os
import time

import pytest
from starlette.exceptions import HTTPException

from ontoweld.service.results import Results, new_id
from ontoweld.settings import Settings

DAY = 86400


def put(results, size=1, age=0):
    results.put(id := new_id(), "json", b"x" * size)
    os.utime(results.path(id, "json"), (time.time() - age,) * 2)
    return id


def test_a_result_is_kept_for_seven_days(tmp_path):
    results = Results(Settings(results=tmp_path))
    young, old = put(results, age=6.9 * DAY), put(results, age=7.1 * DAY)
    assert (results.find(young), results.find(old)) == ((tmp_path / f"{young}.json", "json"), None)
    results.sweep()
    assert [path.stem for path in tmp_path.iterdir()] == [young]


def test_the_oldest_results_make_room_whichever_process_wrote_them(tmp_path):
    replicas = [Results(Settings(results=tmp_path, results_bytes=1000)) for _ in range(2)]
    ids = [put(replicas[n % 2], 300, age=10 - n) for n in range(5)]
    assert {path.stem for path in tmp_path.iterdir()} == set(ids[2:])


def test_a_result_larger_than_the_bound_evicts_nothing(tmp_path):
    results = Results(Settings(results=tmp_path, results_bytes=1000))
    kept = put(results)
    with pytest.raises(HTTPException, match="ONTOWELD_RESULTS_BYTES"):
        put(results, 1001)
    assert results.find(kept)


def test_sweeping_removes_abandoned_halves_and_no_one_elses_files(tmp_path):
    for name in ("notes.json", f"{new_id()}.0a1b2c3d.tmp"):
        (tmp_path / name).write_text("x")
        os.utime(tmp_path / name, (0, 0))
    Results(Settings(results=tmp_path)).sweep()
    assert [path.name for path in tmp_path.iterdir()] == ["notes.json"]


def test_a_result_has_no_name_until_all_of_it_is_on_disk(tmp_path, monkeypatch):
    results, id, seen = Results(Settings(results=tmp_path)), new_id(), []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(results.find(id) is not None))
    results.put(id, "alignment", b"whole")
    assert seen == [False, True]  # The file is flushed, then renamed, then its folder flushed.
