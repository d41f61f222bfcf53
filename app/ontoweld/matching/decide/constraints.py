"""What is fixed before any pair is selected: the input alignment, and borrowed entities."""

from dataclasses import dataclass
from typing import Self

from ontoweld.alignment.model import Alignment
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.names.provenance import home
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options


@dataclass(frozen=True)
class Constraints:
    """What an alignment of two ontologies must respect, in entity numbers."""

    source: Ontology
    target: Ontology
    options: Options
    known: Alignment
    """The input alignment."""
    borrowed: list[Pair]
    no_partner: tuple[set[int], set[int]]
    """The entities of each side for which a curator found no partner (SSSOM's `NoTermFound`)."""
    accepted: list[Pair]
    """The input alignment's equivalences between live entities, in its order."""
    rejected: set[Pair]
    """The pairs that it rejects, or relates otherwise than by equivalence."""

    @classmethod
    def from_alignment(
        cls, known: Alignment | None, source: Ontology, target: Ontology, options: Options
    ) -> Self:
        """`known` must go from `source` to `target`. A pair that it also rejects is rejected."""
        known = Alignment([]) if known is None else known
        asserted: dict[Pair, None] = {}
        denied, related = set(), set()
        for row in known:
            first, second = source.index.get(row.entity1), target.index.get(row.entity2)
            if first is None or second is None:
                continue
            if source.deprecated[first] or target.deprecated[second]:
                continue
            if row.relation != "=":
                if not row.rejected:
                    related.add((first, second))
            elif row.rejected:
                denied.add((first, second))
            else:
                asserted[first, second] = None
        return cls(
            source,
            target,
            options,
            known,
            borrowed(source, target),
            _no_partner(known, source, target),
            accepted=[pair for pair in asserted if pair not in denied],
            rejected=denied | (related - asserted.keys()),
        )

    @property
    def equivalent(self) -> list[Pair]:
        """The pairs that hold whatever is selected."""
        return [*self.borrowed, *self.accepted]

    @property
    def decided(self) -> list[Pair]:
        """The pairs that are not up for selection, because they are known to hold or not to."""
        return [*self.equivalent, *self.rejected]


def _no_partner(known: Alignment, source: Ontology, target: Ontology) -> tuple[set[int], set[int]]:
    rows = [(row.entity1, row.entity2) for row in known.asides if not row.rejected]
    firsts = {one for one, other in rows if other.endswith("NoTermFound")}
    seconds = {other for one, other in rows if one.endswith("NoTermFound")}
    return (
        {source.index[iri] for iri in firsts if iri in source.index},
        {target.index[iri] for iri in seconds if iri in target.index},
    )


def borrowed(source: Ontology, target: Ontology) -> list[Pair]:
    """The entities that both have under one IRI because one reuses it, or both reuse a third's.

    They need no correspondence. Between two versions of one ontology, shared IRIs are the very
    thing asked for, and none counts as borrowed.
    """
    shared = sorted(source.index.keys() & target.index.keys())
    if not shared:
        return []
    if home(source)[0] == home(target)[0] and 2 * len(shared) >= min(len(source), len(target)):
        return []
    pairs = ((source.index[iri], target.index[iri]) for iri in shared)
    return [(a, b) for a, b in pairs if not (source.deprecated[a] or target.deprecated[b])]
