import gzip
import io

import openpyxl
import pytest

from ontoweld.annotation.sheets import terms
from ontoweld.errors import InputError, LimitError
from ontoweld.io.documents import Document
from ontoweld.options import Options
from ontoweld.settings import Settings
from tests.io.sheets import workbook
from tests.ontology.samples import zipped


def read(data, settings=None, **options):
    settings = settings or Settings()
    data = data.encode() if isinstance(data, str) else data
    content = terms.table_bytes(Document("source", data), settings)
    return terms.from_file(content, "source", Options(**options), settings)


def texts(data, **options):
    found = read(data, **options)
    return [found.names[term][0] for term in found.of_row.values()]


@pytest.mark.parametrize(
    "lines",
    [
        ["fever"],
        ["diagnosis"],
        ["fracture, femur", "ulcer, gastric"],
        ["disease, Crohn's", "fracture, femur"],
        ["FRACTURE,FEMUR", "fever", "cough"],
        ["fever; cough", "pain; chest"],
        ["1,2-dichloroethane", "1,3-butadiene"],
        ["blood test", "heart condition", "fever"],
        ["fever", "cough", "disease", "rash"],
        ['"sunburn" rash', '"5 inch'],
        ["#NOF", "fever"],
        ["[absent]", "fever"],
        ['["a" wave]', "fever"],
        ["<5 years", "fever"],
        ["007", "=1+1"],
    ],
)
def test_each_line_of_a_list_is_one_term(lines):
    assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "data",
    [
        "term\nfever\ncough",
        "Lab test\r\nfever\r\n\r\n  cough \r\n",
        "raw_wording\rfever\rcough",
        '"fever"\n"cough"',
        "# exported today\nfever\ncough",
        "Clinic export\n\nDiagnosis\nfever\ncough",
        '["fever", null, "cough"]',
        "patient,diagnosis,age\nP-1,fever,30\nP-2,cough,41",
        "Nr;Wortlaut;Wert\n1;fever;1,5\n2;cough;2,5",
        "sep=;\nid;term\n1;fever\n2;cough",
        "id, term\n1, fever\n2, cough",
        'id, term\n1, "fever"\n2, "cough"',
        "1,fever\n2,cough",
        "17, fever\n18, cough",
        "fever\t3\ncough\t4\tx",
        "fever,\ncough,",
        "fever,n/a,-\ncough,3,4",
        "ward|term\neast|fever\nwest|cough",
        "Visits,,\nPrinted:,2024-01-02,\n,,\nday,complaint,sex\n1,fever,F\n2,cough,M",
        "Visits\ncomplaint,notes\nfever,\ncough,\n,",
        'Nr,Wortlaut,Zeiten\n1,fever,"8\n12\n16"\n2,cough,"9\n13\n17"',
        "\n".join(word + ",1.5" * 900 for word in ("fever", "cough")),
        "Wortlaut" + ",x10" * 900 + "\nfever" + ",1" * 900 + "\ncough" + ",22222" * 900,
        "Details,,Values\norder,part,quantity\n1,fever,1\n2,cough,2",
        "id,term\n1,fever\nid,term\n2,cough\n3,#N/A",
        "id,name,definition\n1,fever,a high temperature\n2,cough,a sudden noise",
        "id\tlabel@en\tlabel@de\n1\tfever\tFieber\n2\tcough\tHusten",
        "term\nfever\ncough".encode("utf-16"),
        gzip.compress(b"fever\ncough"),
        zipped({"terms.txt": b"fever\ncough"}),
        workbook(a=[["fever"], [], ["cough"]]),
        workbook(
            a=[["Visits"], [], ["n", "Wortlaut", "sum"], [1, "fever", "=A4"], [2, "cough", 3]]
        ),
        workbook(notes=[["Read me"]], data=[["term"], ["fever"], ["cough"]]),
    ],
    ids=lambda data: repr(data)[:40],
)
def test_the_terms_are_found_in_files_as_people_save_them(data):
    assert texts(data) == ["fever", "cough"]


def test_accents_are_the_same_however_they_are_encoded():
    assert read("Me\u0301nie\u0300re\nMénière").names == [["Ménière"]]


