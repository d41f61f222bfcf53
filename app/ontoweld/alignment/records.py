"""Correspondences and an alignment's header as plain dictionaries, which all formats share."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, get_args
from urllib.parse import quote, unquote

from ontoweld.alignment.model import (
    RELATIONS,
    Correspondence,
    Evidence,
    Explanation,
    Reason,
    ReasonCode,
)
from ontoweld.alignment.predicates import SSSOM, relation_of
from ontoweld.alignment.result import Coverage, Result
from ontoweld.ontology.model import Kind, Summary
from ontoweld.progress import checked, checkpoint

Record = dict[str, Any]

LITERAL = "rdfs literal"
NO_TERM_FOUND = f"{SSSOM}NoTermFound"
NO_ENTITY = ("", NO_TERM_FOUND)
KIND_NAMES = {kind: kind.name.lower() for kind in Kind}
_KINDS = {name: kind for kind, name in KIND_NAMES.items()}
_EVIDENCE = get_args(Evidence)
_REASONS = get_args(ReasonCode)
_PLAIN_ID = "urn:ontoweld:id:"
_TERM = "urn:ontoweld:term:"
_FLAGS = {"true": True, "false": False, "1": True, "0": False, "": False}

FIELDS = (
    "entity1", "entity2", "relation", "confidence", "rejected", "predicate", "label1", "label2",
    "kind", "known", "conflict", "evidence", "name1", "name2", "runner_up", "runner_up_label",
    "runner_up_confidence", "difference", "field1", "field2", "because",
)  # fmt: skip
HEADER_FIELDS = (
    "source", "target", "warnings", "edits", "threshold", "prefixes", "metadata", "candidates",
    "asides", "coverage", "options",
)  # fmt: skip


def to_record(row: Correspondence) -> Record:
    """The fields of a correspondence that have a value."""
    checkpoint()
    record: Record = {"entity1": row.entity1, "entity2": row.entity2, "relation": row.relation}
    if row.rated or row.confidence != 1:
        record["confidence"] = float(row.confidence)
    if row.rejected:
        record["rejected"] = True
    if row.predicate:
        record["predicate"] = row.predicate
    if row.label1:
        record["label1"] = row.label1
    if row.label2:
        record["label2"] = row.label2
    if row.kind is not None:
        record["kind"] = KIND_NAMES[row.kind]
    if row.known:
        record["known"] = True
    if row.conflict:
        record["conflict"] = row.conflict
    if why := row.explanation:
        record["evidence"], record["name1"], record["name2"] = why.evidence, why.name1, why.name2
        if why.difference:
            record["difference"] = why.difference
        if why.field1:
            record["field1"] = why.field1
        if why.field2:
            record["field2"] = why.field2
        if why.because:
            record["because"] = why.because
        if why.runner_up:
            record["runner_up"] = why.runner_up
        if why.runner_up_label:
            record["runner_up_label"] = why.runner_up_label
        if why.runner_up_confidence is not None:
            record["runner_up_confidence"] = float(why.runner_up_confidence)
    if reason := row.reason:
        record["reason"] = {"code": reason.code, "text": reason.text}
        if reason.entity1:
            record["reason"]["entity1"] = reason.entity1
        if reason.entity2:
            record["reason"]["entity2"] = reason.entity2
    if row.metadata:
        record["metadata"] = dict(row.metadata)
    if not (row.entity1 and row.entity2):
        record["metadata"] = {**row.metadata, **literal_types(row)}
    return record


def from_record(record: object, *, aside: bool = False, line: int | None = None) -> Correspondence:
    """The reverse of `to_record`; numbers and flags may be text. Raises ValueError."""
    if not isinstance(record, dict):
        raise ValueError("a correspondence must be an object")
    predicate = _text(record, "predicate")
    relation = _text(record, "relation").strip() or (relation_of(predicate) if predicate else "=")
    if relation not in RELATIONS:
        raise ValueError(f"the relation {relation!r} is none of {' '.join(RELATIONS)}")
    kind = _text(record, "kind").strip().lower()
    if kind and kind not in _KINDS:
        raise ValueError(f"the kind {kind!r} is none of {', '.join(_KINDS)}")
    metadata = record.get("metadata") or {}
    if not isinstance(metadata, dict) or not all(isinstance(v, str) for v in metadata.values()):
        raise ValueError("a correspondence's metadata must map names to text")
    for key, side in (("entity1", "subject"), ("entity2", "object")):
        if not (record.get(key) or (aside and metadata.get(f"{side}_type") == LITERAL)):
            raise ValueError(f"a correspondence has no {key}")
    confidence = to_confidence(record.get("confidence"))
    return Correspondence(
        entity1=_text(record, "entity1"),
        entity2=_text(record, "entity2"),
        relation=relation,
        confidence=1.0 if confidence is None else confidence,
        rated=confidence is not None,
        rejected=_flag(record, "rejected"),
        predicate=predicate or None,
        label1=_text(record, "label1"),
        label2=_text(record, "label2"),
        kind=_KINDS.get(kind),
        known=_flag(record, "known"),
        conflict=_text(record, "conflict") or None,
        explanation=_explanation(record),
        metadata=metadata,
        reason=_reason(_typed(record, "reason", dict)),
        line=line,
    )


def literal_iri(text: str) -> str:
    """The name of a term that has no id. In SSSOM, such a term is a literal.

    >>> literal_iri("chest pain")
    'urn:ontoweld:term:chest%20pain'
    """
    return _TERM + quote(text, safe="", errors="surrogatepass")


def with_namespace(identifier: str) -> str:
    """A plain id as an IRI, so that its CURIE shows all of it. An IRI stays as it is.

    >>> with_namespace("A 2"), without_namespace(with_namespace("A 2"))
    ('urn:ontoweld:id:A%202', 'A 2')
    """
    if ":" in identifier or not identifier:
        return identifier
    return _PLAIN_ID + quote(identifier, safe="", errors="surrogatepass")


def without_namespace(iri: str) -> str:
    """The reverse of `with_namespace`."""
    return unquote(iri.removeprefix(_PLAIN_ID)) if iri.startswith(_PLAIN_ID) else iri


def is_literal(iri: str) -> bool:
    return iri.startswith(_TERM)


def literal_types(row: Correspondence) -> dict[str, str]:
    """The SSSOM slots by which a side without an IRI is a literal, which is in its label."""
    sides = {"subject_type": row.entity1, "object_type": row.entity2}
    return {slot: LITERAL for slot, iri in sides.items() if not iri}


def is_aside(row: Correspondence) -> bool:
    return row.entity1 in NO_ENTITY or row.entity2 in NO_ENTITY


def to_confidence(value: object) -> float | None:
    """A number from 0 to 1, also as a spreadsheet writes it; None for an empty cell.

    >>> to_confidence("0,85"), to_confidence("85 %"), to_confidence("")
    (0.85, 0.85, None)
    """
    if value is None or value == "":
        return None
    text = str(value).replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= 1:
        raise ValueError(f"the confidence {str(value)[:40]!r} is not a number from 0 to 1")
    return number


def to_header(alignment: Result) -> Record:
    """What every format holds besides the correspondences, where it has a value."""
    header = {
        "source": alignment.source and asdict(alignment.source),
        "target": alignment.target and asdict(alignment.target),
        "warnings": list(alignment.warnings),
        "edits": list(alignment.edits),
        "threshold": alignment.threshold,
        "options": dict(alignment.options),
        "prefixes": dict(sorted(alignment.prefixes.items())),
        "metadata": dict(alignment.metadata),
        "candidates": [to_record(row) for row in alignment.candidates],
        "asides": [to_record(row) for row in alignment.asides],
        "coverage": _coverage_record(alignment),
    }
    return {key: value for key, value in header.items() if value not in (None, [], {})}


def _coverage_record(alignment: Result) -> Record:
    """By side, the fields of its coverage that have a value."""
    return {
        name: {key: value for key, value in vars(side).items() if value is not None}
        for name, side in alignment.coverage.items()
    }


def from_header(header: Mapping[str, Any], rows: list[Correspondence]) -> Result:
    """The reverse of `to_header`. Raises ValueError."""
    asides = tuple(from_record(row, aside=True) for row in _typed(header, "asides", list))
    if not all(map(is_aside, asides)):
        raise ValueError("an aside relates two entities, so it belongs with the correspondences")
    return Result(
        rows,
        source=_summary(header.get("source")),
        target=_summary(header.get("target")),
        warnings=tuple(map(str, _typed(header, "warnings", list))),
        edits=tuple(map(str, _typed(header, "edits", list))),
        threshold=to_confidence(header.get("threshold")),
        options=_typed(header, "options", dict),
        prefixes={str(k): str(v) for k, v in _typed(header, "prefixes", dict).items()},
        metadata=_typed(header, "metadata", dict),
        candidates=tuple(map(from_record, checked(_typed(header, "candidates", list)))),
        left_out=tuple(map(from_record, checked(_typed(header, "left_out", list)))),
        asides=asides,
        coverage={name: _coverage(side) for name, side in _typed(header, "coverage", dict).items()},
    )


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def from_json(text: str | bytes) -> Any:
    """Refuses what Python's parser takes, but no format can hold. Raises ValueError."""
    value = json.loads(text)
    try:
        to_json(value).encode()
    except ValueError:
        raise ValueError("the JSON holds NaN, infinity or half a surrogate pair") from None
    return value


