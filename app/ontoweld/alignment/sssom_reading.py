"""From a mapping set's metadata and rows of SSSOM slots to an alignment, in any syntax."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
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
    # The standard's table has LogicalMatching, which its own schema refuses.
    "Logical": "semapv:LogicalReasoning",
}
_OLD_TYPES = {
    "ConceptMatch": "skos concept",
    "ClassMatch": "owl class",
    "ObjectPropertyMatch": "owl object property",
    "IndividualMatch": "owl named individual",
    "DataPropertyMatch": "owl data property",
    "TermMatch": records.LITERAL,
}
_LITERAL_PROFILE = {
    "literal": "subject_label",
    "literal_source": "subject_source",
    "literal_source_version": "subject_source_version",
    "literal_preprocessing": "subject_preprocessing",
}
_TERM_TYPE = "match_term_type"
_TYPE_SLOTS = ("subject_type", "object_type")
_NEW_NAMES = {former: name for name, former in sssom.FORMER_NAMES.items()}
_NEVER_GUARDED = ("subject_id", "object_id", "confidence")
_OWN_SLOTS = (*sssom.EXTENSIONS, *sssom.HEADER_EXTENSIONS)
_KINDS = {name: kind for kind, name in sssom.TYPES.items()}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def read_set(
    metadata: dict[str, Any],
    columns: list[str],
    rows: Sequence[tuple[int, list[str]]],
    field: str,
    warnings: list[str],
    *,
    has_lines: bool = True,
) -> Result:
    """The alignment in a table. `columns` have SSSOM's names.

    Each row comes with its line or, in a syntax without lines, with a number for errors to name.
    """
    declared = _curie_map(metadata.pop("curie_map", None) or {}, field)
    if (renamed := _without_literal_profile(columns)) != columns:
        columns, metadata["subject_type"] = renamed, records.LITERAL
    if "mapping_set_id" in metadata and OWN not in declared.values():
        metadata, columns = _apart_from_our_extensions(metadata, columns)
    _upgrade_types(metadata)
    header = _own_header(metadata)
    header["prefixes"] = {
        p: space for p, space in declared.items() if p not in BUILT_IN_PREFIXES and space != OWN
    }
    reader = _RowReader(columns, declared | BUILT_IN_PREFIXES, _literals(metadata, columns, rows))
    pairs: list[Correspondence] = []
    asides: list[Correspondence] = []
    for number, (line, cells) in enumerate(rows):
        if number % 4096 == 0:
            progress.checkpoint()
        try:
            row = reader.read(cells, line if has_lines else None)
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
    kept = tuple(name for name in columns if name != _TERM_TYPE)
    return replace(records.from_header(header, pairs), asides=tuple(asides), columns=kept)


def read_mappings(
    metadata: dict[str, Any], mappings: Sequence[Mapping[str, Any]], field: str, warnings: list[str]
) -> Result:
    """The alignment in SSSOM/JSON or SSSOM/RDF, where a mapping has a value or a list by slot."""
    slots = list(dict.fromkeys(slot for mapping in mappings for slot in mapping))
    if len(slots) > sssom.MAX_COLUMNS:
        raise LimitError(f"the mappings have more than {sssom.MAX_COLUMNS} different slots", field)
    slots += ["predicate_id"] * ("predicate_id" not in slots)
    columns = [
        slot if _NEW_NAMES.get(slot) in slots else _NEW_NAMES.get(slot, slot) for slot in slots
    ]
    rows = []
    for number, mapping in enumerate(mappings):
        rows.append((number, [_cell(s, mapping[s]) if s in mapping else "" for s in slots]))
        if "predicate_id" not in mapping:
            break  # It is refused below, so a file of empty mappings need not fill the memory.
    try:
        return read_set(metadata, columns, rows, field, warnings, has_lines=False)
    except ParseError as error:
        at = error.line or 0
        ends = (mappings[at].get(f"{side}_id") for side in ("subject", "object"))
        named = " and ".join(f"{end!s:.200}" for end in ends if end)
        where = f"the mapping of {named}" if named else f"mapping {at + 1}"
        raise ParseError(f"{where}: {error.cause}", field) from None


def names_both_sides(columns: list[str]) -> bool:
    """Whether these columns can hold mappings. A side that is a literal needs no identifier."""
    names = set(_without_literal_profile(columns))
    # A plain table may have labels and a relation, too.
    is_sssom = "predicate_id" in names and not names.isdisjoint(
        ("mapping_justification", *_TYPE_SLOTS)
    )
    return all(
        f"{side}_id" in names or (is_sssom and f"{side}_label" in names)
        for side in ("subject", "object")
    )


def _without_literal_profile(columns: list[str]) -> list[str]:
    """Before SSSOM 1.0, a set of literal mappings had columns of its own for the subject."""
    if "literal" not in columns or any(name.startswith("subject_") for name in columns):
        return columns
    return [_LITERAL_PROFILE.get(name, name) for name in columns]


def _apart_from_our_extensions(
    metadata: dict[str, Any], columns: list[str]
) -> tuple[dict[str, Any], list[str]]:
    """Another tool's `ext_source` or `ext_evidence` is not ours, so its name gets an underscore."""

    def renamed(slot: Any) -> Any:
        return f"{slot}_" if slot in _OWN_SLOTS else slot

    definitions = metadata.get("extension_definitions")
    for definition in definitions if isinstance(definitions, list) else ():
        if isinstance(definition, dict) and "slot_name" in definition:
            definition["slot_name"] = renamed(definition["slot_name"])
    return {renamed(slot): value for slot, value in metadata.items()}, list(map(renamed, columns))


