"""Reading SSSOM TSV, and plainer tables with a pair of identifiers in each row."""

import json
import re
from dataclasses import replace
from typing import Any

from ontoweld import progress
from ontoweld.alignment import records
from ontoweld.alignment import sssom_format as sssom
from ontoweld.alignment.curies import expand
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import (
    BUILT_IN_PREFIXES,
    MAPPING_PREDICATES,
    OWN,
    SKOS_PREDICATES,
    read_relation,
)
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables, yamlsafe

MAX_NAMESPACE = 500

_ALIASES = {
    "subject_id": "subject source entity1 src_entity source_id source_iri source_uri source_entity "
    "subject_iri from id1 iri1 uri1",
    "object_id": "object target entity2 tgt_entity target_id target_iri target_uri target_entity "
    "object_iri to id2 iri2 uri2",
    "predicate_id": "predicate relation",
    "confidence": "score measure",
    "subject_label": "source_label label1",
    "object_label": "target_label label2",
    # From before SSSOM 1.0.
    "mapping_justification": "match_type",
    "similarity_score": "semantic_similarity_score",
    "similarity_measure": "semantic_similarity_measure",
}
_STANDARD = {name.replace("_", ""): name for name in (*sssom.SCHEMA_COLUMNS, *sssom.EXTENSIONS)}
_ALIAS = {a.replace("_", ""): name for name, aliases in _ALIASES.items() for a in aliases.split()}
_OLD_JUSTIFICATIONS = {
    "Lexical": "semapv:LexicalMatching",
    "HumanCurated": "semapv:ManualMappingCuration",
    "Complex": "semapv:CompositeMatching",
    "Unspecified": "semapv:UnspecifiedMatching",
    "SemanticSimilarity": "semapv:SemanticSimilarityThresholdMatching",
    "Logical": "semapv:LogicalReasoning",
}
_KINDS = {name: kind for kind, name in sssom.TYPES.items()}
_COMMENTS = re.compile(r'(?:(?:"?#[^\n]*|[ \t,;]*)(?:\n|\Z))*')
_IDENTIFIER = re.compile(r"(?=\S*[:0-9])\S+|\w+://.*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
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
    declared = metadata.pop("curie_map", None) or {}
    if not isinstance(declared, dict) or not all(isinstance(v, str) for v in declared.values()):
        raise ValueError("curie_map must map each prefix to a namespace")
    # Each row gets a copy, so a long namespace would multiply the file's size.
    if any(len(namespace) > MAX_NAMESPACE for namespace in declared.values()):
        raise LimitError(f"a namespace is longer than {MAX_NAMESPACE} characters", field)
    if any(len(row.cells) > sssom.MAX_COLUMNS for row in rows):
        raise LimitError(f"the table has more than {sssom.MAX_COLUMNS} columns", field)
    header = _own_header(metadata)
    header["prefixes"] = {
        p: space for p, space in declared.items() if p not in BUILT_IN_PREFIXES and space != OWN
    }

    columns, rows = _columns(rows, field)
    if skipped := [row.line for row in rows if _is_comment(row.cells)]:
        warnings.append(
            f"{len(skipped)} rows that begin with # were left out, the first on line {skipped[0]}"
        )
        rows = [row for row in rows if not _is_comment(row.cells)]
    reader = _RowReader(columns, declared | BUILT_IN_PREFIXES)
    pairs: list[Correspondence] = []
    asides: list[Correspondence] = []
    for number, (line, cells) in enumerate(rows):
        if number % 4096 == 0:
            progress.checkpoint()
        try:
            row = reader.read(cells)
        except ValueError as error:
            raise ParseError(str(error), field, line) from None
        (asides if records.is_aside(row) else pairs).append(row)
    if reader.undeclared:
        names = ", ".join(sorted(reader.undeclared)[:10])
        warnings.append(f"no curie_map declares the prefixes {names:.200}")
    for column in (name for name in sssom.SCHEMA_COLUMNS if name.endswith("_date")):
        dates = (row.metadata[column] for row in pairs if column in row.metadata)
        if odd := next((date for date in dates if not _DATE.fullmatch(date)), None):
            warnings.append(
                f"{column} holds {odd!r:.40}, which is kept, but SSSOM needs YYYY-MM-DD; "
                "a spreadsheet may have changed the dates"
            )
    # Reading spreads this old column over two others.
    kept = tuple(name for name in columns if name != "match_term_type")
    return replace(records.from_header(header, pairs), asides=tuple(asides), columns=kept)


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


def _own_header(metadata: dict[str, Any]) -> dict[str, Any]:
    """Take out of the metadata what `sssom_format.write` put there, and will put there again."""
    header: dict[str, Any] = {"metadata": metadata}
    for slot, name in sssom.HEADER_EXTENSIONS.items():
        if slot in metadata:
            try:
                header[name] = records.from_json(metadata.pop(slot))
            except (TypeError, json.JSONDecodeError):
                raise ValueError(f"{slot} does not hold JSON") from None
    if isinstance(definitions := metadata.pop("extension_definitions", None), list):
        own = [*sssom.EXTENSIONS, *sssom.HEADER_EXTENSIONS]
        others = [d for d in definitions if isinstance(d, dict) and d.get("slot_name") not in own]
        if others:
            metadata["extension_definitions"] = others
    return header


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
        if "subject_id" in names and "object_id" in names:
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


class _RowReader:
    def __init__(self, columns: list[str], prefixes: dict[str, str]) -> None:
        self._columns, self._prefixes = columns, prefixes
        self._extensions = [column for column in columns if column in sssom.EXTENSIONS]
        self._relations: dict[str, tuple[dict[str, Any], dict[str, str]]] = {}
        self.undeclared: set[str] = set()

    def read(self, values: list[str]) -> Correspondence:
        if len(values) > len(self._columns):
            raise ValueError(f"the row has more cells than the {len(self._columns)} columns")
        cells = {name: value for name, value in zip(self._columns, values, strict=False) if value}
        record: dict[str, Any] = {
            "entity1": self._entity(cells, "subject"),
            "entity2": self._entity(cells, "object"),
            "confidence": cells.pop("confidence", None),
        }
        relation, kept = self._relation(cells.pop("predicate_id", ""))
        record |= relation
        cells = {name: sssom.unguard(value) for name, value in cells.items()} | kept
        record["label1"] = cells.pop("subject_label", "")
        record["label2"] = cells.pop("object_label", "")
        if modifier := cells.pop("predicate_modifier", ""):
            if modifier.lower() != "not":
                raise ValueError(f"predicate_modifier is {modifier!r:.40}; it can only be Not")
            record["rejected"] = True
        if old := _OLD_JUSTIFICATIONS.get(cells.get("mapping_justification", "")):
            cells["mapping_justification"] = old
        if both := cells.pop("match_term_type", ""):
            cells = {"subject_type": both, "object_type": both} | cells
        for column in self._extensions:
            record[sssom.EXTENSIONS[column]] = cells.pop(column, None)
        record["kind"] = _KINDS.get(cells.get("subject_type", ""))
        if justification := sssom.JUSTIFICATIONS.get(record.get("evidence") or ""):
            # The row is the matcher's, and these follow from its other fields.
            derived = {
                "mapping_justification": justification,
                "mapping_tool": sssom.TOOL,
                "subject_type": sssom.TYPES.get(record["kind"]),
            }
            cells = {name: value for name, value in cells.items() if derived.get(name) != value}
            if record.get("predicate") == SKOS_PREDICATES[record["relation"]]:
                del record["predicate"]
        record["metadata"] = cells
        return records.from_record(record, aside=True)

    def _entity(self, cells: dict[str, str], side: str) -> str:
        if identifier := cells.pop(f"{side}_id", ""):
            return self._iri(identifier)
        if cells.get(f"{side}_type") != records.LITERAL:
            raise ValueError(f"the row has no {side}_id")
        return ""

    def _relation(self, cell: str) -> tuple[dict[str, Any], dict[str, str]]:
        if cell not in self._relations:
            if not cell and "predicate_id" in self._columns:
                raise ValueError("the row has no predicate_id")
            self._relations[cell] = read_relation(self._iri(sssom.unguard(cell)))
        return self._relations[cell]

    def _iri(self, identifier: str) -> str:
        if iri := expand(identifier, self._prefixes):
            return iri
        if identifier[:1] == "<" and identifier[-1] == ">":
            return identifier[1:-1]
        prefix, colon, rest = identifier.partition(":")
        if colon and prefix != "urn" and not rest.startswith("/"):
            self.undeclared.add(prefix)
        return identifier
