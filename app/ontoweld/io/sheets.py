"""A user's sheet exactly as it is, so that it can be handed back with more columns.

`tables` gives a file's meaning, and drops blanks and spaces on the way. This keeps every row and
cell. It also takes a text file of lines, whose commas part nothing.
"""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

from ontoweld.errors import LimitError, ParseError
from ontoweld.io import compression, tables
from ontoweld.progress import checked

MAX_CELLS = 100_000_000
"""Rows times the widest row: what a ragged sheet comes to once it is written as a rectangle."""

_NO_DELIMITER = "\0"  # for a list, since the csv module needs one
_SAMPLE_LINES, _SAMPLE_LINE_LENGTH, _HEADINGS_TRIED = 80, 120_000, 100
_MOST = 0.6  # of the lines. Titles and totals are the rest of a short table.
_LINE = re.compile(r"[^\r\n]+")
_NUMBERS = re.compile(r"[\W\d]+")
_WORD = re.compile(r"[^\W\d_]{3}")

HeadingStrength = Callable[[str], int]
"""2 for a cell that can only be a heading, 1 for one that may be, and 0 for any other."""


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[Sequence[str]]
    """Every row, the blank ones too. Row and column numbers start at 0."""
    delimiter: str = ""
    """Empty for a list, and for a sheet of a workbook."""
    preamble: str = ""
    """What stood before a text file's first row: a byte order mark, or Excel's `sep=;` line."""
    workbook: bytes = b""
    """The `.xlsx` file that it is in, under `name`."""
    name: str = ""
    bold: Collection[int] = ()
    """Those of the first rows that are all in bold type."""
    unsolved: Collection[tuple[int, int]] = ()
    """The row and column of each formula without a stored result. Its cell holds the formula."""

    def cell(self, row: int, column: int) -> str:
        """Its text, as `plain` gives it."""
        cells = self.rows[row]
        return plain(cells[column]) if column < len(cells) else ""

    def filled(self, row: int) -> dict[int, str]:
        """The cells of a row that hold something, by column."""
        return {at: self.cell(row, at) for at, cell in enumerate(self.rows[row]) if cell.strip()}


def read(data: bytes, field: str, strength: HeadingStrength, warn: tables.Warn) -> list[Sheet]:
    """The one sheet of a text file, or each visible one of a workbook that is not empty.

    >>> read(b"fracture, femur\\n\\n007", "source", lambda _: 0, print)[0].rows
    [['fracture, femur'], [], ['007']]
    """
    if compression.is_zip(data):
        found = _read_workbook(data, field)
    else:
        found = [_read_text(data, field, strength, warn)]
    for sheet in found:
        width = max(map(len, sheet.rows), default=0)
        if width > tables.MAX_COLUMNS or width * len(sheet.rows) > MAX_CELLS:
            cause = f"has more than {tables.MAX_COLUMNS:,} columns, or {MAX_CELLS:,} cells"
            raise LimitError(f"the sheet {cause}", field)
    return found


def plain(text: str) -> str:
    """With single spaces between the words and none around them, and with composed accents."""
    return normalize("NFC", " ".join(text.split()))


