"""Taking an export apart again, into a result and the decisions on it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ontoweld.alignment import json_format, records
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.alignment.verdicts import Statement, is_reviewed, is_suggestion, statement, unreviewed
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
    so the scores are those that the curator first saw.
    """

    def is_decision(row: Correspondence) -> bool:
        from_a_review = export.threshold is not None or row.explanation is not None
        return from_a_review and is_reviewed(row) and not row.known

    known = [row for row in export if not is_suggestion(row) and not is_decision(row)]
    matched = match(source, target, replace(export, correspondences=known))
    decided = [*filter(is_reviewed, matched), *filter(is_decision, export)]
    decisions = Result(decided, threshold=export.threshold)
    rows = [unreviewed(row) if is_reviewed(row) else row for row in matched]
    result = replace(matched, correspondences=rows)

    present = set(map(statement, Review(source, target, result).apply(decisions, options)))
    suggestions = [r for r in export if is_suggestion(r) and joins_live_entities(r, source, target)]
    return Resumed(_restored(result, suggestions, present), decisions)


def _restored(result: Result, suggestions: list[Correspondence], present: set[Statement]) -> Result:
    """Undecided rows come back as they were, even where the matcher now thinks otherwise."""
    missing = {statement(row): row for row in suggestions if statement(row) not in present}
    taken1, taken2 = ({key[side] for key in missing} for side in (0, 1))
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
