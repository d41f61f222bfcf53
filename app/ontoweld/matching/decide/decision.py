"""From scored pairs and constraints to an alignment, with a reason for each pair left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.result import Result
from ontoweld.matching.decide import reasons
from ontoweld.matching.decide.clashes import Clashes, with_clash
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.coverage import coverage
from ontoweld.matching.decide.eligibility import LEFT_OUT, families_of_both
from ontoweld.matching.decide.merger import Incoherence
from ontoweld.matching.decide.pairs import Pair, ScoredPairs, among
from ontoweld.matching.decide.repair import repair
from ontoweld.matching.decide.selection import select
from ontoweld.ontology.arrays import Flags, Ints
from ontoweld.progress import stage

LIKELY = 0.25
"""A pair from this probability up is reported if it is left out. At one chance in four it is
worth a curator's look; below that the list would be mostly noise."""


def decide(
    pairs: ScoredPairs,
    constraints: Constraints,
    default_threshold: float,
    preferred: Flags | None = None,
    duplicates: bool = True,
) -> "Decision":
    """Choose the pairs that join the known ones.

    `default_threshold` is the method's own, for options that name none. The `preferred` pairs, if
    any, get their partners before the others do. `duplicates` may share a partner.
    """
    asked = constraints.options.threshold
    threshold = default_threshold if asked is None else asked
    with stage("select"):
        selected = select(pairs, constraints, threshold, preferred, duplicates)
    with stage("repair"):
        incoherent = (
            repair(pairs, selected, constraints, threshold) if constraints.options.repair else {}
        )
        kept = ~among(pairs.source[selected], pairs.target[selected], incoherent)
    return Decision(pairs, constraints, threshold, selected, selected[kept], incoherent)


@dataclass(frozen=True)
class Decision:
    pairs: ScoredPairs
    constraints: Constraints
    threshold: float
    selected: Ints
    """The rows of `pairs` that went into repair."""
    chosen: Ints
    """The rows of `pairs` that are in the alignment."""
    incoherent: Mapping[Pair, Incoherence]
    """The pairs that repair removed, and the known pairs that it would have removed."""

    @cached_property
    def left_out(self) -> Ints:
        """The rows that are likely, or rejected, and are not in the alignment."""
        source, target, probability = self.pairs
        wanted = (probability >= LIKELY) & ~among(source, target, self.constraints.held)
        wanted |= among(source, target, self.constraints.rejected)
        wanted[self.selected] = True
        wanted[self.chosen] = False
        return np.flatnonzero(wanted)

    def reasons(self, pairs: ScoredPairs, rows: Ints) -> list[Reason | None]:
        """Why each of these rows is left out, if it is. `pairs` may be from a wider search."""
        below = Reason("below_threshold", f"it is below the threshold {self.threshold:g}")

        def why(pair: Pair, passes: bool) -> Reason:
            if pair in self.constraints.rejected:
                return reasons.REJECTED
            reason = reasons.outside(pair, self.constraints)
            reason = reason or reasons.ruled_out(pair, self.constraints)
            return reason or (self._outdone(pair) if passes else below)

        chosen = self.pairs.source[self.chosen] << 32 | self.pairs.target[self.chosen]
        is_out = ~np.isin(pairs.source[rows] << 32 | pairs.target[rows], chosen)
        out = rows[is_out]
        whys = map(why, pairs.at(out), (pairs.probability[out] >= self.threshold).tolist())
        return [next(whys) if left_out else None for left_out in is_out.tolist()]

    def result(
        self,
        chosen: Sequence[Correspondence],
        left_out: Sequence[Correspondence],
        candidates: Sequence[Correspondence] = (),
        warnings: Sequence[str] = (),
        why_empty: str | None = None,
        clashes: Clashes | None = None,
    ) -> Result:
        """The known rows, and the `chosen` and `left_out` ones as the method describes them.

        `why_empty` is the method's own account, if it has one, of why it found no pair.
        """
        constraints, known = (
            self.constraints,
            reasons.flag_conflicts(self.constraints, self.incoherent),
        )
        known = [with_clash(row, clashes) for row in known] if clashes else known
        warnings = list(warnings)
        if count := len(constraints.borrowed):
            some, need = (
                (f"{count} entities have", "need") if count > 1 else ("1 entity has", "needs")
            )
            warnings.append(f"{some} the same IRI on both sides and {need} no correspondence")
        if count := sum(row.conflict is not None for row in known):
            rows, are, each = ("rows", "are", "each") if count > 1 else ("row", "is", "it")
            where = "without onlyNew, " * constraints.options.only_new + f"{each} says how"
            warnings.append(f"{count} {rows} of the input alignment {are} in conflict; {where}")
        if not chosen and not (constraints.accepted or constraints.alike):
            warnings.append(f"no correspondences: {why_empty or self._why_empty()}")
        return Result(
            [*known, *chosen],
            source=constraints.source.summary,
            target=constraints.target.summary,
            warnings=warnings,
            metadata=constraints.known.metadata,
            asides=constraints.known.asides,
            threshold=self.threshold,
            candidates=candidates,
            left_out=left_out,
            coverage=coverage([*known, *chosen], constraints),
        )

    def _outdone(self, pair: Pair) -> Reason:
        """What keeps out a pair that reaches the threshold."""
        constraints = self.constraints
        if pair in self.incoherent:
            return reasons.incoherent(self.incoherent[pair], constraints)
        if row := next(constraints.settled.holders(pair), None):
            return reasons.known_partner(row, constraints)
        known, selected = self._holders
        if rival := known[0].get(pair[0]) or known[1].get(pair[1]):
            return reasons.yields_to(rival, "known_partner", reasons.KNOWN_PARTNER, constraints)
        if rival := selected[0].get(pair[0]) or selected[1].get(pair[1]):
            removed = ", though repair removed that too" if rival in self.incoherent else ""
            return reasons.yields_to(
                rival, "better_partner", "{} fits better" + removed, constraints
            )
        return reasons.NOT_COMPARED

    @cached_property
    def _holders(self) -> list[list[dict[int, Pair]]]:
        """For the known pairs and the selected ones, and for each side: the pair of each entity."""
        groups = self.constraints.exclusive, self.pairs.at(self.selected)
        if self.constraints.options.many_to_many:
            groups = [], []
        return [[{pair[side]: pair for pair in group} for side in (0, 1)] for group in groups]

    def _why_empty(self) -> str:
        sides = self.constraints.source, self.constraints.target
        one, two = (set(own.tolist()) for own in families_of_both(*sides, self.constraints.options))
        if one & two <= {LEFT_OUT}:
            return "the two have no kind of entity in common that the parameters allow"
        if len(self.selected):
            return "every likely pair would make a class unsatisfiable"
        if not len(self.pairs.source):
            within = " within the scope" if self.constraints.scopes.limited else ""
            return f"no names of the two are alike{within}"
        best = self.pairs.probability.max()
        if best >= self.threshold:
            return "every likely pair is already settled"
        return f"the best pair has confidence {best:.2f}, below the threshold {self.threshold:g}"