def column_letters(column: int) -> str:
    """
    >>> column_letters(0), column_letters(26)
    ('A', 'AA')
    """
    more, last = divmod(column, 26)
    return (column_letters(more - 1) if more else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """The reverse of `column_letters`."""
    return sum(26**at * (ord(each) - ord("A") + 1) for at, each in enumerate(letters[::-1])) - 1


def _read_workbook(data: bytes, field: str) -> list[Sheet]:
    from ontoweld.io import workbooks

    notes, found = workbooks.Notes(), []
    for name, numbered in workbooks.read(data, field, tables.MAX_BYTES, notes).items():
        rows: list[Sequence[str]] = [()] * numbered[-1][0]
        for number, cells in numbered:
            while not cells[-1]:
                cells.pop()
            rows[number - 1] = cells
        bold, unsolved = notes.bold[name], notes.unsolved[name]
        found.append(Sheet(rows, workbook=data, name=name, bold=bold, unsolved=unsolved))
    if not found:
        raise ParseError("the workbook is empty", field)
    return found


def _read_text(data: bytes, field: str, strength: HeadingStrength, warn: tables.Warn) -> Sheet:
    text = tables.decode(data, field, warn)
    preamble = "\ufeff" * data.startswith(codecs.BOM_UTF8)
    lines = (line[0][:_SAMPLE_LINE_LENGTH] for line in _LINE.finditer(text))
    sample = list(islice((line for line in lines if line.strip(" \t,;")), _SAMPLE_LINES))
    if not sample:
        raise ParseError("the file has only empty cells", field)
    if sample[0].startswith("```"):
        raise ParseError("the file begins with a Markdown fence; remove the lines with ```", field)
    if hint := tables.HINT.match(sample[0] + "\n"):
        delimiter, preamble = hint[1], f"{preamble}sep={hint[1]}\r\n"
        text = re.sub(r".*?(\r\n|\r|\n|\Z)", "", text, count=1)
    else:
        delimiter = _delimiter(sample, strength)

    def split(*, quoted: bool) -> list[list[str]]:
        # A space after the delimiter belongs to the cell, unless quoted cells are set off by one.
        spaced = bool(delimiter) and any(f'{delimiter} "' in line for line in sample)
        parsed = tables.parse(
            text, 1, delimiter or _NO_DELIMITER, field, quoted=quoted, spaced=spaced
        )
        return [cells for _, cells in checked(parsed)]

    try:
        return Sheet(split(quoted=True), delimiter, preamble)
    except ParseError as error:
        # Lists and TSV are mostly written without quoting, so a quotation mark may be just that.
        if delimiter and not (delimiter == "\t" and "expected after" in error.cause):
            raise
        return Sheet(split(quoted=False), delimiter, preamble)


def _delimiter(sample: list[str], strength: HeadingStrength) -> str:
    """The one that shows a header or parts most lines alike; empty for a list."""
    evidence = {each: _evidence(sample, each, strength) for each in tables.DELIMITERS}
    best = max(evidence, key=evidence.__getitem__)
    return best if any(evidence[best]) else ""


def _evidence(sample: list[str], delimiter: str, strength: HeadingStrength) -> tuple[int, int]:
    """How surely this delimiter shows a header, and the number of lines that it parts alike.

    In "fracture, femur" and "1,2-diol" a comma is punctuation, so such lines prove nothing.
    """
    mark = re.escape(delimiter)
    tight = re.compile(r"\S *\t" if delimiter == "\t" else rf"(?<!\d){mark}(?! )|{mark}(?![ \d])")
    reader, start = csv.reader(sample, delimiter=delimiter, skipinitialspace=True), 0
    rows, parted = [], []
    with suppress(csv.Error):
        for cells in reader:  # A quoted cell may run over several lines.
            line, start = " ".join(sample[start : reader.line_num]), reader.line_num
            shown = tight.search(line) or _NUMBERS.fullmatch(line)
            rows.append(cells)
            parted.append(len(cells) > 1 and bool(shown or _has_code(line, cells, delimiter)))
    header = 0
    for at, cells in enumerate(rows[: tables.TITLE_ROWS]):
        below = [len(each) > 1 for each in rows[at + 1 :]]
        supported = bool(below) and 2 * sum(below) >= len(below)
        found = max(map(strength, cells[:_HEADINGS_TRIED])) if len(cells) > 1 else 0
        if (found + parted[at] >= 2 and supported) or (found == 2 and parted[at] and not at):
            header = max(header, found)
    widths = Counter(len(cells) for cells, yes in zip(rows, parted, strict=True) if yes)
    # A tab is never part of a cell, so rows with one agree however ragged they are.
    alike = widths.total() if delimiter == "\t" else max(widths.values(), default=0)
    # One line with one comma is an inverted term sooner than a table.
    is_telling = alike > 1 or delimiter == "\t" or max(widths, default=0) > 2
    enough = is_telling and alike >= _MOST * len(rows)
    return header, alike if enough or header else 0


def _has_code(line: str, cells: list[str], delimiter: str) -> bool:
    """Whether a line begins with a code, as "17, fever" does."""
    first = cells[0]
    is_code = any(map(str.isdigit, first)) and " " not in first and not _WORD.search(first)
    return is_code and line.startswith(f"{first}{delimiter} ")
