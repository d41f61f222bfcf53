"""The columns that hold the answers for a column of terms.

Their headings begin with that column's, as `diagnosis_match_id` does. So a sheet that comes back
says which column was annotated, and may hold the answers for several.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

SLOTS = (
    "id", "label", "relation", "confidence", "status", "name", "difference", "candidates",
    "rejected",
)  # fmt: skip
"""How their headings end."""
SUGGESTED, UNMAPPED, ACCEPTED, REJECTED, NO_MATCH = (
    "suggested", "unmapped", "accepted", "rejected", "no match",
)  # fmt: skip
STATUS_OF_RELATION = {"=": ACCEPTED, "<": "broad match", ">": "narrow match", "~": "related match"}
SEPARATOR = " | "

_HEADING = re.compile(rf"(.+)_match(\d{{0,3}})_({'|'.join(SLOTS)})")
_STEM_LENGTH = 40

Group = Mapping[str, int]
"""The column of each slot, for one column of terms and one vocabulary."""


def stem(heading: str, column: int) -> str:
    """
    >>> stem("Diagnosis (free text)", 0), stem("", 2)
    ('diagnosis_free_text', 'column_3')
    """
    return _snake_case(heading)[:_STEM_LENGTH].rstrip("_") or f"column_{column + 1}"


def heading(stem: str, number: int, slot: str) -> str:
    """`number` counts the vocabularies that this column was annotated with.

    >>> heading("term", 1, "id"), heading("term", 2, "id")
    ('term_match_id', 'term_match2_id')
    """
    return f"{stem}_match{number if number > 1 else ''}_{slot}"


def is_one(heading: str) -> bool:
    return bool(_HEADING.fullmatch(_snake_case(heading)))


def groups(headings: Mapping[int, str]) -> dict[tuple[str, int], Group]:
    """The answers that a sheet has already, by their stem and number."""
    found: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for column, text in headings.items():
        if parts := _HEADING.fullmatch(_snake_case(text)):
            found[parts[1], int(parts[2] or 1)].setdefault(parts[3], column)
    return dict(found)


def is_ours(group: Group) -> bool:
    """Whether enough of its columns are there. A lone `term_match_id` is the user's own."""
    return "id" in group and len(group) > 2


def _snake_case(heading: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", heading.lower()))