def _cell(slot: str, value: object) -> str:
    """A value as SSSOM/TSV would hold it."""
    if isinstance(value, str):
        return value.strip() if slot in _NEVER_GUARDED else sssom.guard(value.strip())
    if not isinstance(value, list):
        return "" if value is None else records.to_json(value)
    if len(value) > 1 and slot in sssom.TRIPLE_SLOTS:
        raise ValueError(f"a mapping has several values for {slot}: {value!s:.200}")
    texts = [each if isinstance(each, str) else records.to_json(each) for each in value]
    return _cell(slot, texts[0] if len(texts) == 1 else sssom.joined(texts))


def _curie_map(declared: object, field: str) -> dict[str, str]:
    """The namespace of each prefix, also from LinkML's longer spellings of the map."""
    if isinstance(declared, list) and all(isinstance(entry, dict) for entry in declared):
        declared = {str(entry.get("prefix_name")): entry for entry in declared}
    if isinstance(declared, dict):
        found = {p: v.get("prefix_url") if isinstance(v, dict) else v for p, v in declared.items()}
        prefixes = {prefix: space for prefix, space in found.items() if isinstance(space, str)}
        # Each row gets a copy, so a long namespace would multiply the file's size.
        if any(len(namespace) > MAX_NAMESPACE for namespace in prefixes.values()):
            raise LimitError(f"a namespace is longer than {MAX_NAMESPACE} characters", field)
        if len(prefixes) == len(found):
            return prefixes
    raise ValueError("curie_map must map each prefix to a namespace")


def _literals(
    metadata: Mapping[str, Any], columns: list[str], rows: Iterable[tuple[int, list[str]]]
) -> dict[str, str]:
    """The types by which the set makes a side of every row a literal.

    The standard hands a set's value down only if no row has one of its own.
    """

    def has_values(slot: str) -> bool:
        at = columns.index(slot) if slot in columns else len(columns)
        return any(any(cells[at : at + 1]) for _, cells in rows)

    literal = (slot for slot in _TYPE_SLOTS if metadata.get(slot) == records.LITERAL)
    return {slot: records.LITERAL for slot in literal if not has_values(slot)}


