"""What differs between two versions of one ontology."""

import re
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoweld.evolution.successors import Successor, successors_of
from ontoweld.ontology.arrays import Flags, Nodes, adjacency, degrees, mask_of, ranges
from ontoweld.ontology.labels import shown_in
from ontoweld.ontology.model import Link, Ontology, Scope
from ontoweld.ontology.structure import grouped, reachable

KINDS = (
    "added", "removed", "deprecated", "restored", "replaced", "merged",
    "label", "synonyms", "definition", "parents",
)  # fmt: skip
_SPACES = re.compile(r"[^\S\n]+")


class Diff:
    """Both versions over one set of nodes: the new version's entities, then the removed ones.

    An entity is live in a version that has it and does not deprecate it.
    """

    def __init__(self, old: Ontology, new: Ontology) -> None:
        self.old, self.new = old, new
        removed = [iri for iri in old.iris if iri not in new.index]
        self.iris = [*new.iris, *removed]
        self.index = new.index | {iri: node for node, iri in enumerate(removed, len(new))}
        self.node_of_old: Nodes = np.array([self.index[iri] for iri in old.iris], np.intp)
        self.old_of_node: Nodes = np.full(len(self), -1, np.intp)
        self.old_of_node[self.node_of_old] = np.arange(len(old))
        self.was_there: Flags = self.old_of_node >= 0
        self.is_there: Flags = np.arange(len(self)) < len(new)
        self.was_live = mask_of(self.node_of_old[~old.deprecated], len(self))
        self.is_live = mask_of(np.flatnonzero(~new.deprecated), len(self))
        self._offered: dict[str, list[Successor]] = {}

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def labels(self) -> list[str]:
        """Each node's latest label."""
        return self.labels_in(None)

    def labels_in(self, language: str | None) -> list[str]:
        """The same, in this language where it has one."""
        old, new = shown_in(self.old, language), shown_in(self.new, language)
        removed = self.old_of_node[len(new) :].tolist()
        return [*new.labels, *(old.labels[entity] for entity in removed)]

    def old_links(self, link: Link) -> csr_array:
        rows, columns = self.old.links[link].nonzero()
        return adjacency(self.node_of_old[rows], self.node_of_old[columns], len(self))

    def new_links(self, link: Link) -> csr_array:
        rows, columns = self.new.links[link].nonzero()
        return adjacency(rows, columns, len(self))

    @cached_property
    def kinds(self) -> dict[str, Flags]:
        """For each of `KINDS`, the nodes that changed in that way."""
        kept = self.was_there & self.is_there
        label, synonyms = self._renamed()
        successors = self.new_links(Link.REPLACED_BY) > self.old_links(Link.REPLACED_BY)
        merged = [
            self.index[iri]
            for iri in self.new.merged
            if iri in self.index and iri not in self.old.merged
        ]
        return {
            "added": ~self.was_there,
            "removed": ~self.is_there,
            "deprecated": kept & self.was_live & ~self.is_live,
            "restored": kept & ~self.was_live & self.is_live,
            "replaced": ~self.is_live & (degrees(successors) > 0),
            "merged": ~self.is_live & mask_of(merged, len(self)),
            "label": kept & label,
            "synonyms": kept & synonyms,
            "definition": self._redefined(),
            "parents": kept
            & (degrees(self.old_links(Link.PARENT) != self.new_links(Link.PARENT)) > 0),
        }

    @cached_property
    def changed(self) -> Flags:
        """The nodes that changed. A successor for one that was deprecated already is no change."""
        masks = [mask for kind, mask in self.kinds.items() if kind not in ("replaced", "merged")]
        return np.asarray(np.logical_or.reduce(masks))

    @cached_property
    def successors(self) -> csr_array:
        """From each node that is not live to the live ends of its replaced-by and merge chains."""
        stated = self._stated_successors()
        # Each live entity is traced back, so a cycle with no way out is simply never reached.
        predecessors = grouped(stated[:, ::-1])
        pairs = [
            (node, end)
            for end, direct in predecessors.items()
            if self.is_live[end]
            for node in reachable(direct, predecessors)
        ]
        nodes, successors = np.array(pairs, np.intp).reshape(-1, 2).T
        return adjacency(nodes, successors, len(self))

    def offered(self, iri: str) -> list[Successor]:
        """Every successor that the new version offers for an IRI, even for one of neither."""
        if iri not in self._offered:
            self._offered[iri] = successors_of(iri, self.new, self.old)
        return self._offered[iri]

    def _stated_successors(self) -> Nodes:
        """Pairs of a node that is not live and a node that directly replaces or absorbs it."""
        merges = [(self.index[iri], to) for iri, to in self.new.merged.items() if iri in self.index]
        former, into = np.array(merges, np.intp).reshape(-1, 2).T
        stated = self.new_links(Link.REPLACED_BY) + adjacency(former, into, len(self))
        # A removed entity can only have named its successor in the old version.
        unstated = ~self.is_there & (degrees(stated) == 0)
        stated += self.old_links(Link.REPLACED_BY).multiply(unstated[:, None])
        pairs = np.column_stack(stated.nonzero())
        return np.asarray(pairs[~self.is_live[pairs[:, 0]]], np.intp)

    def _renamed(self) -> tuple[Flags, Flags]:
        """The nodes whose labels differ, and those whose synonyms do."""
        renamed = np.zeros((2, len(self)), np.bool_)
        if self.old is not self.new:
            suspects = self._with_other_names()
            old = _names(self.old, self.old_of_node[suspects], suspects)
            for node, is_synonym, _ in old ^ _names(self.new, suspects, suspects):
                renamed[int(is_synonym), node] = True
        return renamed[0], renamed[1]

    def _with_other_names(self) -> Nodes:
        """The nodes of both versions whose names are not the very same, in the same order."""
        nodes = np.flatnonzero(self.was_there & self.is_there)
        old, new, entities = self.old, self.new, self.old_of_node[nodes]
        counts = np.diff(new.name_starts)[nodes]
        differs = counts != np.diff(old.name_starts)[entities]
        counts[differs] = 0
        owners, after = ranges(new.name_starts[nodes], counts)
        _, before = ranges(old.name_starts[entities], counts)
        unlike = np.array(old.names.text, object)[before] != np.array(new.names.text, object)[after]
        differs[owners[unlike | (old.names.scope[before] != new.names.scope[after])]] = True
        return np.asarray(nodes[differs])

    def _redefined(self) -> Flags:
        redefined = np.zeros(len(self), np.bool_)
        old, entities = self.old.definitions, self.old_of_node.tolist()
        redefined[: len(self.new)] = [
            entity >= 0 and old[entity] != text and _respaced(old[entity]) != _respaced(text)
            for entity, text in zip(entities, self.new.definitions, strict=False)
        ]
        return redefined


def _respaced(text: str) -> str:
    """The text with each run of spaces as one space, so that layout is no change."""
    return _SPACES.sub(" ", text)


def _names(ontology: Ontology, entities: Nodes, nodes: Nodes) -> set[tuple[int, bool, str]]:
    """The names of these entities: each with its entity's node, and whether it is a synonym."""
    names, starts = ontology.names, ontology.name_starts
    owners, rows = ranges(starts[entities], np.diff(starts)[entities])
    is_synonym = names.scope[rows] > Scope.LOCAL_NAME
    texts = (_respaced(names.text[row]) for row in rows.tolist())
    return set(zip(nodes[owners].tolist(), is_synonym.tolist(), texts, strict=True))
