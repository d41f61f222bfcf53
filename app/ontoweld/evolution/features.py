"""What the network knows about each node. Nothing here names an entity or a side."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.sparse import csr_array

from ontoweld.evolution.practice import Columns, mapping_rates, namesakes_aligned
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.rows import Rows, highest, similarity
from ontoweld.ontology.arrays import (
    Flags,
    Values,
    any_of,
    degrees,
    group_max,
    total,
)
from ontoweld.ontology.model import Link

CONTEXT = "context_"
"""Starts the name of each feature that is the same for a whole side."""

_ID_WINDOWS = (7, 61)  # about one curator's batch of new terms, and about one release's
_COUNT_SCALE, _EDIT_SCALE = 3, 2  # on a log scale, 19 links or 6 edited ones come to about 1


def node_features(release: Release, rematch: Rematch, rows: Rows) -> Columns:
    """Named columns, each roughly between 0 and 1."""
    columns = _changes(release) | _correspondences(release, rows) | _candidates(release, rematch)
    columns |= _surroundings(release, columns)
    columns |= _practice(release, rematch, rows, columns)
    return columns | _context(release, columns)


def _changes(release: Release) -> Columns:
    """What happened to the entity itself."""
    name_moved, definition_moved = np.zeros((2, len(release)), np.float32)
    for diff, offset in ((release.source, 0), (release.target, release.offset)):
        for moved, kind, old, new in (
            (name_moved, "label", diff.old.labels, diff.new.labels),
            (definition_moved, "definition", diff.old.definitions, diff.new.definitions),
        ):
            nodes = np.flatnonzero(diff.kinds[kind] & diff.is_live)
            moved[nodes + offset] = 1 - similarity(old, diff.old_of_node[nodes], new, nodes)
    columns: Columns = {
        **release.kinds,
        "changed": release.changed,
        "long_dead": ~release.was_live & ~release.is_live,
        "name_moved": name_moved,
        "definition_moved": definition_moved,
    }
    for name, link in (("parents", Link.PARENT), ("parts", Link.PART_OF), ("links", Link.OTHER)):
        old, new = release.old_links[link], release.new_links[link]
        gained, lost = degrees(new > old), degrees(old > new)
        columns |= {
            f"{name}_count": _log(degrees(new)),
            f"{name}_incoming": _log(degrees(new.T.tocsr())),
            f"{name}_gained": _log(gained, _EDIT_SCALE) * release.was_live,
            f"{name}_lost": _log(lost, _EDIT_SCALE) * release.is_live,
            f"{name}_edited": (gained + lost > 0) & release.was_live & release.is_live,
        }
    return columns


def _correspondences(release: Release, rows: Rows) -> Columns:
    """What happened to the entity's correspondences and to their other ends, its partners."""
    partners = release.partners
    broken = release.retired & release.mapped
    succeeded = degrees(release.successors) > 0
    inherits = any_of(release.successors.T, broken)

    return {
        "mapped": release.mapped,
        "free": release.is_live & ~release.mapped,
        "free_and_added": release.is_live & ~release.mapped & release.kinds["added"],
        "partners": _log(degrees(partners)),
        "shares_a_partner": any_of(partners, degrees(partners) > 1),
        "broken": broken & ~succeeded,
        "broken_with_successor": broken & succeeded,
        "inherits": inherits,
        "partner_broken": any_of(partners, broken & ~succeeded),
        "partner_broken_with_successor": any_of(partners, broken & succeeded),
        "partner_removed": any_of(partners, release.kinds["removed"]),
        "partner_long_dead": any_of(partners, ~release.was_live & ~release.is_live),
        "partner_renamed": any_of(partners, release.renamed),
        "partner_moved": any_of(partners, release.kinds["parents"]),
        **{f"partner_{name}": highest(release, values) for name, values in rows.columns.items()},
    }


def _candidates(release: Release, rematch: Rematch) -> Columns:
    """What the matcher finds in the new versions that the old alignment lacks.

    A pair is `fresh` if an end is added or renamed. Any other is `backlog` if neither end has a
    live partner, and `passed_over` if one has. An entity gets its best pair of each sort.
    """
    unaligned = ~rematch.aligned
    own = np.r_[rematch.one[unaligned], rematch.two[unaligned]]
    other = np.r_[rematch.two[unaligned], rematch.one[unaligned]]
    probability = np.tile(rematch.probability[unaligned], 2)
    identical = np.tile(rematch.identical[unaligned], 2)
    taken = release.partnered
    added = release.kinds["added"]
    fresh = release.fresh[own] | release.fresh[other]
    both_free = ~taken[own] & ~taken[other]

    def best(values: Values | Flags) -> Values:
        return np.asarray(group_max(own, values.astype(np.float32), len(release)), np.float32)

    columns: Columns = {"searched": rematch.searched}
    for name, pairs in {
        "fresh_free": fresh & both_free,
        "fresh_taken": fresh & ~both_free,
        "backlog": ~fresh & both_free,
        "passed_over": ~fresh & ~both_free,
        "added": added[other],
    }.items():
        columns[f"match_{name}"] = best(probability * pairs)
        columns[f"identical_{name}"] = best(identical & pairs)
    columns["match_cosine"] = best(np.tile(rematch.cosine[unaligned], 2) * ~taken[other])
    columns["partner_rivalled"] = _mean(release.partners, columns["match_fresh_taken"])
    return columns


