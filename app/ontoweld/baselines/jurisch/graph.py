"""A whole history as one graph, since these methods know only the nodes that they trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ontoweld.evolution.diff import Diff
from ontoweld.evolution.history import Step, StepReader
from ontoweld.evolution.release import Release
from ontoweld.ontology.arrays import Flags, Nodes
from ontoweld.ontology.model import Link

_LINKS = (Link.PARENT, Link.PART_OF, Link.OTHER)
RELATIONS = (*_LINKS, "replaced_by", "retired", "corresponds")
_RETIRED = 0  # the node that stands for the value of owl:deprecated


@dataclass(frozen=True)
class Changes:
    """An entity that changed in several steps is here once for each."""

    nodes: Nodes
    labels: Flags


@dataclass(frozen=True)
class KnowledgeGraph:
    size: int
    triples: Nodes
    """Rows of head, relation and tail."""
    training: Changes
    test: Changes

    def both_ways(self) -> Nodes:
        """The triples and their inverses, whose relations are numbered after `RELATIONS`."""
        return np.vstack([self.triples, self.triples[:, ::-1] + [0, len(RELATIONS), 0]])


def build_graph(steps: Sequence[Step], reader: StepReader, aligned: int) -> KnowledgeGraph:
    """Every release of both ontologies, with the alignment from before the step `aligned`.

    The last step is the test. The alignment that ends it gives labels only.
    """
    numbers: dict[tuple[bool, str], int] = defaultdict(count(_RETIRED + 1).__next__)
    triples, changes = [], []
    for step in steps:
        old, new = reader.read(step)
        release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
        keys = ((node >= release.offset, iri) for node, iri in enumerate(release.iris))
        nodes = np.fromiter(map(numbers.__getitem__, keys), np.intp)
        matrices = *map(release.links, _LINKS), release.successors
        edges = [nodes[np.array(matrix.nonzero())] for matrix in matrices]
        retired = nodes[~release.is_live]
        edges.append(np.stack([retired, np.full_like(retired, _RETIRED)]))
        if step == steps[aligned]:
            edges.append(nodes[release.known_ends.T])
        triples += [np.insert(ends, 1, relation, axis=0).T for relation, ends in enumerate(edges)]
        changes.append(Changes(nodes[release.near], release.needs_change(new.alignment)))
    *earlier, test = changes
    training = Changes(
        np.concatenate([each.nodes for each in earlier]),
        np.concatenate([each.labels for each in earlier]),
    )
    return KnowledgeGraph(len(numbers) + 1, np.unique(np.vstack(triples), axis=0), training, test)
