import pytest

from ontoweld.errors import InputError
from ontoweld.evolution.history import is_history, steps_of


def snapshots(folder, *names, files=("source.ttl", "target.obo.xz", "alignment.sssom.tsv")):
    for name in names:
        (folder / name).mkdir(parents=True)
        for file in files:
            (folder / name / file).touch()
    return folder


def test_snapshots_are_ordered_by_their_numbers(tmp_path):
    history = snapshots(tmp_path / "h", "v10", "v9", "v9.1", ".trash")
    (history / "notes").mkdir()
    assert [step.name for step in steps_of(history)] == ["h/v9.1", "h/v10"]


def test_a_history_is_told_from_a_track(tmp_path):
    track = snapshots(tmp_path / "t", "case", files=("source.rdf", "target.rdf", "reference.rdf"))
    assert (is_history(snapshots(tmp_path / "h", "2020")), is_history(track)) == (True, False)


@pytest.mark.parametrize(
    ("names", "files", "message"),
    [
        (["2020"], ["source.ttl"], "at least two snapshots"),
        (["2020", "2021"], ["source.ttl", "target.ttl"], r"named alignment\.\*, and has none"),
        (["2020", "2021"], ["source.ttl", "source.obo"], "has source.obo, source.ttl"),
        (["01-06-2020", "01-02-2021"], ["source.ttl"], "year first"),
    ],
)
def test_a_folder_that_is_no_history_is_refused_with_the_cause(tmp_path, names, files, message):
    with pytest.raises(InputError, match=message):
        steps_of(snapshots(tmp_path, *names, files=files))
