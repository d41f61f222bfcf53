"""From scored pairs and constraints to an alignment, with a reason for each pair left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.result import Result
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.eligibility import LEFT_OUT, families
from ontoweld.matching.decide.pairs import Pair, ScoredPairs, among
from ontoweld.matching.decide.repair import Incoherence, repair
from ontoweld.matching.decide.selection import select
from ontoweld.ontology.arrays import Flags, Ints
from ontoweld.progress import stage

LIKELY = 0.25
"""A pair from this probability up is reported if it is left out. At one chance in four it is
worth a curator's look; below that the list would be mostly noise."""

_REJECTED = Reason("rejected", "it is rejected, or known to have another relation")


def decide(
    pairs: ScoredPairs,
    constraints: Constraints,
    default_threshold: float,
    preferred: Flags | None = None,
) -> "Decision":
    """Choose the pairs that join the known ones.

    `default_threshold` is the method's own, for options that name none. The `preferred` pairs, if
    any, get their partners before the others do.
    """
    asked = constraints.options.threshold
    threshold = default_threshold if asked is None else asked
    with stage("select"):
        selected = select(pairs, constraints, threshold, preferred)
    with stage("repair"):
        incoherent = repair(pairs, selected, constraints) if constraints.options.repair else {}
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
        wanted = (probability >= LIKELY) & ~among(source, target, self.constraints.equivalent)
        wanted |= among(source, target, self.constraints.rejected)
        wanted[self.selected] = True
        wanted[self.chosen] = False
        return np.flatnonzero(wanted)

    def reasons(self, pairs: ScoredPairs, rows: Ints) -> list[Reason | None]:
        """Why each of these rows is not in the alignment. `pairs` may be from a wider search.

        A pair has no reason if nothing speaks against it: it is in, or was never up for decision.
        """
        below = Reason("below_threshold", f"it is below the threshold {self.threshold:g}")
        passes = (pairs.probability[rows] >= self.threshold).tolist()
        return [
            None if pair in self._chosen
            else self._ruled_out(pair) or (self._outdone(pair) if passed else below)
            for pair, passed in zip(pairs.at(rows), passes, strict=True)
        ]  # fmt: skip

    def known_rows(self) -> list[Correspondence]:
        """The input alignment's rows, each with any conflict that it is in."""
        rows = list(self.constraints.rows)
        for pair, incoherence in self.incoherent.items():
            if (place := self.constraints.accepted.get(pair)) is not None:
                harmed = incoherence.unsatisfiable
                conflict = f"with the other given pairs it makes {harmed!r} unsatisfiable"
                rows[place] = replace(rows[place], conflict=conflict)
        return rows

    def result(
        self,
        chosen: Sequence[Correspondence],
        left_out: Sequence[Correspondence],
        candidates: Sequence[Correspondence] = (),
        warnings: Sequence[str] = (),
        why_empty: str | None = None,
    ) -> Result:
        """The known rows, and the `chosen` and `left_out` ones as the method describes them.

        `why_empty` is the method's own account, if it has one, of why it found no pair.
        """
        constraints, known = self.constraints, self.known_rows()
        warnings = list(warnings)
        if count := len(constraints.borrowed):
            warnings.append(
                f"{count} entities have the same IRI on both sides and need no correspondence"
            )
        if count := sum(row.conflict is not None for row in known):
            warnings.append(f"{count} rows of the input alignment are in conflict; each says how")
        if not len(self.chosen) and not constraints.accepted:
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
        )

    def _ruled_out(self, pair: Pair) -> Reason | None:
        """What a curator said against the pair, whatever its probability."""
        constraints = self.constraints
        if pair in self._rejected:
            return _REJECTED
        for side, ontology in enumerate((constraints.source, constraints.target)):
            if pair[side] in constraints.no_partner[side]:
                label = ontology.labels[pair[side]]
                return Reason("no_partner", f"{label!r} is known to have no partner")
        return None

    def _outdone(self, pair: Pair) -> Reason | None:
        """Which other pair keeps out one that reaches the threshold."""
        if incoherence := self.incoherent.get(pair):
            text = f"it makes {incoherence.unsatisfiable!r} unsatisfiable"
            if incoherence.other is None:
                return Reason("incoherent", text)
            text = f"together with {self._words(incoherence.other)} {text}"
            return Reason("incoherent", text, *self._iris(incoherence.other))
        if self.constraints.options.many_to_many:
            return None
        known, selected = self._holders
        if rival := known[0].get(pair[0]) or known[1].get(pair[1]):
            text = f"{self._words(rival)} is known already"
            return Reason("known_partner", text, *self._iris(rival))
        if not (rival := selected[0].get(pair[0]) or selected[1].get(pair[1])):
            return None
        text = f"{self._words(rival)} fits better"
        if rival in self.incoherent:
            text += ", though repair removed that too"
        return Reason("better_partner", text, *self._iris(rival))

    @cached_property
    def _chosen(self) -> set[Pair]:
        return set(self.pairs.at(self.chosen))

    @cached_property
    def _rejected(self) -> set[Pair]:
        return set(self.constraints.rejected)

    @cached_property
    def _holders(self) -> list[list[dict[int, Pair]]]:
        """For the known pairs and the selected ones, and for each side: the pair of each entity."""
        groups = self.constraints.equivalent, self.pairs.at(self.selected)
        return [[{pair[side]: pair for pair in group} for side in (0, 1)] for group in groups]

    def _words(self, pair: Pair) -> str:
        source, target = self.constraints.source, self.constraints.target
        return f"{source.labels[pair[0]]!r} = {target.labels[pair[1]]!r}"

    def _iris(self, pair: Pair) -> tuple[str, str]:
        return self.constraints.source.iris[pair[0]], self.constraints.target.iris[pair[1]]

    def _why_empty(self) -> str:
        sides, options = (
            (self.constraints.source, self.constraints.target),
            self.constraints.options,
        )
        one, two = (set(families(side, options).tolist()) for side in sides)
        if one & two <= {LEFT_OUT}:
            return "the two have no kind of entity in common that the parameters allow"
        if len(self.selected):
            return "every likely pair would make a class unsatisfiable"
        if not len(self.pairs.source):
            return "no names of the two are alike"
        best = self.pairs.probability.max()
        if best >= self.threshold:
            return "every likely pair is already settled"
        return f"the best pair has confidence {best:.2f}, below the threshold {self.threshold:g}"
