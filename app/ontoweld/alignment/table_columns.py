"""What each column of an alignment table holds, from its heading and, in doubt, from its cells."""

import re
from collections.abc import Sequence

from ontoweld.alignment import records, sssom_reading, table_relations
from ontoweld.alignment import sssom_format as sssom
from ontoweld.errors import ParseError
from ontoweld.io.tables import Row, key

ENTITIES = ("subject_id", "object_id")
SAMPLE_ROWS = 1000
"""How many rows show what kind of thing a column holds."""

_STANDARD = {key(name): name for name in (*sssom.SCHEMA_COLUMNS, *sssom.EXTENSIONS)}
_FORMER = {key(former): name for name, former in sssom.FORMER_NAMES.items()}
_CONFIDENCE = ("score", "measure", "conf", "confidencescore")
_PERHAPS_CONFIDENCE = re.compile(
    r"(?:mapping|match)?(?:confidence|score|similarity|probability|certainty)(?:score|value|level)?"
)
_THING = "(?:entity|term|concept|class)?"
_ID = "(?P<id>id|identifier|iri|uri|url|curie|code|key|accession|notation)"
_KIND = f"(?:{_ID}|(?P<label>label|name))?"
_SIDES = {
    side: (
        re.compile(f"(?:{words}){_THING}{_KIND}"),
        re.compile(f"{_THING}{_ID}(?:of)?(?:{words})"),
        re.compile(f"(?=[a-z]){_THING}{_KIND}{number}"),
        re.compile(f"(?=[a-z]){_THING}{number}{_KIND}"),
    )
    for side, words, number in (
        ("subject", "subject|source|src|from", 1),
        ("object", "object|target|tgt|to", 2),
    )
}
_ID_HEADING = re.compile(r"(?:(?<![A-Za-z])(?i:id|code)|Id|ID|Code)\W*$")  # but not "valid"
_IRI = re.compile(r"<?\w+://.*")
_CURIE = re.compile(r"\S[^\s:]*+:\S+")
_CODE = re.compile(r"(?=\S*[:0-9])\S+")


def is_header(cells: list[str]) -> bool:
    """Whether these cells are headings that name both sides."""
    keys = [key(cell) for cell in cells[: sssom.MAX_COLUMNS]]
    names = [_STANDARD.get(each) or _FORMER.get(each, each) for each in keys]
    names += [f"{side}_id" for side in _SIDES if {_kind(k, side) for k in keys} & {"id", "bare"}]
    return sssom_reading.names_both_sides(names)


def name_columns(header: Row, rows: list[Row], field: str) -> list[str]:
    """Each column's name in SSSOM, or its own heading if it has none there."""
    keys = list(map(key, header.cells))
    names = [_STANDARD.get(each, "") for each in keys]
    for side in _SIDES:
        _name_side(side, names, header, rows[:SAMPLE_ROWS], field)
    if "predicate_id" not in names:
        free = [column for column, name in enumerate(names) if name in ("", "predicate_label")]
        if (relation := table_relations.find_column(header, free, rows, field)) is not None:
            names[relation] = "predicate_id"
    if "confidence" not in names:
        _name_confidence(names, keys, rows)
    for column, each in enumerate(keys):
        if not names[column] and each in _FORMER and _FORMER[each] not in names:
            names[column] = _FORMER[each]
    names = [
        name or sssom.unguard(heading) or f"column_{number}"
        for number, (name, heading) in enumerate(zip(names, header.cells, strict=True), 1)
    ]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ParseError(f"two columns have the same name, {twice!r:.60}", field, header.line)
    return names


def holds_confidences(rows: list[Row], column: int) -> bool:
    """Whether every cell of a column is empty or a number from 0 to 1."""
    try:
        for row in rows:
            records.to_confidence(row.cell(column))
    except ValueError:
        return False
    return True


