"""A made-up corpus in which "body" may be added to a name, and "root" makes it another thing."""

import random

import pytest
import torch

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.baselines.bento.labels import ALPHABET
from ontoweld.baselines.bento.training import EMBEDDINGS, Recipe, train
from ontoweld.training.corpus import Corpus

PREFIXES = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
PARTS = """ontology: parts

[Term]
id: P:1
name: bolt
synonym: "bolt pin" EXACT []

[Term]
id: P:2
name: washer
synonym: "flat washer" EXACT []
is_a: P:1

[Term]
id: P:3
name: spring
"""


def write_case(folder, pairs, extra=((), ())):
    folder.mkdir(parents=True)
    for side, labels, more in zip(
        ("source", "target"), zip(*pairs, strict=True), extra, strict=True
    ):
        lines = [
            f'<http://{side}.example/{i}> a owl:Class ; rdfs:label "{label}" .'
            for i, label in enumerate([*labels, *more])
        ]
        (folder / f"{side}.ttl").write_text(PREFIXES + "\n".join(lines))
    rows = [
        Correspondence(f"http://source.example/{i}", f"http://target.example/{i}")
        for i in range(len(pairs))
    ]
    (folder / "reference.rdf").write_bytes(alignment.write(Alignment(rows), "alignment"))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """80 usable pairs, an identical one and a test pair; and 2 synonyms, one a test pair."""
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)
    words = ["".join(chance.choices("cfghjkmnpqvwz", k=12)) for _ in range(80)]
    pairs = [(word, f"{word} body") for word in words]
    pairs += [("Same_Name", "same name"), ("heart valves", "heart valve flap")]
    others = [f"{word} root" for word in [*words, "heart valves"]]
    write_case(folder / "train/largebio/a-b", pairs, ((), others))
    write_case(folder / "test/x/y", [("Valve of heart", "heart valve flap"), ("bolt", "bolt pin")])
    (folder / "corpus/ontologies").mkdir(parents=True)
    (folder / "corpus/ontologies/parts.obo").write_text(PARTS)
    rows = [" ".join([c, *(f"{chance.gauss():.3f}" for _ in range(20))]) for c in ALPHABET[1:]]
    (folder / EMBEDDINGS).write_text("\n".join(rows))
    return Corpus(folder)


@pytest.fixture(scope="session")
def trained(corpus, tmp_path_factory):
    """A folder with small weights."""
    folder = tmp_path_factory.mktemp("models")
    recipe = Recipe(2, 8, filters=16, learning_rate=1e-3, positives=100, width=64, batch_size=16)
    train(corpus, folder, recipe, torch.device("cpu"))
    return folder
