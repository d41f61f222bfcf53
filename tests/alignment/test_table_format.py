import csv
import io

import pytest

from ontoweld import alignment
from ontoweld.errors import LimitError, ParseError
from tests.alignment.samples import A, B, cells, read
from tests.io.sheets import workbook

HEAD = f'# curie_map:\n#   a: "{A}"\n#   b: {B}\n# comment: "one, two; three"\n'
BODY = (
    "object_id\tpredicate_id\tsubject_id\tsubject_label\tconfidence\tpredicate_modifier\n"
    "b:C1\tskos:exactMatch\ta:Hub\tmoyeu #1 à billes\t0.5\n"
    "b:C2\tskos:exactmatch\ta:Rim\t\t\tNot\n"
)
PAIRS = [(A + "Hub", "=", B + "C1"), (A + "Rim", "=", B + "C2")]


def resaved(text, delimiter):
    """As a spreadsheet saves a file that it opened as TSV."""
    rows = [(line.split("\t") + [""] * 6)[:6] for line in text.splitlines()]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        HEAD + BODY,
        (HEAD + BODY).encode("utf-8-sig"),
        (HEAD + BODY).encode("utf-16"),
        workbook(mappings=[line.split("\t") for line in (HEAD + BODY).splitlines()]),
        (HEAD + BODY).replace("\n", "\r"),
        f"\n{HEAD}\n{BODY}\n\t\t\n",
        HEAD + BODY.replace("object_id", " Object ID "),
        resaved(HEAD + BODY, "\t"),
        resaved(HEAD + BODY, ","),
        resaved(HEAD + BODY.replace("0.5", "0,5"), ";"),
    ],
    ids=range(10),
)
def test_sssom_is_read_as_people_save_it(content):
    found = read(content)
    assert cells(found) == PAIRS
    assert [(row.label1, row.confidence, row.rejected) for row in found] == [
        ("moyeu #1 à billes", 0.5, False),
        ("", 1, True),
    ]
    assert (found.metadata, found.warnings) == ({"comment": "one, two; three"}, ())


def test_sssom_in_a_code_page_is_read_with_a_warning_that_names_it():
    found = read((HEAD + BODY).encode("cp1252"))
    assert found.correspondences == read(HEAD + BODY).correspondences
    assert found.correspondences[0].label1 == "moyeu #1 à billes"
    assert [text[:33] for text in found.warnings] == ["the text was read as Windows-1252"]


def test_metadata_without_a_table_is_an_empty_set():
    found = read(HEAD)
    assert (cells(found), found.metadata) == ([], {"comment": "one, two; three"})
    assert found.warnings == ("the file holds the metadata of a mapping set, but no mappings",)
    with pytest.raises(ParseError, match="not an alignment"):
        read("# to do: the mappings\n")


def test_another_tools_extensions_are_kept_whatever_they_are_called():
    found = read(
        f"{HEAD}# mapping_set_id: urn:set\n# ext_source: a catalogue\n"
        "# extension_definitions:\n#   - slot_name: ext_evidence\n"
        "subject_id\tpredicate_id\tobject_id\tmapping_justification\text_evidence\tscore\n"
        "a:Hub\tskos:exactMatch\tb:C1\tsemapv:LexicalMatching\ta drawing\t12\n"
    )
    for each in (found, read(alignment.write(found, "sssom"))):
        (row,) = each
        assert (row.metadata["ext_evidence_"], row.metadata["score"]) == ("a drawing", "12")
        assert each.metadata["ext_source_"] == "a catalogue"
        assert each.metadata["extension_definitions"] == [{"slot_name": "ext_evidence_"}]


def test_undeclared_prefixes_are_kept_with_a_warning():
    found = read(BODY)
    assert cells(found)[0] == ("a:Hub", "=", "b:C1")
    assert found.warnings == ("no curie_map declares the prefixes a, b",)


def test_columns_from_before_sssom_1_are_renamed():
    (row,) = read(f"subject_id\tobject_id\tmatch_type\n{A}Hub\t{B}C1\tHumanCurated")
    assert row.metadata == {"mapping_justification": "semapv:ManualMappingCuration"}


def test_dates_that_a_spreadsheet_changed_are_kept_with_a_warning():
    found = read(f"subject_id,object_id,mapping_date\n{A}Hub,{B}C1,02/01/2024")
    assert found.correspondences[0].metadata == {"mapping_date": "02/01/2024"}
    assert found.warnings[0].startswith("mapping_date holds '02/01/2024'")


@pytest.mark.parametrize("content", [HEAD.replace(B, B * 100) + BODY, "a:1," * 1000], ids=range(2))
def test_a_table_that_would_blow_up_is_refused(content):
    with pytest.raises(LimitError):
        read(content)


def test_a_term_without_a_counterpart_is_no_correspondence():
    found = read(HEAD + BODY + "sssom:NoTermFound\tskos:exactMatch\ta:Bell\n")
    assert cells(found) == PAIRS
    assert [row.entity1 for row in found.asides] == [A + "Bell"]


