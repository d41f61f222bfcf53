"""The one reader of tables: CSV, TSV and `.xlsx`, as spreadsheets save them.

It finds the rows and the header. What the columns mean is left to the caller.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from ontoweld import progress
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import compression

MAX_BYTES = 256 << 20
MAX_COLUMNS = 16_384  # as in Excel
TITLE_ROWS = 30
"""How far down the header is looked for, not counting comments."""
ERROR_VALUES = frozenset(("#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"))
"""What a spreadsheet shows for a formula that failed."""

DELIMITERS = "\t;|,"  # of two that fit equally well, the earlier is rarer within a cell
_SAMPLE_LINES = 50
_SAMPLE_LINE_LENGTH = 2500  # so that a whole sample is within the csv module's limit on a cell
HINT = re.compile(r'"?sep=([^"\n])"?(?=\n)')
_COMMENTS = re.compile(r'(?:(?:"?#[^\n]*+|[ \t,;]*+)(?:\n|\Z))*+')
_DECIMAL_COMMA = re.compile(r"(?<=[;|\t]\d),(?=\d)")
_UNTELLING = re.compile(
    rb"(?<![^\t\n,;])[\t-~]*[\t\n,;]"  # cells of plain ASCII
    rb"|(?<![^\t-@])(?:[\x80-\xff](?![^\t-@])|[\xb0\xb5](?=[A-Za-z]))"  # à or ± alone; °C, µm
)
_PLAIN_ASCII = b"\t\n\r" + bytes(range(32, 127))
_ENGLISH = b"the quick brown fox jumps over the lazy dog\n"
"""Enough English to tip "déjà vu" to Windows-1252, and too little to outweigh a Russian label."""
_MIN_CONFIDENCE = 0.02  # below this, chardet's guess for a generated table was nearly always wrong
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")

IsHeader = Callable[[list[str]], bool]
Warn = Callable[[str], None]


class Row(NamedTuple):
    line: int
    """Where it begins in the file, or its number in the sheet. Gaps are empty rows."""
    cells: list[str]
    """Stripped, and without empty cells at the end."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def with_cell(self, column: int, text: str) -> "Row":
        return Row(self.line, [*self.cells[:column], text, *self.cells[column + 1 :]])


@dataclass(frozen=True)
class Table:
    """Everything in a file or sheet, in its order."""

    above: list[str]
    """The lines above the header, as text: titles and `#` comments."""
    header: Row | None
    rows: list[Row]
    """All the rows below that are not empty."""
    delimiter: str
    """Empty for a sheet of a workbook."""
    quoted: bool = True
    """False for TSV in which a quotation mark is text like any other."""

    def body(self, field: str) -> list[Row]:
        """The rows without repeats of the header. One that is wider than the header is an error."""
        if self.header is None:
            return self.rows
        headings = list(map(key, self.header.cells))
        width = len(headings)
        if wide := next((row for row in self.rows if len(row.cells) > width), None):
            advice = ", or quote any cell that holds the separator" if self.delimiter else ""
            cause = f"the row has more cells than the header; name column {width + 1}{advice}"
            raise ParseError(cause, field, wide.line)
        # The last heading is never empty, and testing it first spares the others.
        last = self.header.cells[-1].casefold()
        return [
            row
            for row in self.rows
            if row.cells[-1].casefold() != last or list(map(key, row.cells)) != headings
        ]


def read(data: bytes, field: str, is_header: IsHeader, warn: Warn) -> Table:
    """The table in a file. Its header is the first row that `is_header` accepts, if there is one.

    >>> data = b'Parts;;\\nid;label;\\n;;\\nA1;"hub; front";'
    >>> table = read(data, "source", lambda cells: "id" in cells, print)
    >>> table.above, table.header.cells, table.rows
    (['Parts'], ['id', 'label'], [Row(line=4, cells=['A1', 'hub; front'])])
    """
    if compression.is_zip(data):
        return _read_workbook(data, field, is_header, warn)
    text, delimiter, start, _ = _layout(decode(data, field, warn), is_header)
    rows, quoted = _split(text[start:], text.count("\n", 0, start) + 1, delimiter, field)
    at = _find_header(rows, is_header)
    count = text.count("\n", 0, start) if at is None else rows[at].line - 1
    above = [_unpadded(line, delimiter) for line in islice(_lines(text), count)]
    return replace(_table(above, rows, at, delimiter), quoted=quoted)


