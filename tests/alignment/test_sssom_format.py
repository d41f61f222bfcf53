import csv
import json
from dataclasses import replace

import pytest
import yaml
from sssom import constants, parsers, validators, writers

import ontoweld
from ontoweld import alignment
from ontoweld.alignment.curies import expand
from ontoweld.alignment.model import Alignment, Correspondence, Explanation
from ontoweld.alignment.result import Result
from tests.alignment.samples import FULL, NASTY, A, B, read

OBO = "http://purl.obolibrary.org/obo/"
CURATED = """\
#curie_map:
#  a: http://example.org/a#
#  b: http://example.com/b/
#  who: https://example.org/people/
#mapping_set_id: https://example.org/set
#license: https://example.org/licence
#mapping_set_version: '1.10'
#mapping_set_confidence: 0.9
#creator_id:
#- who:1
subject_id|subject_label|predicate_id|predicate_modifier|object_id|mapping_justification|author_id|subject_type|confidence|comment|shelf
a:Hub|hub|owl:equivalentClass||b:C1|semapv:ManualMappingCuration|who:2|owl class|0.8497788952|"a ""b"" c"|7
a:Hub|hub|skos:exactMatch|Not|b:C2|semapv:MappingReview|||||
a:Rim||semapv:crossSpeciesExactMatch||b:C3|semapv:UnspecifiedMatching|||||
a:Bell||skos:exactMatch||sssom:NoTermFound|semapv:MappingReview|||||
|cog|skos:exactMatch||b:C4|semapv:LexicalMatching||rdfs literal|||
""".replace("|", "\t")  # noqa: E501


def parsed(rows):
    lines = alignment.write(rows, "sssom").decode().splitlines(keepends=True)
    count = next(at for at, line in enumerate(lines) if not line.startswith("#"))
    header = yaml.safe_load("".join(line[1:] for line in lines[:count]))
    return header, list(csv.DictReader(lines[count:], delimiter="\t"))


def test_a_curated_file_is_written_back_byte_for_byte():
    assert alignment.write(read(CURATED), "sssom").decode() == CURATED


@pytest.mark.parametrize("format", ["alignment", "json", "turtle"])
def test_a_curated_file_survives_another_format(format):
    converted = alignment.write(read(CURATED), format)
    assert alignment.write(read(converted), "sssom").decode() == CURATED


def by_sssom_py(path, rows):
    """The table that sssom-py reads from our file, once it has validated it."""
    path.write_bytes(alignment.write(rows, "sssom"))
    table = parsers.parse_sssom_table(path)
    validators.validate(table, constants.DEFAULT_VALIDATION_TYPES, fail_on_error=True)
    return table


def test_sssom_py_validates_the_file_and_drops_no_row(tmp_path):
    more = [Correspondence(OBO + "HP_0000118", "urn:b:1"), Correspondence("#Hub", "A12")]
    full = replace(FULL, correspondences=[*FULL, *more])
    table = by_sssom_py(tmp_path / "all.sssom.tsv", full)
    mappings = parsers.to_mapping_set_document(table).mapping_set.mappings
    iri = table.converter.expand
    assert sorted((iri(row.subject_id), iri(row.object_id)) for row in mappings) == sorted(
        (row.entity1, row.entity2) for row in full
    )


def test_sssom_py_reads_which_names_matched_and_our_literal_mappings(tmp_path, examples):
    found = ontoweld.match(examples / "source.ttl", examples / "target.owl")
    literal = Correspondence("", B + "C1", label1="wheel hub", confidence=0.5)
    table = by_sssom_py(tmp_path / "match.sssom.tsv", replace(found, asides=[literal]))
    mappings = parsers.to_mapping_set_document(table).mapping_set.mappings
    assert len(mappings) == len(found) + 1
    by_label = {row.subject_label: row for row in mappings}
    saddle, hub = by_label["saddle"], by_label["wheel hub"]
    assert (saddle.subject_match_field, saddle.object_match_field, saddle.match_string) == (
        ["rdfs:label"],
        ["oboInOwl:hasExactSynonym"],
        ["saddle"],
    )
    assert (hub.subject_id, str(hub.subject_type), hub.confidence) == (None, "rdfs literal", 0.5)


