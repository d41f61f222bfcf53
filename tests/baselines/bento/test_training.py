import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from ontoweld.baselines.bento import training
from ontoweld.baselines.bento.examples import collect
from ontoweld.baselines.bento.training import EMBEDDINGS, Batches, read_embeddings
from ontoweld.cli.train import app
from ontoweld.errors import InputError
from ontoweld.inference import weights
from tests.baselines.bento.test_labels import text


@pytest.fixture(scope="module")
def examples(corpus):
    return collect(corpus, 100, np.random.default_rng(0))


def test_identical_labels_and_test_pairs_are_never_examples(examples):
    assert examples.origins == {"largebio": 40, "synonyms": 1}
    labels = {label for row in examples.positives for label in text(row)}
    assert not labels & {"same name", "cardiac valve", "threaded pin"}
    assert text(examples.positives[-1])[::6] == ["washer", "flat ring"]
    assert len(examples.negatives) == 41


def test_the_corpus_only_fills_up(corpus):
    assert collect(corpus, 30, np.random.default_rng(0)).origins == {"largebio": 30}


def test_both_orders_of_a_pair_are_in_the_same_part(examples):
    pairs = Batches(examples, torch.device("cpu"))
    parts = pairs.split(np.random.default_rng(0))
    assert [len(part) for part in parts] == [130, 16, 18]
    assert [len(set(part % 82)) for part in parts] == [65, 8, 9]
    forward, backward = pairs.logits(lambda codes: codes, np.array([40, 122])).numpy()
    assert text(forward)[::6] == text(backward)[::6][::-1] == ["washer", "flat ring"]


def test_a_negative_weighs_forty_positives(examples):
    pairs = Batches(examples, torch.device("cpu"))
    positive, negative = (pairs.loss(torch.zeros(1), np.array([row])) for row in (0, 41))
    assert float(negative / positive) == pytest.approx(40)


def test_embeddings_are_scaled_to_the_unit_interval(corpus):
    low, high = read_embeddings(corpus.folder / EMBEDDINGS).aminmax(dim=0)
    assert (low.tolist(), high.tolist()) == ([0] * 20, [1] * 20)


def test_missing_embeddings_are_named(tmp_path):
    with pytest.raises(InputError, match=r"glove\.txt: no character embeddings"):
        read_embeddings(tmp_path / "glove.txt")


def test_the_seed_with_the_lowest_test_loss_is_kept(trained):
    arrays, config = weights.load("bento2020", trained)
    losses = [run["loss"] for run in config["runs"]]
    assert len(set(losses)) == 2
    assert losses[config["seed"]] == min(losses)
    assert config["runs"][config["seed"]]["roc_auc"] > 0.9
    assert {array.dtype.name for array in arrays.values()} == {"float16"}
    assert f"| {config['seed']} (kept) |" in (trained / "bento2020.md").read_text()


def test_the_command_writes_weights_and_keeps_its_work(corpus, tmp_path):
    arguments = ["bento", str(corpus.folder), "-o", str(tmp_path), "--work", str(tmp_path / "work")]
    result = CliRunner().invoke(app, [*arguments, "--seeds=1", "--epochs=1", "--filters=2"])
    assert result.exit_code == 0
    assert weights.header("bento2020", tmp_path)["filters"] == 2
    assert sorted(path.suffix for path in (tmp_path / "work").iterdir()) == [".npz", ".safetensors"]


def test_kept_examples_are_reused_only_by_the_same_code(corpus, examples, tmp_path, monkeypatch):
    training._examples(corpus, 100, tmp_path)
    monkeypatch.setattr(training, "collect", lambda *_: pytest.fail("collected again"))
    again = training._examples(corpus, 100, tmp_path)
    assert again.origins == {"largebio": 40, "synonyms": 1}
    assert np.array_equal(again.positives, examples.positives)
    assert np.array_equal(again.negatives, examples.negatives)
    monkeypatch.setattr("ontoweld.training.changes.work.CODE", "another")
    with pytest.raises(pytest.fail.Exception, match="collected again"):
        training._examples(corpus, 100, tmp_path)
