"""What the old alignment shows of its curators' practice: which entities they map, and to what.

These features are estimated anew from each alignment, so they carry over to unseen ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import utils
from scipy.sparse import csr_array

from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.matching.names.provenance import authority
from ontoweld.ontology.arrays import Flags, Ints, Values, degrees, incidence, number, total
from ontoweld.ontology.model import Link

Columns = dict[str, NDArray[Any]]

_PRIOR_ENTITIES = 2  # a group's rate is drawn towards the wider one as if by this many entities


def mapping_rates(release: Release) -> Columns:
    """How often the old alignment maps other entities of the same side that are like this one.

    Alike are those of its namespace; those that also have, or lack, parents, children and links
    either way, which is its shape; and those that share a word of its label, a parent or a link.
    """
    side = (np.arange(len(release)) >= release.offset).astype(np.int64)
    namespace = 2 * number(map(authority, release.iris))[1] + side
    in_namespace = _rate(release, _groups(namespace), _rate(release, _groups(side), 0.0))

    parents, links = release.parents, release.links(Link.OTHER)
    shape = namespace
    for matrix in (parents, parents.T, links, links.T):
        shape = 2 * shape + (degrees(csr_array(matrix)) > 0)
    of_shape = _rate(release, _groups(shape), in_namespace)

    words = [utils.default_process(label).split() for label in release.labels]
    nodes = np.repeat(np.arange(len(release)), list(map(len, words)))
    vocabulary, numbers = number(word for label in words for word in label)
    bags = incidence(nodes, 2 * numbers + side[nodes], (len(release), 2 * len(vocabulary)))
    return {
        "namespace": in_namespace,
        "shape": of_shape,
        "words": _rate(release, bags, of_shape),
        "parents": _rate(release, parents, of_shape),
        "links": _rate(release, links, of_shape),
    }


def _groups(keys: Ints) -> csr_array:
    return incidence(np.arange(len(keys)), keys, (len(keys), int(keys.max(initial=0)) + 1))


def _rate(release: Release, groups: csr_array, prior: Values | float) -> Values:
    """For each node, the mean over its groups of the share of their other members that is mapped.

    `prior` stands in for what is unknown.
    """
    known, mapped = release.was_live, release.mapped & release.was_live
    nodes, group = groups.nonzero()
    others = total(groups.T, known)[group] - known[nodes]
    hits = total(groups.T, mapped)[group] - mapped[nodes]
    prior = np.broadcast_to(prior, len(release))
    shares = (hits + _PRIOR_ENTITIES * prior[nodes]) / (others + _PRIOR_ENTITIES)
    counts = degrees(groups)
    means = np.bincount(nodes, shares, len(release)) / np.maximum(counts, 1)
    return np.where(counts > 0, means, prior).astype(np.float32)


class Implied(NamedTuple):
    """Where entities that link to the same one share partners, a node's links imply some.

    Each matrix goes from a node to nodes of the other side, with how strongly they are implied.
    """

    held: csr_array
    """Partners that its old links account for."""
    gained: csr_array
    """Nodes that are not its partners, and that a new link calls for."""
    lost: csr_array
    """Partners that only a link which it lost accounted for."""

    @classmethod
    def by(cls, link: Link, release: Release) -> "Implied":
        old, new, partners = (
            csr_array(matrix, dtype="f")
            for matrix in (release.old_links[link], release.new_links[link], release.partners)
        )
        # From each entity to the partners that several of those linking to it have. The share is
        # squared, so that a partner which only a few of them have counts for next to nothing.
        usual = csr_array(old.T @ partners)
        linking = np.repeat(total(old.T, release.was_live), np.diff(usual.indptr))
        usual.data = ((usual.data - 1) / (linking + 1)) ** 2
        usual.eliminate_zeros()
        live = release.is_live[:, None]
        gained, lost = (((a > b).multiply(live) @ usual) for a, b in ((new, old), (old, new)))
        held = (old @ usual).multiply(partners)
        lost = lost.multiply(partners)
        return cls(
            csr_array(held.minimum(1)),
            csr_array(gained - gained.multiply(partners)),
            csr_array((2 * lost - held).maximum(0).minimum(1)),
        )

    def by_node(self, release: Release) -> Columns:
        """The share of each node's partners that is implied, and the chance of more or fewer."""
        return {
            "imply": _sums(self.held) / np.maximum(degrees(release.partners), 1),
            "imply_more": -np.expm1(-_sums(self.gained)),
            "imply_fewer": -np.expm1(-_sums(self.lost)),
        }


def _sums(matrix: csr_array) -> Values:
    return np.asarray(matrix.sum(axis=1), np.float32)


def namesakes_aligned(release: Release, rematch: Rematch, same_label: Flags) -> float:
    """Of the namesakes that the curators could have seen, the share that they aligned.

    `same_label` says of each correspondence whether its ends have the same label.
    """
    seen = ~(release.fresh[rematch.one] | release.fresh[rematch.two])
    free = ~(release.mapped[rematch.one] | release.mapped[rematch.two])
    aligned, left = same_label.sum(), (rematch.identical & seen & free).sum()
    return float((aligned + 1) / (aligned + left + 2))
