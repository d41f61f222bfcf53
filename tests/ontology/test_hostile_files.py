"""Files made to exhaust a parser, read in a process with capped memory and time."""

import gzip
import json
import lzma
import os
import subprocess
import sys

import pytest

from tests.ontology.samples import PREFIXES, rdf_xml, zipped

DEEP = 50_000
LAUGHS = '<!DOCTYPE r [<!ENTITY a0 "aaaaaaaaaa">{}]>'.format(
    "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(11))
)
LABELLED = '<owl:Class rdf:ID="A"><rdfs:label>{}</rdfs:label></owl:Class>'
LONG = "http://example.org/" + "a" * 1_000_000
OWL_XML = '<Ontology xmlns="http://www.w3.org/2002/07/owl#">{}</Ontology>'


def nest(opening, inner, closing, depth=DEEP):
    return opening * depth + inner + closing * depth


def many(template, count=30_000):
    return "".join(template.format(number) for number in range(count))


def statement(value):
    return f"{PREFIXES} :A a owl:Class ; :p {value} ."


CASES = {
    "entity bomb": (lambda: rdf_xml(LABELLED.format("&a11;"), LAUGHS), "entities expand too far"),
    "entity bomb in OWL/XML": (
        lambda: LAUGHS + OWL_XML.format("<Import>&a11;</Import>"),
        "too far",
    ),
    "entity bomb after the root": (
        lambda: rdf_xml(many('<owl:Class rdf:ID="A{}"/>') + LAUGHS + LABELLED.format("&a11;")),
        "broken XML",
    ),
    "one large entity used often": (
        lambda: rdf_xml(LABELLED.format("&a;" * DEEP), f'<!DOCTYPE r [<!ENTITY a "{LONG}">]>'),
        "entities expand too far",
    ),
    "deep RDF/XML": (
        lambda: rdf_xml(nest('<owl:Class rdf:about="#A"><ex:p>', "", "</ex:p></owl:Class>")),
        "nested more than 2,048",
    ),
    "many attributes": (
        lambda: rdf_xml(f"<owl:Class {many('ex:a{}=' + repr('1') + ' ', 100_000)}/>"),
        "1,000 attributes",
    ),
    "long xml:base": (lambda: rdf_xml(many('<owl:Class rdf:ID="A{}"/>'), base=LONG), "2,048 char"),
    "long language tag": (
        lambda: rdf_xml(
            f'<owl:Class rdf:ID="A" xml:lang="{"a" * 10**6}">{"<ex:p>a</ex:p>" * DEEP}</owl:Class>'
        ),
        "2,048 char",
    ),
    "long prefix": (lambda: f"@prefix : <{LONG}> . {many(':A{} a :B . ')}", "2,048 char"),
    "long prefix after a long comment": (
        lambda: f"@prefix : #{' ' * 600_000}\n <{LONG}> . {many(':A{} a :B . ')}",
        "2,048 char",
    ),
    "long base after a comment": (
        lambda: f"@base #{'x' * 300}\r<{LONG}> . {many('@prefix p{}:<>.')}",
        "2,048 char",
    ),
    "long base with a space": (
        lambda: f"@base <x: {LONG}> . {many('@prefix p{}:<>.')}",
        "2,048 char",
    ),
    "growing base that looks absolute": (
        lambda: many(f"@base <{'a' * 1000}/://b/> . @prefix p{{}}: <> . ", 5000),
        "2,048 char",
    ),
    "many copies of the base": (
        lambda: f"@base <{LONG[:2000]}> . {many('@prefix p{}:<>.')}",
        "add up to over 16 MB",
    ),
    "nesting hidden by brackets in text": (
        lambda: statement("[ :p ']', <x:]>, :a\\) ; # ]\n :p " * DEEP),
        "nested more than 10,000",
    ),
    "nesting behind an N3 arrow": (
        lambda: PREFIXES + ":a <= :b\\- ; :p " + "(" * DEEP + "<x:a>",
        "N3 arrow",
    ),
    "JSON-LD context that applies at every level": (
        lambda: (
            '{"@context": {"p": {"@id": "x:p", "@context": {'
            + many('"t{}": "x:t", ')
            + f'"@vocab": "{"a" * 1500}"}}}}, "@vocab": "x:"}}, '
            + nest('"p": {', "", "}", 150)
            + "}"
        ),
        "contexts are too large",
    ),
    "deep reification": (lambda: statement("<< :a :p " * DEEP), "nested more than 10,000"),
    "growing JSON-LD vocabulary": (
        lambda: json.dumps(
            {
                "@context": [
                    {"@vocab": "x:"},
                    *[{"@vocab": "a" * 2000}] * 500,
                    {f"t{n}": {"@type": "@id"} for n in range(30_000)},
                ],
                "@id": "x:a",
            }
        ),
        "2,048 char",
    ),
    "growing base": (
        lambda: many(f"@base <{'a' * 1000}/> . @prefix p{{}}: <> . ", 5000),
        "2,048 char",
    ),
    "long idspace": (
        lambda: f"format-version: 1.2\nidspace: T {LONG}\n" + many("[Term]\nid: T:{}\n"),
        "2,048 char",
    ),
    "deep blank nodes": (lambda: statement(nest("[ :p ", ":B", "]")), "nested more than 10,000"),
    "deep lists": (lambda: statement(nest("(", "", ")")), "nested more than 10,000"),
    "deep formulas": (lambda: statement(nest("{ :a :p ", ":B", "}")), "nested more than 10,000"),
    "deep triple terms": (lambda: statement(nest("<<( :a :p ", ":B", " )>>")), "triple terms"),
    "endless literal": (lambda: statement('"' + "a" * 20_000_000), "longer than 16 MB"),
    "endless JSON string": (lambda: '{"@id": "' + "a" * 20_000_000, "longer than 16 MB"),
    "endless JSON node": (
        lambda: '{"nodes": [[' + f'"{LONG}", ' * 20,
        "longer than 16 MB",
    ),
    "endless OBO line": (lambda: "[Term]\nid: T:1\nname: " + "a" * 20_000_000, "longer than 16 MB"),
    "OBO line of braces": (lambda: "[Term]\nid: T:1\nname:" + " {a=" * DEEP + "\n", "read 1"),
    "deep JSON-LD": (lambda: '{"@id": "x:a", ' + nest('"x:p": {', "", "}") + "}", "nested more"),
    "JSON-LD just too deep": (
        lambda: '{"@id": "x:a", ' + nest('"x:p": {', "", "}", 900) + "}",
        "nested more",
    ),
    "chained JSON-LD terms": (
        lambda: json.dumps({"@context": {f"t{n}": f"t{n + 1}:a" for n in range(20_000)}}),
        "more than 20 deep",
    ),
    "deep OBO Graphs": (
        lambda: '{"graphs": [{"nodes": ' + nest("[", "", "]") + "}]}",
        "nested more",
    ),
    "deep functional syntax": (
        lambda: f"Ontology(SubClassOf(<x:a> {nest('ObjectComplementOf(', '<x:b>', ')')}))",
        "nested more than 200",
    ),
    "deep OWL/XML": (
        lambda: OWL_XML.format(nest("<ObjectUnionOf>", "", "</ObjectUnionOf>", 1500)),
        "nested more than 200",
    ),
    "xz bomb": (
        lambda: lzma.compress(b"[Term]\nid: T:1\n") + lzma.compress(b"!" * 2**20 + b"\n") * 5000,
        "ONTOWELD_MAX_EXPANDED_BYTES",
    ),
    "gzip in gzip": (
        lambda: gzip.compress(gzip.compress(PREFIXES.encode() + b" " * 2**20) * 5000),
        "ONTOWELD_MAX_EXPANDED_BYTES",
    ),
    "zip bomb": (lambda: zipped({"a.ttl": b" " * 2**26}), "ONTOWELD_MAX_EXPANDED_BYTES"),
}

CHILD = """
import resource, sys, threading
from pathlib import Path
from ontoweld.io.documents import Document
from ontoweld.errors import InputError
from ontoweld.ontology import read

def main():
    for name in sys.argv[1:]:
        try:
            print("read", len(read(Document("source", Path(name)))), flush=True)
        except InputError as error:
            print(repr(str(error)), flush=True)

resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
threading.Thread(target=main).start()
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    paths = [folder / str(number) for number in range(len(CASES))]
    for path, (make, _) in zip(paths, CASES.values(), strict=True):
        content = make()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    child = subprocess.run(
        [sys.executable, "-c", CHILD, *paths], capture_output=True, text=True, env=environment
    )
    for path in paths:
        path.unlink()
    died = [f"exit status {child.returncode}: {child.stderr[-500:]}"] * len(CASES)
    return dict(zip(CASES, child.stdout.splitlines() + died, strict=False))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as only Linux can")
@pytest.mark.parametrize("case", CASES)
def test_the_process_survives(outcomes, case):
    assert CASES[case][1] in outcomes[case]
