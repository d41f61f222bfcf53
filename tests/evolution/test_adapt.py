"""An adapted alignment is the curators' own file, with nothing changed but the edits."""

import gzip
from dataclasses import replace
from datetime import date

import pytest

from ontoweld import alignment
from ontoweld.alignment.orientation import orient
from ontoweld.errors import InputError
from ontoweld.evolution.adapt import adapt
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.io.documents import Document
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.identifiers import OBO
from ontoweld.ontology.model import Scope
from ontoweld.options import Options
from tests.evolution.samples import S, T, dead, onto, proposed, scored, short

TARGET = onto(T, "w x y z")
OLD = replace(onto(S, "kept a gone renamed"), versions=["releases/2023-01-01"])
NEW = onto(S, "kept new", a=dead("b"), b={"label": 'the "b", new'}, renamed={"label": "café"})
NEW = replace(NEW, versions=["releases/2024-05-31"])


def adapted(file, new=NEW, old=OLD, scores=None, target=TARGET):
    given = alignment.read(Document("alignment", file), findings=False)
    release = Release(Diff(old, new), Diff(target, target), orient(given, old, target))
    return adapt(release, proposed(release, scored(release, scores), Options(apply_guesses=True)))


def written(text, format="table", **given):
    return alignment.write(adapted(text.encode(), **given), format).decode()


HEADER = f"""# curie_map:
#   s: "{S}"
#   t: "{T}"
# mapping_set_id: urn:set   # ours
# subject_source_version: '2023-01-01'
object_id|predicate_id|subject_id|subject_label|confidence|mapping_justification|author_label|Note
"""
BEFORE = f"""{HEADER}t:w|skos:exactMatch|s:kept|"kept"|0.90|HumanCurated|Zoë|"two
lines"
t:x|skos:exactMatch|s:a|a|0.80|semapv:ManualMappingCuration|Zoë|"checked
twice"
# a remark

t:y|skos:exactMatch|s:gone|gone|1|semapv:ManualMappingCuration|Zoë|"in
doubt"
t:z|skos:closeMatch|s:renamed|renamed|.5|semapv:ManualMappingCuration|Zoë
sssom:NoTermFound|skos:exactMatch|s:renamed|renamed||semapv:ManualMappingCuration||
""".replace("|", "\t")
AFTER = f"""{HEADER.replace("2023-01-01", "2024-05-31")}\
t:w|skos:exactMatch|s:kept|"kept"|0.90|HumanCurated|Zoë|"two
lines"
t:x|skos:exactMatch|s:b|the "b", new||semapv:MappingChaining||""
# a remark

t:z|skos:closeMatch|s:renamed|café|.5|semapv:ManualMappingCuration|Zoë
sssom:NoTermFound|skos:exactMatch|s:renamed|café||semapv:ManualMappingCuration||
""".replace("|", "\t")
SAVINGS = {
    "plain": str.encode,
    "CRLF and BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_only_the_edited_cells_of_sssom_change(save):
    assert alignment.write(adapted(save(BEFORE)), "sssom") == save(AFTER)
    assert alignment.write(adapted(save(BEFORE), new=OLD), "sssom") == save(BEFORE)


def test_a_compressed_file_is_written_plain():
    assert alignment.write(adapted(gzip.compress(BEFORE.encode())), "sssom") == AFTER.encode()


def test_a_result_that_was_changed_since_is_written_anew():
    result = adapted(BEFORE.encode())
    shorter = replace(result, correspondences=result.correspondences[:1])
    assert len(alignment.read(Document("file", alignment.write(shorter, "sssom")))) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{S}kept,{T}w\n{S}a,{T}x", f"{S}kept,{T}w\n{S}b,{T}x\n{S}new,{T}y"),
        (f"<{S}a>\t<{T}x>\t=\n", f"<{S}b>\t<{T}x>\t=\n<{S}new>\t<{T}y>\t=\n"),
        (
            f"Our list;;\nSource;Target;Score\n{S}a;{T}x;0,5\n\n",
            f"Our list;;\nSource;Target;Score\n{S}b;{T}x;\n{S}new;{T}y;0,875\n\n",
        ),
        (
            f'source id, source label, target id\n"{S}a", a, "{T}x"\n',
            f'source id, source label, target id\n"{S}b", "the ""b"", new", "{T}x"\n'
            f'"{S}new", new, "{T}y"\n',
        ),
        (
            f"subject_id,subject_label,object_id,object_label\n{T}x,x,{S}a,a\n",
            f'subject_id,subject_label,object_id,object_label\n{T}x,x,{S}b,"the ""b"", new"\n'
            f"{T}y,y,{S}new,new\n",
        ),
        (
            f'source\ttarget\tcomment\n{S}kept\t{T}w\t"so" called\n{S}a\t{T}x\t"open\n',
            f'source\ttarget\tcomment\n{S}kept\t{T}w\t"so" called\n{S}b\t{T}x\t\n{S}new\t{T}y\t\n',
        ),
        (
            f"source,target,Score (%)\n{S}kept,{T}w,75\n{S}a,{T}x,\n",
            f"source,target,Score (%)\n{S}kept,{T}w,75\n{S}b,{T}x,\n{S}new,{T}y,87.5%\n",
        ),
    ],
    ids=["no header", "brackets", "semicolons", "quoted", "turned round", "unquoted TSV", "%"],
)
def test_a_plain_table_keeps_its_ways(before, after):
    assert written(before, scores={"new=y": 0.875}) == after


