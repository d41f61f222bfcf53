"""Each parser's entry point, and the valid files that the fuzzer starts from."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from tests.alignment.samples import FULL
from tests.io.sheets import workbook
from tests.ontology import generated
from tests.ontology.samples import SETTINGS, load, zipped

from ontoweld import alignment
from ontoweld.alignment.formats import FORMATS
from ontoweld.annotation.sheets import terms
from ontoweld.batch.pairs import read_pairs
from ontoweld.engine.parameters import MELT, read_options, write_options
from ontoweld.io import compression, sheet_writing, workbook_writing
from ontoweld.io.documents import Document
from ontoweld.ontology.syntaxes import detect
from ontoweld.options import Options

SEEDS = Path(__file__).parent / "seeds"
"""A folder for each parser whose syntax has more to it than our writers use."""


class Target(NamedTuple):
    parse: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


def stored(name: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(SEEDS.glob(f"{name}/*"))]


def ontology_target(name: str, syntax: str, *written_as: str) -> Target:
    """The reader of one family of syntaxes. Inputs that go to another reader are dropped."""

    def parse(data: bytes) -> None:
        members = compression.expand(Document("source", data), SETTINGS)
        if detect.detect(next(members)) == syntax:
            ontology = load(data, cross_references=True)
            "".join([*ontology.iris, *ontology.names.text, *ontology.warnings]).encode()

    def seeds() -> list[bytes]:
        files = generated.every_syntax(generated.make_terms(1, count=3))
        wanted = (syntax, *written_as)
        return [text.encode() for each, text in files if each in wanted] + stored(name)

    return Target(parse, seeds)


def alignment_target(format: str) -> Target:
    return Target(convert, lambda: [alignment.write(FULL, format), *stored(f"read-{format}")])


def convert(data: bytes) -> None:
    """What can be read must also be writable, in every format."""
    result = alignment.read(Document("alignment", data))
    for format in FORMATS:
        alignment.write(result, format)


def decompress(data: bytes) -> None:
    for member in compression.expand(Document("source", data), SETTINGS):
        for _ in member.chunks():
            pass


def compressed_seeds() -> list[bytes]:
    text = b"[Term]\nid: T:1\nname: wheel\n"
    packed = [gzip.compress(text, mtime=0), bz2.compress(text), lzma.compress(text)]
    archive = zipped({"a.obo": text, "folder/b.gz": packed[0], ".hidden": text})
    return [*packed, lzma.compress(packed[0]), archive]


def read_workbook(data: bytes) -> None:
    load(_as_workbook(data))


def _as_workbook(data: bytes) -> bytes:
    """The input is the workbook's files, parted by NULs: changes to a zip only break its sums."""
    files = zip(_workbook_files(), data.split(b"\0"), strict=False)
    return zipped(dict(files))


@cache
def _workbook_files() -> dict[str, bytes]:
    rows = [["id", "label", "parent"], [7, "hub", date(2024, 1, 2)], [1.5, True, "#N/A"]]
    archive = zipfile.ZipFile(io.BytesIO(workbook(terms=rows, notes=[["old"]])))
    return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


def read_terms(data: bytes) -> None:
    """What can be read must also be writable with a new column, as text and as a workbook."""
    if content := terms.table_bytes(Document("source", data), SETTINGS):
        found = terms.from_file(content, "source", Options(), SETTINGS)
        layout, rows = found.layout, {row: ["=a"] for row in found.of_row}
        header = (layout.start, []) if layout.header is None else (layout.header, None)
        added = sheet_writing.Additions([layout.width], ["new"], rows, *header)
        sheet_writing.write_text(layout.sheet, added, tabs=False)
        workbook_writing.write(layout.sheet, added)


def terms_seeds() -> list[bytes]:
    return [
        b'fracture, femur\n\n"fever"\n',
        b'Visits;;\nid;term;synonyms\n1;"a;b";c|d\n2;=e;1,5\n',
        b"T:1\tfever\nT:2\tcough\n",
        b'["fever", null]',
    ]


def parameters_seeds() -> list[bytes]:
    return [
        b'{"threshold": 0.5, "topK": 3, "labelProperties": ["a:b"], "sourceLanguage": "en"}',
        f"{MELT}matchingClasses: true\ntargetLanguage: no\nmethod: !!str ontoweld\n".encode(),
        b"!!java.util.Properties\ntop_k: !!int 0x2\nwhen: 2024-01-02\nlabelProperties:\n- [a]\n",
        b"? {a: 1}\n: !!binary aGk=\nthreshold: !!float 1e-1\nrepair: &a !!set {x}\n",
    ]


TARGETS = {
    "obo": ontology_target("obo", detect.OBO),
    "obo-graphs": ontology_target("obo-graphs", detect.OBO_GRAPHS),
    "functional": ontology_target("functional", detect.FUNCTIONAL),
    "owl-xml": ontology_target("owl-xml", detect.OWL_XML),
    "rdf-xml": ontology_target("rdf-xml", detect.RDF_XML),
    "json-ld": ontology_target("json-ld", detect.JSON_LD),
    "turtle": ontology_target("turtle", detect.TURTLE, "N-Triples", "N-Quads", "TriG", "N3"),
    "term-table": ontology_target("term-table", detect.TABLE),
    "workbook": Target(read_workbook, lambda: [b"\0".join(_workbook_files().values())]),
    "terms": Target(read_terms, terms_seeds),
    "workbook-terms": Target(
        lambda data: read_terms(_as_workbook(data)),
        lambda: [b"\0".join(_workbook_files().values())],
    ),
    "compression": Target(decompress, compressed_seeds),
    "parameters": Target(
        lambda data: write_options(read_options(Document("parameters", data))), parameters_seeds
    ),
    "pairs": Target(
        lambda data: read_pairs(Document("pairs", data), Path("/lists")), partial(stored, "pairs")
    ),
    **{f"read-{format}": alignment_target(format) for format in FORMATS},
}
