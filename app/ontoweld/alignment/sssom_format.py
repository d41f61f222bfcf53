"""SSSOM TSV: the columns that reading and writing share, and the writer."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any
from uuid import UUID

import yaml

from ontoweld.alignment import records
from ontoweld.alignment.curies import Abbreviator
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import BUILT_IN_PREFIXES, OWN, SKOS_PREDICATES
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError
from ontoweld.progress import checked

SCHEMA_COLUMNS = (
    "record_id", "subject_id", "subject_label", "subject_category", "predicate_id",
    "predicate_label", "predicate_modifier", "object_id", "object_label", "object_category",
    "mapping_justification", "author_id", "author_label", "reviewer_id", "reviewer_label",
    "creator_id", "creator_label", "license", "subject_type", "subject_source",
    "subject_source_version", "object_type", "object_source", "object_source_version",
    "predicate_type", "mapping_provider", "mapping_source", "mapping_cardinality",
    "cardinality_scope", "mapping_tool", "mapping_tool_id", "mapping_tool_version", "mapping_date",
    "publication_date", "review_date", "confidence", "reviewer_agreement", "curation_rule",
    "curation_rule_text", "subject_match_field",
    "object_match_field", "match_string", "subject_preprocessing", "object_preprocessing",
    "similarity_score", "similarity_measure", "see_also", "issue_tracker_item", "other", "comment",
)  # fmt: skip
TRIPLE_SLOTS = ("subject_id", "predicate_id", "object_id")
REQUIRED_COLUMNS = (*TRIPLE_SLOTS, "mapping_justification")
FORMER_NAMES = {
    "mapping_justification": "match_type",
    "similarity_score": "semantic_similarity_score",
    "similarity_measure": "semantic_similarity_measure",
}
"""What these slots were called before SSSOM 1.0."""
TYPES = {
    "class": "owl class",
    "object_property": "owl object property",
    "data_property": "owl data property",
    "rdf_property": "rdf property",
    "concept": "skos concept",
    "individual": "owl named individual",
}
EXTENSIONS = {
    f"ext_{name}": name
    for name in (
        "known", "conflict", "evidence", "name1", "name2", "runner_up", "runner_up_label",
        "runner_up_confidence", "difference", "because",
    )
}  # fmt: skip
HEADER_EXTENSIONS = {
    f"ext_{name}": name
    for name in ("source", "target", "warnings", "edits", "threshold", "options", "coverage")
}
JUSTIFICATIONS = {
    "identical": "semapv:LexicalMatching",
    "synonym": "semapv:LexicalMatching",
    "background": "semapv:CompositeMatching",
    "similar": "semapv:SemanticSimilarityThresholdMatching",
    "structure": "semapv:CompositeMatching",
    "translation": "semapv:CompositeMatching",
}
MATCH_FIELDS = {"subject_match_field": "field1", "object_match_field": "field2"}
TOOL = "ontoweld"
DATE = "mapping_date"
MAX_COLUMNS = 200
_SHORT_VALUES = 1000  # characters: room for a licence, a tool, the sources and a few creators
_MAX_COPIED = 64 << 20

_FORMULA = re.compile(r"'*[ \n]*[=+@\t\r-]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_ODD = re.compile(r"[^!#-;=?-Z_a-z~]")
_MENTIONED_PREFIX = re.compile(r"(?<![\w.-])([\w.-]+):(?!//)")


def guard(text: str) -> str:
    """Keep a spreadsheet from running a cell as a formula.

    >>> guard("=1+1"), guard("-1"), unguard(guard("'=1+1"))
    ("'=1+1", '-1', "'=1+1")
    """
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and guard(cell[1:]) == cell else cell


def joined(values: Iterable[str]) -> str:
    """Several values in one cell. The escape is that of SSSOM 1.1, as 1.0 has none."""
    return "|".join(value.replace("|", "\\|") for value in values)


def header_cell(value: object) -> str:
    """A header's value, or list of values, as a row would hold it."""
    return joined(map(str, value if isinstance(value, list) else [value]))


def match_string(name1: str, name2: str) -> str:
    """The name that two entities share or, where they are written differently, both.

    >>> match_string("DNA", "DNA"), match_string("Tyre", "tyre"), match_string("tyre", "Tire")
    ('DNA', 'tyre', 'tyre|Tire')
    """
    if name1 != name2 and name1.lower() == name2.lower():
        return joined([name1.lower()])
    return joined(dict.fromkeys(filter(None, (name1, name2))))