def _upgrade_types(slots: dict[str, Any]) -> None:
    """Spread a set's or a row's `match_term_type`, from before SSSOM 1.0, over the two types."""
    if old := slots.pop(_TERM_TYPE, None):
        for slot in _TYPE_SLOTS:
            slots.setdefault(slot, _OLD_TYPES.get(_old_name(str(old)), old))


def _upgraded_justification(cell: str) -> str:
    """Before SSSOM 1.0, a mapping had a list of match types.

    >>> _upgraded_justification("SSSOM:Lexical"), _upgraded_justification("Lexical|Logical")
    ('semapv:LexicalMatching', 'semapv:CompositeMatching')
    """
    found = {_OLD_JUSTIFICATIONS.get(_old_name(part)) for part in cell.split("|")}
    if None in found:
        return cell
    return _OLD_JUSTIFICATIONS["Complex"] if len(found) > 1 else str(found.pop())


def _old_name(value: str) -> str:
    """Early files give the names of match types a prefix."""
    return value.rpartition(":")[2].strip()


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
        others = [
            d for d in definitions if isinstance(d, dict) and d.get("slot_name") not in _OWN_SLOTS
        ]
        if others:
            metadata["extension_definitions"] = others
    return header


class _RowReader:
    def __init__(
        self, columns: list[str], prefixes: dict[str, str], shared: dict[str, str]
    ) -> None:
        """`shared` are the set's values that every row takes."""
        self._columns, self._prefixes, self._shared = columns, prefixes, shared
        self._justification = cache(_upgraded_justification)
        self._extensions = [column for column in columns if column in sssom.EXTENSIONS]
        self._relations: dict[str, tuple[dict[str, Any], dict[str, str]]] = {}
        self.undeclared: set[str] = set()

    def read(self, values: list[str], line: int | None) -> Correspondence:
        if len(values) > len(self._columns):
            raise ValueError(f"the row has more cells than the {len(self._columns)} columns")
        cells = {name: value for name, value in zip(self._columns, values, strict=False) if value}
        if self._shared or _TERM_TYPE in cells:
            cells |= self._shared
            _upgrade_types(cells)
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
        if justification := cells.get("mapping_justification"):
            cells["mapping_justification"] = self._justification(justification)
        for column in self._extensions:
            record[sssom.EXTENSIONS[column]] = cells.pop(column, None)
        if record.get("evidence"):
            for column, name in sssom.MATCH_FIELDS.items():
                curie = cells.get(column, "")
                if "|" not in curie and (iri := expand(curie, self._prefixes)):
                    record[name] = iri
                    del cells[column]
        record["kind"] = _KINDS.get(cells.get("subject_type", ""))
        if justification := sssom.JUSTIFICATIONS.get(record.get("evidence") or ""):
            # The row is the matcher's, and these follow from its other fields.
            derived = {
                "mapping_justification": justification,
                "mapping_tool": sssom.TOOL,
                "subject_type": sssom.TYPES.get(record["kind"]),
                "match_string": sssom.match_string(*(record.get(f"name{n}") or "" for n in "12")),
            }
            cells = {name: value for name, value in cells.items() if derived.get(name) != value}
            if record.get("predicate") == SKOS_PREDICATES[record["relation"]]:
                del record["predicate"]
        record["metadata"] = cells
        return records.from_record(record, aside=True, line=line)

    def _entity(self, cells: dict[str, str], side: str) -> str:
        if identifier := cells.pop(f"{side}_id", ""):
            return records.without_namespace(self._iri(identifier))
        if cells.get(f"{side}_type") != records.LITERAL:
            hint = f"; if its label is the {side}, {side}_type must be {records.LITERAL}"
            raise ValueError(f"the row has no {side}_id{hint * (f'{side}_label' in cells)}")
        if f"{side}_label" not in cells:
            raise ValueError(f"the {side} is a literal, but the row has no {side}_label")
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
