import pytest

from ontoweld.batch import Batch
from ontoweld.batch.pairs import Entry
from ontoweld.batch.work import Answer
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
