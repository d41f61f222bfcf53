"""The matcher's broader, narrower and close rows under a curator's decisions.

They are not rated again. One stays until it is below the threshold, incoherent, or outdone by a row
that the review has brought in.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.verdicts import Statement, is_identity, statement
from ontoweld.matching.decide import reasons
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.decide.relating import SURE, Related, incoherent_rows
from ontoweld.matching.relations.rows import as_close

_JUST_UNSURE = SURE - 0.001


def stand_ins(
    related: Iterable[Correspondence], left_out: Iterable[Correspondence]
) -> list[Correspondence]:
    """The doubtful equivalences that these rows have replaced, which still keep rivals out."""
    yielded_to = {
        (r.reason.entity1, r.reason.entity2) for r in left_out if r.reason and r.relation == "="
    }
    return [
        replace(row, relation="=", confidence=min(row.confidence, _JUST_UNSURE))
        for row in related
        if (row.entity1, row.entity2) in yielded_to or as_close(row) == row
    ]


def offered(equivalence: Correspondence) -> Correspondence:
    """The row as `relations=all` gives it."""
    is_sure = equivalence.confidence >= SURE or not equivalence.explanation
    return equivalence if is_sure else as_close(equivalence)


def admit(
    proposed: Sequence[Correspondence],
    equivalences: Sequence[Correspondence],
    original: Collection[Statement],
    constraints: Constraints,
    threshold: float,
) -> tuple[list[Correspondence], list[Correspondence]]:
    """The `proposed` rows that join the fixed ones and `equivalences`, and the others with reasons.

    The `original` statements are those of the unreviewed result, which go well together. A row
    whose pair the curator has given another relation is in neither list.
    """
    fixed = [row for row in constraints.known if not row.rejected]
    held = _Held(constraints, original, fixed, equivalences)
    answered = {(row.entity1, row.entity2) for row in (*fixed, *equivalences)}
    denied = {statement(row) for row in constraints.known if row.rejected}
    denied |= {(one, two, "~") for one, two, relation in denied if relation == "="}
    below = Reason("below_threshold", f"it is below the threshold {threshold:g}")

    passed: dict[Related, Correspondence] = {}
    left_out = []
    for row in sorted(proposed, key=lambda r: (statement(r) not in original, -r.confidence)):
        if (row.entity1, row.entity2) in answered or statement(row) in denied:
            continue
        pair = held.pair_of(row)
        reason = reasons.outside(pair, constraints) or held.rival_of(row)
        if reason := reason or (below if row.confidence < round(threshold, 3) else None):
            left_out.append(replace(row, reason=reason))
        else:
            passed[Related(*pair, row.relation, row.confidence, len(passed))] = row
            answered.add((row.entity1, row.entity2))
            held.add(row, is_fixed=False)
    removed = incoherent_rows(list(passed), list(map(held.pair_of, equivalences)), constraints)
    chosen = [replace(row, reason=None) for key, row in passed.items() if key not in removed]
    return chosen, left_out + [replace(passed[key], reason=why) for key, why in removed.items()]


class _Held:
    """The equivalences and close matches in the alignment so far, by each of their ends."""

    def __init__(
        self,
        constraints: Constraints,
        original: Collection[Statement],
        fixed: Iterable[Correspondence],
        equivalences: Iterable[Correspondence],
    ) -> None:
        self._constraints, self._original = constraints, original
        self._rows: dict[tuple[int, str], list[tuple[Correspondence, bool]]] = {}
        for rows, is_fixed in ((fixed, True), (equivalences, False)):
            for row in rows:
                self.add(row, is_fixed=is_fixed)

    def pair_of(self, row: Correspondence) -> Pair:
        source, target = self._constraints.source, self._constraints.target
        return source.index[row.entity1], target.index[row.entity2]

    def add(self, row: Correspondence, *, is_fixed: bool) -> None:
        for end in enumerate((row.entity1, row.entity2)) if row.relation in "=~" else ():
            self._rows.setdefault(end, []).append((row, is_fixed))

    def rival_of(self, row: Correspondence) -> Reason | None:
        """A term with an equivalent needs no other relation, and a close match is one to one."""
        is_close = row.relation == "~"
        if is_close and self._constraints.options.many_to_many:
            return None
        ends = list(enumerate((row.entity1, row.entity2)))[: 1 + is_close]
        for other, is_fixed in (each for end in ends for each in self._rows.get(end, ())):
            is_new = statement(row) not in self._original or statement(other) not in self._original
            if is_new and (is_close or is_identity(other)):
                if is_fixed:
                    return reasons.known_partner(other, self._constraints)
                pair, text = self.pair_of(other), "{} fits better"
                return reasons.yields_to(
                    pair, "better_partner", text, self._constraints, other.relation
                )
        return None
