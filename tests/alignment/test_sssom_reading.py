import json

import pytest

from ontoweld import alignment
from ontoweld.errors import ParseError
from tests.alignment.samples import FORMATS, A, B, cells, read

HEAD = f"#curie_map:\n#  a: {A}\n#  b: {B}\n"
MAPPING = {"subject_id": "a:Hub", "predicate_id": "skos:exactMatch", "object_id": "b:C1"}


def table(*mappings, head=""):
    lines = [mappings[0].keys(), *(mapping.values() for mapping in mappings)]
    return HEAD + head + "".join("\t".join(line) + "\n" for line in lines)


def document(*mappings, **metadata):
    return json.dumps({"curie_map": {"a": A, "b": B}, "mappings": mappings, **metadata})


def test_sssom_json_gives_what_the_table_gives():
    more = {"predicate_modifier": "Not", "subject_label": "hub", "comment": "checked"}
    as_json = document(
        MAPPING | more | {"confidence": 0.25, "author_id": ["a:1", "a:2"], "other": None},
        mapping_set_title="Bicycles",
    )
    as_table = table(
        MAPPING | more | {"confidence": "0.25", "author_id": "a:1|a:2"},
        head="#mapping_set_title: Bicycles\n",
    )
    assert read(as_json) == read(as_table)
    assert [(row.rejected, row.confidence) for row in read(as_json)] == [(True, 0.25)]


@pytest.mark.parametrize(
    "prefixes",
    [
        {"@context": {"@vocab": "urn:v:", "a": A, "b": {"@id": B, "@prefix": True}}},
        {"curie_map": {"a": {"prefix_url": A}, "b": {"prefix_url": B}}},
        {
            "curie_map": [
                {"prefix_name": "a", "prefix_url": A},
                {"prefix_name": "b", "prefix_url": B},
            ]
        },
    ],
)
def test_sssom_json_declares_prefixes_in_several_ways(prefixes):
    found = read(json.dumps({"mappings": [MAPPING], "@type": "MappingSet", **prefixes}))
    assert (cells(found), found.metadata) == ([(A + "Hub", "=", B + "C1")], {})


def test_spaces_around_a_value_in_json_are_dropped():
    padded = {slot: f" {value} " for slot, value in MAPPING.items()}
    (row,) = read(document(padded | {"predicate_modifier": " Not "}))
    assert (row.entity1, row.relation, row.entity2, row.rejected) == (
        A + "Hub",
        "=",
        B + "C1",
        True,
    )


def test_text_in_json_is_never_taken_for_a_guarded_formula():
    assert read(document(MAPPING | {"subject_label": "'=1"})).correspondences[0].label1 == "'=1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (document(MAPPING, {"subject_id": "a:1", "object_id": "b:2"}), "a:1 and b:2: .*predicate"),
        (document(MAPPING, {}), "mapping 2: .*no subject_id"),
        (document(MAPPING | {"predicate_modifier": True}), "it can only be Not"),
        (document("a:1"), "must be a list of objects"),
        (document(MAPPING, curie_map=["a"]), "curie_map must map"),
        (table(MAPPING | {"subject_id": "", "subject_label": "cog"}), "must be rdfs literal"),
        (table(MAPPING | {"subject_id": "", "subject_type": "rdfs literal"}), "no subject_label"),
    ],
    ids=range(7),
)
def test_a_broken_mapping_is_named(content, cause):
    with pytest.raises(ParseError, match=cause):
        read(content)


@pytest.mark.parametrize("syntax", [table, document])
@pytest.mark.parametrize(
    ("match_type", "justification", "term_type", "entity_type"),
    [
        ("Lexical", "LexicalMatching", "ClassMatch", "owl class"),
        ("SSSOM:HumanCurated", "ManualMappingCuration", "ConceptMatch", "skos concept"),
        ("Logical", "LogicalReasoning", "ObjectPropertyMatch", "owl object property"),
        ("Lexical|Logical", "CompositeMatching", "DataPropertyMatch", "owl data property"),
        ("Unspecified", "UnspecifiedMatching", "IndividualMatch", "owl named individual"),
        ("SemanticSimilarity", "SemanticSimilarityThresholdMatching", "TermMatch", "rdfs literal"),
    ],
)
def test_slots_from_before_1_0_are_converted(
    syntax, match_type, justification, term_type, entity_type
):
    old = {"match_type": match_type, "match_term_type": term_type, "semantic_similarity_score": "1"}
    found = read(syntax(MAPPING | old))
    assert found.correspondences[0].metadata == {
        "mapping_justification": f"semapv:{justification}",
        "subject_type": entity_type,
        "object_type": entity_type,
        "similarity_score": "1",
    }
    assert b"match_t" not in alignment.write(found, "sssom")


def test_a_sets_term_type_from_before_1_0_is_converted():
    found = read(table(MAPPING, head="#match_term_type: ConceptMatch\n"))
    assert found.metadata == {"subject_type": "skos concept", "object_type": "skos concept"}


LITERAL = {
    "subject_label": "wheel hub",
    "predicate_id": "skos:exactMatch",
    "object_id": "b:C1",
    "mapping_justification": "semapv:LexicalMatching",
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "content",
    [
        table(LITERAL | {"subject_type": "rdfs literal"}),
        table(LITERAL, head="#subject_type: rdfs literal\n"),
        table(
            LITERAL | {"subject_id": "", "subject_type": ""}, head="#subject_type: rdfs literal\n"
        ),
        document(LITERAL, subject_type="rdfs literal"),
        table(LITERAL).replace("subject_label", "literal"),
    ],
    ids=["by row", "by set", "empty columns", "JSON", "before 1.0"],
)
def test_a_literal_mapping_needs_no_identifier_and_survives_each_format(content, format):
    found = read(alignment.write(read(content), format))
    (row,) = found.asides
    assert (len(found), row.entity1, row.label1, row.entity2) == (0, "", "wheel hub", B + "C1")
    assert row.metadata["subject_type"] == "rdfs literal"


def test_a_literal_that_begins_with_a_hash_is_no_comment():
    found = read(table(LITERAL | {"subject_label": "#1 hub", "subject_type": "rdfs literal"}))
    assert ([row.label1 for row in found.asides], found.warnings) == (["#1 hub"], ())


def test_a_tab_separated_file_may_have_more_commas_than_tabs():
    text = "a,b\n" * 5 + "c"
    (row,) = read(table(MAPPING | {"comment": f'"{text}"'}))
    assert row.metadata == {"comment": text}
