"""A result's new rows alone, written as the input alignment's own rows are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ontoweld.alignment import cardinality
from ontoweld.alignment.amending import amend
from ontoweld.alignment.credit import METHOD_SLOTS, credited, own_slots
from ontoweld.alignment.model import CLASH, Correspondence
from ontoweld.alignment.orientation import INVERSE_OF, other_side
from ontoweld.alignment.predicates import SYMBOL, owl_equivalence
from ontoweld.alignment.result import Result
from ontoweld.alignment.verdicts import is_identity

_OF_PREDICATE = {"predicate_label", "predicate_type", cardinality.SLOT, SYMBOL, INVERSE_OF}
INHERITED = {
    "subject_source", "subject_source_version", "subject_type", "subject_category",
    "object_source", "object_source_version", "object_type", "object_category",
    "license", cardinality.SCOPE, *_OF_PREDICATE,
}  # fmt: skip
"""The slots about the vocabularies and the predicate. Any other may be about the curator."""
_MOST_CLASHES = 20  # a screenful of warnings; another warning counts all conflicts
_FOR_A_KNOWN_ROW = ("known_partner", "rejected", "no_partner")


def only_new(result: Result, given: Result | None = None) -> Result:
    """The rows that are not `known`, surest first, with the known rows' predicate and prefixes.

    If the input alignment was `given` as SSSOM TSV, they are written in its columns and direction.
    A known row's clash with the matcher becomes a warning.
    """
    known = [row for row in result if row.known]
    rows = sorted((row for row in result if not row.known), key=lambda row: -row.confidence)
    if models := [row for row in known if is_identity(row) and not row.rejected]:
        usual = Counter((row.relation, row.predicate) for row in models).most_common(1)[0][0]
        models = [row for row in models if (row.relation, row.predicate) == usual]
        shared = shared_slots(models)
        rows = [_like(row, models[0], shared) for row in rows]
    new = replace(
        result,
        correspondences=rows,
        asides=(),
        left_out=_still_open(result.left_out),
        candidates=_still_open(result.candidates),
    ).with_warnings(*islice(_clashes(known), _MOST_CLASHES))
    if given is None:
        return new
    declared = set(given.prefixes.values())
    others = {name: space for name, space in new.prefixes.items() if space not in declared}
    new = replace(new, prefixes=others | dict(given.prefixes))
    if not (given.original and given.original.layout and "sssom" in given.original.formats):
        return new
    # The answer has only new rows, so its header can say when and with what they were made.
    own, layout = own_slots(given.metadata), given.original.layout
    rows = [credited(row, own) for row in rows]
    everything = dict.fromkeys(range(len(given) + len(given.asides)))
    untrue = [slot for slot in METHOD_SLOTS if given.metadata.get(slot)]
    header = {} if layout.external else own | dict.fromkeys(untrue, "")
    amended = amend(given, everything, rows, header)
    if amended.amended is None:
        return new
    new = replace(new, correspondences=amended.correspondences, metadata=amended.metadata)
    spelt = other_side if given.original.backwards else str
    return replace(new, amended=amended.amended).with_warnings(
        *amended.warnings,
        *(
            f"inputAlignment has its {spelt(slot)} in the header, where it will cover the appended"
            " rows"
            for slot in (*own, *untrue)
            if rows and spelt(slot) not in layout.columns
        ),
    )


def shared_slots(models: Sequence[Correspondence]) -> dict[str, str]:
    """The inherited slots in which all these rows agree."""
    return {
        slot: value
        for slot, value in models[0].metadata.items()
        if slot in INHERITED and all(row.metadata.get(slot) == value for row in models)
    }


def _like(row: Correspondence, model: Correspondence, slots: dict[str, str]) -> Correspondence:
    """Only an equivalence takes the model's predicate, and the slots about that."""
    # The matcher knows the kind of its own subject.
    metadata = {key: value for key, value in slots.items() if key != "subject_type"}
    if row.relation != "=":
        about_terms = {key: value for key, value in metadata.items() if key not in _OF_PREDICATE}
        return replace(row, metadata=about_terms | dict(row.metadata))
    predicate = owl_equivalence(model.predicate, row.kind)
    return replace(
        row, relation=model.relation, predicate=predicate, metadata=metadata | dict(row.metadata)
    )


def _still_open(rows: Sequence[Correspondence]) -> list[Correspondence]:
    """Without those that only a known row keeps out, and that a review would therefore let in."""
    return [row for row in rows if not (row.reason and row.reason.code in _FOR_A_KNOWN_ROW)]


def _clashes(known: Sequence[Correspondence]) -> Iterator[str]:
    for row in known:
        if row.conflict and CLASH in row.conflict:
            place = f", line {row.line}" if row.line else ""
            names = f"{row.label1 or row.entity1!r} = {row.label2 or row.entity2!r}"
            yield f"inputAlignment{place}: {names} is known, but {row.conflict}"
