import pytest

from ontoweld.batch import Batch, folder
from ontoweld.batch.pairs import Entry
from ontoweld.batch.work import Answer
from ontoweld.errors import InputError
from ontoweld.options import Options
from ontoweld.settings import Settings

PAIRS = [
    Entry(name, f"https://me:secret@example.org/{name}?key=secret", __file__) for name in "abc"
]


def answering(stop_at=None):
    def runner(requests, settings):
        for entry in requests:
            if entry.name == stop_at:
                raise KeyboardInterrupt
            yield entry, Answer(entry.name.encode(), 1)

    return runner


def test_an_interrupted_batch_resumes_where_it_stopped(tmp_path):
    batch = Batch(tmp_path, Options(), "json", Settings())
    with pytest.raises(KeyboardInterrupt):
        list(batch.run(PAIRS, answering(stop_at="b")))
    assert (tmp_path / "report.tsv").read_text().count("\tdone\t") == 1
    assert [each.status for each in batch.run(PAIRS, answering())] == ["kept", "done", "done"]
    assert [batch.result(pair).read_text() for pair in PAIRS] == ["a", "b", "c"]


def test_no_file_holds_a_urls_credentials(tmp_path):
    list(Batch(tmp_path, Options(), "json", Settings()).run(PAIRS, answering()))
    assert "\nhttps://example.org/a\t" in (tmp_path / "report.tsv").read_text()
    assert not any("secret" in path.read_text() for path in tmp_path.rglob("*") if path.is_file())


def statuses(path, runner=None, **options):
    batch = Batch(path, Options(**options), "json", Settings())
    return [each.status for each in batch.run(PAIRS, runner or answering())]


def test_an_edited_result_is_kept_while_up_to_date_and_never_replaced(tmp_path):
    statuses(tmp_path)
    (tmp_path / "b.json").write_text("reviewed")
    assert statuses(tmp_path) == ["kept"] * 3
    with pytest.raises(InputError, match=r"b\.json was not written by a batch, or was changed"):
        statuses(tmp_path, threshold=0.9)
    assert (tmp_path / "b.json").read_text() == "reviewed"


def test_a_result_is_made_again_when_the_metadata_beside_its_input_changes(tmp_path):
    (known := tmp_path / "known.sssom.tsv").touch()
    pairs = [Entry("a", __file__, __file__, str(known))]
    batch, found = Batch(tmp_path / "out", Options(), "json", Settings()), []
    for metadata in ("license: a", "license: another"):
        (tmp_path / "known.sssom.yml").write_text(metadata)
        found += [each.status for _ in range(2) for each in batch.run(pairs, answering())]
    assert found == ["done", "kept", "done", "kept"]


def test_an_edited_report_is_not_replaced(tmp_path):
    statuses(tmp_path)
    with (tmp_path / "report.tsv").open("a") as file:
        file.write("checked on Monday\n")
    with pytest.raises(InputError, match=r"report\.tsv was not written"):
        statuses(tmp_path)


def test_a_file_that_appears_during_the_run_is_not_replaced(tmp_path):
    def meanwhile(requests, settings):
        (tmp_path / "b.json").write_text("mine")
        return answering()(requests, settings)

    with pytest.raises(InputError, match=r"b\.json"):
        statuses(tmp_path, meanwhile)
    assert (tmp_path / "b.json").read_text() == "mine"


def test_no_result_is_written_through_a_users_link(tmp_path):
    (tmp_path / "a.json").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"a\.json"):
        statuses(tmp_path)


@pytest.mark.parametrize("writes_done", [0, 1, 2])
def test_a_run_that_was_killed_between_two_writes_resumes(tmp_path, monkeypatch, writes_done):
    statuses(tmp_path, lambda requests, _: ((entry, Answer(b"old", 1)) for entry in requests))
    writes = iter([folder.write_output] * writes_done)

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_output", lambda *given: next(writes, killed)(*given))
        statuses(tmp_path, threshold=0.9)
    assert statuses(tmp_path, threshold=0.9) == ["done"] * 3
    assert (tmp_path / "a.json").read_text() == "a"