@pytest.mark.parametrize(
    "text",
    [
        f"source,relation,target\n{S}a,PartOf,{T}x\n{S}a,InstanceOf,{T}x\n",
        f"subject_id,predicate_id,object_id\n{T}x,urn:p,{S}a\n{T}x,urn:q,{S}a\n",
    ],
    ids=["words", "predicates, turned round"],
)
def test_rows_of_one_pair_with_different_unknown_relations_both_follow(text):
    assert written(text) == text.replace(f"{S}a", f"{S}b")


def test_an_added_row_has_the_predicate_the_licence_and_the_sources_of_the_others():
    head = "subject_id,predicate_id,object_id,license,subject_source,author_label\n"
    text = f"{head}{T}w,urn:p,{S}kept,urn:cc0,urn:t,Ann\n"
    assert written(text, scores={"new=y": 0.9}) == f"{text}{T}y,urn:p,{S}new,urn:cc0,urn:t,\n"


def test_a_plain_table_is_converted_for_another_format():
    assert "subject_id\t" in written(f"{S}a,{T}x", "sssom")
    with pytest.raises(InputError, match="came as CSV or TSV"):
        written(f"<{S}a> <http://www.w3.org/2002/07/owl#sameAs> <{T}x> .")


def test_curies_without_a_map_stay_curies():
    old, new = onto(OBO, "S_1"), onto(OBO, "S_2", S_1=dead("S_2"))
    given = {"old": old, "new": new, "target": onto(OBO, "T_1")}
    assert written("source,target\nS:1,T:1\n", **given) == "source,target\nS:2,T:1\n"


def test_a_new_prefix_joins_the_curie_map():
    text = f"#curie_map:\n#  S: {OBO}S_\n#  t: {T}\n#license: urn:cc0\n"
    text += "subject_id\tobject_id\nS:1\tt:x\n"
    given = {"old": onto(OBO, "S_1"), "new": onto(OBO, "NEW_1", S_1=dead("NEW_1"))}
    expected = text.replace("#license", f"#  NEW: {OBO}NEW_\n#license").replace("S:1", "NEW:1")
    assert written(text, **given) == expected


def test_without_a_place_for_a_new_prefix_the_iri_is_written_whole():
    text = f"#curie_map: {{s: '{S}', t: '{T}'}}\nsubject_id\tobject_id\ns:a\tt:x\n"
    new = onto("https://example.org/", "v2/a", **{"s/a": dead("v2/a")})
    assert written(text, old=onto(S, "a"), new=new).endswith("https://example.org/v2/a\tt:x\n")


