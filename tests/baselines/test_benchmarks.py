"""Small versions of the commands that regenerate docs/papers.md."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from benchmarks import quality

from ontoweld.training.holdout import Holdout
from ontoweld.training.samples import Sampler
from ontoweld.training.variants import PLAIN
from tests.baselines.conftest import write_case
from tests.training.changes.histories import write_history

ROOT = Path(__file__).parents[2]


@pytest.fixture
def regenerate(tmp_path, monkeypatch):
    def regenerate(script, *arguments):
        page = Path(shutil.copy(ROOT / "docs/papers.md", tmp_path))
        monkeypatch.syspath_prepend(ROOT)
        monkeypatch.setattr("sys.argv", [script, str(tmp_path), *arguments, "--write", str(page)])
        runpy.run_path(str(ROOT / "benchmarks" / script), run_name="__main__")
        return page.read_text()

    return regenerate


def test_bentos_table_is_regenerated(regenerate, tmp_path, trained, monkeypatch):
    refused = ("kwzpvmcqhhjn", "kwzpvmcqhhjn root")
    write_case(tmp_path / "anatomy/case", [("Eye", "eye"), ("ear", "auris"), refused])
    monkeypatch.setenv("ONTOWELD_MODELS", str(trained))
    page = regenerate("bento.py")
    assert "| Anatomy | 0.881 | 0.500 | 1.000 | 0.333 | 0.667 |" in page
    assert "| HP-MP |" not in page


def test_the_table_of_levels_has_a_score_in_each_cell(corpus, matcher, monkeypatch):
    monkeypatch.setattr(quality, "LEVELS", (0, 5))
    monkeypatch.setattr("ontoweld.training.classifier.EPOCHS", 2)
    sampler = Sampler(matcher, Holdout(), np.random.default_rng(0))
    (task,) = corpus.tracks("train")
    lines = quality.hierarchy([*sampler(task, [PLAIN])], matcher).splitlines()
    scores = [float(cell) for line in lines[2:] for cell in line.split("|")[2:-1]]
    assert len(scores) == 4
    assert min(scores) > 0.5


def test_jurischs_table_is_regenerated(regenerate, tmp_path, capsys):
    write_history(tmp_path / "tools", snapshots=3)
    page = regenerate("jurisch.py", "--history=tools", "--baseline=rgcn", "--budget=rgcn_epochs=2")
    in_full, _, _ = capsys.readouterr().out.partition("Budget: ")
    assert "#### tools/2022-01-01\n\n6 of 24 changes led to an edit." in in_full
    precisions = [line.split(" | ")[8] for line in in_full.splitlines() if line[:8] == "| rgcn |"]
    assert len(precisions) == 2
    assert f"| tools/2022-01-01 |\n| --- | --- |\n| rgcn | {max(precisions)} |\n" in page
