import shutil

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from ontoweld.baselines.bento import training
from ontoweld.baselines.bento.examples import TEST, TRAINING, VALIDATION, collect
from ontoweld.baselines.bento.training import EMBEDDINGS, Batches, read_embeddings
from ontoweld.cli.train import app
from ontoweld.errors import InputError
from ontoweld.inference import weights


@pytest.fixture(scope="module")
def examples(corpus):
    return collect(corpus, 100, np.random.default_rng(0))


def labels(examples, rows):
    return [
        tuple(examples.pairs.labels[n] for n in ends)
        for ends in examples.pairs.lineages[rows, :, 0]
    ]


def test_identical_labels_and_the_ends_of_test_pairs_are_never_examples(examples):
    assert examples.origins == {"real tasks": 80, "synonyms": 1}
    assert labels(examples, examples.right)[-1] == ("washer", "flat washer")
    assert not {"Same_Name", "heart valves", "bolt pin"} & set(examples.pairs.labels)


def test_the_wrong_pairs_are_those_that_the_filter_lets_through(examples):
    wrong = labels(examples, ~examples.right)
    assert sum(second == f"{first} root" for first, second in wrong) == 80


def test_the_corpus_only_fills_up(corpus):
    assert collect(corpus, 30, np.random.default_rng(0)).origins == {"real tasks": 30}


def test_all_pairs_of_a_class_are_in_the_same_part(examples):
    sources = examples.pairs.lineages[:, 0, 0]
    assert set(examples.part) == {TRAINING, VALIDATION, TEST}
    assert len(set(zip(sources, examples.part, strict=True))) == len(set(sources))


def test_an_epoch_draws_its_own_part_in_both_orders(examples):
    pairs, count = Batches(examples, torch.device("cpu")), len(examples.right)
    swapped, rows = np.divmod(pairs.draw(TRAINING, np.random.default_rng(0)), count)
    assert (set(swapped), set(examples.part[rows])) == ({0, 1}, {TRAINING})
    forward, backward = pairs.logits(lambda codes: codes, np.array([0, count])).tolist()
    assert forward[:256] == backward[256:] != forward[256:] == backward[:256]


def test_a_negative_weighs_more_than_a_positive(examples):
    pairs = Batches(examples, torch.device("cpu"))
    rows = examples.right.argmax(keepdims=True), examples.right.argmin(keepdims=True)
    positive, negative = (pairs.loss(torch.zeros(1), row) for row in rows)
    assert float(negative / positive) == pytest.approx(1.5)


def test_a_corpus_without_similar_pairs_is_refused(corpus, tmp_path):
    shutil.copytree(corpus.folder / "corpus", tmp_path / "corpus")
    result = CliRunner().invoke(app, ["bento", str(tmp_path), "-o", str(tmp_path / "out")])
    assert "too little to learn from" in str(result.exception)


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
    assert again.origins == {"real tasks": 80, "synonyms": 1}
    assert labels(again, again.right) == labels(examples, examples.right)
    assert np.array_equal(again.part, examples.part)
    assert np.array_equal(again.pairs.findings, examples.pairs.findings)
    monkeypatch.setattr("ontoweld.training.changes.work.CODE", "another")
    with pytest.raises(pytest.fail.Exception, match="collected again"):
        training._examples(corpus, 100, tmp_path)