@pytest.mark.parametrize(
    "written",
    [
        lambda table: json.dumps(writers.to_json(table)),
        lambda table: writers.to_rdf_graph(table).serialize(format="turtle"),
        lambda table: writers.to_owl_graph(table).serialize(format="xml"),
    ],
    ids=["JSON", "RDF", "OWL"],
)
def test_what_sssom_py_makes_of_a_curated_file_is_read_alike(tmp_path, written):
    def essence(rows):
        known = ("mapping_justification", "subject_type", "comment")
        return {
            (
                # sssom-py writes seven digits of a confidence into RDF.
                replace(row, metadata={}, confidence=round(row.confidence, 6)),
                row.rated,
                expand(row.metadata.get("author_id", ""), rows.prefixes),
                *map(row.metadata.get, known),
            )
            for row in (*rows, *rows.asides)
        }

    given = read(CURATED)
    found = read(written(by_sssom_py(tmp_path / "curated.sssom.tsv", given)))
    assert essence(found) == essence(given)
    for slot in ("mapping_set_id", "license", "mapping_set_version"):
        assert found.metadata[slot] == given.metadata[slot]
    (creator,) = found.metadata["creator_id"]
    assert expand(creator, found.prefixes) == "https://example.org/people/1"


def test_a_sets_match_field_stays_with_its_own_rows_when_ours_join_them():
    given = read(f"#subject_match_field: [skos:altLabel]\nsubject_id,object_id\n{A}Hub,{B}C1\n")
    rows = parsed(replace(given, correspondences=[*given, FULL.correspondences[1]]))[1]
    assert [row["subject_match_field"] for row in rows] == ["skos:altLabel", "skos:prefLabel"]


def test_curies_use_the_ontologies_own_prefixes_and_expand_to_the_iris():
    iris = [A + "Hub", OBO + "HP_01", "http://example.net/a/Hub", "http://example.net/x/a/Hub"]
    rows = [Correspondence(iri, B + "C1") for iri in iris]
    header, table = parsed(Alignment(rows, prefixes={"a": A, "obo": OBO, "": B, "skos": B}))
    curies = [row["subject_id"] for row in table]
    assert curies == ["a:Hub", "HP:01", "a2:Hub", "a3:Hub"]
    assert [header["curie_map"][c.split(":")[0]] + c.split(":")[1] for c in curies] == iris


def test_labels_stay_text_and_formulas_are_disarmed():
    row = parsed(FULL)[1][0]
    assert row["subject_label"] == NASTY
    assert (row["object_label"], row["ext_name2"]) == ("'=HYPERLINK(1)", "'-tire")


def test_rejections_and_loose_links_keep_their_meaning():
    rows = [(row["predicate_modifier"], row["predicate_id"]) for row in parsed(FULL)[1]]
    assert rows[2:] == [
        ("Not", "skos:exactMatch"),
        ("", "skos:broadMatch"),
        ("", "skos:narrowMatch"),
        ("Not", "skos:broadMatch"),
        ("", "skos:closeMatch"),
        ("", "skos:mappingRelation"),
    ]


def test_the_justification_follows_the_evidence():
    assert [(row["mapping_justification"], row["mapping_tool"]) for row in parsed(FULL)[1][:3]] == [
        ("semapv:SemanticSimilarityThresholdMatching", "ontoweld"),
        ("semapv:LexicalMatching", "ontoweld"),
        ("semapv:UnspecifiedMatching", ""),
    ]


def test_what_sssom_cannot_hold_is_said():
    row = Correspondence(A + "Größe", B + "C1")
    warnings = read(alignment.write(Result([row], candidates=[row]), "sssom")).warnings
    assert len(warnings) == 2
    assert f"such as {A}Größe" in warnings[0]
    assert "no place for the 1 candidates" in warnings[1]


def test_columns_that_no_row_fills_are_kept():
    given = read(f"subject_id,object_id,reviewer_id,shelf\n{A}Hub,{B}C1,,\n")
    assert list(parsed(given)[1][0])[-2:] == ["reviewer_id", "shelf"]


def test_the_tool_of_a_given_set_is_not_credited_with_our_rows():
    given = read(f"#mapping_tool: theirs\nsubject_id,object_id\n{A}Hub,{B}C1\n")
    assert parsed(given)[0]["mapping_tool"] == "theirs"
    ours = Correspondence(A + "Rim", B + "C2", explanation=Explanation("identical", "rim", "rim"))
    header, rows = parsed(replace(given, correspondences=[*given, ours]))
    assert "mapping_tool" not in header
    assert [row["mapping_tool"] for row in rows] == ["theirs", "ontoweld"]
