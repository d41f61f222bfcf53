"""Small workbooks."""

import io
import zipfile

import openpyxl

from tests.ontology.samples import zipped

SHEET = "xl/worksheets/sheet1.xml"


def workbook(hidden=(), **sheets):
    """An `.xlsx` file from each sheet's rows. A cell is a value, or one with its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, None)
                made = sheet.cell(line, column, value)
                made.number_format = number_format or made.number_format
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def edited(data, change, part=SHEET):
    """The workbook, with `change` applied to the XML of one part."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    files = {name: archive.read(name).decode() for name in archive.namelist()}
    changed = change(files[part])
    assert changed != files[part]
    return zipped(files | {part: changed})