def has_header(head: str, is_header: IsHeader) -> bool:
    """Whether a text that begins so has a header, which spares reading all of one that has not."""
    return _layout(head, is_header).has_header


def encoding_of(data: bytes, field: str) -> str:
    """The name of the encoding that a table is in."""
    import chardet

    # MODERN_WEB has Unicode and Windows' code pages. Among all that chardet knows, it takes short
    # Western tables for DOS and Mac ones.
    era, cells = chardet.EncodingEra.MODERN_WEB, _telling_cells(data)
    guess = chardet.detect(cells, encoding_era=era, max_bytes=len(cells) or 1, prefer_superset=True)
    if (encoding := guess["encoding"]) is None or guess["confidence"] < _MIN_CONFIDENCE:
        raise ParseError("it is not clear which encoding this text has; save it as UTF-8", field)
    return encoding


def decode(data: bytes, field: str, warn: Warn) -> str:
    """The text of a table, without a byte order mark."""
    if not data.translate(None, _PLAIN_ASCII):  # which spares loading chardet's models
        return data.decode()
    encoding = encoding_of(data, field)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise ParseError(f"the {encoding} text is truncated or damaged", field) from None
    if not encoding.lower().startswith("utf") and (found := re.search(r"[^\0-\x7f]", text)):
        sample = text[max(0, found.start() - 10) : found.end() + 10]
        warn(f"the text was read as {encoding}; if {sample!r} is garbled, save the file as UTF-8")
    return text


def key(heading: str) -> str:
    """A heading without its case, spaces and punctuation.

    >>> key("Source ID"), key("#source_id")
    ('sourceid', 'sourceid')
    """
    return re.sub(r"[\W_]", "", heading.casefold())


def is_comment(row: Row) -> bool:
    """`#Bell` beside other cells is no comment, but an entity of an ontology that has no base."""
    first = row.cells[0]
    return first[:1] == "#" and (len(row.cells) == 1 or bool(re.search(r"[:\s]", first)))


def check_identifiers(rows: Iterable[Row], column: int, field: str) -> None:
    """Refuse a column of identifiers that a spreadsheet has damaged."""
    for row in rows:
        cell = row.cell(column)
        if cell in ERROR_VALUES:
            cause = f"column {column + 1} holds the spreadsheet error {cell} in place of an id"
            raise ParseError(cause, field, row.line)
        if "E+" in cell and _ROUNDED.fullmatch(cell):
            cause = f"a spreadsheet has rounded the id {cell}; format column {column + 1} as text"
            raise ParseError(cause, field, row.line)


def _telling_cells(data: bytes) -> bytes:
    """The bytes that show a table's encoding, with a few English words in place of all the rest.

    A table's ids would outweigh its labels, and a sign that stands alone would be taken for a
    word of one letter.
    """
    if b"\0" in data:  # UTF-16 or UTF-32, which can't be cut between any two bytes
        return data
    first, *others = _UNTELLING.split(data)
    return b"".join([first, _ENGLISH, *dict.fromkeys(others)]) if others else first


def _table(above: list[str], rows: list[Row], header: int | None, delimiter: str) -> Table:
    if header is None:
        return Table(above, None, rows, delimiter)
    return Table(above, rows[header], rows[header + 1 :], delimiter)


def _find_header(rows: list[Row], is_header: IsHeader) -> int | None:
    """Its position. A comment is the header only if it is the first row and no other row is."""
    others = (at for at, row in enumerate(rows) if row.cells[0][:1] != "#" or row.cells[0] == "#")
    tried = [*islice(others, TITLE_ROWS), 0] if rows else []
    return next((at for at in tried if is_header(rows[at].cells)), None)


def _read_workbook(data: bytes, field: str, is_header: IsHeader, warn: Warn) -> Table:
    """The one visible sheet that has the header, or else the only one that is not empty."""
    from ontoweld.io import workbooks

    tables = {}
    for name, cells in workbooks.read(data, field, MAX_BYTES).items():
        rows = list(_rows(cells, field))
        comments = next((at for at, row in enumerate(rows) if not is_comment(row)), len(rows))
        at = _find_header(rows[comments:], is_header)
        top = comments + (at or 0)
        above = [""] * (rows[top - 1].line if top else 0)
        for row in rows[:top]:
            above[row.line - 1] = "\t".join(row.cells)
        if rows:
            tables[name] = _table(above, rows[top:], None if at is None else 0, "")
    chosen = [name for name, table in tables.items() if table.header] or list(tables)
    if not chosen:
        raise ParseError("the workbook is empty", field)
    if len(chosen) > 1:
        names = ", ".join(map(repr, chosen))
        cause = f"it is not clear which of the sheets {names:.200} to read; hide all but one"
        raise ParseError(cause, field)
    table = tables.pop(chosen[0])
    if tables:
        warn(f"sheets that were not read: {', '.join(tables):.200}")
    return table


