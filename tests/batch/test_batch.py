import pytest

from ontoweld.batch import Batch
from ontoweld.batch.pairs import Pair
from ontoweld.batch.work import Answer
from ontoweld.options import Options
from ontoweld.settings import Settings

PAIRS = [Pair(name, f"https://me:secret@example.org/{name}?key=secret", __file__) for name in "abc"]


def answering(stop_at=None):
    def runner(tasks, settings):
        for task in tasks:
            if task.pair.name == stop_at:
                raise KeyboardInterrupt
            yield task.pair, Answer(task.pair.name.encode(), 1)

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
