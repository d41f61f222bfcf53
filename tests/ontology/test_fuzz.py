"""Damaged files give an ontology or an `InputError`, never anything else."""

import gzip
import json
import lzma
import os
import random

import pytest

from ontoweld.errors import InputError
from tests.ontology import generated
from tests.ontology.samples import load, zipped

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

ROUNDS = int(os.environ.get("ONTOWELD_FUZZ_ROUNDS", "100"))
PIECES = [
    *(bytes([byte]) for byte in b'"\\[]{}()<>:!#@,;|=\n\r\t \0\xff1'),
    *(b"\\ud800", b"null", b"[]", b"{}", b"[Term]\n", b"[Typedef]\n", b"[Instance]\n", b"id:"),
    *(b"\nidspace: T ", b"\nproperty_value: ", b"\nimport:", b"_:b", b"Annotation(", b"9" * 5000),
]


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        piece = rng.choice([b"", rng.choice(PIECES), data[other : other + rng.randint(1, 60)]])
        data[at : at + rng.choice([0, 0, 1, 5, 40, 9999])] = piece
    return bytes(data)


def survives(data):
    try:
        ontology = load(data, cross_references=True)
    except InputError as error:
        return error.field == "source" and len(str(error).encode()) < 2000
    "".join([*ontology.iris, *ontology.names.text, *ontology.warnings]).encode()
    return len(ontology) > 0 and all(ontology.labels) and len(set(ontology.iris)) == len(ontology)


@pytest.fixture(scope="module")
def files():
    terms = generated.make_terms(1, count=4)
    obo = generated.as_obo(terms).encode()
    return {syntax: text.encode() for syntax, text in generated.every_syntax(terms)} | {
        "CSV": generated.as_table(terms).encode(),
        "TSV": generated.as_table(terms, "\t").encode("utf-16"),
        "gzip": gzip.compress(obo, mtime=0),
        "xz": lzma.compress(obo),
        "zip": zipped({"a.obo": obo, "b.obo": obo}),
    }


@pytest.mark.parametrize(
    "syntax",
    [
        *("OBO", "OBO Graphs", "CSV", "TSV", "OWL functional syntax", "OWL/XML", "RDF/XML"),
        *("Turtle", "N-Quads", "JSON-LD", "gzip", "xz", "zip"),
    ],
)
def test_damaged_bytes(files, syntax):
    rng = random.Random(syntax)
    for _ in range(ROUNDS):
        data = damage(files[syntax], rng)
        assert survives(data), data


@pytest.mark.parametrize("syntax", ["OBO Graphs", "JSON-LD"])
def test_json_values_of_the_wrong_type(files, syntax):
    rng = random.Random(syntax)
    for _ in range(2 * ROUNDS):
        node = document = json.loads(files[syntax])
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.9):
                break
            node = node[key]
        node[key] = rng.choice([None, 1, True, "", "x", [], {}, [None], ["x"], {"val": []}])
        assert survives(json.dumps(document)), document
