"""CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ontoweld import progress
from ontoweld.errors import ParseError

# What spreadsheets write. Left to choose among all code pages, detection misreads short tables.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_DELIMITERS = "\t,;|"
_SAMPLE_LINES = 50


class Row(NamedTuple):
    line: int
    cells: list[str]


def decode(data: bytes, field: str) -> str:
    """The text of a table, without a byte order mark."""
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if best is None:
        raise ParseError("the text's encoding is unknown; save it as UTF-8", field)
    return str(best).removeprefix("\ufeff")


def rows(text: str, field: str) -> list[Row]:
    """The rows that are not empty, each cell stripped, without empty cells at the end.

    Title rows and `#` comments are rows too: the caller knows its header.

    >>> rows('id;label;\\r\\n;;\\r\\nA1;"heart; left";\\r\\n', "source")
    [Row(line=1, cells=['id', 'label']), Row(line=3, cells=['A1', 'heart; left'])]
    """
    if hint := re.match(r'"?sep=([^"\r\n])"?(?=[\r\n])', text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = _delimiter(text)
    try:
        return list(_split(text, delimiter, field, quoted=True))
    except ParseError as error:
        # Programs write TSV without quoting, so a cell may begin with a quotation mark.
        if delimiter == "\t" and "expected after" in error.cause:
            return list(_split(text, delimiter, field, quoted=False))
        raise


def _delimiter(text: str) -> str:
    """The one that gives most rows the same number of cells."""
    lines = (line for line in io.StringIO(text[: 1 << 20], newline=None) if line.strip())
    sample = list(islice((line for line in lines if line.lstrip('"')[:1] != "#"), _SAMPLE_LINES))

    def agreement(delimiter: str) -> int:
        cut = (line[: csv.field_size_limit() // _SAMPLE_LINES] for line in sample)
        widths = Counter(len(cells) for cells in csv.reader(cut, delimiter=delimiter))
        del widths[0], widths[1]
        # A tab is never part of a cell, so rows with one agree however ragged they are.
        return widths.total() if delimiter == "\t" else max(widths.values(), default=0)

    return max(_DELIMITERS, key=agreement)


def _split(text: str, delimiter: str, field: str, *, quoted: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for number, raw in enumerate(reader):
            if number % 4096 == 0:
                progress.checkpoint()
            cells = list(map(str.strip, raw))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = str(error)
        if cause.startswith(("unexpected end", "field larger")):
            cause = "a quotation mark is never closed, or the file is truncated"
        raise ParseError(f"broken table: {cause}", field, line) from None
