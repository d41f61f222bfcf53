"""One step of a history: both ontologies in both versions, and the old alignment between them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array, eye_array

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.evolution.diff import KINDS, Diff
from ontoweld.ontology.arrays import Flags, Nodes, adjacency, any_of, mask_of
from ontoweld.ontology.model import Link

IriPair = tuple[str, str]
"""A source IRI and a target IRI, which unlike entity numbers hold across versions."""

_LINKS = (Link.PARENT, Link.PART_OF, Link.OTHER)


def pairs_of(alignment: Alignment) -> set[IriPair]:
    """The pairs that an alignment asserts."""
    return {(each.entity1, each.entity2) for each in alignment if not each.rejected}


class Release:
    """Numbers the nodes of both diffs as one graph: the source's, then the target's."""

    def __init__(
        self, source: Diff, target: Diff, alignment: Alignment, language: str | None = None
    ) -> None:
        """`language` is the one preferred for the labels that are shown."""
        self.source, self.target, self.alignment = source, target, alignment
        self.offset = len(source)
        self.iris = source.iris + target.iris
        self.labels = source.labels + target.labels
        self.shown = (
            source.labels_in(language) + target.labels_in(language) if language else self.labels
        )
        self.kinds = {kind: np.r_[source.kinds[kind], target.kinds[kind]] for kind in KINDS}
        self.changed: Flags = np.r_[source.changed, target.changed]
        self.was_live: Flags = np.r_[source.was_live, target.was_live]
        self.is_live: Flags = np.r_[source.is_live, target.is_live]
        self.old_links = {k: _joined(source.old_links(k), target.old_links(k)) for k in _LINKS}
        self.new_links = {k: _joined(source.new_links(k), target.new_links(k)) for k in _LINKS}
        self.asserted = [each for each in alignment if not each.rejected]
        self.rejected = {(each.entity1, each.entity2) for each in alignment if each.rejected}
        self.ends = self.nodes((each.entity1, each.entity2) for each in self.asserted)
        """The two nodes of each asserted correspondence; -1 for an IRI in neither version."""
        self.known_ends = self.ends[(self.ends >= 0).all(axis=1)]
        self.mapped = mask_of(self.ends[self.ends >= 0], len(self))

    def __len__(self) -> int:
        return len(self.iris)

    def nodes(self, pairs: Iterable[IriPair]) -> Nodes:
        """The two nodes of each pair, as rows; -1 for an IRI in neither version."""
        source, target = self.source.index, self.target.index
        nodes = np.array(
            [(source.get(one, -1), target.get(two, -1)) for one, two in pairs], np.intp
        ).reshape(-1, 2)
        nodes[nodes[:, 1] >= 0, 1] += self.offset
        return nodes

    def locate(self, node: int) -> tuple[Diff, int]:
        """A node's diff, and its number there."""
        return (self.source, node) if node < self.offset else (self.target, node - self.offset)

    def labels_of(self, row: Correspondence) -> tuple[str, str]:
        """The latest labels of its ends; for an end that neither version has, the row's own."""
        one, two = self.source.index.get(row.entity1), self.target.index.get(row.entity2)
        return (
            row.label1 if one is None else self.shown[one],
            row.label2 if two is None else self.shown[self.offset + two],
        )

    @cached_property
    def former_labels(self) -> list[str]:
        """Each node's earliest label."""
        labels = list(self.labels)
        for node in np.flatnonzero(self.kinds["label"]).tolist():
            diff, number = self.locate(node)
            labels[node] = diff.old.labels[diff.old_of_node[number]]
        return labels

    def links(self, link: Link) -> csr_array:
        """The links that either version has."""
        return self.old_links[link] + self.new_links[link]

    @cached_property
    def parents(self) -> csr_array:
        return self.links(Link.PARENT)

    @cached_property
    def successors(self) -> csr_array:
        return _joined(self.source.successors, self.target.successors)

    @cached_property
    def family(self) -> csr_array:
        """From each node to itself, its parents and its children, in either version."""
        return csr_array(self.parents + self.parents.T + eye_array(len(self), dtype=np.bool_))

    @cached_property
    def partners(self) -> csr_array:
        """The old alignment, in both directions."""
        one, two = self.known_ends.T
        return adjacency(np.r_[one, two], np.r_[two, one], len(self))

    @cached_property
    def partnered(self) -> Flags:
        """Has a partner in the old alignment that is still live."""
        return any_of(self.partners, self.is_live)

    @cached_property
    def retired(self) -> Flags:
        """Live in the old version; removed or deprecated in the new one."""
        return self.was_live & ~self.is_live

    @cached_property
    def renamed(self) -> Flags:
        """Live in both versions, under other names."""
        return np.asarray(
            (self.kinds["label"] | self.kinds["synonyms"]) & self.was_live & self.is_live
        )

    @cached_property
    def fresh(self) -> Flags:
        """Added, restored or renamed: the old alignment's curators did not see these names."""
        return self.renamed | (self.is_live & ~self.was_live)

    @cached_property
    def near(self) -> Nodes:
        """The changed nodes that have a correspondence, or a parent or child with one."""
        return np.flatnonzero(self.changed & any_of(self.family, self.mapped))

    def touched(self, curated: Alignment) -> Flags:
        """The ends of the correspondences that the next alignment adds or removes."""
        ends = self.nodes(pairs_of(self.alignment) ^ pairs_of(curated))
        return mask_of(ends[ends >= 0], len(self))

    def needs_change(self, curated: Alignment) -> Flags:
        """For each of `near`, whether it, a parent or a child is touched."""
        return any_of(self.family[self.near], self.touched(curated))


def _joined(source: csr_array, target: csr_array) -> csr_array:
    return csr_array(block_diag([source, target], format="csr"))
