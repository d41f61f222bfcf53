import json

import pytest

from ontoweld.errors import ParseError
from ontoweld.ontology import Kind, Link
from tests.ontology.samples import OBO, kinds, links, load, names


def graphs(*graphs, **keywords):
    return load(json.dumps({"meta": {"a": [1]}, "graphs": graphs}, indent=1), **keywords)


def test_all_graphs_and_sections_are_read():
    ontology = graphs(
        {
            "nodes": [
                {"id": "T:1", "meta": {"basicPropertyValues": [{"pred": "T:note", "val": "x"}]}},
                {"id": "T:note", "type": "PROPERTY"},
                {"id": "T:age", "type": "PROPERTY", "propertyType": "DATA"},
                {"id": "T:i", "type": "INDIVIDUAL"},
            ],
            "edges": [{"sub": "T:i", "pred": "type", "obj": "T:1"}],
            "domainRangeAxioms": [{"predicateId": "T:age", "domainClassIds": ["T:1"]}],
            "logicalDefinitionAxioms": None,
        },
        {"nodes": [{"id": "T:2"}], "equivalentNodesSets": [{"nodeIds": ["T:1", "T:2"]}]},
    )
    assert kinds(ontology) == {
        **{"T_1": Kind.CLASS, "T_2": Kind.CLASS},
        **{"T_age": Kind.DATA_PROPERTY, "T_i": Kind.INDIVIDUAL},
    }
    assert links(ontology, Link.TYPE) == {("T_i", "T_1")}
    assert links(ontology, Link.DOMAIN) == {("T_age", "T_1")}
    assert links(ontology, Link.EQUIVALENT) == {("T_1", "T_2"), ("T_2", "T_1")}


def test_abbreviations_and_cross_references():
    synonym = {"pred": "hasExactSynonym", "val": "H", "synonymType": OBO + "hp#abbreviation"}
    node = {"id": "T:1", "lbl": "heart", "meta": {"synonyms": [synonym], "xrefs": [{"val": "Z:1"}]}}
    assert names(graphs({"nodes": [node]}), "T_1") == ["LABEL heart", "ABBREVIATION H"]
    assert graphs({"nodes": [node]}).cross_references == {}
    assert graphs({"nodes": [node]}, cross_references=True).cross_references == {0: [OBO + "Z_1"]}


def test_half_a_surrogate_pair_becomes_text_that_can_be_written():
    assert graphs({"nodes": [{"id": "T:1", "lbl": "🫀 \ud83e"}]}).labels == ["🫀 ?"]


def test_a_node_without_an_id_is_an_error_with_its_line():
    with pytest.raises(ParseError, match='line 2: an entry of "nodes"'):
        load('{"graphs": [{"nodes": [\n{"lbl": "heart"}\n]}]}')
