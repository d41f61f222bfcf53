"""Reasoning over two merged ontologies: subsumption, equivalence and disjointness."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.decide.ancestry import UNSATISFIABLE, Ancestry, Chains, Neighbours
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.arrays import Nodes, adjacency, degrees, entries
from ontoweld.ontology.entities import is_property
from ontoweld.ontology.model import Kind, Link, Ontology
from ontoweld.progress import checked, checkpoint

# A property is also two classes: the things that have it, which lie within its domain, and its
# values, within its range. Equal properties make those equal, so their domains must overlap.
_ROLES = 3
_NOTHING: Ancestry = {}


class Incoherence(NamedTuple):
    """The harm that a pair does."""

    unsatisfiable: str
    """The label of an entity that it puts under two disjoint classes."""
    others: tuple[Pair, ...]
    """The other pairs that it takes for that, nearest to the entity first."""

    @property
    def other(self) -> Pair | None:
        """The pair to name in a reason, unless it does the harm alone."""
        return self.others[0] if self.others else None


def _subsumption(ontology: Ontology) -> Nodes:
    """Children and their parents, as two rows, over each entity in each of its roles."""
    size = len(ontology)

    def ends(link: Link) -> Nodes:
        return np.array(entries(ontology.links[link]), np.intp)

    up = np.hstack([ends(Link.PARENT), ends(Link.EQUIVALENT), ends(Link.TYPE)])
    kinds = ontology.kinds[up[0]]
    edges, of_properties = [up[:, kinds != Kind.CONCEPT]], up[:, is_property(kinds)]
    for role, link in enumerate((Link.DOMAIN, Link.RANGE), 1):
        bounds = ends(link)
        single = degrees(ontology.links[link])[bounds[0]] == 1  # several may be a union
        edges += [
            bounds[:, single] + size * np.array([[role], [0]]),
            of_properties + role * size,
            ends(Link.INVERSE) + size * np.array([[role], [_ROLES - role]]),
        ]
    return np.hstack(edges)


def _disjointness(source: Ontology, target: Ontology) -> csr_array:
    """The disjoint pairs of both, over each entity in each of its roles."""
    one, two = source.links[Link.DISJOINT], target.links[Link.DISJOINT]
    counts = [np.pad(degrees(side), (0, (_ROLES - 1) * side.shape[0])) for side in (one, two)]
    starts = np.concatenate([[0], *counts]).cumsum()
    columns = np.concatenate([one.indices, two.indices + _ROLES * len(source)])
    return csr_array((np.ones(len(columns), bool), columns, starts), (len(starts) - 1,) * 2)


def _neighbours(edges: csr_array) -> Neighbours:
    """A look-up of each row's columns. For one row at a time, memory views beat arrays."""
    starts, columns = edges.indptr.data, edges.indices.data
    return lambda node: columns[starts[node] : starts[node + 1]].tolist()


