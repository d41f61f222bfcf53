"""The columns of an alignment table that has no header, or one whose words we don't know."""

import re

from ontoweld.alignment.table_columns import SAMPLE_ROWS, column_likeness, likeness
from ontoweld.alignment.table_relations import find_column, is_relation
from ontoweld.errors import ParseError
from ontoweld.io.tables import TITLE_ROWS, Row, Table, key

_NUMBER = re.compile(r"[.,%eE -]*+\d[\d.,%eE -]*+")
_LETTERS = re.compile(r"[^\W\d_]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ADVICE = "for an alignment, add a header that names the columns subject_id and object_id"
_NOT_A_TABLE = (
    "this is not an alignment: expected Alignment XML, SSSOM, JSON, RDF, or a table with the "
    "columns subject_id and object_id or with just two columns of identifiers"
)


def guess_columns(table: Table, field: str) -> tuple[list[str], list[Row]]:
    """The columns' names in SSSOM, and the rows below any title and header.

    There are two identifiers, and perhaps a relation, a confidence and, under headings that say so,
    two labels and remarks. Anything else is an error.
    """
    top = next((at for at, row in enumerate(table.rows[:TITLE_ROWS]) if len(row.cells) > 1), None)
    if top is None:
        raise ParseError(_NOT_A_TABLE, field)
    first, *rest = rows = table.rows[top:]
    header = Row(first.line, [])
    if _is_header(first, rest[:SAMPLE_ROWS], field):
        header = first
        rows = [row for row in rest if row.cells != header.cells]
    if not any(likeness(cell) for row in rows[:1] for cell in row.cells):
        raise ParseError(_NOT_A_TABLE, field)

    labels = [c for c, cell in enumerate(header.cells) if key(cell).endswith(("label", "name"))]
    names: list[str] = []
    for column in range(max(len(row.cells) for row in rows)):
        if len(labels) == 2 and column in labels:
            name = "subject_label" if column == labels[0] else "object_label"
        else:
            name = _guess(rows[:SAMPLE_ROWS], column, names)
        if not name and "object_id" in names and _holds_remarks(header, rows, column, field):
            name = header.cells[column]
        if not name or name in names:
            heading = f" ({header.cell(column)!r:.60})" if header.cell(column) else ""
            cause = f"it is not clear what column {column + 1} holds{heading}; {_ADVICE}"
            raise ParseError(cause, field, rows[0].line)
        names.append(name)
    if "object_id" not in names:
        raise ParseError(_NOT_A_TABLE, field)
    return names, rows


def _guess(rows: list[Row], column: int, earlier: list[str]) -> str:
    """A column's name from its cells and the names of the columns before it; empty if unclear."""
    values = [cell for row in rows if (cell := row.cell(column))]
    if column and any(map(is_relation, values)):
        return "predicate_id"
    if "object_id" in earlier:
        return "confidence" if all(map(_NUMBER.fullmatch, values)) else ""
    if column_likeness(rows, column):
        return "object_id" if "subject_id" in earlier else "subject_id"
    return ""


def _holds_remarks(header: Row, rows: list[Row], column: int, field: str) -> bool:
    """Whether a column has a heading, and words that are no relations."""
    in_words = bool(header.cell(column)) and not column_likeness(rows[:SAMPLE_ROWS], column)
    return in_words and find_column(header, [column], rows, field) is None


def _is_header(first: Row, rest: list[Row], field: str) -> bool:
    """Whether the first row is unlike the rest. Its cells must agree on that."""
    if not rest:
        return False
    votes = [_is_heading(cell, rest, column) for column, cell in enumerate(first.cells)]
    if (True in votes) == (False in votes):
        if not any(map(likeness, first.cells)):
            return True
        column = votes.index(True) if True in votes else 0
        cause = (
            f"it is not clear whether {first.cells[column]!r:.60} in column {column + 1} is a "
            f"heading or an entity; {_ADVICE}"
        )
        raise ParseError(cause, field, first.line)
    return True in votes


def _is_heading(cell: str, rows: list[Row], column: int) -> bool | None:
    """Whether a cell is the heading of those below it, or one of them. None if it is unclear."""
    below = [value for row in rows if (value := row.cell(column))]
    if not cell or not below:
        return None
    if any(map(is_relation, below)):
        return not is_relation(cell)
    if likeness(cell) >= 2:
        return False
    if not (rank := column_likeness(rows, column)):
        return None
    if rank >= 2 or not likeness(cell):
        return True
    if _YEAR.fullmatch(cell) and len(cell) not in map(len, below):
        return None  # It may head one edition of a classification.
    # Codes, as ICD9 over 0010. Those of one system begin with the same letters, or with just one.
    own, others = _letters(cell), set(map(_letters, below))
    if own in others or (len(own) == 1 and 1 in map(len, others)):
        return False
    regular = max(map(len, others)) <= 1 or (len(others) == 1 and len(below) > 1)
    return True if len(own) > 1 and regular else None


def _letters(code: str) -> str:
    return found[0] if (found := _LETTERS.match(code)) else ""
