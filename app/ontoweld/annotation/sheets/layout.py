"""Where the terms are: which sheet, below which header, in which column."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice

from ontoweld.annotation.sheets import answer_columns, headings
from ontoweld.annotation.tidying import is_placeholder
from ontoweld.errors import InputError, ParseError
from ontoweld.io.sheets import Sheet, column_letters, column_number
from ontoweld.io.tables import TITLE_ROWS, Warn, key
from ontoweld.ontology.graph import listing
from ontoweld.ontology.syntaxes.table_columns import is_header
from ontoweld.options import Options

_SAMPLE_ROWS = 200
_WIDE_TITLES = 5  # rows above the header that are as wide as the table, such as "Date:, 2024-01-02"
_CHOICES_SHOWN = 20
_NOT_WORDS = re.compile(r"(?i:yes|no|true|false|n/?a)|\S+(?:://|@)\S+|[\w.-]+:\S*\d\S*")
_LETTER = re.compile(r"[^\W\d_]")
_SNAKE_CASE = re.compile(r"[A-Za-z]+(?:_[A-Za-z0-9]+)+")

Cells = Mapping[int, str]


@dataclass(frozen=True, eq=False)
class Layout:
    """A sheet's parts. Titles and comments may stand above the header and the body."""

    sheet: Sheet
    header: int | None
    start: int
    """The first row of the body."""

    @cached_property
    def headings(self) -> Cells:
        return {} if self.header is None else self.sheet.filled(self.header)

    @cached_property
    def width(self) -> int:
        """The columns of the header and the body."""
        top = self.start if self.header is None else self.header
        return max(map(len, islice(self.sheet.rows, top, None)))

    @cached_property
    def samples(self) -> dict[int, list[str]]:
        """The first cells of each column that has any."""
        found: dict[int, list[str]] = {}
        for _, cells in _first_rows(self.sheet, self.start):
            for column, cell in cells.items():
                found.setdefault(column, []).append(cell)
        return dict(sorted(found.items()))

    @cached_property
    def answers(self) -> dict[tuple[str, int], answer_columns.Group]:
        return answer_columns.groups(self.headings)

    @cached_property
    def annotated(self) -> list[int]:
        """The columns for which the sheet holds answers."""
        stems = {stem for (stem, _), group in self.answers.items() if answer_columns.is_ours(group)}
        columns = self.headings.keys() | self.samples.keys()
        return sorted(column for column in columns if self.stem(column) in stems)

    @property
    def own_columns(self) -> list[int]:
        """The columns that hold anything, other than answers."""
        filled = sorted(self.samples.keys() | self.headings.keys())
        return [at for at in filled if not answer_columns.is_one(self.headings.get(at, ""))]

    def stem(self, column: int) -> str:
        """How the headings of a column's answers begin."""
        if self.header is None:
            return "term"
        own = answer_columns.stem(self.headings.get(column, ""), column)
        return own if self._first_with_stem.get(own, column) == column else f"{own}_{column + 1}"

    @cached_property
    def _first_with_stem(self) -> dict[str, int]:
        return {
            answer_columns.stem(text, at): at for at, text in reversed([*self.headings.items()])
        }

    def describe(self, column: int) -> str:
        """A column as a message names it."""
        if heading := self.headings.get(column):
            return f"{heading!r:.60}"
        first = "".join(f" ({cell!r:.40}, ...)" for cell in self.samples.get(column, [])[:1])
        return f"{column_letters(column)}{first}"