@pytest.mark.parametrize(
    "template",
    [
        "{a}Hub\t{b}C1\n{a}Rim\t{b}C2",
        "<{a}Hub>,<{b}C1>\n<{a}Rim>,<{b}C2>\n",
        "workshop;store 2\n{a}Hub;{b}C1\n{a}Rim;{b}C2\n",
        "Our mappings\n\nTarget,Source\n{b}C1,{a}Hub\n{b}C2,{a}Rim\n",
        "SrcEntity\tTgtEntity\tScore\n{a}Hub\t{b}C1\t1.0\n{a}Rim\t{b}C2\t0.9\n",
        "{a}Hub,owl:equivalentClass,{b}C1\n{a}Rim,owl:equivalentClass,{b}C2\n",
        "{a}Hub|{b}C1|=|0.7\n{a}Rim|{b}C2|=|0.9\n",
    ],
)
def test_plain_tables_are_read_with_or_without_a_header(template):
    assert cells(read(template.format(a=A, b=B))) == PAIRS


def test_a_table_may_hold_a_term_tables_bare_identifiers():
    assert cells(read("ours,theirs\nA1,B7\nA2,B9\n")) == [("A1", "=", "B7"), ("A2", "=", "B9")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD + BODY.replace("0.5", "50"), "line 6: the confidence '50' is not a number from 0"),
        (HEAD + BODY.replace("Not", "Maybe"), "line 7: predicate_modifier is 'Maybe'"),
        (HEAD + BODY.replace("a:Rim", ""), "line 7: the row has no subject_id"),
        (HEAD + BODY.replace("skos:exactmatch", ""), "line 7: the row has no predicate_id"),
        (HEAD + BODY.replace("Not", "Not\tx"), "line 7: the row has more cells"),
        (HEAD + BODY.replace("confidence", "object_id"), "line 5: two columns have the same name"),
        (HEAD.replace(f"b: {B}", "b: [") + BODY, "broken SSSOM metadata"),
        ("#curie_map: &m {a: x}\n#more: *m\n" + BODY, "line 2: .*aliases"),
        ("a:1,b:1,rejected\na:2,b:2,accepted\n", "not clear what column 3 holds"),
        ("id,label\nA:1,hub\nA:2,rim\n", "not clear what column 2 holds"),
    ],
    ids=range(10),
)
def test_an_ambiguous_table_is_refused_with_its_line(content, message):
    with pytest.raises(ParseError, match=message):
        read(content)


def test_a_row_that_is_commented_out_is_no_correspondence():
    given = read(HEAD + BODY + "#b:C3\tskos:exactMatch\ta:Bell\n# to do\n")
    assert cells(given) == PAIRS
    assert given.warnings == ("2 rows that begin with # were left out, the first on line 8",)


def test_an_identifier_without_a_base_is_no_comment():
    assert cells(read("source,target\n#Hub,#C1\n")) == [("#Hub", "=", "#C1")]


@pytest.mark.parametrize(
    "heading",
    ["Mapping Type", "match_type", "Relationship", "relation type", "predicate_label", "Art"],
)
@pytest.mark.parametrize("written", ["skos:broadMatch", "Broad match", "narrower than", "<"])
def test_a_relation_is_read_under_any_heading(heading, written):
    found = read(f"source,target,{heading}\na:1,b:1,{written}\na:2,b:2,exact\n")
    assert cells(found) == [("a:1", "<", "b:1"), ("a:2", "=", "b:2")]


def test_words_for_other_relations_are_no_equivalences():
    words = ["close", "related", "no match", "part of", "broader"]
    found = read("source,target,relation\n" + "".join(f"{A}1,{B}1,{word}\n" for word in words))
    assert [(row.relation, row.rejected) for row in found] == [
        *(("~", False), ("~", False), ("=", True), ("~", False), ("<", False))
    ]
    assert found.warnings == (
        "'broader' was read as in SKOS: the second entity is the broader one",
        "the relation 'part of' is not known, and was read as 'related'",
    )


@pytest.mark.parametrize("heading", ["Type of relation", "Mapping property", "Relation to target"])
def test_a_heading_alone_can_show_the_relation(heading):
    assert cells(read(f"source,target,{heading}\na:1,b:1,ro:partOf\n")) == [("a:1", "~", "b:1")]


@pytest.mark.parametrize("heading", ["method", "match type"])
def test_how_a_pair_was_found_is_no_relation(heading):
    found = read(f"source,target,{heading}\na:1,b:1,exact\na:2,b:2,fuzzy\n")
    assert [row.relation for row in found] == ["=", "="]


@pytest.mark.parametrize(
    ("heading", "cell", "confidence"),
    [
        ("Confidence (%)", "75", 0.75),
        ("Score %", "75%", 0.75),
        ("Score %", "0.75", 0.75),
        ("Match score", "0.75", 0.75),
        ("similarity", "0.75", 0.75),
        ("similarity", "high", 1),
    ],
)
def test_a_confidence_is_read_under_its_usual_headings(heading, cell, confidence):
    (row,) = read(f"source,target,{heading}\na:1,b:1,{cell}\n")
    assert row.confidence == confidence