def test_a_bold_first_row_is_a_header():
    book = openpyxl.load_workbook(io.BytesIO(workbook(a=[["What they said"], ["fever"]])))
    book.active["A1"].font = openpyxl.styles.Font(bold=True)
    book.save(saved := io.BytesIO())
    assert texts(saved.getvalue()) == ["fever"]


def test_the_option_header_overrules_the_cells():
    assert texts("What they said\nfever", header=True) == ["fever"]
    assert texts("disease\nfever", header=False) == ["disease", "fever"]


TWO = "n,First words,Second words\n1,fever,rash\n2,cough,itch"


@pytest.mark.parametrize("column", ["Second words", "second_words", "C", "c", "3", 3])
def test_a_column_is_named_by_heading_letter_or_number(column):
    assert texts(TWO, column=column) == ["rash", "itch"]


SHEETS = workbook(May=[["term"], ["fever"]], June=[["term"], ["cough"]])


def test_a_sheet_is_named_in_any_case():
    assert texts(SHEETS, sheet="june") == ["cough"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TWO, {}, "columns 'First words', 'Second words'; name one with the option column"),
        ("id,name,diagnosis\n1,Ann Lee,fever", {}, "columns 'name', 'diagnosis'"),
        ("fever\trash\ncough\titch", {}, "columns A ('fever', ...), B ('rash', ...)"),
        (TWO, {"column": "third"}, "no column 'third'; there are 'n', 'First words', 'Second"),
        ("term,term\nfever,rash", {"column": "term"}, "the columns A and B have this heading"),
        (SHEETS, {}, "sheets 'May', 'June'; name one with the option sheet"),
        (SHEETS, {"sheet": "July"}, "there are 'May', 'June'"),
        ("id,term\n1,fever\n2,fracture, femur", {}, "line 3: the row has more cells"),
        ('id,term\n1,"fever\n2,cough', {}, "never closed"),
        ("id,term\n", {}, "no terms in the column 'term'"),
        (",,\n,,", {}, "only empty cells"),
        ("```csv\nfever\n```", {}, "Markdown fence"),
        ("order,quantity\n41,1\n42,2", {}, "columns 'order', 'quantity'"),
        ("[]", {}, "no terms"),
        (workbook(a=[["term"], ["=B1"]]), {}, "cell A2 of the sheet 'a' has no stored result"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unclear_sheet_is_refused_with_the_choices(data, options, message):
    with pytest.raises(InputError) as refusal:
        read(data, **options)
    assert message in str(refusal.value)


def test_rows_count_against_the_limit_on_entities():
    with pytest.raises(LimitError, match="ONTOWELD_MAX_ENTITIES"):
        read("a\nb\nc", Settings(max_entities=2))


def test_a_term_goes_by_its_id_or_else_by_its_text():
    found = read("id,label,synonyms\nT:1,fever,pyrexia|ague\n17,fever,\n,dry  cough,\n,dry cough,")
    assert list(zip(found.iris, found.names, strict=True)) == [
        ("http://purl.obolibrary.org/obo/T_1", ["fever", "pyrexia", "ague"]),
        ("17", ["fever"]),
        ("urn:ontoweld:term:dry%20cough", ["dry cough"]),
    ]


@pytest.mark.parametrize("heading", ["id", "patient id"])
def test_ids_that_are_not_the_terms_own_are_passed_over(heading):
    found = read(f"{heading},term\n1,fever\n1,cough\n2,fever")
    assert found.iris == ["urn:ontoweld:term:fever", "urn:ontoweld:term:cough"]


def test_an_ontology_is_not_taken_for_a_list(examples):
    for name in ("source.ttl", "target.owl"):
        assert terms.table_bytes(Document("source", examples / name), Settings()) is None


@pytest.mark.parametrize("lines", [["preterm", "term", "post-term"], ["fever", "ID", "cough"]])
def test_a_term_that_could_be_a_heading_does_not_cut_off_those_above_it(lines):
    assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize("header", [None, False])
def test_a_first_row_with_gaps_is_no_title(header):
    assert texts("fever\t\ncough\t3\nrash\t4", header=header) == ["fever", "cough", "rash"]


def test_a_remark_beside_the_table_is_no_rival_column():
    book = workbook(a=[["Diagnosis", "age"], ["fever", 3, None, "ask the ward"], ["cough", 4]])
    assert texts(book) == ["fever", "cough"]
