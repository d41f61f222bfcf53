"""How a row carries a curator's verdict."""

from contextlib import suppress
from dataclasses import replace

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.orientation import INVERSE_OF
from ontoweld.alignment.predicates import DIFFERENCES, SKOS_PREDICATES, SYMBOL, states_identity
from ontoweld.alignment.records import to_confidence

Statement = tuple[str, str, str]

_JUSTIFICATION, _MANUAL = "mapping_justification", "ManualMappingCuration"
_PROPOSED_CONFIDENCE = "ext_proposed_confidence"
_UNSPECIFIED = "UnspecifiedMatching"
_GIVEN, _GIVEN_JUSTIFICATION = "ext_given", "ext_given_justification"
_MATCHERS_COLUMNS = {_JUSTIFICATION, "mapping_tool", "subject_type", "object_type"}


def statement(row: Correspondence) -> Statement:
    """What a row says, whoever says it and however surely."""
    return row.entity1, row.entity2, row.relation


def means_same(row: Correspondence) -> bool:
    """Whether a row says that its ends are much the same thing, as most cross-references do."""
    return row.relation in "=~" and row.predicate not in (SKOS_PREDICATES["~"], *DIFFERENCES)


def is_identity(row: Correspondence) -> bool:
    """Whether a row is an equivalence or its kin, such as a cross-reference."""
    return states_identity(predicate_of(row)) if row.relation == "~" else row.relation == "="


def is_subsumption(row: Correspondence) -> bool:
    """Whether a row is a broader or a narrower match, which leaves room for an equivalent."""
    return row.relation in ("<", ">")


def is_link(row: Correspondence) -> bool:
    """Whether a row gives its ends a partner: it neither is rejected nor says that they differ."""
    return not row.rejected and row.predicate not in DIFFERENCES


def predicate_of(row: Correspondence) -> str:
    """A row's predicate or unknown relation, even if it was turned round; empty if it has none."""
    return row.predicate or row.metadata.get(INVERSE_OF) or row.metadata.get(SYMBOL, "")


def is_reviewed(row: Correspondence) -> bool:
    return row.metadata.get(_JUSTIFICATION, "").endswith(_MANUAL)


def is_proposable(row: Correspondence) -> bool:
    """Whether the matcher may have proposed this: an equivalence, or a row with its grounds."""
    return row.relation == "=" or bool(row.explanation and row.explanation.because)


def is_suggestion(row: Correspondence) -> bool:
    """Whether the matcher wrote this row, and nobody has decided on it or annotated it since."""
    untouched = row.metadata.keys() <= _MATCHERS_COLUMNS and is_proposable(row)
    decided = row.known or row.rejected or is_reviewed(row)
    return row.explanation is not None and untouched and not decided


def reviewed(row: Correspondence, *, rejected: bool) -> Correspondence:
    """The confidence becomes the curator's, so that no later threshold drops an accepted pair."""
    metadata = {**row.metadata, _JUSTIFICATION: f"semapv:{_MANUAL}"}
    if row.rated:
        metadata.setdefault(_PROPOSED_CONFIDENCE, f"{row.confidence:g}")
    return replace(row, rejected=rejected, metadata=metadata, confidence=1.0)


def overruling(given: Correspondence, decided: Correspondence) -> Correspondence:
    """A verdict on an input alignment's row, with a note of what it changes in that row.

    >>> given = Correspondence("a", "b", metadata={_JUSTIFICATION: "semapv:LexicalMatching"})
    >>> as_given(overruling(given, reviewed(given, rejected=True))).rejected
    False
    """
    metadata = {key: text for key, text in decided.metadata.items() if key != _GIVEN}
    if given.rejected != decided.rejected:
        metadata[_GIVEN] = "rejected" if given.rejected else "accepted"
    justification = given.metadata.get(_JUSTIFICATION, _UNSPECIFIED)
    if not justification.endswith((_MANUAL, _UNSPECIFIED)):
        metadata[_GIVEN_JUSTIFICATION] = justification
    return replace(decided, metadata=metadata)


def as_given(row: Correspondence) -> Correspondence:
    """A decided row of an input alignment without its verdict: the reverse of `overruling`."""
    bare = unreviewed(row)
    metadata = dict(bare.metadata)
    rejected = metadata.pop(_GIVEN, "rejected" if row.rejected else "") == "rejected"
    if justification := metadata.pop(_GIVEN_JUSTIFICATION, None):
        metadata[_JUSTIFICATION] = justification
    return replace(bare, rejected=rejected, metadata=metadata)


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