class _Layout(NamedTuple):
    text: str
    """With `\\n` for every line break."""
    delimiter: str
    start: int
    """Where the rows begin, after the comments, whose quotation marks need not be balanced."""
    has_header: bool


def _layout(text: str, is_header: IsHeader) -> _Layout:
    """The delimiter is the one that shows a header or, without one, that most rows agree on."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    delimiters = DELIMITERS
    if hint := HINT.match(text):
        delimiters, text = hint[1], text[hint.end() :]
    start = comments.end() if (comments := _COMMENTS.match(text)) else 0
    sample = _sample(text, start)
    ranked = sorted(delimiters, key=lambda each: _agreement(sample, each), reverse=True)
    # A header may look like the last comment: `#id,label`, or `#` over a column of row numbers.
    last_comment = text.rfind("\n", 0, len(text[:start].rstrip(" \t,;\n"))) + 1
    last_line = text[last_comment:start].partition("\n")[0][:_SAMPLE_LINE_LENGTH]
    for begin, lines in ((start, sample[:TITLE_ROWS]), (last_comment, [last_line])):
        for delimiter in ranked:
            if any(is_header(list(map(str.strip, cells))) for cells in _loosely(lines, delimiter)):
                return _Layout(text, delimiter, begin, has_header=True)
    return _Layout(text, ranked[0], start, has_header=False)


def _lines(text: str, start: int = 0) -> Iterator[str]:
    return (line[0] for line in re.compile(r".*\n|.+").finditer(text, start))


def _sample(text: str, start: int) -> list[str]:
    """The first lines that are neither empty nor comments."""
    lines = (line for line in _lines(text, start) if line.lstrip(' \t,;"\n')[:1] not in ("", "#"))
    return [line[:_SAMPLE_LINE_LENGTH] for line in islice(lines, _SAMPLE_LINES)]


def _loosely(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _agreement(sample: list[str], delimiter: str) -> int:
    """How many lines this delimiter splits into the same number of cells."""
    lines = (_DECIMAL_COMMA.sub(".", line) for line in sample)
    widths = Counter(map(len, _loosely(lines, delimiter)))
    del widths[0], widths[1]
    # A tab is never part of a cell, so rows with one agree however ragged they are.
    return widths.total() if delimiter == "\t" else max(widths.values(), default=0)


def _unpadded(line: str, delimiter: str) -> str:
    """A line of text without the empty cells and quotation marks that a spreadsheet adds."""
    line = line.rstrip("\n" + delimiter)
    return line[1:].removesuffix('"').replace('""', '"') if line[:1] == '"' else line


def _split(text: str, line: int, delimiter: str, field: str) -> tuple[list[Row], bool]:
    """The rows, and whether quotation marks were read as such."""
    try:
        return list(_rows(parse(text, line, delimiter, field, quoted=True), field)), True
    except ParseError as error:
        # Programs write TSV without quoting, so a cell may begin with a quotation mark.
        if delimiter == "\t" and "expected after" in error.cause:
            return list(_rows(parse(text, line, delimiter, field, quoted=False), field)), False
        raise


def parse(
    text: str, first_line: int, delimiter: str, field: str, *, quoted: bool, spaced: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. If `spaced`, the spaces after a delimiter are dropped."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=spaced,
        strict=True,
    )
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        cause = str(error)
        if cause.startswith("field larger"):
            cause = f"a cell has more than {csv.field_size_limit():,} characters"
            if first_line + reader.line_num - 1 == line:
                raise LimitError(cause, field, line) from None
            cause = f"a quotation mark is never closed, or {cause}"
        elif cause.startswith("unexpected end"):
            cause = "a quotation mark is never closed, or the file is truncated"
        raise ParseError(f"broken table: {cause}", field, line) from None


def _rows(numbered: Iterable[tuple[int, list[str]]], field: str) -> Iterator[Row]:
    for number, (line, raw) in enumerate(numbered):
        if number % 4096 == 0:
            progress.checkpoint()
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise LimitError(f"the table has more than {MAX_COLUMNS:,} columns", field, line)
        if cells:
            yield Row(line, cells)
