"""SSSOM's `mapping_cardinality`, which an edit of one row can make untrue of another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.records import is_aside

SLOT, SCOPE = "mapping_cardinality", "cardinality_scope"
Rows = Sequence[Correspondence | None]


def updated(before: Sequence[Correspondence], after: Rows) -> list[Correspondence | None]:
    """`after`, with the cardinality stated anew where the edits have changed it, and in new rows.

    `after` has each row of `before` in its place, or None, and then the added ones.
    """
    rows = list(after)
    if not any(SLOT in row.metadata for row in before):
        return rows
    former, current = _Partners(before), _Partners(after)
    for place, row in enumerate(after):
        old = before[place] if place < len(before) else None
        if not _counts(row) or (old and SLOT not in old.metadata):
            continue
        assert row is not None
        stated = current.cardinality(row)
        is_new = old is None or (old.entity1, old.entity2) != (row.entity1, row.entity2)
        if is_new or stated != former.cardinality(row):
            rows[place] = replace(row, metadata={**row.metadata, SLOT: stated})
    return rows


def _counts(row: Correspondence | None) -> bool:
    return not (row is None or row.rejected or is_aside(row))


class _Partners:
    def __init__(self, rows: Rows) -> None:
        self._rows: dict[tuple[int, str], list[Correspondence]] = defaultdict(list)
        for row in rows:
            if row and _counts(row):
                self._rows[1, row.entity1].append(row)
                self._rows[2, row.entity2].append(row)
        self._several: dict[tuple[int, str, str, tuple[object, ...]], bool] = {}

    def cardinality(self, row: Correspondence) -> str:
        """`1:n` if the subject has several objects, among the rows that share this one's scope."""
        subjects = self._has_several(2, row.entity2, row)
        objects = self._has_several(1, row.entity1, row)
        return f"{'n' if subjects else 1}:{'n' if objects else 1}"

    def _has_several(self, side: int, entity: str, row: Correspondence) -> bool:
        scope = row.metadata.get(SCOPE, "")
        key = side, entity, scope, _values(row, scope)
        if key not in self._several:
            peers = (each for each in self._rows[side, entity] if _values(each, scope) == key[3])
            self._several[key] = len({(each.entity1, each.entity2) for each in peers}) > 1
        return self._several[key]


def _values(row: Correspondence, scope: str) -> tuple[object, ...]:
    """A row's values of the slots that a `cardinality_scope` lists."""
    return tuple(
        (row.relation, row.predicate) if slot == "predicate_id" else row.metadata.get(slot)
        for slot in map(str.strip, scope.split("|"))
    )