def test_a_label_that_the_encoding_cannot_hold_makes_the_file_utf_8():
    text = f"source,source label,target,comment\n{S}renamed,renamed,{T}x,déjà vu à Genève\n"
    result = adapted(text.encode("cp1252"), new=onto(S, "kept a gone", renamed={"label": "α"}))
    assert alignment.write(result, "table") == text.replace(",renamed", ",α").encode("utf-8-sig")
    assert "now in UTF-8" in result.warnings[0]


def test_a_version_that_the_release_does_not_state_is_warned_of():
    result = adapted(BEFORE.encode(), new=replace(NEW, versions=()))
    assert result.warnings == (
        "the release states no new version, so the alignment's subject_source_version is still "
        "2023-01-01",
    )


def test_a_rows_own_version_changes_only_in_a_new_claim():
    text = f"subject_id,object_id,subject_source_version\n{S}kept,{T}w,2023-01-01\n{S}a,{T}x,"
    assert written(f"{text}2023-01-01") == text.replace(f"{S}a,", f"{S}b,") + "2024-05-31"


@pytest.mark.parametrize(
    ("label", "expected"),
    [("Rad", "Laufrad"), ("Wheel", "Wheel"), ("hoop", "hoop"), ("older", "wheel"), ("", "")],
    ids=["its language", "not renamed", "a synonym", "stale", "none"],
)
def test_a_renamed_terms_label_follows_in_its_language(label, expected):
    def version(german):
        wheel = Builder().entity(S + "a", "wheel", synonyms=["hoop"])
        return wheel.name(S + "a", german, Scope.LABEL, "de").build()

    text = f"subject_id,subject_label,object_id\n{S}a,{label},{T}x\n"
    (row,) = adapted(text.encode(), old=version("Rad"), new=version("Laufrad"))
    assert row.label1 == expected


def test_a_cardinality_changes_where_an_edit_makes_it_untrue():
    head = "subject_id,predicate_id,object_id,mapping_cardinality\n"
    related = f"{S}{{}},skos:relatedMatch,{T}{{}},{{}}\n".format
    before = related("gone", "w", "n:1") + related("kept", "w", "n:1") + related("a", "x", "1:1")
    before += related("b", "y", "1:1") + related("renamed", "z", "n:n")
    after = related("kept", "w", "1:1") + related("b", "x", "1:n") + related("b", "y", "1:n")
    assert written(head + before) == head + after + related("renamed", "z", "n:n")


XML = f"""<?xml version='1.0' encoding='iso-8859-1'?>
<!DOCTYPE rdf:RDF [ <!ENTITY s "{S}"> <!-- ] > --> ]>
<rdf:RDF xmlns='http://knowledgeweb.semanticweb.org/heterogeneity/alignment' xmlns:x='urn:x#'
  xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>
<Alignment> <!-- <Cell> by Zoë -->
%s
</Alignment></rdf:RDF>"""


def cell(one, two, measure="0.80", name="", more=""):
    return (
        f"  <map><Cell{name}>\n\t<entity1 rdf:resource='{one}' /><entity2 rdf:resource='{T}{two}'/>"
        f"\n\t<measure>{measure}</measure> <relation>=</relation>{more}\n  </Cell></map>"
    )


def test_only_the_edited_elements_of_alignment_xml_change():
    mine = "\n\t<x:author><![CDATA[<Zoë>]]></x:author>"
    kept = cell("&s;kept", "w", name=" rdf:about='#1'", more=mine)
    before = XML % "\n".join([cell("&s;a", "x", more=mine), cell("&s;gone", "y"), kept])
    after = XML % "\n".join([cell(S + "b", "x", "1.0"), kept, cell(S + "new", "z", "0.875")])
    result = adapted(before.encode("latin-1"), scores={"new=z": 0.875})
    assert alignment.write(result, "alignment").decode("latin-1") == after


