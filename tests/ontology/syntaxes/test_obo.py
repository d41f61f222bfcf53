import pytest

from ontoweld.errors import ParseError
from ontoweld.ontology import Kind, Link
from tests.ontology.samples import OBO, kinds, links, load, names, short

HEADER = """format-version: 1.2
ontology: t
synonymtypedef: SHORT "an abbreviation"
synonymtypedef: UK "British spelling" EXACT
idspace: EFO http://www.ebi.ac.uk/efo/EFO_ "Experimental factors"
"""


def term(lines, **keywords):
    return load(f"{HEADER}\n[Term]\nid: T:1\n{lines}\n", **keywords)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ('synonym: "cor" EXACT [A:1, B:2 "a \\"source\\""] {x="y"} ! note', "EXACT cor"),
        ('synonym: "cor" []', "RELATED cor"),
        ('synonym: "cor" narrow', "NARROW cor"),
        ('synonym: "cor" UK []', "EXACT cor"),
        ('synonym: "cor" BROAD UK []', "BROAD cor"),
        ('synonym: "H" EXACT SHORT []', "ABBREVIATION H"),
        ('synonym: "H" RELATED OMO:0003000 []', "ABBREVIATION H"),
        ('exact_synonym: "cor" []', "EXACT cor"),
        ('  Synonym :"cor"EXACT[]', "EXACT cor"),
        ('synonym: "the "big" one" EXACT []', 'EXACT the "big" one'),
        ('synonym: "a\\: b ! [c]" EXACT []', "EXACT a: b ! [c]"),
        ('property_value: IAO:0000118 "cor" xsd:string', "EXACT cor"),
    ],
)
def test_synonyms_however_written(line, name):
    assert names(term(f"name: heart\n{line}"), "T_1") == ["LABEL heart", name]


@pytest.mark.parametrize(
    ("value", "label"),
    [
        ('heart {source="X:1"} ! comment', "heart"),
        ("4-{[(2-amino)ethyl]oxy}phenol {and}", "4-{[(2-amino)ethyl]oxy}phenol {and}"),
        ("!Kung speaker", "!Kung speaker"),
    ],
)
def test_a_name_loses_only_its_qualifiers_and_comment(value, label):
    assert term(f"name: {value}").labels == [label]


def test_identifiers_expand_as_in_the_owl_release():
    ontology = term("is_a: EFO:7\nis_a: http://example.org/x\nis_a: local\nalt_id: T:9")
    assert short(ontology) == [
        *("http://example.org/x", "T_1", "t#local", "http://www.ebi.ac.uk/efo/EFO_7")
    ]
    assert ontology.merged == {OBO + "T_9": 1}
    assert ontology.prefixes == {"EFO": "http://www.ebi.ac.uk/efo/EFO_", "T": OBO + "T_"}


def test_qualified_lines_that_do_not_hold_for_the_whole_class_give_no_link():
    ontology = term("""is_a: U:1 {gci_relation="part_of", gci_filler="NCBITaxon:1"}
relationship: part_of U:2 {gci_filler="NCBITaxon:1", gci_relation="part_of"}
relationship: part_of U:3 {cardinality="0"}
relationship: part_of U:4 {source="X:1"}
union_of: U:5
disjoint_from: U:6""")
    assert links(ontology, Link.PARENT) == {("U_5", "T_1")}
    assert links(ontology, Link.PART_OF) == {("T_1", "U_4")}
    assert links(ontology, Link.DISJOINT) == {("T_1", "U_6"), ("U_6", "T_1")}


def test_typedefs_and_instances():
    ontology = term("""relationship: seen_in U:1
[Instance]
id: I:1
instance_of: T:1
relationship: near I:2
[Instance]
id: I:2
[Typedef]
id: near
xref: RO:1
domain: T:1
is_a: RO:2
[Typedef]
id: seen_in
is_metadata_tag: true""")
    assert kinds(ontology) == {
        **{"T_1": Kind.CLASS, "I_1": Kind.INDIVIDUAL, "I_2": Kind.INDIVIDUAL},
        **{"RO_1": Kind.OBJECT_PROPERTY, "RO_2": Kind.OBJECT_PROPERTY},
    }
    assert links(ontology, Link.OTHER) == {("I_1", "I_2")}
    assert links(ontology, Link.PARENT) == {("RO_1", "RO_2")}
    assert links(ontology, Link.DOMAIN) == {("RO_1", "T_1")}


def test_cross_references_are_read_only_when_asked_for():
    lines = 'xref: ZFA:1 "heart"\nxref: EFO:7 {source="x"}'
    assert term(lines).cross_references == {}
    assert term(lines, cross_references=True).cross_references == {
        0: [OBO + "ZFA_1", "http://www.ebi.ac.uk/efo/EFO_7"]
    }


def test_unreadable_lines_are_skipped_and_listed():
    ontology = term("stray words\nsynonym: no quotes\n[Term]\nname: no id\n[Term]\nid: T:2")
    assert short(ontology) == ["T_1", "T_2"]
    assert ontology.warnings == ("lines that are not valid OBO were skipped: 9, 10, 11",)


@pytest.mark.parametrize(
    "end",
    ['def: "A mus', 'synonym: "cor" EXACT [A:', "is_", "is_a:", "is_a: T:0", "[Te", "[Term]\n"],
)
def test_a_visible_cut_is_an_error(end):
    with pytest.raises(ParseError, match="truncated"):
        load(f"{HEADER}\n[Term]\nid: T:1\n{end}")


@pytest.mark.parametrize(("parent", "whole"), [("T:9", False), ("BFO:9", True)])
def test_only_a_missing_parent_of_its_own_shows_that_a_release_is_not_whole(parent, whole):
    terms = f"[Term]\nid: BFO:1\n\n[Term]\nid: T:1\nis_a: {parent}\n"
    ontology = load(f"format-version: 1.2\nontology: t\n\n{terms}")
    assert (len(ontology.warnings), not ontology.gap) == (1, whole)


def test_undefined_parents_of_the_files_own_are_reported():
    assert term("is_a: T:2\nis_a: BFO:1").warnings == (
        "parents are not defined, as in an extract or a cut file: T:2",
    )