def find_layout(sheets: Sequence[Sheet], options: Options, field: str, warn: Warn) -> Layout:
    """That of the sheet which the options name, or of the only one that can be meant."""
    if (named := options.sheet) is not None and sheets[0].name:
        chosen = [sheet for sheet in sheets if sheet.name.casefold() == named.casefold()]
        if not chosen:
            cause = f"no visible sheet with cells is called {named!r:.60}"
            raise InputError(f"{cause}; there are {_names(sheets)}", "sheet")
        return layout_of(chosen[0], options)
    layouts = [layout_of(sheet, options) for sheet in sheets]
    longest = max(layouts, key=lambda layout: len(layout.sheet.rows))
    headed = [layout for layout in layouts if layout.header is not None]
    with_terms = [x for x in headed if any(map(headings.names_terms, x.headings.values()))]
    choices = (
        [layout for layout in headed if options.column and _headed(layout, options.column)],
        [layout for layout in headed if layout.annotated],
        with_terms if longest in with_terms else [],
        headed if longest in headed else [],
        layouts,
    )
    layout, *rivals = next(filter(None, choices))
    if rivals:
        names = _names(each.sheet for each in (layout, *rivals))
        cause = f"the terms may be in any of the sheets {names}; name one with the option sheet"
        raise ParseError(cause, field)
    if others := [sheet for sheet in sheets if sheet is not layout.sheet]:
        warn(f"sheets that were not annotated: {_names(others)}")
    return layout


def layout_of(sheet: Sheet, options: Options) -> Layout:
    rows = _first_rows(sheet, 0)
    top = rows[0][0] if rows else 0
    rows = list(dropwhile(lambda row: _is_comment(row[1], options), rows)) or rows
    counts = Counter(len(cells) for _, cells in rows)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)
    # A title leaves most of its row empty.
    wide = [at for at, (_, cells) in enumerate(rows[:TITLE_ROWS]) if 2 * len(cells) > usual] or [0]
    if options.header is not False and rows:
        found = (at for at in wide[: _WIDE_TITLES + 1] if _is_header(sheet, rows, at, options))
        if (at := next(found, wide[0] if options.header else None)) is not None:
            return Layout(sheet, rows[at][0], rows[at][0] + 1)
    first = wide[0]
    while first and rows[first - 1][0] == rows[first][0] - 1:
        first -= 1  # Without a header, only a blank row tells a title from a row with gaps.
    start = rows[first][0] if rows else 0
    # A list's first lines count even if they are blank; in a workbook, that is a margin.
    return Layout(sheet, None, start if sheet.workbook or start != top else 0)


def find_column(layout: Layout, named: str | None, field: str) -> int:
    """The column that the user named by heading, letter or number, or else the one with terms."""
    own = layout.own_columns
    if named is not None:
        choices = _headed(layout, named) or _at_position(named, own)
        if not choices:
            cause = f"there is no column {named!r:.60}; there are {_described(layout, own)}"
            raise InputError(cause, "column")
        if choices[1:]:
            letters = " and ".join(map(column_letters, choices[:_CHOICES_SHOWN]))
            raise InputError(f"the columns {letters} have this heading; give a letter", "column")
        return choices[0]
    choices = layout.annotated or _likely_columns(layout, own) or own
    if not choices:
        raise ParseError("there are no terms", field)
    if choices[1:]:
        cause = f"the terms may be in any of the columns {_described(layout, choices)}"
        raise ParseError(f"{cause}; name one with the option column", field)
    return choices[0]


def is_words(cell: str) -> bool:
    """Whether a cell may be a term, and is not a number, date, code, address or flag.

    >>> [is_words(cell) for cell in ("HbA1c", "P-001", "2 Jan 2024", "HP:0001945", "yes", "癌")]
    [True, False, False, False, False, True]
    """
    letters, digits = len(_LETTER.findall(cell)), sum(map(str.isdigit, cell))
    return letters > max(2 * digits, cell.isascii()) and not _NOT_WORDS.fullmatch(cell)


def mostly_words(cells: Sequence[str]) -> bool:
    return bool(cells) and 2 * sum(map(is_words, cells)) >= len(cells)


def _first_rows(sheet: Sheet, start: int) -> list[tuple[int, Cells]]:
    """The first rows that are not blank, each with its number."""
    rows = ((row, sheet.filled(row)) for row in range(start, len(sheet.rows)))
    return list(islice(((row, cells) for row, cells in rows if cells), _SAMPLE_ROWS))


def _is_comment(cells: Cells, options: Options) -> bool:
    """Unlike "#NOF", or the heading of a column of row numbers."""
    is_heading = any(headings.strength(cell, options.column) for cell in cells.values())
    return options.header is not False and cells.get(0, "").startswith("# ") and not is_heading


