import json
import shutil
import zipfile
from functools import partial

import pytest
import zstandard
from typer.testing import CliRunner

from ontoweld.cli.train import app
from ontoweld.errors import ModelError
from ontoweld.inference import weights
from ontoweld.matching import MODEL_NAMES, Matcher
from ontoweld.training import matcher as training
from ontoweld.training.corpus import Corpus
from ontoweld.training.languages.classifier import gloss_samples
from ontoweld.training.matcher import Training
from ontoweld.training.name_pairs import PAIRS, labelled_pairs
from ontoweld.training.packages import read_packages
from ontoweld.training.written import CASES, written_tasks
from tests.matching.samples import align, build
from tests.training.samples import corpus, write_case


def packages(folder):
    (folder / "wordnet").mkdir(parents=True)
    files = dict.fromkeys(["index.verb", "data.verb"], "")
    files["index.noun"] = "car n 1 0 1 0 01\nmotor_car n 1 0 1 0 01\nvehicle n 1 0 1 0 02\n"
    files["data.noun"] = (
        "  1 licence\n01 06 n 02 car 0 motor_car 0 001 @ 02 n 0000 | gloss\n"
        "02 06 n 01 vehicle 0 000 | gloss\n"
    )
    files["index.adj"] = "vehicular a 1 0 1 0 01\n"
    files["data.adj"] = "01 01 a 01 vehicular 0 001 \\ 02 n 0101 | gloss\n"
    for name, text in files.items():
        (folder / "wordnet" / name).write_text(text)
    with zipfile.ZipFile(folder / "cellxgene_ontology_guide-1.whl", "w") as wheel:
        for title in ("UBERON", "MONDO", "CL", "EFO", "FBbt"):
            term = {"label": title, "synonyms": ["a name"], "ancestors": {}, "deprecated": False}
            packed = zstandard.compress(json.dumps({"X:1": term}).encode())
            wheel.writestr(f"data/{title}-ontology-v1.json.zst", packed)
    return folder


def train(folder, output):
    arguments = ["matcher", str(folder), "-o", str(output), "--packages", str(folder / "packages")]
    arguments += ["--teacher", "none", "--epochs", "30"]
    result = CliRunner().invoke(app, arguments, env={"ONTOWELD_DEVICE": "cpu"})
    assert result.exit_code == 0, result.exception
    return [weights.header(name, output)["id"] for name in MODEL_NAMES]


def in_two_languages(cases, languages, *others):
    return gloss_samples(cases, languages[:2], *others)


@pytest.fixture(scope="module", autouse=True)
def few_labelled_examples(tmp_path_factory):
    """The start of three files of pairs, one of cases and two languages; all take minutes."""
    pairs, cases = tmp_path_factory.mktemp("pairs"), tmp_path_factory.mktemp("cases")
    for path in sorted(PAIRS.iterdir())[:3]:
        lines = path.read_text("utf-8").splitlines(keepends=True)
        (pairs / path.name).write_text("".join(lines[:60]), "utf-8")
    (cases / "museum.txt").write_bytes((CASES / "museum.txt").read_bytes())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "labelled_pairs", partial(labelled_pairs, folder=pairs))
        patch.setattr(training, "written_tasks", partial(written_tasks, cases))
        patch.setattr(training, "gloss_samples", in_two_languages)
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = corpus(tmp_path_factory.mktemp("data"))
    packages(folder / "packages")
    return folder


@pytest.fixture(scope="module")
def trained(folder):
    return train(folder, folder / "models")


def test_packaged_vocabularies_are_read(folder):
    found = {thesaurus.title: thesaurus for thesaurus in read_packages(folder / "packages")}
    assert found["CL"].concepts == [["cl", "a name"]]
    assert found["WordNet"].concepts == [["car", "motor car"], ["vehicle"], ["vehicular"]]
    assert found["WordNet"].parents == [[1], [], []]
    assert found["WordNet derivations"].concepts == [["vehicle", "vehicular"]]


def test_trained_weights_load_and_match(matcher, folder, trained):
    ours = Matcher.load(matcher.encoder.worker, folder / "models")
    assert ours.ids != matcher.ids
    assert {row.label1 == row.label2 for row in align(ours, build("s:"), build("t:"))} == {True}


def test_the_same_seed_gives_the_same_weights(folder, trained, tmp_path):
    assert train(folder, tmp_path) == trained


def test_a_classifier_with_another_encoder_is_refused(matcher, folder, trained, tmp_path):
    name = "classifier.safetensors"
    (tmp_path / name).write_bytes((folder / "models" / name).read_bytes())
    with pytest.raises(ModelError, match="trained with another encoder"):
        Matcher.load(matcher.encoder.worker, tmp_path)


def test_the_encoder_sees_no_reported_pair(matcher, folder):
    thesauri, _ = Training(Corpus(folder), folder, matcher.encoder.worker).synonyms
    (things,) = (thesaurus for thesaurus in thesauri if thesaurus.title == "things")
    assert not any({"sofa", "couch"} <= {*names} for each in thesauri for names in each.concepts)
    assert things.concepts[:2] == [["lorry", "truck"], ["sofa"]]
    assert ["torch"] in things.concepts


def test_the_classifier_sees_no_reported_pair(matcher, folder, tmp_path):
    write_case(corpus(tmp_path) / "train/home/leak", [("couch", "sofa"), ("kettle", "kettle")])
    samples = Training(Corpus(tmp_path), tmp_path, matcher.encoder.worker).samples()
    sample = next(sample for sample in samples if sample.task.name == "leak")
    assert (sample.right.tolist(), sample.usable.tolist()) == ([True, True], [False, True])


def test_a_classifier_without_its_network_of_differences_is_refused(
    matcher, folder, trained, tmp_path
):
    for name in ("encoder", "classifier"):
        shutil.copy(folder / "models" / f"{name}.safetensors", tmp_path)
    with pytest.raises(ModelError, match="--stage differences"):
        Matcher.load(matcher.encoder.worker, tmp_path)
