import shutil
from contextlib import closing

import pytest
import typer
from typer.testing import CliRunner

from ontoweld.cli.train_changes import changes
from ontoweld.engine.core import Engine
from ontoweld.errors import InputError
from ontoweld.evaluation.history import evaluate_history
from ontoweld.inference import weights
from ontoweld.settings import Settings
from ontoweld.training.changes import Config, examples, run, train, work
from tests.training.changes.histories import write_history

QUICK = {"members": 1, "epochs": 6, "width": 8, "learning_rate": 0.02, "averaging": 0.5}


def quickly(history, output, **settings):
    return train([history], output, Config(**QUICK | settings))


def served(history, output):
    with closing(Engine(Settings(models=output))) as engine:
        return evaluate_history(history, engine)


@pytest.fixture(scope="module")
def trained(history, tmp_path_factory):
    output = tmp_path_factory.mktemp("weights")
    return output, quickly(history, output)


def test_trained_weights_can_be_served_and_predict_the_unseen_step(history, trained):
    result = served(history, trained[0])
    assert (result.metrics.average_precision, result.metrics.f1) == (1, 1)
    assert not result.trained_on


def test_the_output_is_the_weights_and_their_card(trained):
    output, header = trained
    assert sorted(path.name for path in output.iterdir()) == ["changes.md", "changes.safetensors"]
    assert header["training"]["steps"] == ["tools/2021-01-01", "tools/2022-01-01"]
    assert "| tools/2022-01-01 | 24 | 6 |" in (output / "changes.md").read_text()


def test_the_seed_decides_the_weights_and_the_last_step_does_not(history, trained, tmp_path):
    copy = shutil.copytree(history, tmp_path / "tools")
    (copy / "2023-01-01" / "alignment.ttl").write_text("not even an alignment")
    assert quickly(copy, tmp_path / "same")["id"] == trained[1]["id"]
    assert quickly(copy, tmp_path / "other", seed=1)["id"] != trained[1]["id"]


@pytest.mark.parametrize(
    "settings",
    [
        {"balance": "weights"},
        {"balance": "oversample"},
        {"balance": "undersample"},
        {"layers": 0, "pooling": False},
        {"members": 2, "refit": False, "without": "context_*"},
    ],
    ids=str,
)
def test_each_way_of_training_learns_the_rule(history, tmp_path, settings):
    quickly(history, tmp_path, **settings)
    assert served(history, tmp_path).metrics.average_precision == 1


def test_two_snapshots_are_enough_to_fine_tune(trained, tmp_path, caplog):
    short = write_history(tmp_path / "short", snapshots=2, seed=1)
    header = quickly(short, tmp_path / "out", hold_out=0, fine_tune=trained[0], width=99)
    assert (header["training"]["started_from"], header["width"]) == (trained[1]["id"], 8)
    assert "optimistic" in caplog.text
    result = served(short, tmp_path / "out")
    assert (result.trained_on, result.metrics.average_precision) == (True, 1)


def test_a_history_without_edits_is_refused(tmp_path):
    still = write_history(tmp_path / "still", snapshots=3)
    shutil.copy(still / "2020-01-01" / "alignment.ttl", still / "2021-01-01")
    with pytest.raises(InputError, match=r"24 changed entities .* 0 of them led to an edit"):
        quickly(still, tmp_path / "out")


def test_graphs_in_the_work_folder_are_reused(history, trained, tmp_path, monkeypatch):
    quickly(history, tmp_path / "first", work=tmp_path / "work")
    monkeypatch.delattr(examples, "build_graph")
    assert quickly(history, tmp_path / "again", work=tmp_path / "work")["id"] == trained[1]["id"]


def test_graphs_are_built_again_when_the_code_differs(history, tmp_path, monkeypatch):
    quickly(history, tmp_path / "first", work=tmp_path / "work")
    monkeypatch.setattr(work, "CODE", "another")
    monkeypatch.setattr(examples, "build_graph", lambda *_: pytest.fail("built again"))
    with pytest.raises(pytest.fail.Exception, match="built again"):
        quickly(history, tmp_path / "again", work=tmp_path / "work")


@pytest.mark.parametrize("part", ["ontology", "matching", "evolution", "baselines/jurisch"])
def test_an_edit_in_any_package_counts_as_other_code(part, tmp_path):
    copy = shutil.copytree(work.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    assert work.digest_code(copy) == work.CODE
    module = max((copy / part).rglob("*.py"))
    module.write_bytes(module.read_bytes() + b"LIMIT = 1\n")
    assert work.digest_code(copy) != work.CODE


def test_an_interrupted_run_keeps_the_old_weights_and_a_checkpoint(
    history, trained, tmp_path, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    output = shutil.copytree(trained[0], tmp_path / "out")
    monkeypatch.setattr(run, "calibrate", interrupt)
    with pytest.raises(KeyboardInterrupt):
        quickly(history, output, seed=1)
    assert weights.header("changes", output)["id"] == trained[1]["id"]
    assert served(history, output / "checkpoint").metrics.average_precision == 1


def test_the_command_passes_its_options_on(history, tmp_path):
    app = typer.Typer()
    app.command()(changes)
    flags = "--all-steps --epochs 2 --members 1 --balance weights --set width=4"
    result = CliRunner().invoke(app, [str(history), "-o", str(tmp_path), *flags.split()])
    header = weights.header("changes", tmp_path)
    assert (header["width"], header["training"]["settings"]["balance"]) == (4, "weights")
    assert "tools/2023-01-01: 6 of 24 changes led to an edit" in result.output


@pytest.mark.parametrize(
    ("assignment", "message"),
    [("widht=3", "widht: not one of hold_out"), ("balance=even", "balance: Input should be")],
)
def test_a_wrong_setting_is_named(assignment, message):
    with pytest.raises(InputError, match=message):
        Config.parse([assignment])