def test_row_numbers_and_flags_are_no_rivals_of_entities_that_are_words():
    found = read("id,source,target,valid\n1,Bell,Signal,yes\n2,Hub,Nave,yes\n")
    assert cells(found) == [("Bell", "=", "Signal"), ("Hub", "=", "Nave")]


def test_columns_that_hold_no_relation_stay_metadata():
    (row,) = read("source,target,mapping type,type,sure\na:1,b:1,manual,class,?\n")
    assert row.relation == "="
    assert row.metadata == {"mapping type": "manual", "type": "class", "sure": "?"}


@pytest.mark.parametrize(
    "header",
    [
        "Source,Source ID,Target,Target ID",
        "Source term,Source code,Target term,Target code",
        "source_name,source,target_name,target",
        "Subject,Subject ID,Object,Object ID",
        "Source,ID source,Target,ID target",
        "Source,Source key,Target,Target key",
        "label 1,IRI 1,label 2,IRI 2",
        "our label,ours,their label,theirs",
    ],
)
def test_labels_beside_ids_are_labels(header):
    (row,) = read(f"{header}\nB12,{A}Bell,bell,{B}C1\n")
    assert (row.entity1, row.entity2) == (A + "Bell", B + "C1")
    assert (row.label1, row.label2) == ("B12", "bell")


def test_remarks_under_a_header_that_we_do_not_know_are_kept():
    (row,) = read("ICD9,ICD10,Remarks\n0010,A000,checked twice\n")
    assert (row.entity1, row.metadata) == ("0010", {"Remarks": "checked twice"})


def test_an_iri_is_preferred_to_a_row_number():
    assert cells(read(f"source id,source iri,target\n1,{A}Hub,{B}C1\n")) == PAIRS[:1]


@pytest.mark.parametrize("header", ["", "source;target;score\n", "von;nach;Wert\n"])
def test_a_confidence_may_have_a_decimal_comma(header):
    found = read(f"{header}{A}Hub;{B}C1;0,75\n{A}Rim;{B}C2;0,5\n")
    assert (cells(found), [row.confidence for row in found]) == (PAIRS, [0.75, 0.5])


@pytest.mark.parametrize(
    ("content", "sources"),
    [
        ("ICD9,ICD10\n0010,A000\n", ["0010"]),
        ("ICD10,ICD11\nA00,1A00\nB01,1E90\n", ["A00", "B01"]),
        ("rev19,rev20,score\n11,12,0.5\n", ["11"]),
        ("v1,v2\na:1,b:1\n", ["a:1"]),
        ("V01,Z20\n0010,A000\n", ["V01", "0010"]),
        ("HP1,MP1\nHP2,MP2\n", ["HP1", "HP2"]),
        ("1,10\n2,20\n", ["1", "2"]),
    ],
)
def test_a_header_with_digits_is_told_from_a_row(content, sources):
    assert [row.entity1 for row in read(content)] == sources


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target,match type\na:1,b:1,partial\n", "column 3, 'match type', is the relation"),
        ("source,target,note\na:1,b:1,broad\na:2,b:2\n", "column 3, 'note', is the relation"),
        ("source,target,relation,map type\na:1,b:1,=,broad\n", "'relation' and 'map type' give"),
        ("source id,source code,target\n1,A7,b:1\n", "'source id' and 'source code' may hold"),
        ("source,source code,target\nhttp://a.org,7,b:1\n", "'source code' and 'source' may hold"),
        ("source,ref,target\nbell,a:1,b:1\n", "'source' and 'ref' may hold"),
        ("source,target,score,note\na:1,b:1,0,75\n", "line 2: .*column 3 may be 0 or 0,75"),
        ("source,target,status\na:1,b:1,Rejected\n", "column 3, 'status', holds 'Rejected'"),
        ("ours,theirs,match type\na:1,b:1,partial\n", "column 3, 'match type', is the relation"),
        ("source,target,match\na:1,b:1,yes\na:2,b:2,no\n", "column 3, 'match', .* holds 'no'"),
        ("source,target,correct\na:1,b:1,FALSE\n", "column 3, 'correct', holds 'FALSE'"),
        ("source;target;Beziehung\na:1;b:1;breiter\n", "column 3, 'Beziehung', is the relation"),
        ("source,target,fit\na:1,b:1,exact\na:2,b:2,partial\n", "column 3, 'fit', is the relation"),
        ("2017,2022\n111110,111120\n", "whether '2017' in column 1 is a heading or an entity"),
        ("a:1,b:1,0,75\n", "not clear what column 4 holds"),
        ("BRCA1,Brca1\nTP53,Trp53\n", "whether 'BRCA1' in column 1 is a heading or an entity"),
        ("source,target\na:1,#N/A\n", "line 2: column 2 holds the spreadsheet error #N/A"),
        ("source,target\n1.2E+11,b:1\n", "line 2: a spreadsheet has rounded the id"),
    ],
)
def test_a_column_with_two_readings_is_named(content, message):
    with pytest.raises(ParseError, match=message):
        read(content)
