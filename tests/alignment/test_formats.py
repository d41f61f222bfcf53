import gzip
import io
import lzma
import random
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.errors import InputError, ParseError
from ontoweld.io.documents import Document
from tests.alignment.samples import FORMATS, FULL, A, B, cells, read


def essence(rows):
    """SSSOM has to name a predicate and a justification where a row has none."""
    spelled_out = ("mapping_justification", "subject_type")
    return [
        (
            replace(row, predicate=None, metadata={}),
            row.rated,
            [item for item in row.metadata.items() if item[0] not in spelled_out],
        )
        for row in rows
    ]


@pytest.mark.parametrize("format", ["alignment", "json", "turtle"])
def test_everything_survives_a_round_trip(format):
    rich = replace(
        FULL,
        candidates=(Correspondence(A + "Tyre", B + "C2", confidence=0.125),),
        asides=(Correspondence(A + "Dynamo", "https://w3id.org/sssom/NoTermFound"),),
        metadata={"license": "https://example.org/licence", "creator_id": ["who:1"]},
    )
    assert read(alignment.write(rich, format)) == rich


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_keeps_the_rows_the_summaries_and_the_warnings(format):
    back = read(alignment.write(FULL, format))
    assert essence(back) == essence(FULL)
    assert back.correspondences[:2] == FULL.correspondences[:2]
    assert (back.source, back.target) == (FULL.source, FULL.target)
    assert (back.warnings, back.edits, back.threshold) == (FULL.warnings, FULL.edits, 0.5)


@pytest.mark.parametrize("format", FORMATS)
def test_writing_what_was_read_gives_the_same_bytes(format):
    written = alignment.write(FULL, format)
    assert alignment.write(read(written), format) == written


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_alignment_says_why(format):
    back = read(alignment.write(Result([], warnings=["nothing is alike"]), format))
    assert (len(back), back.warnings) == (0, ("nothing is alike",))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "iri",
    [A + "Größe", A + "a b", A + 'a"b\tc', A + "a|b", A + "x/../y%20", "urn:x:1", "T1", "#x", A],
)
def test_odd_iris_come_out_as_they_went_in(format, iri):
    written = alignment.write(Alignment([Correspondence(iri, B + "C1")], prefixes={"a": A}), format)
    assert cells(read(written)) == [(iri, "=", B + "C1")]


def test_an_earlier_runs_report_can_be_left_behind():
    back = read(alignment.write(FULL, "json"), findings=False)
    assert (len(back), back.warnings, back.edits, back.source) == (8, (), (), None)


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.rdf", content)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, zipped])
def test_compressed_alignments_are_read(pack):
    assert len(read(pack(alignment.write(FULL)))) == 8


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"<!DOCTYPE html><html><p>Not found", "an HTML page"),
        (b"<?xml version='1.0'?><rdf/>", "no Alignment element"),
        (b'{"graphs": []}', "no list named 'correspondences'"),
        (b'{"correspondences": [{"entity1": "a:1"}]}', "correspondence 1: .* no entity2"),
        (b'{"correspondences": [], "version": 2}', "version 1 only"),
        (b'{"correspondences": [], "metadata": {"a": NaN}}', "holds NaN"),
        (b'// ours\n{"mappings": []}', "line 1: not valid JSON: JSON has no comments"),
        (b'```json\n{"mappings": []}\n```', "Markdown fence"),
        (b"[" * 100_000, "nested too deeply"),
        (b"Dear colleague,\nthe mappings follow soon.\n", "not an alignment"),
        (zipped(b"a:1,b:1", b"a:2,b:2"), "one alignment and nothing else"),
    ],
    ids=range(12),
)
def test_what_is_no_alignment_is_refused_with_its_cause(content, cause):
    with pytest.raises(ParseError, match=f"^alignment.*{cause}"):
        read(content)


@pytest.mark.parametrize("name", ["source.ttl", "target.owl"])
def test_an_ontology_is_not_taken_for_an_alignment(examples, name):
    with pytest.raises(ParseError, match="not an alignment"):
        read((examples / name).read_bytes())


@pytest.mark.parametrize("format", ["alignment", "json"])
def test_a_truncated_file_is_an_error(format):
    with pytest.raises(ParseError):
        read(alignment.write(FULL, format)[:-200])


def test_an_unknown_format_is_named():
    with pytest.raises(InputError, match="'csv' is none of alignment, sssom, json, turtle"):
        alignment.write(FULL, "csv")


TOKENS = [*b'\0\t\n\r"#,:<>[]{}&\\|-\xff', b"null", b"[]", b"{}", b"1e999", b"\\ud800", b": [a]"]


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 6])):
        at, other = rng.randrange(len(data)), rng.randrange(len(data))
        token = rng.choice(TOKENS)
        token = bytes([token]) if isinstance(token, int) else token
        data[at : at + rng.choice([0, 1, 4, 20])] = rng.choice([token, data[other : other + 12]])
    return bytes(data)


@pytest.mark.parametrize("format", [*FORMATS, "table"])
def test_a_damaged_file_is_refused_or_can_be_written_in_every_format(format, rounds=150):
    table = f"from,to,score\n{A}Hub,{B}C1,0.5\n{A}Rim,{B}C2,1\n".encode()
    sample = table if format == "table" else alignment.write(FULL, format)
    rng, refused = random.Random(7), 0
    for _ in range(rounds):
        try:
            damaged = read(mutate(sample, rng))
        except InputError as error:
            assert error.field == "alignment"
            refused += 1
        else:
            for other in FORMATS:
                assert len(read(alignment.write(damaged, other))) == len(damaged)
    assert 0 < refused < rounds


@pytest.mark.data
def test_every_reference_is_read_with_all_its_cells(data):
    paths = list(data.rglob("reference.rdf"))
    assert paths
    for path in paths:
        found = alignment.read(Document("reference", path))
        assert len(found) == len(ElementTree.parse(path).findall(".//{*}entity1")), path


@pytest.mark.data
def test_every_sssom_file_is_read_with_all_its_rows_and_written_back(data):
    paths = list(data.rglob("*.sssom.tsv*"))
    assert paths
    for path in paths:
        content = path.read_bytes()
        lines = (lzma.decompress(content) if path.suffix == ".xz" else content).splitlines()
        found = read(content)
        rows = sum(bool(line.strip()) and not line.startswith(b"#") for line in lines) - 1
        assert len(found) + len(found.asides) == rows, path
        if "corpus" in path.parts:
            assert read(alignment.write(found, "sssom")).correspondences == found.correspondences


@pytest.mark.parametrize(("format", "start"), [("sssom", b"exactMatch"), ("alignment", b"<Cell")])
def test_a_row_knows_its_line(format, start):
    rows = [Correspondence(A + name, B + name) for name in ("Bell", "Tyre")]
    written = alignment.write(Alignment(rows, prefixes={"a": A}), format)
    lines = [n for n, text in enumerate(written.splitlines(), 1) if start in text]
    assert len(lines) == 2
    assert [row.line for row in read(written)] == lines


def test_a_row_of_sssom_in_json_has_no_line():
    row = b'{"subject_id": "a:1", "predicate_id": "skos:exactMatch", "object_id": "b:1"}'
    assert [each.line for each in read(b'{"mappings": [%s, %s]}' % (row, row))] == [None, None]
