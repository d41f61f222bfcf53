"""How a row carries a curator's verdict."""

from contextlib import suppress
from dataclasses import replace

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.orientation import INVERSE_OF
from ontoweld.alignment.predicates import SKOS_PREDICATES, SYMBOL, states_identity
from ontoweld.alignment.records import to_confidence

Statement = tuple[str, str, str]

_JUSTIFICATION, _MANUAL = "mapping_justification", "ManualMappingCuration"
_PROPOSED_CONFIDENCE = "ext_proposed_confidence"
_MATCHERS_COLUMNS = {_JUSTIFICATION, "mapping_tool", "subject_type", "object_type"}


def statement(row: Correspondence) -> Statement:
    """What a row says, whoever says it and however surely."""
    return row.entity1, row.entity2, row.relation


def means_same(row: Correspondence) -> bool:
    """Whether a row says that its ends are much the same thing, as most cross-references do."""
    return row.relation in "=~" and row.predicate != SKOS_PREDICATES["~"]


def is_identity(row: Correspondence) -> bool:
    """Whether a row is an equivalence or its kin, such as a cross-reference."""
    if row.relation != "~":
        return row.relation == "="
    written = row.predicate or row.metadata.get(INVERSE_OF) or row.metadata.get(SYMBOL, "")
    return states_identity(written)


def is_reviewed(row: Correspondence) -> bool:
    return row.metadata.get(_JUSTIFICATION, "").endswith(_MANUAL)


def is_suggestion(row: Correspondence) -> bool:
    """Whether the matcher wrote this row, and nobody has decided on it or annotated it since."""
    untouched = row.metadata.keys() <= _MATCHERS_COLUMNS and row.relation == "="
    decided = row.known or row.rejected or is_reviewed(row)
    return row.explanation is not None and untouched and not decided


def reviewed(row: Correspondence, *, rejected: bool) -> Correspondence:
    """The confidence becomes the curator's, so that no later threshold drops an accepted pair."""
    metadata = {**row.metadata, _JUSTIFICATION: f"semapv:{_MANUAL}"}
    if row.rated:
        metadata.setdefault(_PROPOSED_CONFIDENCE, f"{row.confidence:g}")
    return replace(row, rejected=rejected, metadata=metadata, confidence=1.0)


def unreviewed(row: Correspondence) -> Correspondence:
    """The reverse of `reviewed`.

    >>> row = Correspondence("a", "b", confidence=0.7)
    >>> unreviewed(reviewed(row, rejected=True)) == row
    True
    """
    metadata, confidence = dict(row.metadata), None
    metadata.pop(_JUSTIFICATION, None)
    with suppress(ValueError):  # The cell was edited into something that is not a confidence.
        confidence = to_confidence(metadata.pop(_PROPOSED_CONFIDENCE, None))
    confidence = row.confidence if confidence is None else confidence
    return replace(row, rejected=False, metadata=metadata, confidence=confidence)