def check_copies(values: Iterable[object], rows: int) -> None:
    """Refuse to copy a set's values into so many rows that a small file would fill the memory."""
    size = sum(len(str(value)) for value in values)
    if size > _SHORT_VALUES and size * rows > _MAX_COPIED:
        raise LimitError(f"a set's metadata is too long to be copied into its {rows:,} rows")


def write(alignment: Result) -> str:
    alignment = _credit_tool_by_row(alignment)
    short = Abbreviator({TOOL: OWN, **alignment.prefixes})
    rows = [cells_of(row, short, alignment) for row in checked((*alignment, *alignment.asides))]
    _hand_down(alignment, rows)
    filled = (key for row in rows for key in row)
    present = dict.fromkeys([*REQUIRED_COLUMNS, *alignment.columns, *filled])
    if len(present) > MAX_COLUMNS:
        raise LimitError(f"as SSSOM, the alignment would have more than {MAX_COLUMNS} columns")
    columns = [column for column in SCHEMA_COLUMNS if column in present]
    columns += [column for column in EXTENSIONS if column in present]
    others = [column for column in present if column not in columns]
    names = _column_names(others, columns)

    table = io.StringIO()
    # With CRLF as the ending, the module quotes a cell that holds either character.
    writer = csv.writer(_Lines(table), delimiter="\t", lineterminator="\r\n")
    writer.writerow([*columns, *names.values()])
    writer.writerows([row.get(column, "") for column in columns + others] for row in rows)
    body = table.getvalue()

    extensions: dict[str, str | None]
    extensions = {name: OWN + EXTENSIONS[name] for name in columns if name in EXTENSIONS}
    extensions |= {name: key if _is_iri(key) else None for key, name in names.items()}
    texts = {value for row in (*alignment, *alignment.asides) for value in row.metadata.values()}
    header = _header(alignment, body, extensions, texts, short)
    text = yaml.dump(
        header, Dumper=_OneLineDumper, sort_keys=False, allow_unicode=True, width=1 << 30
    )
    return "".join(f"#{line}\n" for line in text.removesuffix("\n").split("\n")) + body


def _credit_tool_by_row(alignment: Result) -> Result:
    """A set's tool applies to every row, so it moves into its own rows once ours join them."""
    tool = {k: str(v) for k, v in alignment.metadata.items() if k.startswith("mapping_tool")}
    if tool.get("mapping_tool", TOOL) == TOOL or not any(map(_is_ours, alignment)):
        return alignment

    check_copies(tool.values(), len(alignment) + len(alignment.asides))

    def credited(rows: Iterable[Correspondence]) -> list[Correspondence]:
        return [r if _is_ours(r) else replace(r, metadata={**tool, **r.metadata}) for r in rows]

    return replace(
        alignment,
        correspondences=credited(alignment),
        asides=credited(alignment.asides),
        metadata={key: value for key, value in alignment.metadata.items() if key not in tool},
    )


def _hand_down(alignment: Result, rows: list[dict[str, str]]) -> None:
    """A set's value stops applying once our rows fill its column, so the other rows get it."""
    given = (*alignment, *alignment.asides)
    for slot in ("subject_type", DATE, *MATCH_FIELDS):
        if not (value := alignment.metadata.get(slot)):
            continue
        theirs = [cells for row, cells in zip(given, rows, strict=True) if not _is_ours(row)]
        if any(slot in r for r in rows) and not any(slot in r for r in theirs):
            cell = guard(header_cell(value))
            check_copies([cell], len(theirs))
            for cells in theirs:
                cells[slot] = cell


def _is_ours(row: Correspondence) -> bool:
    matched = row.explanation is not None and row.explanation.evidence in JUSTIFICATIONS
    return matched or row.metadata.get("mapping_tool") == TOOL