def to_text(value: str | bool | float) -> str:
    """A record's value for a format that has only text."""
    return value if isinstance(value, str) else str(value).lower()


def _text(record: Record, key: str) -> str:
    value = record.get(key)
    if value is None:
        return ""
    if not isinstance(value, str):
        raise ValueError(f"{key} must be text")
    return value


def _flag(record: Record, key: str) -> bool:
    if (value := record.get(key)) is None:
        return False
    if (flag := _FLAGS.get(str(value).lower())) is None:
        raise ValueError(f"{key} must be true or false")
    return flag


def _typed(record: Mapping[str, Any], key: str, kind: type[list[Any] | dict[Any, Any]]) -> Any:
    value = record.get(key) or kind()
    if not isinstance(value, kind):
        raise ValueError(f"{key} must be {'a list' if kind is list else 'an object'}")
    return value


def _explanation(record: Record) -> Explanation | None:
    if not (evidence := record.get("evidence")):
        return None
    if evidence not in _EVIDENCE:
        raise ValueError(f"the evidence {evidence!r} is none of {', '.join(_EVIDENCE)}")
    return Explanation(
        evidence,
        _text(record, "name1"),
        _text(record, "name2"),
        _text(record, "runner_up") or None,
        _text(record, "runner_up_label") or None,
        to_confidence(record.get("runner_up_confidence")),
        _text(record, "difference") or None,
        _text(record, "field1") or None,
        _text(record, "field2") or None,
        _text(record, "because") or None,
    )


