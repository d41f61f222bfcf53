import pytest

from ontoweld.errors import ParseError
from ontoweld.ontology import Link
from tests.ontology.samples import OBO, content, deprecated, links, load, names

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
        ("T:1,heart, left", "line 2: this row has more cells than the header"),
        ("1.23457E+11,heart", "line 2: a spreadsheet has rounded the id"),
        ('T:1,"hea', "line 2: broken table: a quotation mark is never closed"),
    ],
)
def test_an_ambiguous_row_is_an_error(rows, cause):
    with pytest.raises(ParseError, match=cause):
        load(f"id,label\n{rows}")


def test_a_table_without_the_header_says_which_columns_it_needs():
    with pytest.raises(ParseError, match="a table with the columns id and label"):
        load("T:1,heart\nT:2,lung\n")
