"""Look-ups over a finished graph: its types, RDF lists and class expressions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from ontoweld.errors import LimitError
from ontoweld.ontology import vocabulary
from ontoweld.ontology.arrays import Flags, Nodes, mask_of
from ontoweld.ontology.graph import NO_PAIRS, RdfGraph, as_pairs
from ontoweld.ontology.identifiers import OWL, RDF

# Real files visit each list cell and expression a few times. Shared tails and fan-outs can be
# arranged to make that quadratic.
_STEPS_PER_NODE, _FREE_STEPS = 20, 1_000_000


def grouped(pairs: Nodes) -> dict[int, list[int]]:
    """The second column's values for each value of the first."""
    groups = defaultdict(list)
    for key, value in zip(*pairs.T.tolist(), strict=True):
        groups[key].append(value)
    return dict(groups)


def reachable(starts: Iterable[int], edges: Mapping[int, Sequence[int]]) -> set[int]:
    """The starts and all that follows from them, whatever the depth and the cycles."""
    seen = set(starts)
    stack = list(seen)
    while stack:
        for node in edges.get(stack.pop(), ()):
            if node not in seen:
                seen.add(node)
                stack.append(node)
    return seen


class Structure:
    def __init__(self, graph: RdfGraph) -> None:
        self.graph, self._steps = graph, 0
        self.relations = {
            graph.ids[iri]: as_pairs(flat) for iri, flat in graph.existentials.items()
        }
        self.iris = list(graph.ids)
        self.size = len(self.iris)
        self.named: Flags = np.fromiter([":" in iri for iri in self.iris], bool, self.size)
        self.types = graph.pairs(vocabulary.TYPE)
        self.subclasses = graph.pairs(vocabulary.SUBCLASS)
        self.subproperties = graph.pairs(vocabulary.SUBPROPERTY)
        self.intersections = self.members(OWL + "intersectionOf")
        self.unions = self.members(OWL + "unionOf", OWL + "disjointUnionOf")

    def spend(self, steps: int) -> None:
        """Count work, and refuse a file that takes far more than its size explains."""
        self._steps += steps
        if self._steps > _FREE_STEPS + _STEPS_PER_NODE * self.size:
            cause = "the class expressions and lists refer to each other too often to be unfolded"
            raise LimitError(cause, self.graph.field)

    def mask(self, nodes: Nodes | Sequence[int]) -> Flags:
        return mask_of(nodes, self.size)

    def lookup(self, *predicates: str) -> Nodes:
        """For each node, its object under a predicate that has only one, or -1."""
        objects = np.full(self.size, -1, np.intp)
        pairs = self.graph.pairs(*predicates)
        objects[pairs[:, 0]] = pairs[:, 1]
        return objects

    def instances(self, *types: str) -> Nodes:
        """The nodes of these types, or of their subclasses."""
        numbers = self.graph.numbers(types)
        if not numbers:
            return NO_PAIRS[:, 0]
        wanted = self.mask(numbers)
        if wanted[self.subclasses[:, 1]].any():
            wanted[list(reachable(numbers, self._children))] = True
        return self.types[wanted[self.types[:, 1]], 0]

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        return grouped(self.subclasses[:, ::-1])

    @cached_property
    def property_children(self) -> dict[int, list[int]]:
        return grouped(self.subproperties[:, ::-1])

    @cached_property
    def _cells(self) -> tuple[dict[int, int], dict[int, int]]:
        first, rest = (self.graph.resources.get(RDF + name, []) for name in ("first", "rest"))
        return (
            dict(zip(first[::2], first[1::2], strict=True)),
            dict(zip(rest[::2], rest[1::2], strict=True)),
        )

    def items(self, head: int) -> list[int]:
        """The nodes in an RDF list."""
        first, rest = self._cells
        cells: dict[int, int] = {}
        while head in first and head not in cells:
            cells[head] = first[head]
            head = rest.get(head, -1)
        self.spend(len(cells))
        return list(cells.values())

    def members(self, *predicates: str) -> Nodes:
        """Pairs of a subject and each member of the list that is its object."""
        flat: list[int] = []
        for subject, head in self.graph.pairs(*predicates).tolist():
            for member in self.items(head):
                flat += (subject, member)
        return as_pairs(flat)

    def unfold(self, pairs: Nodes, edges: Nodes) -> Nodes:
        """The pairs, and those got by following edges from a second column that is a blank node.

        A walk stops at named nodes, so nothing is inferred from what is said about another class.
        """
        edges = edges[~self.named[edges[:, 0]]]
        compound = pairs[self.mask(edges[:, 0])[pairs[:, 1]]]
        if not len(compound):
            return pairs
        following = grouped(edges)
        flat: list[int] = []
        for start, expression in compound.tolist():
            found = reachable((expression,), following)
            self.spend(sum(len(following.get(node, ())) for node in found))
            for node in found:
                flat += (start, node)
        return np.concatenate([pairs, as_pairs(flat)])
