"""Reading SSSOM TSV, and plainer tables with a pair of identifiers in each row."""

import re
from typing import Any

from ontoweld.alignment import sssom_format as sssom
from ontoweld.alignment import sssom_reading
from ontoweld.alignment.curies import expand
from ontoweld.alignment.predicates import (
    BUILT_IN_PREFIXES,
    MAPPING_PREDICATES,
)
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables, yamlsafe

_ALIASES = {
    "subject_id": "subject source entity1 src_entity source_id source_iri source_uri source_entity "
    "subject_iri from id1 iri1 uri1",
    "object_id": "object target entity2 tgt_entity target_id target_iri target_uri target_entity "
    "object_iri to id2 iri2 uri2",
    "predicate_id": "predicate relation",
    "confidence": "score measure",
    "subject_label": "source_label label1",
    "object_label": "target_label label2",
    **sssom.FORMER_NAMES,
}
_STANDARD = {name.replace("_", ""): name for name in (*sssom.SCHEMA_COLUMNS, *sssom.EXTENSIONS)}
_ALIAS = {a.replace("_", ""): name for name, aliases in _ALIASES.items() for a in aliases.split()}
_COMMENTS = re.compile(r'(?:(?:"?#[^\n]*|[ \t,;]*)(?:\n|\Z))*')
_IDENTIFIER = re.compile(r"(?=\S*[:0-9])\S+|\w+://.*")
_TITLE_ROWS = 20
_NOT_A_TABLE = (
    "this is not an alignment: expected Alignment XML, SSSOM, JSON, Turtle, or a table with the "
    "columns subject_id and object_id or with just two columns of identifiers"
)


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    text = tables.decode(data, field)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    comments = found[0] if (found := _COMMENTS.match(text)) else ""
    body = text[len(comments) :]
    rows = tables.rows("\n" * comments.count("\n") + body if comments else body, field)
    metadata = _metadata(comments, "\t" in body.partition("\n")[0], field, warnings)
    if any(len(row.cells) > sssom.MAX_COLUMNS for row in rows):
        raise LimitError(f"the table has more than {sssom.MAX_COLUMNS} columns", field)

    columns, rows = _columns(rows, field)
    if skipped := [row.line for row in rows if _is_comment(row.cells)]:
        warnings.append(
            f"{len(skipped)} rows that begin with # were left out, the first on line {skipped[0]}"
        )
        rows = [row for row in rows if not _is_comment(row.cells)]
    return sssom_reading.read_set(metadata, columns, rows, field, warnings)


def _is_comment(cells: list[str]) -> bool:
    """`#Bell` beside other cells is an entity of an ontology that has no base."""
    return cells[0][:1] == "#" and (len(cells) == 1 or bool(re.search(r"[:\s]", cells[0])))


def _metadata(comments: str, tabbed: bool, field: str, warnings: list[str]) -> dict[str, Any]:
    lines = []
    for line in comments.split("\n"):
        # A spreadsheet pads these lines with empty cells, and may quote them.
        line = line.rstrip("\t" if tabbed and line[:1] == "#" else "\t,;")
        if line.startswith('"#'):
            line = line[1:].removesuffix('"').replace('""', '"')
        lines.append(line[1:] if line[:1] == "#" else "")
    try:
        metadata = yamlsafe.load("\n".join(lines), field, "broken SSSOM metadata", typed=False)
    except ParseError:
        if "curie_map" in comments:
            raise
        metadata = comments
    if metadata and not isinstance(metadata, dict):
        warnings.append("the comment above the table is not SSSOM metadata, and was left out")
    return metadata if isinstance(metadata, dict) else {}


def _columns(rows: list[tables.Row], field: str) -> tuple[list[str], list[tables.Row]]:
    """The columns' names as SSSOM has them, and the rows below the header."""
    for at, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        keys = [re.sub(r"[\s_-]", "", cell.lower()) for cell in cells]
        names = [
            _STANDARD.get(key) or sssom.unguard(cell) for key, cell in zip(keys, cells, strict=True)
        ]
        for column, key in enumerate(keys):
            if key in _ALIAS and _ALIAS[key] not in names:
                names[column] = _ALIAS[key]
        if sssom_reading.names_both_sides(names):
            names = [name or f"column_{number}" for number, name in enumerate(names, 1)]
            if len(set(names)) < len(names):
                raise ParseError("two columns have the same name", field, line)
            return names, [row for row in rows[at + 1 :] if row.cells != cells]
    return _guess_columns(rows, field)


def _guess_columns(rows: list[tables.Row], field: str) -> tuple[list[str], list[tables.Row]]:
    """Without a header that we know: two identifiers, perhaps a relation, perhaps a confidence."""
    top = rows[:_TITLE_ROWS]
    # Where identifiers have colons, a row without one is a heading, whatever else it looks like.
    colons = any(len(cells) > 1 and _is_curie(cells[0]) for _, cells in top)
    is_identifier = _is_curie if colons else _IDENTIFIER.fullmatch
    first = next((at for at, (_, c) in enumerate(top) if len(c) > 1 and is_identifier(c[0])), None)
    if first is None or sum(len(cells) > 1 for _, cells in top[:first]) > 1:
        raise ValueError(_NOT_A_TABLE)
    rows, names = rows[first:], []
    for column in range(max(len(cells) for _, cells in rows)):
        values = [cells[column] for _, cells in rows[:1000] if any(cells[column : column + 1])]
        if column and any(map(_is_relation, values)):
            name = "predicate_id"
        elif "object_id" in names:
            name = "confidence" if all(re.fullmatch(r"[\d.,%eE -]+", v) for v in values) else ""
        elif 2 * sum(bool(_IDENTIFIER.fullmatch(v)) for v in values) > len(values):
            name = "object_id" if column else "subject_id"
        else:
            name = ""
        if not name or name in names:
            cause = (
                f"it is not clear what column {column + 1} holds; for an alignment, add a header "
                "that names the columns subject_id and object_id"
            )
            raise ParseError(cause, field, rows[0].line)
        names.append(name)
    return names, rows


def _is_curie(cell: str) -> bool:
    return ":" in cell[:-1] and bool(_IDENTIFIER.fullmatch(cell))


def _is_relation(cell: str) -> bool:
    symbol = sssom.unguard(cell)
    return symbol in ("=", "<", ">", "?", "%") or (
        (expand(symbol, BUILT_IN_PREFIXES) or symbol) in MAPPING_PREDICATES
    )
