import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from tests.annotation.sheets.samples import annotate, column, rows
from tests.io.sheets import SHEET, edited, workbook

MESSY = (
    'Visits in May,,\r\n\r\npatient,diagnosis,dose\r\n007,  fever ,1.50\r\n,,\r\n008,,-2\r\n'
    '009,"fracture, femur","two\r\nlines"\r\n010,fever\r\n'
)  # fmt: skip


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(("format", "delimiter"), [("table", ","), ("tsv", "\t")])
def test_every_row_and_cell_comes_back_with_the_answers_beside_it(format, delimiter):
    found = rows(annotate(MESSY.encode()).write(format), delimiter)
    assert [row[:3] for row in found] == [[*row, "", "", ""][:3] for row in rows(MESSY.encode())]
    assert [row[3] for row in found] == ["", "", "diagnosis_match_id", "S:1", "", "", "S:4", "S:1"]
    assert set(map(len, found)) == {10}


def test_a_list_gets_a_header_and_a_row_for_each_line():
    table = annotate(b"\npyrexia\n\ntax return\n").write()
    assert column(table, "term") == ["", "pyrexia", "", "tax return"]
    assert column(table, "term_match_status") == ["", "suggested", "", "unmapped"]
    assert rows(table)[2][1:3] + rows(table)[2][5:7] == ["S:1", "fever", "pyrexia", "the same name"]


def test_semicolons_and_decimal_commas_are_kept_and_excel_is_told_the_encoding():
    table = annotate("term;Größe\nfever;1,5".encode("cp1252")).write()
    assert table.startswith("\ufeffterm;Größe;".encode())
    assert 0.5 < float(rows(table, ";")[1][4].replace(".", "!").replace(",", ".")) <= 1


def test_no_text_becomes_a_formula():
    terms = ["=1+1", "+ve culture", "@SUM(A1)", "-", "-1.5"]
    found = annotate(terms)
    assert column(found.write(), "term") == ["'=1+1", "'+ve culture", "'@SUM(A1)", "-", "-1.5"]
    assert annotate(found.write()).write() == found.write()
    cells = opened(found.write("xlsx")).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(term, "s") for term in terms]


def test_a_vocabularys_label_is_no_formula_either():
    import ontoweld

    found = ontoweld.annotate(workbook(a=[["term"], ["fever"]]), b"id,label\nS:1,=fever")
    assert column(found.write(), "term_match_label") == ["'=fever"]
    assert opened(found.write("xlsx")).active["C2"].data_type == "s"


def test_a_new_workbook_has_numbers_only_where_no_cell_would_change():
    data = b"term,age,code,dose,card\nfever,30,12,1.5,1\nc<&\x0b,4.25,007,1.50,4000000000000002"
    sheet = opened(annotate(data).write("xlsx")).active
    assert [cell.value for cell in sheet[2][:6]] == ["fever", 30, "12", "1.5", "1", "S:1"]
    assert [cell.value for cell in sheet[3][1:5]] == [4.25, "007", "1.50", "4000000000000002"]
    assert (sheet["A1"].font.b, sheet.freeze_panes, sheet.auto_filter.ref) == (True, "A2", "A1:L3")


@pytest.fixture(scope="module")
def visits():
    body = [[(7, "000"), "fever", datetime.date(2024, 1, 2), "=A3*2"], [], [8, "cough"]]
    header = ["patient", "diagnosis", "day", "twice"]
    book = opened(workbook(Visits=[["May"], header, *body], Notes=[["=Visits!A3"]]))
    sheet = book["Visits"]
    sheet["D2"].font = openpyxl.styles.Font(bold=True)
    sheet.add_table(Table(displayName="Visits", ref="A2:D5"))
    sheet.column_dimensions.group("C", "Z", hidden=True)
    return edited(saved(book), lambda xml: xml.replace("A3*2</f><v></v>", "A3*2</f><v>14</v>"))


def test_a_workbook_keeps_its_cells_formulas_results_and_other_parts(visits):
    written = annotate(visits).write("xlsx")
    before, after = opened(visits)["Visits"], opened(written)["Visits"]
    for cell in (cell for row in before for cell in row):
        same = after[cell.coordinate]
        assert (same.value, same.number_format) == (cell.value, cell.number_format)
    assert opened(written, data_only=True)["Visits"]["D3"].value == 14
    assert [cell.value for cell in after["E"]] == [None, "diagnosis_match_id", "S:1", None, "S:2"]
    old, new = (zipfile.ZipFile(io.BytesIO(data)) for data in (visits, written))
    changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert sorted(changed) == ["xl/tables/table1.xml", SHEET]


def test_the_new_columns_are_visible_and_join_the_sheets_table(visits):
    sheet = opened(annotate(visits).write("xlsx"))["Visits"]
    table = sheet.tables["Visits"]
    assert (table.ref, table.autoFilter.ref) == ("A2:K5", "A2:K5")
    assert table.column_names == [cell.value for cell in sheet[2]]
    assert [sheet.column_dimensions[at].hidden for at in "CEKL"] == [True, False, False, True]
    assert sheet["E2"].font.b


def test_a_workbook_can_be_annotated_again_in_place(visits):
    book = opened(annotate(visits).write("xlsx"))
    book["Visits"]["H3"] = "rejected"
    sheet = opened(annotate(saved(book), threshold=0).write("xlsx"))["Visits"]
    assert (sheet["E3"].value, sheet["L2"].value, sheet["L3"].value) == (
        "S:5",
        "diagnosis_match_rejected",
        "S:1",
    )
    assert sheet.tables["Visits"].ref == "A2:L5"


@pytest.mark.parametrize(
    ("given", "first_columns", "warned"),
    [
        ([["fever"], ["cough"]], ["term", "fever", "cough"], False),
        ([[], ["fever", "=1+1"], ["cough", 3]], ["term", "fever", "cough"], False),
        ([["fever", "=B2"], ["cough", 3]], ["fever", "cough"], True),
    ],
)
def test_a_workbook_gets_a_header_unless_that_would_break_it(given, first_columns, warned):
    found = annotate(workbook(a=given))
    sheet = opened(found.write("xlsx")).active
    assert [cell.value for cell in sheet["A"]] == first_columns
    assert sheet.cell(len(first_columns), len(given[1]) + 1).value == "S:2"
    assert bool(found.warnings_in("xlsx")) == warned
    note = "Insert a header row: columns C to I are term_match_id, term_match_label,"
    assert (sheet["J1"].value or "").startswith(note) == warned
