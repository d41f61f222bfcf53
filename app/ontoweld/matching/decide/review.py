"""Applying a curator's decisions to a result, without scoring anything again.

A decision is a row: it accepts its pair or, if it is `rejected`, rejects it. The outcome depends on
the result, the decisions and the options alone, and not on the order in which the curator worked.
"""

from collections import defaultdict
from dataclasses import replace
from types import ModuleType

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.alignment.verdicts import (
    Statement,
    as_given,
    is_proposable,
    is_reviewed,
    overruling,
    reviewed,
    statement,
)
from ontoweld.matching.decide.clashes import clash_of, is_preferred_to, with_clash
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.coverage import coverage
from ontoweld.matching.decide.decision import LIKELY, Decision, decide
from ontoweld.matching.decide.eligibility import ignores_kinds, kinds_fit
from ontoweld.matching.decide.pairs import Pair, ScoredPairs, among, as_arrays
from ontoweld.matching.decide.reasons import NOT_COMPARED, flag_conflicts
from ontoweld.matching.decide.rivals import flag_rivals
from ontoweld.ontology.model import Kind, Ontology
from ontoweld.options import Options
from ontoweld.progress import checked

_ROUNDING = 0.0005
"""How far a result's confidences, which have three decimals, may be from the matcher's."""
_TIE = 1e-6
"""Among equal confidences, what the matcher kept goes before what it left out."""