def _is_header(sheet: Sheet, rows: Sequence[tuple[int, Cells]], at: int, options: Options) -> bool:
    """Whether one of the first rows is the header: by its words, its type, or the rows below."""
    (row, cells), above, below = rows[at], rows[:at], [cells for _, cells in rows[at + 1 :]]
    if not below and len(cells) == 1:
        return any(headings.is_named(cell, options.column or "") for cell in cells.values())
    if any(cell.endswith(":") and not headings.names_terms(cell) for cell in cells.values()):
        return False
    if below and len(cells) < len(below[0]) and _has_headings(below[0], options):
        return False  # a title, or headings for groups of columns
    strengths = {column: headings.strength(cell, options.column) for column, cell in cells.items()}
    follows = bool(above) and above[-1][0] == row - 1 and len(above[-1][1]) >= len(cells)
    # Within a list, "term" is one of the terms, as it is after "preterm".
    is_item = follows and len(cells) == 1 and not (options.header or options.column)
    if headings.SURE in strengths.values() and not (is_item and row not in sheet.bold):
        return True
    if row in sheet.bold and below:
        return rows[at + 1][0] not in sheet.bold
    # Anything less tells only for a row that begins a block.
    if follows:
        return False
    others = [each for each in below if each != cells]
    for column, cell in cells.items():
        under = [each[column] for each in others if column in each]
        if cell in under:
            continue
        if strengths[column] or (
            _SNAKE_CASE.fullmatch(cell) and not any("_" in each for each in under)
        ):
            return True
        if len(cells) > 1 and under and _is_unlike(cell, under):
            return True
    return False


def _is_unlike(cell: str, under: Sequence[str]) -> bool:
    """Whether a cell is a word above codes or dates, or has letters above numbers, as Q1 has."""
    if not any(map(str.isdigit, under[0])) or mostly_words(under):
        return False
    if not _LETTER.match(cell) or is_placeholder(cell):
        return False
    return not any(map(str.isdigit, cell)) or not any(map(_LETTER.search, under))


def _has_headings(cells: Cells, options: Options) -> bool:
    """Whether a row has a known heading, and no number to show that the word is a value."""
    strength = max(headings.strength(cell, options.column) for cell in cells.values())
    return strength == headings.SURE or (strength > 0 and all(map(is_words, cells.values())))


def _headed(layout: Layout, named: str) -> list[int]:
    """The columns with this heading or, failing that, with one like it."""
    exact = [at for at, heading in layout.headings.items() if heading == named]
    return exact or [at for at, text in layout.headings.items() if headings.is_named(text, named)]


def _at_position(named: str, columns: Sequence[int]) -> list[int]:
    if headings.is_position(named := named.upper()):
        position = int(named) - 1 if named.isdigit() else column_number(named)
        return [position] if position in columns else []
    return []


def _likely_columns(layout: Layout, columns: Sequence[int]) -> list[int]:
    """Those whose heading says that they hold the terms, or else all that hold words."""
    heading = {at: layout.headings.get(at, "") for at in columns}
    for says_so in (headings.names_terms, headings.is_label):
        if found := [at for at in columns if says_so(heading[at])]:
            # Of `label@en` and `label@de`, the second holds other names of the first's terms.
            return found[:1] if headings.are_translations([heading[at] for at in found]) else found
    worded = [at for at in columns if mostly_words(layout.samples.get(at, ()))]
    worded = [at for at in worded if not headings.holds_no_terms(heading[at])]
    if is_header(list(heading.values())):  # a table of terms, with `id`, `name` and `definition`
        worded = [at for at in worded if key(heading[at]) != "definition"]
    return [at for at in worded if heading[at] or not _is_remark(layout, at)] or worded


def _is_remark(layout: Layout, column: int) -> bool:
    """Whether a column beside a table with a header holds only a few cells."""
    fullest = max(map(len, layout.samples.values()))
    return layout.header is not None and 2 * len(layout.samples[column]) <= fullest


def _described(layout: Layout, columns: Iterable[int]) -> str:
    return listing([layout.describe(column) for column in columns], _CHOICES_SHOWN)


def _names(sheets: Iterable[Sheet]) -> str:
    return listing([repr(sheet.name) for sheet in sheets], _CHOICES_SHOWN)
