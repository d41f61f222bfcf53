"""What speaks against each correspondence of the old alignment, in the new versions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process, utils
from scipy.sparse import csr_array

from ontoweld.evolution.practice import Columns, Implied
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.matching.differences.kinds import CONTRADICTIONS, DIRECTED, SAME_MEANING
from ontoweld.ontology.arrays import (
    Flags,
    Ints,
    Nodes,
    Values,
    degrees,
    group_best,
    group_max,
)
from ontoweld.ontology.model import Link

_COMPARED_CHARACTERS = 1000  # edit distance is quadratic, and a definition can be pages long
_IMPLYING = {"parents": Link.PARENT, "links": Link.OTHER}


@dataclass(frozen=True)
class Rows:
    """Parallel to `Release.known_ends`."""

    columns: Columns
    """Named features, each between 0 and 1."""
    intact: Flags
    """Both ends are live in the new versions."""
    difference: Ints
    """The likeliest `Difference` between the ends' names, where one of them was renamed."""
    rival: Nodes
    """The `Rematch` pair that best offers one of the ends a new partner, or -1."""
    implied: dict[str, Implied]
    """By `parents` and by other `links`."""


def row_evidence(release: Release, rematch: Rematch) -> Rows:
    """Compare each correspondence with how it was before the release, and with its rivals.

    A pair's fit is the matcher's probability, or else how alike the labels are. It is `outbid` by
    as much as one of its ends better fits an entity without a partner, if this release added or
    renamed one of those two. It is `parted` if its ends had the same label until this release, and
    `unfounded` if it followed from a link that is gone.
    """
    one, two = release.known_ends.T
    intact = release.is_live[one] & release.is_live[two]
    now = similarity(release.labels, one, release.labels, two)
    before = similarity(release.former_labels, one, release.former_labels, two)
    scored = rematch.find(one, two)
    fit = np.where(scored >= 0, np.r_[rematch.probability, 0][scored], now).astype(np.float32)
    fresh = release.fresh[rematch.one] | release.fresh[rematch.two]
    added = release.kinds["added"][rematch.one] | release.kinds["added"][rematch.two]
    rival, older = (_best_rival(release, rematch, sort) for sort in (fresh, ~fresh))
    lead, older_lead = (
        np.maximum(np.r_[rematch.probability, 0][pairs] - fit, 0) * intact
        for pairs in (rival, older)
    )
    renamed = (release.renamed[one] | release.renamed[two]) & intact & (scored >= 0)
    difference = np.r_[rematch.difference, 0][scored] * renamed
    altered = renamed & ~np.isin(difference, SAME_MEANING)
    had, has = (
        _parents_correspond(release, links[Link.PARENT])
        for links in (release.old_links, release.new_links)
    )
    implied = {name: Implied.by(link, release) for name, link in _IMPLYING.items()}
    unfounded = implied["parents"].lost.maximum(implied["links"].lost)
    unfounded = unfounded.maximum(unfounded.T)
    counts = degrees(release.partners)
    columns: Columns = {
        "unlike": 1 - now,
        "less_alike": np.maximum(before - now, 0) * intact,
        "doubted": (1 - fit) * renamed,
        "parted": (1 - fit) * (renamed & (before == 1) & (now < 1)),
        "outbid": lead,
        "outbid_by_namesake": lead * np.r_[rematch.identical, False][rival],
        "outbid_by_new": lead * np.r_[added, False][rival],
        "outbid_before": older_lead,
        "contradicted": altered & np.isin(difference, CONTRADICTIONS),
        "narrowed": altered & np.isin(difference, DIRECTED),
        "reworded": altered & ~np.isin(difference, [*CONTRADICTIONS, *DIRECTED]),
        "parents_parted": had & ~has & intact,
        "parents_correspond": has,
        "unfounded": unfounded[one, two] if len(one) else np.zeros(0),
        "one_of_several": np.maximum(counts[one], counts[two]) > 1,
    }
    return Rows(columns, intact, difference, rival, implied)


def _best_rival(release: Release, rematch: Rematch, among: Flags) -> Nodes:
    """For each correspondence, the best of these pairs from an end to a free entity, or -1."""
    taken = release.partnered
    pairs = np.flatnonzero(among & (taken[rematch.one] != taken[rematch.two]))
    ends = np.where(taken[rematch.one[pairs]], rematch.one[pairs], rematch.two[pairs])
    best = np.r_[pairs, -1][group_best(ends, rematch.probability[pairs], len(release))]
    first, second = best[release.known_ends].T
    probability = np.r_[rematch.probability, -1]
    return np.asarray(np.where(probability[first] >= probability[second], first, second))


def _parents_correspond(release: Release, parents: csr_array) -> Flags:
    """For each correspondence: is one end's parent mapped to the other's, or to the one above?"""
    one, two = release.known_ends.T
    near1, near2 = parents[one], parents[two]
    far1, far2 = near1 + near1 @ parents, near2 + near2 @ parents
    shared = (near1 @ release.partners).multiply(far2) + (near2 @ release.partners).multiply(far1)
    return degrees(csr_array(shared)) > 0


def highest(release: Release, values: Values | Flags) -> Values:
    """For each node, the highest value among the correspondences that it is an end of."""
    ends, values = release.known_ends.T.ravel(), np.tile(values.astype(np.float32), 2)
    return np.asarray(group_max(ends, values, len(release)), np.float32)


def similarity(left: Sequence[str], lefts: Nodes, right: Sequence[str], rights: Nodes) -> Values:
    """From 0 to 1, for each `left[lefts[i]]` and `right[rights[i]]`, whatever the word order."""
    scores = process.cpdist(
        [left[i][:_COMPARED_CHARACTERS] for i in lefts.tolist()],
        [right[i][:_COMPARED_CHARACTERS] for i in rights.tolist()],
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
    )
    return np.asarray(scores / 100, np.float32)
