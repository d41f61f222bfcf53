"""One graph of both ontologies and the old alignment, and the part of it that a network sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.evolution.features import node_features
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.rows import Rows
from ontoweld.ontology.arrays import Nodes, Values, mask_of
from ontoweld.ontology.model import Link

RELATIONS = (
    "parent", "child", "part_of", "has_part", "other", "other_inverse",
    "replaced_by", "replaces", "corresponds", "proposed",
)  # fmt: skip
_LEAST_PROPOSED = 0.1  # weaker candidates are most of the edges and carry next to no weight


class Neighbourhood(NamedTuple):
    """A network's input. Nodes are in order of distance, so each layer computes a prefix."""

    features: Values
    sizes: NDArray[np.int64]
    """How many nodes each layer reads, and last how many get an output."""
    counts: NDArray[np.int64]
    """The number of edges, by layer and relation; the three edge arrays are in that order."""
    receivers: Nodes
    senders: Nodes
    weights: Values
    centres: Nodes
    """The nodes to classify."""
    owners: Nodes
    members: Nodes
    """`members[i]` is in the family of `centres[owners[i]]`."""


@dataclass(frozen=True)
class Graph:
    """Edges are sorted by relation. A weight is the paper's `1 / c`, which makes sums means."""

    feature_names: tuple[str, ...]
    features: Values
    relations: NDArray[np.int8]
    receivers: NDArray[np.int32]
    senders: NDArray[np.int32]
    weights: Values
    family: csr_array
    """From each node to itself, its parents and its children."""

    def narrowed(self, names: Sequence[str]) -> "Graph":
        """The graph with only these features, which weights trained on fewer of them read."""
        if tuple(names) == self.feature_names:
            return self
        columns = [self.feature_names.index(name) for name in names]
        return replace(self, feature_names=tuple(names), features=self.features[:, columns])

    def around(self, centres: Nodes, layers: int) -> tuple[Neighbourhood, Nodes]:
        """What `layers` layers see of the families of `centres`.

        Also returns the nodes that get an output, in the order of the outputs.
        """
        owners, members = self.family[centres].nonzero()
        seen = mask_of(members, len(self.features))
        rings = [np.flatnonzero(seen)]
        edges: list[Nodes] = []
        for _ in range(layers):
            edges.insert(0, np.flatnonzero(seen[self.receivers]))
            ring = mask_of(self.senders[edges[0]], len(seen)) & ~seen
            rings.append(np.flatnonzero(ring))
            seen |= ring
        nodes = np.concatenate(rings)
        place = np.zeros(len(seen), np.intp)
        place[nodes] = np.arange(len(nodes))
        counts = [np.bincount(self.relations[e], minlength=len(RELATIONS)) for e in edges]
        used = np.concatenate([np.zeros(0, np.intp), *edges])
        return Neighbourhood(
            features=self.features[nodes],
            sizes=np.cumsum([len(ring) for ring in rings])[::-1].copy(),
            counts=np.array(counts, np.int64).reshape(layers, len(RELATIONS)),
            receivers=place[self.receivers[used]],
            senders=place[self.senders[used]],
            weights=self.weights[used],
            centres=place[centres],
            owners=owners.astype(np.intp),
            members=place[members],
        ), rings[0]


def build_graph(release: Release, rematch: Rematch, rows: Rows) -> Graph:
    """The release's nodes with their features, joined by the edges of `RELATIONS`."""
    size = len(release)
    likely = ~rematch.aligned & (rematch.probability >= _LEAST_PROPOSED)
    proposed = csr_array(
        (rematch.probability[likely], (rematch.one[likely], rematch.two[likely])), (size, size)
    )
    directed = (
        release.parents, release.links(Link.PART_OF), release.links(Link.OTHER), release.successors
    )  # fmt: skip
    matrices = [each for matrix in directed for each in (matrix, matrix.T)]
    edges = [_edges(matrix) for matrix in (*matrices, release.partners, proposed + proposed.T)]
    receivers, senders, weights = (np.concatenate(column) for column in zip(*edges, strict=True))
    columns = node_features(release, rematch, rows)
    return Graph(
        feature_names=tuple(columns),
        features=np.array(list(columns.values()), np.float32).T.copy(),
        relations=np.repeat(np.arange(len(RELATIONS), dtype=np.int8), [len(e[0]) for e in edges]),
        receivers=receivers.astype(np.int32),
        senders=senders.astype(np.int32),
        weights=weights.astype(np.float32),
        family=release.family,
    )


def _edges(matrix: csr_array) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Receivers, senders, and weights that add up to at most 1 for each receiver."""
    entries = matrix.astype(np.float32).tocoo()
    sums = np.bincount(entries.row, entries.data, minlength=matrix.shape[0])
    return entries.row, entries.col, entries.data / np.maximum(sums, 1)[entries.row]