class Review:
    """A result, made ready for one set of decisions after another.

    The matcher's pairs, left out or not, are selected anew. Known and decided rows are fixed, and
    so are all rows of an alignment that no match made, which has no threshold.
    """

    def __init__(self, source: Ontology, target: Ontology, result: Result) -> None:
        self.source, self.target, self.result = source, target, result
        self._matched = result.threshold is not None
        # A match's warnings are about its own selection.
        self._warnings = [] if self._matched else list(result.warnings)
        self._fixed: list[Correspondence] = []
        self._places: dict[Statement, list[int]] = defaultdict(list)
        kept = {}
        for row in checked(result):
            settled = row.known or row.rejected or is_reviewed(row)
            if settled or not is_proposable(row) or not self._matched:
                self._places[statement(row)].append(len(self._fixed))
                self._fixed.append(row)
            else:
                kept[statement(row)] = row
        others = {statement(row): row for row in checked((*result.candidates, *result.left_out))}
        self._proposals = {
            key: row
            for key, row in checked(sorted((others | kept).items()))
            if is_proposable(row) and joins_live_entities(row, source, target)
        }
        if lost := len(kept.keys() - self._proposals.keys()):
            self._warnings.append(
                f"{lost} pairs of the result are left out: the ontologies no longer have an entity"
            )

        self._original = {*kept, *self._places}
        self._related = [row for row in self._proposals.values() if row.relation != "="]
        self._stand_ins: dict[Statement, Correspondence] = {}
        if held := [row for row in self._related if statement(row) in kept]:
            found = _relations().stand_ins(held, result.left_out)
            self._stand_ins = {statement(row): row for row in found}
        selectable = {key: row for key, row in self._proposals.items() if row.relation == "="}
        selectable = dict(sorted((selectable | self._stand_ins).items())) if held else selectable
        self._rows = rows = list(selectable.values())
        self._stands_in = np.array([key in self._stand_ins for key in selectable], bool)
        self._ends = as_arrays([(source.index[r.entity1], target.index[r.entity2]) for r in rows])
        self._confidence = np.array([row.confidence for row in rows], float)
        self._kept = np.array([key in kept for key in selectable], bool) | self._stands_in
        codes = np.array([row.reason.code if row.reason else "" for row in rows], str)
        self._selected = self._kept | (codes == "incoherent")
        self._compared = codes != NOT_COMPARED.code

    def apply(self, decisions: Alignment, options: Options) -> Result:
        """The alignment with the rejections, and in `left_out` the likely pairs that it lacks.

        The threshold is that of the options, or else of the decisions, or else of the result.
        """
        rows, decided = self._with_verdicts(decisions, options)
        # Of two rows that can't both hold, the later is flagged, and that should be the curator's.
        order = sorted(range(len(rows)), key=decided.__contains__)
        asides = tuple(dict.fromkeys([*self.result.asides, *decisions.asides]))
        known = Alignment([rows[place] for place in order], asides=asides)
        thresholds = options.threshold, Result.of(decisions).threshold, self.result.threshold
        threshold = next((each for each in thresholds if each is not None), None)
        picked = {(row.entity1, row.entity2) for row in rows if not row.known}
        is_all = options.relations == "all"
        if self._matched and any(
            rows[p].relation in "<>" and not rows[p].rejected for p in decided
        ):
            options = options.model_copy(update={"relations": "all"})  # so that repair heeds them
        constraints = Constraints.from_alignment(known, self.source, self.target, options, picked)
        decision, left_out = self._decide(constraints, 1.0 if threshold is None else threshold)
        chosen, unrelated = self._relate(decision, demote=is_all)

        flagged = flag_rivals(flag_conflicts(constraints, decision.incoherent), constraints)
        refused = [rows[place] for place in decided if rows[place].rejected]
        for place, row in zip(order, flagged, strict=True):
            if self._matched or rows[place].known or place in decided:
                # A clash is the match's finding, and stands until the curator has looked.
                clashes = {} if place in decided else clash_of(rows[place])
                if clashes and any(is_preferred_to(rows[place], each) for each in refused):
                    clashes = {}
                rows[place] = with_clash(replace(row, known=rows[place].known), clashes)
        rows += chosen
        fixed = len(self._fixed)
        return replace(
            self.result,
            correspondences=[*rows[:fixed], *sorted(rows[fixed:], key=statement)],
            warnings=tuple(self._warnings),
            candidates=(),
            left_out=[*left_out, *unrelated],
            threshold=threshold,
            asides=asides,
            ontologies=None,
            coverage=coverage(rows, constraints),
        )

    def _with_verdicts(
        self, decisions: Alignment, options: Options
    ) -> tuple[list[Correspondence], set[int]]:
        """The fixed rows and then the other decided ones, and the places of all decided rows."""
        rows, decided = list(self._fixed), set()
        for decision in sorted(decisions, key=lambda row: (statement(row), row.rejected)):
            if places := [p for p in self._places.get(statement(decision), ()) if p not in decided]:
                # A file may state a pair in several rows, each with its own metadata.
                metadata = decision.metadata, as_given(decision).metadata
                place = min(places, key=lambda p: rows[p].metadata not in metadata)
            else:
                place = len(rows)
                rows.append(self._proposal(decision, options) or self._own_row(decision))
            row = rows[place]
            if not is_reviewed(decision):
                decision = reviewed(row, rejected=decision.rejected)
            if row.known:
                decision = overruling(row, decision)
            rows[place] = replace(decision, known=row.known, kind=row.kind, reason=None)
            decided.add(place)
        return rows, decided

    def _proposal(self, decision: Correspondence, options: Options) -> Correspondence | None:
        """The matcher's row that a decision is about, if there is one."""
        found = self._proposals.get(statement(decision))
        equivalence = self._proposals.get((decision.entity1, decision.entity2, "="))
        if not found and equivalence and options.relations == "all":
            close = _relations().offered(equivalence)
            return close if statement(close) == statement(decision) else None
        return found

    def _own_row(self, decision: Correspondence) -> Correspondence:
        """The row of a pair that the result lacks, such as one that the curator picked."""
        one, two = self.source.index.get(decision.entity1), self.target.index.get(decision.entity2)
        kind = decision.kind if one is None else Kind(self.source.kinds[one])
        # Without a kind it is written in SKOS. OWL has no way to equate a class and a property.
        tabular = ignores_kinds(self.source, self.target)
        if kind is not None and two is not None and not tabular:
            kind = kind if kinds_fit(kind, self.target.kinds.item(two)) else None
        rated = decision.rated and (decision.explanation is not None or decision.confidence != 1)
        return replace(decision, kind=kind, rated=rated, known=False)

    def _decide(
        self, constraints: Constraints, threshold: float
    ) -> tuple[Decision, list[Correspondence]]:
        """Without decisions or another threshold, this chooses just what the matcher chose."""
        margin = _ROUNDING if threshold == self.result.threshold else 0
        probability = self._confidence + np.where(self._kept, margin + _TIE, -margin)
        refused = among(*self._ends, self._refused(constraints.known))
        compared = ScoredPairs(*self._ends, np.where(self._compared & ~refused, probability, -1))
        decision = decide(compared, constraints, threshold, preferred=self._selected)

        listed = self._kept | (self._confidence >= min(LIKELY, threshold))
        listed &= ~(among(*self._ends, constraints.decided) | refused | self._stands_in)
        listed[decision.chosen] = False
        places = np.flatnonzero(listed)
        reasons = decision.reasons(ScoredPairs(*self._ends, probability), places)
        return decision, [
            replace(self._rows[place], reason=reason)
            for place, reason in zip(places.tolist(), reasons, strict=True)
        ]

    def _refused(self, fixed: Alignment) -> list[Pair]:
        """The pairs that are no equivalences, since the curator rejected what stood for that."""
        return [
            (self.source.index[row.entity1], self.target.index[row.entity2])
            for row in fixed
            if row.rejected and not row.known and joins_live_entities(row, self.source, self.target)
            if row.relation == "~" or (row.entity1, row.entity2, "=") in self._stand_ins
        ]

    def _relate(
        self, decision: Decision, *, demote: bool
    ) -> tuple[list[Correspondence], list[Correspondence]]:
        """The undecided rows of all relations, and the other relations' rows that are left out.

        With `demote`, a doubtful equivalence is given as a close match.
        """
        places = decision.chosen[~self._stands_in[decision.chosen]].tolist()
        rows = [replace(r, reason=None) if r.reason else r for r in (self._rows[p] for p in places)]
        if not (demote or self._related):
            return rows, []
        relations = _relations()
        rows = list(map(relations.offered, rows)) if demote else rows
        equivalences = [row for row in rows if row.relation == "="]
        proposed = [*self._related, *(row for row in rows if row.relation != "=")]
        related, left_out = relations.admit(
            proposed, equivalences, self._original, decision.constraints, decision.threshold
        )
        return [*equivalences, *related], left_out


def _relations() -> ModuleType:
    """Imported on use, as it brings PyTorch with it."""
    from ontoweld.matching.decide import review_relations

    return review_relations


def joins_live_entities(row: Correspondence, source: Ontology, target: Ontology) -> bool:
    first, second = source.index.get(row.entity1), target.index.get(row.entity2)
    if first is None or second is None:
        return False
    return not (source.deprecated[first] or target.deprecated[second])