def test_a_new_cell_has_nothing_of_the_curators_however_they_wrote_it():
    name = " rdf:about='#1' xmlns:y='urn:y#' y:by='Ann'"
    more = " <!-- by Ann --><author>Ann</author> <x:by x:name='Ann'/>\n<!-- twice -->"
    before = cell(S + "a", "x", "7", name, more).replace("<map>", "<map><!-- Ann's -->")
    after = cell(S + "b", "x", "1.0", " xmlns:y='urn:y#'")
    after += "\n" + cell(S + "new", "z", "0.875", " xmlns:y='urn:y#'")
    result = adapted((XML % before).encode("latin-1"), scores={"new=z": 0.875})
    assert alignment.write(result, "alignment").decode("latin-1") == XML % after


def test_our_own_xml_gets_its_labels_and_version():
    ours = alignment.write(alignment.read(Document("file", BEFORE.encode())), "alignment")
    ours = ours.replace(b'/s/renamed",', b'/s/kept",')
    result = adapted(ours)
    back = alignment.read(Document("file", alignment.write(result, "alignment")))
    assert result.amended is not None
    assert [(short(row), row.label1, "author_label" in row.metadata) for row in back] == [
        ("kept=w", "kept", True),
        ("b=x", 'the "b", new', False),
        ("renamed=z", "café", True),
    ]
    assert back.metadata["subject_source_version"] == "2024-05-31"


def test_xml_whose_cells_come_from_entities_is_written_anew():
    text = XML.replace("]>", f'<!ENTITY row "{cell(S + "a", "x")}"> ]>').replace(
        "rdf:resource", "resource"
    )
    result = adapted((text % "&row;").encode("latin-1"))
    assert [short(row) for row in result] == ["b=x"]
    assert result.warnings[0].startswith("the alignment is written anew")


def test_a_row_that_says_that_terms_differ_is_no_model_for_an_addition():
    text = f"subject_id,predicate_id,object_id\n{S}kept,skos:exactMatch,{T}w\n"
    text += "".join(f"{S}kept,owl:differentFrom,{T}{name}\n" for name in "xz")
    assert written(text, scores={"new=y": 0.9}) == f"{text}{S}new,skos:exactMatch,{T}y\n"


DATED = "#mapping_date: 2020-02-02\n#mapping_tool: theirs\nsubject_id\tpredicate_id\tobject_id"
KEPT_ROW = f"{S}kept\tskos:exactMatch\t{T}w"
DATED_FILE = f"{DATED}\n{KEPT_ROW}\n{S}a\tskos:exactMatch\t{T}x\n"


@pytest.mark.parametrize("column", ["", "\tmapping_date"], ids=["new column", "empty column"])
@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_the_headers_date_and_tool_do_not_cover_a_new_row(save, column):
    result = adapted(save(DATED_FILE.replace(DATED, DATED + column)), scores={"new=y": 0.9})
    own = f"\t{date.today()}\tontoweld\n"
    assert alignment.write(result, "sssom") == save(
        f"{DATED}\tmapping_date\tmapping_tool\n{KEPT_ROW}\n"
        f"{S}b\tskos:exactMatch\t{T}x{own}{S}new\tskos:exactMatch\t{T}y{own}"
    )
    assert "the header's mapping_tool is not true of the new rows" in result.warnings[-1]


def test_without_a_new_row_no_column_is_added():
    text = DATED_FILE.replace(f"{S}a", f"{S}gone")
    assert written(text) == f"{DATED}\n{KEPT_ROW}\n"


@pytest.mark.parametrize("format", ["json", "alignment"])
def test_in_a_file_that_is_written_anew_each_row_has_its_own_date(format):
    given = alignment.write(alignment.read(Document("file", DATED_FILE.encode())), format)
    own = alignment.read(Document("file", alignment.write(adapted(given), format)))
    back = alignment.read(Document("file", alignment.write(own, "sssom")))
    assert [(row.metadata["mapping_date"], row.metadata["mapping_tool"]) for row in back] == [
        ("2020-02-02", "theirs"),
        (str(date.today()), "ontoweld"),
    ]
