"""Made-up releases, and pre-training on them."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from ontoweld.errors import InputError
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.predictor import BIAS
from ontoweld.evolution.release import Release, pairs_of
from ontoweld.training.changes import Config, train
from ontoweld.training.changes.generated.examples import usable_tasks
from ontoweld.training.changes.generated.releases import make_release
from ontoweld.training.changes.removal import REMOVAL_FEATURES, fit_removal
from ontoweld.training.corpus import Corpus
from tests.training.changes.test_run import QUICK, served
from tests.training.samples import COLOURS, SYNONYMS, corpus, write_case

SIZES = ("big", "small", "old", "tall")
NAMES = [f"{size} {colour} {name}" for size in SIZES for colour in COLOURS for name, _ in SYNONYMS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = corpus(tmp_path_factory.mktemp("data"))
    pairs = [(name, name.title()) for name in NAMES]
    write_case(folder / "train/shop/goods", [*pairs, ("sofa", "couch"), ("torch", "flashlight")])
    write_case(folder / "train/shop/home-goods", pairs)
    return folder


@pytest.fixture(scope="module")
def task(folder):
    (task,) = usable_tasks(Corpus(folder))
    return task


def test_reported_pairs_and_the_histories_ontologies_are_left_out(task):
    assert task.name == "goods"
    assert sorted(task.source.labels[one] for one, _ in task.pairs) == sorted(NAMES)


def test_a_folder_without_a_large_alignment_is_refused(tmp_path):
    with pytest.raises(InputError, match="no alignment here has 100 pairs"):
        usable_tasks(Corpus(corpus(tmp_path)))


def test_the_seed_decides_the_release(task):
    def made(seed):
        return [(each.source.labels, pairs_of(each.alignment)) for each in make_release(task, seed)]

    assert made(Random(1)) == made(Random(1)) != made(Random(2))


def test_every_kind_of_edit_is_made_and_only_some_touch_the_alignment(task):
    seen, touched = Counter(), Counter()
    for seed in range(40):
        old, new = make_release(task, Random(seed))
        release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
        assert release.was_live[release.ends].all()
        edited = release.touched(new.alignment)
        kinds = {"unchanged": ~release.changed, "broken": release.retired & release.mapped}
        imported = np.array([iri.startswith("urn:imported") for iri in release.iris])
        kinds |= {"imported": imported, "added": release.kinds["added"] & ~imported}
        for kind, mask in (release.kinds | kinds).items():
            seen[kind] += mask.sum()
            touched[kind] += edited[mask].sum()
    made = {"added", "removed", "deprecated", "replaced", "label", "definition", "parents"}
    assert made <= {kind for kind, count in seen.items() if count}
    share = {kind: touched[kind] / count for kind, count in seen.items() if count}
    assert share["broken"] > 0.8
    assert share["added"] > 0.4 > 0.2 > share["unchanged"]
    assert share["imported"] == 0


def test_pretraining_alone_teaches_that_a_replaced_term_needs_an_edit(folder, history, tmp_path):
    settings = QUICK | {"epochs": 1, "learning_rate": 1e-9, "pretraining_rate": 0.02}
    header = train([history], tmp_path, Config(pretrain=folder, generated=30, **settings))
    assert header["training"]["generated"] == 30
    assert "pre-trained on 30 generated releases" in (tmp_path / "changes.md").read_text()
    assert served(history, tmp_path).metrics.average_precision == 1


def test_pretraining_brings_its_own_defaults(folder):
    assert (Config(pretrain=folder).epochs, Config(pretrain=folder, epochs=3).epochs) == (36, 3)


def test_the_model_of_removals_learns_what_it_sees_and_keeps_the_rest():
    rows = np.zeros((2000, len(REMOVAL_FEATURES)), np.float32)
    rows[:100, REMOVAL_FEATURES.index("outbid")] = 1
    removed = np.isin(np.arange(2000), [*range(50), *range(1981, 2000)])
    found = fit_removal(rows, removed, {"parted": 2.0})
    assert (found[BIAS], found["outbid"], found["parted"]) == pytest.approx((-4.6, 4.6, 2), abs=0.2)
