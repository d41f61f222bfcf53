"""Taking an export apart again, into a result and the decisions on it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ontoweld.alignment import json_format, records
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.alignment.verdicts import Statement, as_given, is_reviewed, is_suggestion, statement
from ontoweld.errors import InputError
from ontoweld.matching.decide.review import Review, joins_live_entities
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options


class Resumed(NamedTuple):
    """Reviewing the result with these decisions gives the export again."""

    result: Result
    """It is free of verdicts, so that each of them can be cleared."""
    decisions: Result
    """The export's decided rows, and its threshold."""

    def to_json(self) -> bytes:
        """The result, with the decisions under a key of their own."""
        rows = list(map(records.to_record, self.decisions))
        decisions = {**records.to_header(self.decisions), "correspondences": rows}
        return json_format.write(self.result, decisions=decisions).encode()


def resume(
    export: Result,
    source: Ontology,
    target: Ontology,
    options: Options,
    match: Callable[[Ontology, Ontology, Result], Result],
) -> Resumed:
    """`match` aligns the ontologies, given an input alignment.

    That is the part of the export that did not come from the matcher or from a review of its pairs,
    as it was given, so the scores are those that the curator first saw.
    Raises InputError if the export is of other ontologies.
    """
    _check_ontologies(export, source, target)

    def is_decision(row: Correspondence) -> bool:
        from_a_review = export.threshold is not None or row.explanation is not None
        return from_a_review and is_reviewed(row) and not row.known

    known = [row for row in export if not is_suggestion(row) and not is_decision(row)]
    given = [as_given(row) if is_reviewed(row) else row for row in known]
    result = match(source, target, replace(export, correspondences=given))
    decided = [replace(row, known=True) for row in known if is_reviewed(row)]
    decisions = Result([*decided, *filter(is_decision, export)], threshold=export.threshold)

    present = set(map(statement, Review(source, target, result).apply(decisions, options)))
    suggestions = [r for r in export if is_suggestion(r) and joins_live_entities(r, source, target)]
    if lost := sum(map(is_suggestion, export)) - len(suggestions):
        result = result.with_warnings(
            f"inputAlignment: {lost} undecided pairs are left out, as an entity of each is gone"
        )
    return Resumed(_restored(result, suggestions, present), decisions)


def _check_ontologies(export: Result, source: Ontology, target: Ontology) -> None:
    """A later release keeps its IRI or most of its terms. Other ontologies may share a few."""

    def fits(row: Correspondence) -> bool:
        return source.knows(row.entity1) and target.knows(row.entity2)

    if not export.source or not export.target:  # not an export, but some alignment
        belongs = not len(export) or any(map(fits, export))
    else:
        rows = [row for row in export if not row.known] or list(export)
        same_iris = (export.source.iri, export.target.iri) == (source.iri, target.iri)
        fitting = sum(map(fits, rows))
        belongs = 2 * fitting > len(rows) or (same_iris and bool(fitting or not rows))
    if not belongs:
        names = [side.iri for side in (export.source, export.target) if side and side.iri]
        named = f" ({' and '.join(names)})" if names else ""
        raise InputError(
            f"this alignment is between other ontologies{named}; remove it, or give those",
            "inputAlignment",
        )


def _restored(result: Result, suggestions: list[Correspondence], present: set[Statement]) -> Result:
    """Undecided rows come back as they were, even where the matcher now thinks otherwise."""
    missing = {statement(row): row for row in suggestions if statement(row) not in present}
    taken1, taken2 = ({key[side] for key in missing if key[2] == "="} for side in (0, 1))
    exported = set(map(statement, suggestions))
    rows: list[Correspondence] = []
    displaced: list[Correspondence] = []
    for row in result:
        if row.known:
            rows.append(row)
        elif statement(row) not in missing:
            rival = statement(row) not in exported and (
                row.entity1 in taken1 or row.entity2 in taken2
            )
            (displaced if rival else rows).append(row)
    return replace(
        result,
        correspondences=[*rows, *missing.values()],
        candidates=[*result.candidates, *displaced],
    )