def _reason(record: Record) -> Reason | None:
    if not record:
        return None
    if (code := record.get("code")) not in _REASONS:
        raise ValueError(f"the reason {code!r} is none of {', '.join(_REASONS)}")
    other1, other2 = _text(record, "entity1"), _text(record, "entity2")
    return Reason(record["code"], _text(record, "text"), other1 or None, other2 or None)


def _coverage(record: Any) -> Coverage:
    try:
        listed = record.get("unmatched_terms")
        return Coverage(
            int(record["terms"]),
            int(record["unmatched"]),
            {prefix: int(count) for prefix, count in record["prefixes"].items()},
            _text(record, "advice") or None,
            None if listed is None else {iri: str(label) for iri, label in listed.items()},
        )
    except (AttributeError, KeyError, TypeError, OverflowError) as error:
        raise ValueError("the coverage of an ontology is incomplete") from error


def _summary(record: Any) -> Summary | None:
    if record is None:
        return None
    try:
        return Summary(
            iri=_text(record, "iri"),
            syntax=_text(record, "syntax"),
            counts={kind: int(count) for kind, count in record["counts"].items()},
            deprecated=int(record["deprecated"]),
            labelled=to_confidence(record["labelled"]) or 0.0,
            languages=list(map(str, record["languages"])),
            warnings=tuple(map(str, record["warnings"])),
        )
    except (AttributeError, KeyError, TypeError, OverflowError) as error:
        raise ValueError("the summary of an ontology is incomplete") from error
