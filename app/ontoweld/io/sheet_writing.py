"""A sheet with new columns, as CSV or TSV. `workbook_writing` does the same for `.xlsx`."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ontoweld.io.sheets import Sheet
from ontoweld.progress import checked

Cell = str | float

_FORMULA = re.compile(r"\s*[=+@-]")
_HARMLESS = re.compile(r"\s*(?:[+-]+|[+-][$€£]?[\d.,]+(?:[eE][+-]?\d+)? ?[%$€£]?)\s*")
"""A signed number, and signs that stand alone, as for "none" or a test's result."""
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Additions:
    """What to write into a sheet. A cell that is there already is replaced."""

    columns: Sequence[int]
    headings: Sequence[str]
    """One for each of `columns`, like each of `rows`."""
    rows: Mapping[int, Sequence[Cell]]
    header: int
    """The row of the headings or, if the sheet has none, the row above which they go."""
    missing_headings: Sequence[str] | None = None
    """For a sheet without a header: the headings to give its own columns."""

    def widths(self) -> dict[int, int]:
        """The characters that each of the columns needs."""
        cells = zip(self.headings, *self.rows.values(), strict=True)
        lengths = (max(len(str(cell)) for cell in column) for column in cells)
        return dict(zip(self.columns, lengths, strict=True))


def merged(sheet: Sheet, additions: Additions) -> Iterator[list[Cell]]:
    """Every row with its new cells, all of one length."""
    width = max(max(additions.columns) + 1, *map(len, sheet.rows))

    def row(own: Sequence[str], new: Sequence[Cell]) -> list[Cell]:
        cells: list[Cell] = [*own, *[""] * (width - len(own))]
        for column, cell in zip(additions.columns, new, strict=False):
            cells[column] = cell
        return cells

    for number, own in enumerate(checked(sheet.rows)):
        if number == additions.header:
            if additions.missing_headings is None:
                yield row(own, additions.headings)
                continue
            yield row(additions.missing_headings, additions.headings)
        yield row(own, additions.rows.get(number, ()))


def write_text(sheet: Sheet, additions: Additions, *, tabs: bool) -> bytes:
    """TSV, or else CSV. A sheet that came with semicolons keeps them, and its decimal commas."""
    delimiter = "\t" if tabs else ";" if sheet.delimiter == ";" else ","
    own = (cell for row in sheet.rows[:_SAMPLE_ROWS] for cell in row)
    point = "," if sheet.delimiter == ";" and any(map(_DECIMAL_COMMA.fullmatch, own)) else "."
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [
            as_text(cell) if isinstance(cell, str) else f"{cell:g}".replace(".", point)
            for cell in cells
        ]
        for cells in merged(sheet, additions)
    )
    body = text.getvalue()
    hint = sheet.preamble.lstrip("\ufeff") if delimiter == sheet.delimiter else ""
    # Without the mark, Excel takes UTF-8 for the system's code page.
    marked = sheet.preamble.startswith("\ufeff") or not body.isascii()
    return ("\ufeff" * marked + hint + body).encode(errors="backslashreplace")


def as_text(cell: str) -> str:
    """With an apostrophe before a cell that a spreadsheet would run, and any other unchanged.

    >>> [as_text(cell) for cell in ("=1+1", "-ve", "-1,5", "++", "'=1+1")]
    ["'=1+1", "'-ve", '-1,5', '++', "'=1+1"]
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def without_apostrophe(cell: str) -> str:
    """The reverse of `as_text`."""
    return cell[1:] if cell[:1] == "'" and as_text(cell[1:]) == cell else cell
