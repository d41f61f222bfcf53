"""Keeping the merged ontologies coherent under subsumption and disjointness."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array

from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import Pair, ScoredPairs
from ontoweld.ontology.arrays import Ints
from ontoweld.ontology.model import Kind, Link, Ontology
from ontoweld.progress import checkpoint

# A property is also two classes: the things that have it, which lie within its domain, and its
# values, within its range. Equal properties make those equal, so their domains must overlap.
_ROLES = 3


class Incoherence(NamedTuple):
    """The harm that a pair does."""

    unsatisfiable: str
    """The label of an entity that it puts under two disjoint classes."""
    other: Pair | None
    """A pair that it takes for that, unless it does the harm alone."""


def repair(pairs: ScoredPairs, rows: Ints, constraints: Constraints) -> dict[Pair, Incoherence]:
    """The pairs that make a class unsatisfiable, when `rows` join the known ones, likeliest first.

    Known pairs may be among them. Those stay in the merged ontologies, and the others do not.
    """
    source, target = constraints.source, constraints.target
    if not source.links[Link.DISJOINT].nnz and not target.links[Link.DISJOINT].nnz:
        return {}
    merger = Merger(source, target)
    rows = rows[np.argsort(-pairs.probability[rows], kind="stable")]
    return {
        pair: incoherence
        for group, known in ((constraints.equivalent, True), (pairs.at(rows), False))
        for pair in group
        if (incoherence := merger.add(*pair, force=known))
    }


def _subsumption(ontology: Ontology) -> csr_array:
    """Child by parent, over each entity in each of its roles."""
    links, size = ontology.links, len(ontology)
    logical = (ontology.kinds != Kind.CONCEPT)[:, None]
    up = (links[Link.PARENT] + links[Link.EQUIVALENT] + links[Link.TYPE]).multiply(logical).tocoo()
    edges = [(up.row, up.col)]
    of_properties = np.isin(
        ontology.kinds[up.row], (Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY, Kind.RDF_PROPERTY)
    )
    inverse = links[Link.INVERSE].tocoo()
    for role, link in enumerate((Link.DOMAIN, Link.RANGE), 1):
        ends = links[link].tocoo()
        single = np.diff(links[link].indptr)[ends.row] == 1  # several may be a union
        edges += [
            (role * size + ends.row[single], ends.col[single]),
            (role * size + up.row[of_properties], role * size + up.col[of_properties]),
            (role * size + inverse.row, (_ROLES - role) * size + inverse.col),
        ]
    children, parents = (np.concatenate(side) for side in zip(*edges, strict=True))
    present = np.ones(len(children), bool)
    return csr_array((present, (children, parents)), (_ROLES * size, _ROLES * size))


class Merger:
    """Both hierarchies in one, to which equivalences are added for as long as they do no harm.

    Each class carries two sets of bits over the classes that disjointness axioms name: those that
    it lies under, and those that it therefore must not. It is unsatisfiable if the two meet.
    """

    def __init__(self, source: Ontology, target: Ontology) -> None:
        self._sides, self._offset = (source, target), _ROLES * len(source)
        self._above = csr_array(block_diag([_subsumption(source), _subsumption(target)]))
        below = csr_array(self._above.T)
        self._starts, self._children = below.indptr.tolist(), below.indices.tolist()
        self._equal: dict[int, list[int]] = {}
        self._under: dict[int, int] = {}
        self._excluded: dict[int, int] = {}
        self._disjoint: dict[int, list[int]] = {}

        bits: dict[int, int] = {}
        for offset, ontology in zip((0, self._offset), self._sides, strict=True):
            pairs = ontology.links[Link.DISJOINT].tocoo()
            for one, other in zip(
                (pairs.row + offset).tolist(), (pairs.col + offset).tolist(), strict=True
            ):
                self._under[one] = bits.setdefault(one, 1 << len(bits))
                bit = bits.setdefault(other, 1 << len(bits))
                self._excluded[one] = self._excluded.get(one, 0) | bit
                self._disjoint.setdefault(one, []).append(other)
        self._spread([(node, None) for node in bits], strict=False)

    def add(self, entity1: int, entity2: int, *, force: bool = False) -> Incoherence | None:
        """Make two entities equivalent, unless that makes one unsatisfiable; then say how.

        With `force` they become equivalent all the same.
        """
        source, target = self._sides
        is_property = Kind.CLASS < source.kinds[entity1] < Kind.CONCEPT
        ends = [
            (role * len(source) + entity1, self._offset + role * len(target) + entity2)
            for role in range(_ROLES if is_property else 1)
        ]
        for one, other in ends:
            self._equal.setdefault(one, []).append(other)
            self._equal.setdefault(other, []).append(one)
        nodes = [node for pair in ends for node in pair]
        edges = [edge for one, other in ends for edge in ((one, [other]), (other, [one]))]
        harmed = self._spread(edges, strict=True)
        if harmed is None:
            return None
        others = [pair for pair in self._causes(harmed) if pair != (entity1, entity2)]
        if force:
            self._spread(edges, strict=False)
        else:
            for node in nodes:
                self._equal[node].pop()
        side, entity = self._entity(harmed)
        return Incoherence(self._sides[side].labels[entity], others[0] if others else None)

    def _entity(self, node: int) -> tuple[int, int]:
        """A node's side, and its entity there."""
        side = int(node >= self._offset)
        return side, (node - side * self._offset) % len(self._sides[side])

    def _causes(self, harmed: int) -> list[Pair]:
        """The pairs on the ways from an unsatisfiable node up to its nearest two disjoint ones."""
        starts, parents = self._above.indptr, self._above.indices
        ways: dict[int, list[Pair]] = {harmed: []}
        waiting = deque([harmed])
        while True:
            node = waiting.popleft()
            for other in self._disjoint.get(node, ()):
                if other in ways:
                    return ways[node] + ways[other]
            for parent in parents[starts[node] : starts[node + 1]].tolist():
                if parent not in ways:
                    ways[parent] = ways[node]
                    waiting.append(parent)
            for equal in self._equal.get(node, ()):
                if equal not in ways:
                    (_, first), (_, second) = map(self._entity, sorted((node, equal)))
                    ways[equal] = [*ways[node], (first, second)]
                    waiting.append(equal)

    def _spread(
        self, starts: Iterable[tuple[int, list[int] | None]], *, strict: bool
    ) -> int | None:
        """Hand the bits down from each node, at first only to the listed ones if there is a list.

        If `strict`, undo it all at the first newly unsatisfiable node, and return that.
        """
        under, excluded = self._under, self._excluded
        waiting = deque(start for start in starts if start[0] in under)
        undo: list[tuple[int, int, int]] = []
        while waiting:
            node, children = waiting.popleft()
            if children is None:
                children = self._children[self._starts[node] : self._starts[node + 1]]
                children += self._equal.get(node, ())
            if not len(undo) % 4096:
                checkpoint()
            for child in children:
                old = under.get(child, 0), excluded.get(child, 0)
                if (new := old[0] | under[node]) == old[0]:
                    continue
                undo.append((child, *old))
                under[child], excluded[child] = new, old[1] | excluded[node]
                if strict and new & excluded[child] and not old[0] & old[1]:
                    for changed, *before in reversed(undo):
                        under[changed], excluded[changed] = before
                    return int(child)
                waiting.append((child, None))
        return None
