import shutil

import pytest

from ontoweld.errors import InputError
from ontoweld.training.changes import Config
from ontoweld.training.changes.split import split
from tests.training.changes.histories import write_history


def years(histories, **settings):
    parts = split(histories, Config(**settings))
    return [[step.name.removesuffix("-01-01") for step in part] for part in parts]


def test_the_last_step_is_held_out_and_the_one_before_validates(history):
    assert years([history]) == [["tools/2021"], ["tools/2022"]]
    assert years([history], hold_out=0) == [["tools/2021", "tools/2022"], ["tools/2023"]]


def test_two_snapshots_need_the_flag_for_all_steps(tmp_path):
    with pytest.raises(InputError, match="--all-steps"):
        years([write_history(tmp_path / "short", snapshots=2)])


def test_histories_that_share_an_ontology_are_left_out_together(history, tmp_path):
    twin = shutil.copytree(history, tmp_path / "twin")
    other = write_history(tmp_path / "other", snapshots=3, seed=1)
    assert years([history, twin, other], leave_out=["twin"]) == [["other/2021"], []]


def test_leaving_out_an_unknown_history_is_refused(history):
    with pytest.raises(InputError, match="tool is not one of tools"):
        years([history], leave_out=["tool"])
