import pytest

import ontoweld
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.matching.decide.duplicates import are_duplicates
from ontoweld.matching.decide.review import Review
from ontoweld.ontology.model import Kind, Link
from ontoweld.options import Options
from tests.matching.samples import align, build

TOOLS = (
    "anvil awl axe chisel clamp crowbar drill file funnel hoe lathe mallet pliers rake saw scythe"
    " shovel sickle trowel wrench"
)


def ends(found, label):
    return {(row.entity1, row.entity2) for row in found if row.label1 == label}


def test_any_number_of_namesakes_are_told_apart_by_their_parents(matcher):
    tools = TOOLS.split()
    source, target = (build(prefix, ", ".join(tools)) for prefix in ("s:", "t:"))
    for number, tool in enumerate(tools):
        source.entity(f"s:{number:02}", "spare parts", parents=[f"s:{tool}"])
        target.entity(f"t:{99 - number}", "spare parts", parents=[f"t:{tool}"])
    expected = {(f"s:{number:02}", f"t:{99 - number}") for number in range(20)}
    assert ends(align(matcher, source, target), "spare parts") == expected


def test_an_own_labelled_term_beats_a_bare_outside_one(matcher):
    target = build("http://t.example/", "harbour").entity("http://other.example/Harbour")
    found = align(matcher, build("s:", "harbour"), target)
    assert ends(found, "harbour") == {("s:harbour", "http://t.example/harbour")}


def test_duplicates_share_a_partner(matcher):
    target = build("t:", "gear box").entity("t:again", "Gear boxes")
    found = align(matcher, build("s:", "gear box"), target)
    assert ends(found, "gear box") == {("s:gear_box", "t:gear_box"), ("s:gear_box", "t:again")}


def test_two_properties_with_one_label_do_not_share_a_partner(matcher):
    source, target = build("s:").entity("s:p", "gear ratio", kind=Kind.DATA_PROPERTY), build("t:")
    for iri in ("t:p", "t:q"):
        target.entity(iri, "gear ratio", kind=Kind.DATA_PROPERTY)
    assert len(ends(align(matcher, source, target, threshold=0.01), "gear ratio")) == 1


def test_accepted_duplicates_are_in_no_conflict(matcher):
    known = Alignment([Correspondence("s:gear_box", other) for other in ("t:gear_box", "t:again")])
    target = build("t:", "gear box").entity("t:again", "Gear boxes")
    found = align(matcher, build("s:", "gear box"), target, known)
    assert [row.conflict for row in found if row.known] == [None, None]


def test_namesakes_that_their_ontology_keeps_apart_do_not(matcher):
    for link in (Link.PARENT, Link.DISJOINT):
        target = build("t:", "gear box").entity("t:again", "gear box")
        target.link(link, "t:again", "t:gear_box")
        found = align(matcher, build("s:", "gear box"), target, threshold=0.05)
        assert len(ends(found, "gear box")) == 1


UNITS = b"""
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <http://units.example/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Unit a owl:Class ; rdfs:label "unit of measure" .
:u1 a :Unit ; rdfs:label "furlong" .
:p1 a owl:DatatypeProperty ; rdfs:label "conversion factor" .
"""


def test_a_tables_rows_match_entities_of_any_kind():
    table = b"id,label\nS:1,unit of measure\nS:2,furlong\nS:3,conversion factor\n"
    found = ontoweld.match(table, UNITS)
    assert [row.entity2.rpartition("/")[2] for row in found] == ["Unit", "u1", "p1"]
    assert not [row for row in ontoweld.match(table, UNITS, input_alignment=found) if row.conflict]
    wanted = ontoweld.match(table, UNITS, matching_classes=False, matching_instances=False)
    assert [row.label1 for row in wanted] == ["conversion factor"]


def test_a_tables_row_is_not_taken_for_its_inverse_property():
    properties = UNITS + b':a a owl:ObjectProperty ; rdfs:label "has part" .'
    properties += b':b a owl:ObjectProperty ; rdfs:label "part of" .'
    found = ontoweld.match(b"id,label\nS:1,part of\nS:2,has part\n", properties)
    assert [(row.label1, row.label2) for row in found] == [("part of",) * 2, ("has part",) * 2]


def test_equal_names_that_are_skipped_for_their_kind_are_reported(matcher):
    target = build("t:").entity("t:1", "furlong", kind=Kind.INDIVIDUAL)
    (warning,) = align(matcher, build("s:", "furlong"), target).warnings
    assert warning.startswith("equal names were skipped (1, such as 'furlong')")


@pytest.mark.parametrize(
    ("name", "rest"),
    [("IS element", "element"), ("has ever smoked", "ever smoked"), ("power of", "power")],
)
def test_a_tables_row_that_reads_like_a_property_still_matches_its_class(name, rest):
    classes = f':a a owl:Class ; rdfs:label "{name}" . :b a owl:Class ; rdfs:label "{rest}" .'
    table = f"id,label\nS:1,{name}\nS:2,furlong\nS:3,unit of measure\n"
    found = ontoweld.match(table.encode(), UNITS + classes.encode())
    assert [row.label2 for row in found if row.label1 == name] == [name]


def test_a_lexicon_does_not_link_a_tables_row_to_its_inverse_property():
    properties = UNITS + b':a a owl:ObjectProperty ; rdfs:label "has author" .'
    table = b"id,label\nS:1,author of\nS:2,furlong\nS:3,unit of measure\n"
    for sides in ((table, properties), (properties, table)):
        assert {row.label1 for row in ontoweld.match(*sides)} == {"furlong", "unit of measure"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"definition": "A planet."}, {"definition": "A metal."}),
        ({"parents": ["t:planet"]}, {"parents": ["t:metal"]}),
        ({"kind": Kind.INDIVIDUAL}, {"kind": Kind.INDIVIDUAL}),
    ],
)
def test_homonyms_are_no_duplicates(first, second):
    side = build("t:", "planet, metal").entity("t:1", "Mercury", **first)
    side = side.entity("t:2", "Mercury", **second).build()
    assert not are_duplicates(side, side.index["t:1"], side.index["t:2"])


def test_a_synonym_that_two_classes_share_makes_no_duplicates():
    side = build("t:").entity("t:1", "common cold", synonyms=["cold"])
    side = side.entity("t:2", "low temperature", synonyms=["cold"]).build()
    assert not are_duplicates(side, side.index["t:1"], side.index["t:2"])


def test_a_name_that_many_have_gets_one_partner(matcher):
    target = build("t:")
    for number in range(6):
        target.entity(f"t:{number}", "other")
    assert len(ends(align(matcher, build("s:", "other"), target, threshold=0.01), "other")) == 1


def test_accepting_one_duplicate_keeps_the_other(matcher):
    known = Alignment([Correspondence("s:gear_box", "t:again")])
    source = build("s:", "gear box").build()
    target = build("t:", "gear box").entity("t:again", "Gear boxes").build()
    found = Review(source, target, align(matcher, source, target)).apply(known, Options())
    assert ends(found, "gear box") == {("s:gear_box", "t:gear_box"), ("s:gear_box", "t:again")}


def test_a_term_that_the_input_alignment_settles_gets_not_even_a_duplicate(matcher):
    known = Alignment([Correspondence("s:gear_box", "t:again")])
    target = build("t:", "gear box").entity("t:again", "Gear boxes")
    found = align(matcher, build("s:", "gear box"), target, known)
    assert ends(found, "gear box") == {("s:gear_box", "t:again")}
