"""What is settled before matching: the caller's input alignment, and borrowed entities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ontoweld.alignment.model import Correspondence
from ontoweld.matching.names.provenance import home
from ontoweld.ontology.arrays import Flags, Ints
from ontoweld.ontology.model import Ontology

Pair = tuple[int, int]


def as_arrays(pairs: Sequence[Pair]) -> tuple[Ints, Ints]:
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return first, second


def among(source: Ints, target: Ints, pairs: Sequence[Pair]) -> Flags:
    """Whether each pair of these parallel arrays is one of `pairs`."""
    first, second = as_arrays(pairs)
    return np.isin(source << 32 | target, first << 32 | second)


@dataclass(frozen=True)
class Given:
    """The input alignment, whose rows all come back, with any conflict flagged."""

    rows: list[Correspondence]
    accepted: dict[Pair, int]
    """The equivalences between live entities, and the row of each."""
    rejected: list[Pair]
    """Pairs not to propose: the rejected ones, and those given another relation."""

    @classmethod
    def from_rows(
        cls, rows: Sequence[Correspondence], source: Ontology, target: Ontology, many_to_many: bool
    ) -> Self:
        positive = {(r.entity1, r.entity2) for r in rows if r.relation == "=" and not r.rejected}
        negative = {(r.entity1, r.entity2) for r in rows if r.relation == "=" and r.rejected}
        partners1, partners2 = (Counter(pair[side] for pair in positive) for side in (0, 1))
        given = cls([], {}, [])
        for row in rows:
            first, second = source.index.get(row.entity1), target.index.get(row.entity2)
            iris, conflict = (row.entity1, row.entity2), None
            if first is None or second is None:
                conflict = f"the {'source' if first is None else 'target'} has no such entity"
            else:
                row = replace(
                    row,
                    label1=row.label1 or source.labels[first],
                    label2=row.label2 or target.labels[second],
                )
                if source.deprecated[first] or target.deprecated[second]:
                    conflict = None if row.rejected else "one of the entities is deprecated"
                elif iris in positive and iris in negative:
                    conflict = "the input alignment both accepts and rejects this pair"
                    given.rejected.append((first, second))
                elif row.relation == "=" and not row.rejected:
                    given.accepted[first, second] = len(given.rows)
                    if max(partners1[row.entity1], partners2[row.entity2]) > 1 and not many_to_many:
                        conflict = "the input alignment gives one of the entities several partners"
                elif iris not in positive and (row.relation == "=") == row.rejected:
                    given.rejected.append((first, second))
            given.rows.append(replace(row, known=True, conflict=conflict))
        return given

    def flag(self, pair: Pair, conflict: str) -> None:
        row = self.accepted[pair]
        self.rows[row] = replace(self.rows[row], conflict=conflict)


def partnerless(asides: Sequence[Correspondence], source: Ontology, target: Ontology) -> list[Ints]:
    """The entities of each side for which a curator found no partner (SSSOM's `NoTermFound`)."""
    rows = [(row.entity1, row.entity2) for row in asides if not row.rejected]
    firsts = [source.index.get(one) for one, other in rows if other.endswith("NoTermFound")]
    seconds = [target.index.get(other) for one, other in rows if one.endswith("NoTermFound")]
    return [np.array([e for e in side if e is not None], np.int64) for side in (firsts, seconds)]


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
