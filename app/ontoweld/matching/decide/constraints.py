"""What is fixed before any pair is selected: the input alignment, borrowed entities, the scope."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ontoweld.alignment.model import Alignment
from ontoweld.alignment.verdicts import is_identity
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.decide.scope import Scopes
from ontoweld.matching.decide.settled import Settled
from ontoweld.matching.names.provenance import home
from ontoweld.ontology.labels import shown_in
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options

_SOURCE, _TARGET = "subject_source", "object_source"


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
    """The pairs that it rejects, or relates otherwise than by identity."""
    alike: list[Pair]
    """Those that it gives an identity-like predicate which is no logical equivalence."""
    picked: Collection[tuple[str, str]]
    """The IRIs of its rows that are a review's choice among rivals of any namespace."""
    found_scopes: Scopes | None = None
    """For a caller that has found the scope already."""

    @classmethod
    def from_alignment(
        cls,
        known: Alignment | None,
        source: Ontology,
        target: Ontology,
        options: Options,
        picked: Collection[tuple[str, str]] = (),
    ) -> Self:
        """`known` must go from `source` to `target`. A pair that it also rejects is rejected."""
        known = Alignment([]) if known is None else known
        asserted: dict[Pair, None] = {}
        alike: dict[Pair, None] = {}
        denied, related = set(), set()
        for row in known:
            first, second = source.index.get(row.entity1), target.index.get(row.entity2)
            if first is None or second is None:
                continue
            if source.deprecated[first] or target.deprecated[second]:
                continue
            if not is_identity(row):
                if not row.rejected:
                    related.add((first, second))
            elif row.rejected:
                denied.add((first, second))
            else:
                (asserted if row.relation == "=" else alike)[first, second] = None
        rejected = denied | (related - asserted.keys() - alike.keys())
        return cls(
            shown_in(source, options.label_language),
            shown_in(target, options.label_language),
            options,
            known,
            borrowed(source, target),
            _no_partner(known, source, target),
            accepted=[pair for pair in asserted if pair not in denied],
            rejected=rejected,
            alike=[pair for pair in alike if pair not in denied and pair not in asserted],
            picked=picked,
        )

    @property
    def equivalent(self) -> list[Pair]:
        """The pairs that hold whatever is selected."""
        return [*self.borrowed, *self.accepted]

    @property
    def held(self) -> list[Pair]:
        """Those, and the pairs that are known to be alike. All of them guide their neighbours."""
        return [*self.equivalent, *self.alike]

    @property
    def exclusive(self) -> list[Pair]:
        """The pairs whose entities get no other partner, in whatever namespace."""
        source, target = self.source.iris, self.target.iris
        known = (*self.accepted, *self.alike) if self.picked else ()
        return [*self.borrowed, *(p for p in known if (source[p[0]], target[p[1]]) in self.picked)]

    @cached_property
    def subsumptions(self) -> dict[Pair, str]:
        """With `relations=all`: the known pairs that are `<` or `>`, which repair then respects."""
        found = {}
        for row in self.known if self.options.relations == "all" else ():
            pair = self.source.index.get(row.entity1, -1), self.target.index.get(row.entity2, -1)
            if row.relation in "<>" and not row.rejected and pair in self.rejected:
                found[pair] = row.relation
        return found

    @cached_property
    def settled(self) -> Settled:
        """The entities that get no other partner in a known one's namespace."""
        known = () if self.options.many_to_many else self.known
        rows = [row for row in known if is_identity(row)]
        void = {*self.picked, *((row.entity1, row.entity2) for row in rows if row.rejected)}
        rows = [row for row in rows if (row.entity1, row.entity2) not in void]
        return Settled(rows, self.source, self.target)

    @cached_property
    def scopes(self) -> Scopes:
        """Raises InputError if the options' scope names nothing."""
        return self.found_scopes or Scopes.of(self.source, self.target, self.options)

    @property
    def decided(self) -> list[Pair]:
        """The pairs that are not up for selection, because they are known to hold or not to."""
        return [*self.held, *self.rejected]


def _no_partner(known: Alignment, source: Ontology, target: Ontology) -> tuple[set[int], set[int]]:
    firsts, seconds = set(), set()
    if rows := [row for row in known.asides if not row.rejected]:
        not_source = _elsewhere(((r.metadata.get(_SOURCE), r.entity1) for r in known), source)
        not_target = _elsewhere(((r.metadata.get(_TARGET), r.entity2) for r in known), target)
        for row in rows:
            if row.entity2.endswith("NoTermFound") and row.metadata.get(_TARGET) not in not_target:
                firsts.add(row.entity1)
            if row.entity1.endswith("NoTermFound") and row.metadata.get(_SOURCE) not in not_source:
                seconds.add(row.entity2)
    return (
        {source.index[iri] for iri in firsts if iri in source.index},
        {target.index[iri] for iri in seconds if iri in target.index},
    )


def _elsewhere(ends: Iterable[tuple[str | None, str]], ontology: Ontology) -> set[str]:
    """Of the vocabularies that rows name with their ends, those with no such end in this ontology.

    In a file of several vocabularies, a `NoTermFound` row says in which nothing was found.
    """
    named = [(vocabulary, iri) for vocabulary, iri in ends if vocabulary]
    return {name for name, _ in named} - {name for name, iri in named if ontology.knows(iri)}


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
