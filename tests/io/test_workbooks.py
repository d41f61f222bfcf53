import datetime
import gzip
import re

import pytest

from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables, workbooks
from ontoweld.settings import Settings
from tests.io.sheets import edited, workbook
from tests.io.test_tables import cells, read
from tests.ontology.samples import load, zipped

HEADER = ["id", "label"]
PLAIN = workbook(terms=[HEADER, ["A1", "hub"]])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.0, "1"),
        (123456789012345, "123456789012345"),
        (0.1 + 0.2, "0.3"),
        ((7, "000"), "007"),
        ((250, "0.00"), "250.00"),
        ((0.756, "0.0"), "0.756"),
        ((0.85, "0%"), "0.85"),
        ("007", "007"),
        (True, "TRUE"),
        (datetime.date(2024, 1, 2), "2024-01-02"),
        (" β-actin_x000D_\nB ", "β-actin\nB"),
    ],
)
def test_a_cell_is_the_text_that_was_typed(value, text):
    assert cells(workbook(terms=[HEADER, ["A1", value]])) == [["A1", text]]


def test_rows_keep_their_numbers_and_columns():
    table = read(workbook(terms=[["Parts"], [], [None, *HEADER], [], [None, "A1", "hub", None]]))
    assert (table.above, table.header.line) == (["Parts"], 3)
    assert table.rows == [(5, ["", "A1", "hub"])]


def test_the_sheet_with_the_header_is_read_and_the_others_are_named():
    sheets = {"about": [["Our parts"]], "empty": [], "old": [HEADER], "new": [HEADER, [1, "hub"]]}
    warnings = []
    assert read(workbook(hidden=["old"], **sheets), warnings).rows == [(2, ["1", "hub"])]
    assert warnings == ["sheets that were not read: about"]
    with pytest.raises(ParseError, match="which of the sheets 'old', 'new' to read"):
        read(workbook(**sheets))


def test_a_formula_gives_its_stored_result_and_is_refused_without_one():
    data = workbook(terms=[HEADER, ["A1", "hub"], ["=6+1", "rim"]])
    with pytest.raises(ParseError, match=r"formula in cell A3 of the sheet 'terms' has no stored"):
        read(data)
    saved = edited(data, lambda xml: re.sub("<v ?/>|<v></v>", "<v>7</v>", xml))
    assert cells(saved) == [["A1", "hub"], ["7", "rim"]]


def test_a_sheet_that_states_too_small_a_size_is_read_whole():
    assert cells(edited(PLAIN, lambda xml: xml.replace("A1:B2", "A1:A1"))) == [["A1", "hub"]]


def test_an_id_with_more_digits_than_a_spreadsheet_keeps_is_refused():
    with pytest.raises(ParseError, match="line 2: a spreadsheet has rounded the id"):
        load(workbook(terms=[HEADER, [900000000000207008, "hub"]]))


@pytest.mark.parametrize(
    "data", [PLAIN, gzip.compress(PLAIN), zipped({"a.xlsx": PLAIN})], ids=["plain", "gzip", "zip"]
)
def test_a_workbook_may_be_compressed_again(data):
    assert load(data).labels == ["hub"]


@pytest.mark.parametrize(
    ("old", "new", "error", "cause"),
    [
        ("</sheetData>", "", ParseError, "broken workbook: in xl/worksheets/sheet1.xml"),
        ('r="B2"', 'r="?"', ParseError, "broken workbook"),
        ("<worksheet", '<!DOCTYPE x [<!ENTITY a "b">]><worksheet', ParseError, "has a DOCTYPE"),
        ('<row r="2"', '<row r="99999999999"', LimitError, "more than 1,000 rows"),
        ("</row>", "<c/>" * 2000 + "</row>", LimitError, "1,000 outside its finished rows"),
        ("</row>", "</row>" + "<row/>" * 3000, LimitError, "more than 5,000 XML elements"),
        ("</row>", "</row>" + " " * 200_000, LimitError, "more than 100,000 bytes once expanded"),
        ('r="B2"', 'r="XFD2"', LimitError, "the workbook's cells hold over"),
    ],
    ids=range(8),
)
def test_a_damaged_or_oversized_workbook_is_refused(monkeypatch, old, new, error, cause):
    for name, value in {"ROWS": 1000, "HELD_ELEMENTS": 1000, "ELEMENTS": 5000}.items():
        monkeypatch.setattr(workbooks, f"MAX_{name}", value)
    monkeypatch.setattr(tables, "MAX_BYTES", 100_000)
    with pytest.raises(error, match=cause):
        read(edited(PLAIN, lambda xml: xml.replace(old, new)))


def test_the_operators_limit_on_expanded_bytes_holds_for_a_workbook():
    with pytest.raises(LimitError, match="ONTOWELD_MAX_EXPANDED_BYTES"):
        load(PLAIN, Settings(max_expanded_bytes=len(PLAIN) + 1))
