"""What is fixed before any pair is selected: the input alignment, and borrowed entities."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

from ontoweld.alignment.model import Alignment, Correspondence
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
    rows: list[Correspondence] = field(default_factory=list)
    """The input alignment's rows. All of them come back, with any conflict flagged."""
    accepted: dict[Pair, int] = field(default_factory=dict)
    """Its equivalences between live entities, and the place of each in `rows`."""
    rejected: list[Pair] = field(default_factory=list)
    """The pairs that it rejects, or relates otherwise than by equivalence."""

    @classmethod
    def from_alignment(
        cls, known: Alignment | None, source: Ontology, target: Ontology, options: Options
    ) -> Self:
        """`known` must go from `source` to `target`."""
        known = Alignment([]) if known is None else known
        no_partner = _no_partner(known, source, target)
        constraints = cls(source, target, options, known, borrowed(source, target), no_partner)
        constraints._read_rows()
        return constraints

    @property
    def equivalent(self) -> list[Pair]:
        """The pairs that hold whatever is selected."""
        return [*self.borrowed, *self.accepted]

    @property
    def decided(self) -> list[Pair]:
        """The pairs that are not up for selection, because they are known to hold or not to."""
        return [*self.equivalent, *self.rejected]

    def _read_rows(self) -> None:
        source, target = self.source, self.target
        equivalences = [row for row in self.known if row.relation == "="]
        positive = {(row.entity1, row.entity2) for row in equivalences if not row.rejected}
        negative = {(row.entity1, row.entity2) for row in equivalences if row.rejected}
        partners1, partners2 = (Counter(pair[side] for pair in positive) for side in (0, 1))
        for row in self.known:
            first, second = source.index.get(row.entity1), target.index.get(row.entity2)
            if first is None or second is None:
                missing = f"the {'source' if first is None else 'target'} has no such entity"
                self.rows.append(replace(row, known=True, conflict=missing))
                continue
            iris, conflict = (row.entity1, row.entity2), None
            if source.deprecated[first] or target.deprecated[second]:
                conflict = None if row.rejected else "one of the entities is deprecated"
            elif iris in positive and iris in negative:
                conflict = "the input alignment both accepts and rejects this pair"
                self.rejected.append((first, second))
            elif row.relation == "=" and not row.rejected:
                self.accepted[first, second] = len(self.rows)
                several = max(partners1[row.entity1], partners2[row.entity2]) > 1
                if several and not self.options.many_to_many:
                    conflict = "the input alignment gives one of the entities several partners"
            elif iris not in positive and (row.relation == "=") == row.rejected:
                self.rejected.append((first, second))
            label1, label2 = row.label1 or source.labels[first], row.label2 or target.labels[second]
            self.rows.append(
                replace(row, label1=label1, label2=label2, known=True, conflict=conflict)
            )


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
