"""The formats that an answer can have: those of alignments, and those of sheets and reports."""

from collections.abc import Sequence
from typing import NamedTuple

from ontoweld.alignment import FORMATS


class Answer(NamedTuple):
    media_type: str
    extensions: Sequence[str]
    """The endings of file names that choose it, without the dot. New files get the first."""


ANSWERS = {
    **{name: Answer(format.media_type, format.extensions) for name, format in FORMATS.items()},
    "table": Answer("text/csv", ("csv",)),
    "tsv": Answer("text/tab-separated-values", ("tab",)),  # `.tsv` is SSSOM's
    "xlsx": Answer("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ("xlsx",)),
    "markdown": Answer("text/markdown", ("md", "markdown")),
}
"""By the name that `format` gives. Each operation lists those that it writes."""
