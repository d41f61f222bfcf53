"""An alignment's own file, kept so that edits can be made in it and leave the rest as it is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.errors import InputError

TABLE = "table"
"""The format of an amended table of any kind. Nothing else is written in it."""


@dataclass(frozen=True)
class Layout:
    """How a table is written."""

    columns: Sequence[str]
    """SSSOM's name for each, or else its heading."""
    delimiter: str
    quoted: bool
    """False for TSV in which a quotation mark is text like any other."""
    lines_above: int
    """How many lines of titles and comments precede the table."""
    external: bool
    """Some of its metadata is in a file of its own."""
    percentages: bool
    """A confidence of 75 is 75%, as its heading says."""
    heading_line: int | None
    """The line on which the headings of its columns begin, if it has any."""


@dataclass(frozen=True)
class File:
    """The uncompressed bytes of a table or of Alignment XML, with what they say."""

    data: bytes
    formats: Collection[str]
    """The names of the formats that these bytes are in."""
    layout: Layout | None = None
    rows: tuple[Correspondence, ...] = ()
    """The correspondences, and then the asides."""
    metadata: Mapping[str, Any] | None = None
    turned: Collection[int] = ()
    """The places of the rows that the file states the other way round than the alignment."""
    backwards: bool = False
    """The same for its header."""

    def holds(self, alignment: Alignment) -> bool:
        """Whether the alignment is still the one in these bytes."""
        return self.rows == (*alignment, *alignment.asides) and self.metadata == alignment.metadata


NO_ROW = Correspondence("", "")
"""The `old` of an addition to a file that has no row to show how one is written."""


class RowEdit(NamedTuple):
    """A change of one row. Both rows go in the file's direction."""

    place: int
    """Of `old` among the file's rows."""
    old: Correspondence
    new: Correspondence | None
    """None takes the row out."""
    added: bool = False
    """`old` stays, and only shows how to write `new`, which goes after the last row."""


class UneditableError(Exception):
    """An edit can't be made in a file's own text. The message says why."""


def not_a_table() -> InputError:
    cause = f"{TABLE} is for adapting an alignment that came as CSV or TSV; use sssom"
    return InputError(cause, "format")