def likeness(cell: str) -> int:
    """How much like an identifier a cell is: 3 for an IRI, 2 a CURIE, 1 a code, and 0 words."""
    patterns = ((3, _IRI), (2, _CURIE), (1, _CODE))
    return next((rank for rank, pattern in patterns if pattern.fullmatch(cell)), 0)


def column_likeness(rows: Sequence[Row], column: int) -> int:
    """The likeness that more than half of a column's cells reach."""
    ranks = sorted(likeness(cell) for row in rows if (cell := row.cell(column)))
    return ranks[(len(ranks) - 1) // 2] if ranks else 0


def _kind(heading_key: str, side: str) -> str | None:
    """`id` or `label` for a column of this side, or `bare` for one such as "Source"."""
    for pattern in _SIDES[side]:
        if match := pattern.fullmatch(heading_key):
            return match.lastgroup or "bare"
    return None


def _name_confidence(names: list[str], keys: list[str], rows: list[Row]) -> None:
    """Fill in `names` for the column of confidences, if there is one.

    Where the heading leaves doubt, the cells decide. In SSSOM, even `score` may hold anything.
    """
    free = [column for column, name in enumerate(names) if not name]
    found = [column for column in free if keys[column] in _CONFIDENCE]
    if "mapping_justification" in names:
        found = [column for column in found if holds_confidences(rows, column)]
    elif not found:
        likely = (column for column in free if _PERHAPS_CONFIDENCE.fullmatch(keys[column]))
        found = [column for column in likely if holds_confidences(rows, column)]
    if found:
        names[found[0]] = "confidence"


def _numbers_rows(rows: list[Row], column: int) -> bool:
    return all(row.cell(column) == str(number) for number, row in enumerate(rows, 1))


def _name_side(side: str, names: list[str], header: Row, rows: list[Row], field: str) -> None:
    """Fill in `names` for the columns with one side's identifiers and labels."""
    kinds = {c: _kind(key(header.cells[c]), side) for c, name in enumerate(names) if not name}
    ids, bare, labels = ([c for c in kinds if kinds[c] == k] for k in ("id", "bare", "label"))
    if f"{side}_id" in names:
        # SSSOM's own name leaves no doubt, but people also write it as "Subject ID".
        bare = [column for column in bare if key(header.cells[column]) == side]
    elif ids or bare:
        free = [c for c in kinds if not any(_kind(key(header.cells[c]), s) for s in _SIDES)]
        names[_entity_column(side, ids, bare, free, header, rows, field)] = f"{side}_id"
    labels += [c for c in bare if not names[c] and column_likeness(rows, c) < 2]
    if labels and f"{side}_label" not in names:
        names[labels[0]] = f"{side}_label"


def _entity_column(
    side: str,
    ids: list[int],
    bare: list[int],
    free: list[int],
    header: Row,
    rows: list[Row],
    field: str,
) -> int:
    """The column with a side's entities.

    `ids` are headed as its identifiers, `bare` only as the side, and `free` as neither side.
    """
    rank = {column: column_likeness(rows, column) for column in ids + bare + free}
    best = max(ids or bare, key=rank.__getitem__)
    rivals = [column for column in ids or bare if rank[column] == rank[best]]
    if ids and rank[best] < 2:
        rivals += [column for column in bare if rank[column] >= 2]
    elif not ids and rank[best] == 0:
        rivals += [
            column
            for column in free
            if (rank[column] >= 2 or _ID_HEADING.search(header.cells[column]))
            and not _numbers_rows(rows, column)
            and not any(table_relations.is_relation(row.cell(column)) for row in rows)
        ]
    for rival in rivals:
        if any(row.cell(rival) != row.cell(best) for row in rows):
            cause = (
                f"either of the columns {header.cells[best]!r:.60} and {header.cells[rival]!r:.60} "
                f"may hold the entities; name the right one {side}_id"
            )
            raise ParseError(cause, field, header.line)
    return best