def _surroundings(release: Release, columns: Columns) -> Columns:
    """How often similar entities are mapped: its relatives, and those with neighbouring IRIs."""
    parents, children = release.parents, csr_array(release.parents.T)
    links = release.links(Link.OTHER)
    known = release.was_live
    mapped = release.mapped & known
    found: Columns = {
        "family_size": _log(degrees(release.family)),
        "family_changed": _log(total(release.family, release.changed)),
        "parents_mapped": _mean(parents, mapped),
        "children_mapped": _mean(children, mapped),
        "siblings_mapped": _among_peers(parents, mapped, known),
        "siblings_partners": _among_peers(parents, columns["partners"] * known, known),
        "siblings_added": _among_peers(parents, release.kinds["added"], release.is_live),
        "peers_mapped": _among_peers(links, mapped, known),
    }
    found["expected"] = columns["free_and_added"] * np.maximum.reduce(
        [found["parents_mapped"], found["siblings_mapped"], found["peers_mapped"]]
    )
    # Entities are numbered in the order of their IRIs, which most ontologies mint in sequence:
    # a run of unmapped ones is likely a batch of new terms that curators have yet to map.
    waiting = np.maximum(columns["match_backlog"], columns["match_fresh_free"])
    for name, values in (
        ("free", columns["free"]),
        ("added", columns["added"]),
        ("waiting", waiting),
    ):
        for width in _ID_WINDOWS:
            found[f"ids_{name}_{width}"] = np.concatenate([
                uniform_filter1d(side.astype(np.float32), width)
                for side in np.split(values, [release.offset])
            ])  # fmt: skip
    return found


def _practice(release: Release, rematch: Rematch, rows: Rows, columns: Columns) -> Columns:
    """What the curators would do here, if they go on as before.

    An unmapped entity is `due` if it is new, or `overdue` if it changed, as far as those like it
    are mapped. One `outbids` a correspondence if it fits an end better than the partner does.
    """
    rates = mapping_rates(release)
    found: Columns = {f"rate_{name}": rate for name, rate in rates.items()}
    typical = (rates["words"] + rates["parents"] + rates["links"]) / 3
    found["due"] = columns["free_and_added"] * typical
    found["overdue"] = (columns["free"] & release.changed & release.was_live) * typical
    for links, implied in rows.implied.items():
        found |= {f"{links}_{name}": values for name, values in implied.by_node(release).items()}
    outbid = rows.columns["outbid"] > 0
    rivals, leads = rows.rival[outbid], rows.columns["outbid"][outbid]
    ends = np.r_[rematch.one[rivals], rematch.two[rivals]]
    found["outbids"] = group_max(ends, np.tile(leads, 2), len(release))
    aligned = namesakes_aligned(release, rematch, rows.columns["unlike"] == 0)
    found[f"{CONTEXT}namesakes_aligned"] = np.full(len(release), aligned)
    return found


def _context(release: Release, columns: Columns) -> Columns:
    """The alignment's coverage and the release's size, on the node's side and on the other."""
    sides = [slice(release.offset), slice(release.offset, None)]
    sizes = [release.offset, len(release) - release.offset]
    mapped = release.mapped & release.was_live

    def share(values: NDArray[Any], among: Flags) -> Values:
        return np.array(
            [values[side][among[side]].sum() / max(among[side].sum(), 1) for side in sides],
            np.float32,
        )

    found: Columns = {}
    for name, values in {
        "coverage": share(mapped, release.was_live),
        "partners": share(columns["partners"], mapped),
        "unlike": share(columns["partner_unlike"], mapped),
        "changed": np.sqrt(share(release.changed, release.is_live)),
        "added": np.sqrt(share(columns["added"], release.is_live)),
        "backlog": np.sqrt(share(columns["match_backlog"], release.is_live)),
    }.items():
        found[f"{CONTEXT}{name}"] = np.repeat(values, sizes)
        found[f"{CONTEXT}other_{name}"] = np.repeat(values[::-1], sizes)
    return found


def _mean(matrix: csr_array, values: Values | Flags) -> Values:
    return np.asarray(total(matrix, values) / np.maximum(degrees(matrix), 1), np.float32)


def _among_peers(links: csr_array, values: Values | Flags, counted: Flags) -> Values:
    """The mean over the other nodes that link to the same nodes, without listing those pairs."""
    own = degrees(links)
    sums = total(links, total(links.T, values)) - own * values
    counts = total(links, total(links.T, counted)) - own * counted
    return np.asarray(sums / np.maximum(counts, 1), np.float32)


def _log(counts: Values, scale: float = _COUNT_SCALE) -> Values:
    return np.asarray(np.log1p(counts) / scale, np.float32)
