"""The cells of an `.xlsx` workbook as text, through openpyxl.

openpyxl streams a sheet, and gives the number formats that show a code's leading zeros. It has no
limits of its own, so a workbook is unpacked and measured before openpyxl sees it.
"""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any
from xml.parsers import expat

import openpyxl

from ontoweld import progress
from ontoweld.errors import LimitError, OntoweldError, ParseError
from ontoweld.io import compression

MAX_ROWS = 1 << 20  # as in Excel
MAX_ELEMENTS = 10_000_000
"""XML elements in all. A cell has two, and two more for a text that no other cell has."""
MAX_HELD_ELEMENTS = 500_000
"""Those that openpyxl holds at once, at a few hundred bytes each."""

_STREAMED = ("row", "si")  # a row and a shared string, which openpyxl drops once they are read
_CELL_BYTES = 8  # what an empty cell takes in a list
_HEADER_ROWS = 100  # further down than any header
_DIGITS = 15  # all that a spreadsheet keeps of a number
_FIXED = re.compile(r"(0+)(?:\.(0+))?")

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it drops

Sheet = list[tuple[int, list[str]]]


class Notes:
    """What else a reader may want to know, by the sheet's name. Rows and columns start at 0."""

    def __init__(self) -> None:
        self.bold: dict[str, set[int]] = defaultdict(set)
        """Those of the first rows whose cells are all in bold type, as a header's often are."""
        self.unsolved: dict[str, set[tuple[int, int]]] = defaultdict(set)
        """The row and column of each formula that has no stored result."""


def read(data: bytes, field: str, max_bytes: int, notes: Notes | None = None) -> dict[str, Sheet]:
    """The visible sheets by name, each as its rows' numbers and cells.

    `max_bytes` limits both the XML and the cells, which may repeat one long text many times.
    A formula without a stored result is an error or, with `notes`, is noted and read as written.
    """
    unpacked = _unpack(data, field, max_bytes)
    sheets: dict[str, Sheet] = {}
    room = max_bytes
    try:
        for name, number, cells in _rows(unpacked, field, notes):
            room -= _CELL_BYTES * (len(cells) + 1) + sum(map(len, cells))
            if room < 0:
                raise LimitError(f"the workbook's cells hold over {max_bytes >> 20} MB", field)
            if any(cells):
                sheets.setdefault(name, []).append((number, cells))
    except (OntoweldError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
        progress.checkpoint()  # and wraps our LimitError, if time ran out
        raise ParseError(f"broken workbook: {error!s:.200}", field) from None
    return sheets


def _unpack(data: bytes, field: str, max_bytes: int) -> bytes:
    """The workbook's XML, in a zip without compression."""
    unpacked, counter = io.BytesIO(), _ElementCounter(field)
    with zipfile.ZipFile(unpacked, "w") as archive:
        for member in compression.workbook_parts(data, field, max_bytes):
            with archive.open(member.name, "w") as part:
                for chunk in counter.counted(member):
                    part.write(chunk)
    return unpacked.getvalue()


class _ElementCounter:
    """Refuses the XML that would take openpyxl too much memory."""

    def __init__(self, field: str) -> None:
        self._field = field
        self._total = self._held = 0
        self._held_before: list[int] = []

    def counted(self, member: compression.Member) -> Iterator[bytes]:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._doctype
        self._held = 0
        for chunk in member.chunks():
            try:
                parser.Parse(chunk)
            except (expat.ExpatError, LookupError, ValueError) as error:
                if isinstance(error, OntoweldError):
                    raise
                cause = f"broken workbook: in {member.name:.100}: {error!s:.200}"
                raise ParseError(cause, self._field) from None
            yield chunk

    def _start(self, name: str, _attributes: object) -> None:
        if name.rpartition(":")[2] in _STREAMED:
            self._held_before.append(self._held)
        self._total += 1
        self._held += 1
        if self._total > MAX_ELEMENTS or self._held > MAX_HELD_ELEMENTS:
            cause = (
                f"the workbook has more than {MAX_ELEMENTS:,} XML elements, or "
                f"{MAX_HELD_ELEMENTS:,} outside its finished rows; save the sheet as CSV"
            )
            raise LimitError(cause, self._field)

    def _end(self, name: str) -> None:
        if name.rpartition(":")[2] in _STREAMED:
            self._held = self._held_before.pop()

    def _doctype(self, *_: object) -> None:
        raise ParseError("broken workbook: its XML has a DOCTYPE", self._field)


class _Watched(io.BytesIO):
    """A file whose reader can be cancelled."""

    def read(self, size: int | None = -1) -> bytes:
        progress.checkpoint()
        return super().read(size)


def _rows(data: bytes, field: str, notes: Notes | None) -> Iterator[tuple[str, int, list[str]]]:
    """Each row of each visible sheet: the sheet's name, the row's number, and its cells."""

    @cache
    def book(*, results: bool) -> Any:
        """openpyxl gives either the formulas or their stored results."""
        return openpyxl.load_workbook(
            _Watched(data), read_only=True, data_only=results, keep_links=False
        )

    def rows(name: str, *, results: bool) -> Iterator[tuple[int, Any]]:
        sheet = book(results=results)[name]
        sheet.reset_dimensions()  # some programs state too small a size
        return enumerate(sheet.rows, 1)

    for name in [s.title for s in book(results=False).worksheets if s.sheet_state == "visible"]:
        results = None
        for number, cells in rows(name, results=False):
            if number > MAX_ROWS:
                raise LimitError(f"a sheet has more than {MAX_ROWS:,} rows", field)
            if formulas := [at for at, cell in enumerate(cells) if cell.data_type == "f"]:
                results = results or rows(name, results=True)
                written, cells = cells, list(next(row for each, row in results if each == number))
                for at in formulas:
                    if cells[at].value is None and cells[at].data_type == "n":
                        if notes is None:
                            raise unsolved_formula(cells[at].coordinate, name, field)
                        notes.unsolved[name].add((number - 1, at))
                        cells[at] = written[at]
            if notes and number <= _HEADER_ROWS and _all_bold(cells):
                notes.bold[name].add(number - 1)
            yield name, number, list(map(_text, cells))


def unsolved_formula(cell: str, sheet: str, field: str) -> ParseError:
    cause = (
        f"the formula in cell {cell} of the sheet {sheet!r:.40} has no stored result; "
        "open the workbook in a spreadsheet, and save it"
    )
    return ParseError(cause, field)


def _all_bold(cells: Iterable[Any]) -> bool:
    try:
        return all(cell.font.b for cell in cells if cell.value is not None)
    except IndexError:  # Some programs write a workbook without fonts.
        return False


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "")  # how Excel stores a carriage return
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(getattr(value, "text", value))  # An array formula is an object.


def _number(value: float, number_format: str) -> str:
    """A number with the zeros that its format shows, but never rounded by it.

    >>> _number(1.0, "General"), _number(7, "000"), _number(1, "000.0"), _number(0.756, "0.00")
    ('1', '007', '001.0', '0.756')
    """
    text = f"{value:.{_DIGITS}G}"
    if (fixed := _FIXED.fullmatch(number_format)) and "E" not in text:
        whole, _, decimals = text.partition(".")
        decimals = decimals.ljust(len(fixed[2] or ""), "0")
        return f"{whole.zfill(len(fixed[1]))}.{decimals}".removesuffix(".")
    return text
