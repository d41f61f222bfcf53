import csv

import pytest

from ontoweld.errors import LimitError, ParseError
from ontoweld.ontology import Link
from ontoweld.settings import Settings
from tests.io.sheets import workbook
from tests.ontology.samples import OBO, content, deprecated, links, load, names, zipped

CLEAN = 'id,label,synonyms,parents\nT:1,organ,,\nT:2,"cœur, left",cor|ticker,T:1\n'


def test_id_label_synonyms_and_parents():
    ontology = load(CLEAN)
    assert (ontology.iris, ontology.prefixes) == ([OBO + "T_1", OBO + "T_2"], {"T": OBO + "T_"})
    assert names(ontology, "T_2") == ["LABEL cœur, left", "EXACT cor", "EXACT ticker"]
    assert (links(ontology, Link.PARENT), ontology.warnings) == ({("T_2", "T_1")}, ())


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        "My terms,,,\nMay 2024,,,\n,,,\n" + CLEAN + ",,,\nTotal: 2 terms,,,\n",
        CLEAN + "ID,Label,Synonyms,Parents\n",
        "sep=;\nClass ID;Preferred Label;Synonym(s);Parent\n"
        'T:1;organ\nT:2;cœur, left;"cor; ticker";organ',
        "Parent_ID\tName\tID\tSynonym 1\tSynonym 2\n"
        "\torgan\tT:1\nT:1\tcœur, left\t T:2 \tcor\tticker\n",
        CLEAN + "Total\n",
        "#" + CLEAN + "# checked in May, by Ann\n",
        pytest.param(workbook(terms=csv.reader(CLEAN.splitlines())), id="xlsx"),
        'id,label,synonym,is_a\nT:1,organ\nT:2,"cœur, left",cor,T:1\nT:2,,ticker\n',
    ],
)
def test_a_table_as_people_keep_it_gives_the_same_ontology(saved):
    assert content(load(saved)) == content(load(CLEAN))


def test_further_columns_and_languages():
    ontology = load(
        "code,label@en,label (de),abbreviation,definition,obsolete,owner\n"
        "007,heart,Herz,H,A pump; a muscle.,no,Ann\n008,old,,,,TRUE,\n"
    )
    assert ontology.iris == ["007", "008"]
    assert names(ontology, "007") == ["LABEL heart@en", "LABEL Herz@de", "ABBREVIATION H"]
    assert (ontology.definitions[0], deprecated(ontology)) == ("A pump; a muscle.", {"008"})
    assert ontology.warnings[0] == "columns that were not read: owner"


def test_an_unknown_or_ambiguous_parent_is_reported():
    ontology = load("id,label,parent\nT:1,bank\nT:2,bank\nT:3,branch,bank\n")
    assert links(ontology, Link.PARENT) == set()
    assert ontology.warnings == ("line 4 refers to 'bank', which is no single term",)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("T:1,heart, left", "line 2: the row has more cells than the header"),
        ("1.23457E+11,heart", "line 2: a spreadsheet has rounded the id"),
        ("#REF!,heart", "line 2: column 1 holds the spreadsheet error #REF!"),
        ('T:1,"hea', "line 2: broken table: a quotation mark is never closed"),
    ],
)
def test_an_ambiguous_row_is_an_error(rows, cause):
    with pytest.raises(ParseError, match=cause):
        load(f"id,label\n{rows}")


def test_a_table_without_the_header_says_which_columns_it_needs():
    with pytest.raises(ParseError, match="a table with the columns id and label"):
        load("T:1,heart\nT:2,lung\n")


def test_a_term_whose_id_is_a_heading_is_kept():
    assert load("id,label\nIA,Iowa\nID,Idaho\nid,label\n").labels == ["Iowa", "Idaho"]


@pytest.mark.parametrize(
    ("heading", "of_wheel", "of_spoke"),
    [
        ("Parent code", "100", "1"),
        ("Broader code", "100.0", "1.0"),
        ("Parent ID", "1", "2"),
        ("Parent name", "Part", "wheel"),
        ("Parent", "100", "1"),  # only the codes have both
        ("Parent code", "part", "1"),
    ],
)
def test_a_parent_is_found_in_the_column_that_is_meant(heading, of_wheel, of_spoke):
    ontology = load(
        f"ID,Code,Name,{heading}\n1,100,part,\n2,1,wheel,{of_wheel}\n3,2,spoke,{of_spoke}\n"
    )
    assert links(ontology, Link.PARENT) == {("2", "1"), ("3", "2")}


def test_a_notation_is_a_code():
    ontology = load("ID,Notation,Name,Parent notation\n1,100,part,\n2,1,wheel,100\n3,2,spoke,1\n")
    assert links(ontology, Link.PARENT) == {("2", "1"), ("3", "2")}


def test_a_parents_name_beside_its_id_is_not_read():
    ontology = load("id,label,parent id,parent name\n1,bank\n2,bank\n3,branch,2,bank\n")
    assert links(ontology, Link.PARENT) == {("3", "2")}
    assert ontology.warnings[:-1] == ("columns that were not read: parent name",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "ID,Code,Name,Parent\n1,2,part,\n2,1,wheel,\n3,3,spoke,1\n",
            "line 4: the column 'Parent' is ambiguous: '1' is one term's 'ID' and another's 'Code'",
        ),
        ("id,id_de,label\nA1,B1,hub\n", "either of the columns 'id' and 'id_de'"),
        ("id 1,id 2,label\nA1,B1,hub\n", "either of the columns 'id 1' and 'id 2'"),
    ],
)
def test_a_column_with_two_readings_is_named(text, cause):
    with pytest.raises(ParseError, match=cause):
        load(text)


def test_a_failed_formula_is_no_name():
    ontology = load("id,label,synonyms\nT:1,hub,#N/A\n")
    assert names(ontology, "T_1") == ["LABEL hub"]
    assert ontology.warnings == ("line 2 holds the spreadsheet error #N/A, which was left out",)


def test_a_broken_table_in_a_zip_matters_only_without_an_ontology_beside_it():
    files = {"a.xlsx": workbook(one=[["a"]], two=[["b"]]), "b.csv": CLEAN}
    with pytest.raises(ParseError, match=r"in a\.xlsx: it is not clear which of the sheets"):
        load(zipped(files))
    assert load(zipped(files | {"c.obo": "[Term]\nid: T:9\nname: hub\n"})).labels == ["hub"]


def test_too_many_terms_are_refused_before_all_are_declared(monkeypatch):
    declared = []
    monkeypatch.setattr(
        "ontoweld.ontology.syntaxes.table.expand", lambda name, _: declared.append(name) or name
    )
    text = "id,label\n" + "".join(f"X:{n},part {n}\n" for n in range(30_000))
    with pytest.raises(LimitError, match="ONTOWELD_MAX_ENTITIES"):
        load(text, settings=Settings(max_entities=10))
    assert 10 < len(declared) < 10_000