class Merger:
    """Both hierarchies in one, to which correspondences are added for as long as they do no harm.

    Each class carries its `Ancestry`, and is unsatisfiable if that holds two disjoint classes. One
    that is so in its own ontology stays out of the merge, since no pair is to blame for it.
    """

    def __init__(self, source: Ontology, target: Ontology, *, source_first: bool = False) -> None:
        """Harm is looked for in the target first, unless `source_first`."""
        self._sides, self._offset = (source, target), _ROLES * len(source)
        self._direction = -1 if source_first else 1
        self.steps = 0
        """How many classes were visited so far."""
        children, parents = np.hstack([_subsumption(source), _subsumption(target) + self._offset])
        size = self._offset + _ROLES * len(target)
        self._parents = _neighbours(adjacency(children, parents, size))
        self._children = _neighbours(adjacency(parents, children, size))
        self._roles: list[int] = np.where(is_property(source.kinds), _ROLES, 1).tolist()
        self._above: dict[int, list[int]] = {}
        self._below: dict[int, list[int]] = {}
        """The other side's nodes that added pairs put directly above, and below, each node."""
        disjoint = _disjointness(source, target)
        self._disjoint = _neighbours(disjoint)
        named = np.flatnonzero(degrees(disjoint)).tolist()
        self._chains = Chains(named, self._children, self._disjoint)
        self._under: dict[int, Ancestry] = {}
        self._work_out(self._chains.downwards)
        self._broken = {node for node, under in self._under.items() if under is UNSATISFIABLE}

    def add(
        self, entity1: int, entity2: int, relation: str = "=", *, force: bool = False
    ) -> Incoherence | None:
        """Relate two entities by `=`, `<` or `>`. If that makes one unsatisfiable, say how.

        They then stay unrelated, unless `force` is set.
        """
        ends = self._ends(entity1, entity2)
        if relation != "=":
            ends = [(one, other) for one, other in ends if (one > other) == (relation == "<")]
        for one, other in ends:
            self._below.setdefault(one, []).append(other)
            self._above.setdefault(other, []).append(one)
        edges = [(one, [other]) for one, other in ends]
        harmed = self._spread(edges, strict=True)
        if harmed is None:
            return None
        others = tuple(pair for pair in self._causes(harmed) if pair != (entity1, entity2))
        if force:
            self._spread(edges, strict=False)
        else:
            for one, other in ends:
                self._below[one].pop()
                self._above[other].pop()
        side, entity = self._entity(harmed)
        return Incoherence(self._sides[side].labels[entity], others)

    def remove(self, pairs: Iterable[Pair]) -> None:
        """Take equivalences out again, and work out anew the ancestry of all below them."""
        waiting = []
        for pair in pairs:
            for one, other in self._ends(*pair):
                self._below[one].remove(other)
                self._above[other].remove(one)
                waiting.append(one)
        cleared = []
        while waiting:
            if self._under.pop(node := waiting.pop(), None) is not None:
                cleared.append(node)
                waiting += self._children(node) + self._below.get(node, [])
        self._work_out(cleared)

    def _work_out(self, nodes: list[int]) -> None:
        """Find the ancestry of nodes that have none, and that include all below them."""
        chains, under = self._chains, self._under
        late = []
        for node in checked(nodes):
            found = chains.stated(node) if node in chains.places else _NOTHING
            for above in self._parents(node) + self._above.get(node, []):
                if above in under:
                    found = chains.join(found, under[above])
                else:
                    late.append((above, [node]))
            under[node] = found
        self.steps += len(nodes)
        self._spread(late, strict=False)

    def _ends(self, entity1: int, entity2: int) -> list[tuple[int, int]]:
        """The nodes that a pair makes equal, in both directions."""
        source, target = self._sides
        ends = []
        for role in range(self._roles[entity1]):
            one, other = role * len(source) + entity1, self._offset + role * len(target) + entity2
            if one not in self._broken and other not in self._broken:
                ends += [(one, other), (other, one)][:: self._direction]
        return ends

    def _entity(self, node: int) -> tuple[int, int]:
        """A node's side, and its entity there."""
        side = int(node >= self._offset)
        return side, (node - side * self._offset) % len(self._sides[side])

    def _causes(self, harmed: int) -> list[Pair]:
        """The pairs on the ways from an unsatisfiable node up to two disjoint ones.

        Ways within an ontology are tried first, so that no way goes through a needless pair.
        """
        checkpoint()
        ways: dict[int, list[Pair]] = {}
        waiting = deque([(harmed, list[Pair]())])
        while True:
            node, way = waiting.popleft()
            if node in ways or node not in self._under:
                continue
            ways[node] = way
            self.steps += 1
            for other in self._disjoint(node):
                if other in ways:
                    return list(dict.fromkeys(way + ways[other]))
            for parent in self._parents(node):
                waiting.appendleft((parent, way))
            for above in self._above.get(node, ()):
                if above not in ways:
                    (_, first), (_, second) = map(self._entity, sorted((node, above)))
                    waiting.append((above, [*way, (first, second)]))

    def _spread(
        self, starts: Iterable[tuple[int, list[int] | None]], *, strict: bool
    ) -> int | None:
        """Hand each node's ancestry down, at first only to the listed nodes if there is a list.

        If `strict`, undo it all at the first newly unsatisfiable node, and return that.
        """
        under, join = self._under, self._chains.join
        waiting = deque(start for start in starts if under.get(start[0]))
        undo: list[tuple[int, Ancestry]] = []
        while waiting:
            node, children = waiting.popleft()
            if children is None:
                children = self._children(node) + self._below.get(node, [])
            self.steps += 1
            if not self.steps % 1024:
                checkpoint()
            inherited = under[node]
            for child in children:
                before = under.get(child, _NOTHING)
                if (joined := join(before, inherited)) is before:
                    continue
                under[child] = joined
                if strict:
                    undo.append((child, before))
                    if joined is UNSATISFIABLE:
                        under.update(reversed(undo))
                        return child
                waiting.append((child, None))
        return None
