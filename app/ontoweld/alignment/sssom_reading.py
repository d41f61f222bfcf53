"""From a mapping set's metadata and rows of SSSOM slots to an alignment, in any syntax."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ontoweld import progress
from ontoweld.alignment import records
from ontoweld.alignment import sssom_format as sssom
from ontoweld.alignment.curies import expand
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import BUILT_IN_PREFIXES, OWN, SKOS_PREDICATES, read_relation
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError, ParseError

MAX_NAMESPACE = 500

_OLD_JUSTIFICATIONS = {
    "Lexical": "semapv:LexicalMatching",
    "HumanCurated": "semapv:ManualMappingCuration",
    "Complex": "semapv:CompositeMatching",
    "Unspecified": "semapv:UnspecifiedMatching",
    "SemanticSimilarity": "semapv:SemanticSimilarityThresholdMatching",
    "Logical": "semapv:LogicalReasoning",
}
_KINDS = {name: kind for kind, name in sssom.TYPES.items()}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def read_set(
    metadata: dict[str, Any],
    columns: list[str],
    rows: Iterable[tuple[int, list[str]]],
    field: str,
    warnings: list[str],
) -> Result:
    """The alignment in a table. `columns` have SSSOM's names, and each row comes with its line."""
    declared = metadata.pop("curie_map", None) or {}
    if not isinstance(declared, dict) or not all(isinstance(v, str) for v in declared.values()):
        raise ValueError("curie_map must map each prefix to a namespace")
    # Each row gets a copy, so a long namespace would multiply the file's size.
    if any(len(namespace) > MAX_NAMESPACE for namespace in declared.values()):
        raise LimitError(f"a namespace is longer than {MAX_NAMESPACE} characters", field)
    header = _own_header(metadata)
    header["prefixes"] = {
        p: space for p, space in declared.items() if p not in BUILT_IN_PREFIXES and space != OWN
    }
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


def names_both_sides(columns: list[str]) -> bool:
    """Whether these columns can hold mappings. A side that is a literal needs no identifier."""
    return "subject_id" in columns and "object_id" in columns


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