class _OneLineDumper(yaml.SafeDumper):
    """Escapes line breaks, of which YAML knows more kinds than the table's `#` can precede."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')

    def ignore_aliases(self, data: Any) -> bool:
        return True  # SSSOM forbids them


class _Lines:
    def __init__(self, file: io.StringIO) -> None:
        self._file = file

    def write(self, line: str) -> None:
        self._file.write(line[:-2] + "\n")


def cells_of(row: Correspondence, short: Callable[[str], str], alignment: Result) -> dict[str, str]:
    """A row's cells by column. `short` spells its IRIs."""
    if row.label1 and records.is_literal(row.entity1):
        row = replace(row, entity1="")
    record = records.to_record(row)
    cells = {
        "subject_id": row.entity1 and short(row.entity1),
        "predicate_id": short(row.predicate or SKOS_PREDICATES[row.relation]),
        "object_id": row.entity2 and short(row.entity2),
        "mapping_justification": "semapv:UnspecifiedMatching",
    }
    if justification := JUSTIFICATIONS.get(record.get("evidence", "")):
        cells["mapping_justification"] = justification
        # A value in one row would stop the set's own from applying to the others.
        if "mapping_tool" not in alignment.metadata:
            cells["mapping_tool"] = TOOL
        if shared := match_string(record["name1"], record["name2"]):
            cells["match_string"] = guard(shared)
    for column, name in MATCH_FIELDS.items():
        if name in record:
            cells[column] = short(record[name])
    if "kind" in record:
        cells["subject_type"] = TYPES[record["kind"]]
    for column, value in record.get("metadata", {}).items():
        if value:
            cells[column] = guard(value)
    if row.label1:
        cells["subject_label"] = guard(row.label1)
    if row.label2:
        cells["object_label"] = guard(row.label2)
    if row.rejected:
        cells["predicate_modifier"] = "Not"
    if "confidence" in record:
        cells["confidence"] = str(record["confidence"])
    for column, name in EXTENSIONS.items():
        if name in record:
            cells[column] = guard(records.to_text(record[name]))
    return cells


def _column_names(keys: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A column keeps its name; an XML extension, which is named by an IRI, gets one."""
    names, taken = {}, {*taken, *EXTENSIONS}
    for key in keys:
        name = "ext_" + re.split("[#/]", key)[-1] if _is_iri(key) else guard(key)
        while name in taken:
            name += "_"
        taken.add(name)
        names[key] = name
    return names


def _is_iri(key: str) -> bool:
    return "://" in key or key.startswith("urn:")


def caveats(alignment: Result) -> Iterator[str]:
    ends = (iri for row in alignment for iri in (row.entity1, row.entity2))
    short = Abbreviator(alignment.prefixes)
    if odd := [iri for iri in ends if _ODD.search(iri) and _ODD.search(short(iri))]:
        yield (
            f"{len(odd)} identifiers, such as {odd[0]}, hold characters for which some SSSOM "
            "tools drop the row; they are written unchanged"
        )
    if alignment.candidates:
        yield (
            f"SSSOM has no place for the {len(alignment.candidates)} candidates; "
            "the other formats list them"
        )


def _header(
    alignment: Result,
    body: str,
    extensions: Mapping[str, str | None],
    texts: set[str],
    short: Abbreviator,
) -> dict[str, Any]:
    digest = sha256(body.encode(errors="replace")).digest()
    header: dict[str, Any] = {
        "mapping_set_id": UUID(bytes=digest[:16], version=5).urn,
        "license": "https://w3id.org/sssom/license/unspecified",
    }
    names = _column_names(filter(_is_iri, alignment.metadata), alignment.metadata)
    header |= {names.get(key, key): value for key, value in alignment.metadata.items()}
    for key, summary in (("subject_source", alignment.source), ("object_source", alignment.target)):
        if summary and _is_iri(summary.iri):
            header.setdefault(key, summary.iri)
        if isinstance(iri := header.get(key), str) and _is_iri(iri):
            header[key] = short(iri)
    with suppress(KeyError, ValueError):  # the one number, which reading left as text
        header["mapping_set_confidence"] = records.to_confidence(header["mapping_set_confidence"])
    extensions = {**extensions, **{name: key for key, name in names.items()}}

    own = records.to_header(replace(alignment, candidates=(), asides=()))
    for slot, name in HEADER_EXTENSIONS.items():
        if name in own:
            header[slot], extensions[slot] = records.to_json(own[name]), OWN + name

    declared = header.pop("extension_definitions", [])
    definitions = [d for d in declared if isinstance(d, dict)] if isinstance(declared, list) else []
    defined = [definition.get("slot_name") for definition in definitions]
    # Our own come last, as they do when a file that we wrote is read and written again.
    for slot, iri in sorted(extensions.items(), key=lambda item: (item[1] or "").startswith(OWN)):
        if slot not in defined and slot.startswith("ext_"):
            definitions.append({"slot_name": slot} | ({"property": short(iri)} if iri else {}))
    if definitions:
        header["extension_definitions"] = definitions

    mentioned = _MENTIONED_PREFIX.findall("\n".join([*texts, records.to_json(header)]))
    used = (short.used | set(mentioned)) & short.prefixes.keys() - BUILT_IN_PREFIXES.keys()
    header.pop("curie_map", None)
    return {"curie_map": {prefix: short.prefixes[prefix] for prefix in sorted(used)}, **header}
