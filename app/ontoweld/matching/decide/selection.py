"""Choosing from scored pairs, under the constraints. Only duplicates share a partner."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.duplicates import MOST_DUPLICATES, are_duplicates
from ontoweld.matching.decide.pairs import ScoredPairs, among, as_arrays
from ontoweld.ontology.arrays import Flags, Floats, Ints, distinct, incidence, ranks
from ontoweld.progress import checkpoint

_NEARLY_AS_LIKELY = 0.5  # further behind, the classifier has told the two apart
_ROWS_AT_ONCE = 2000  # the solver takes a few milliseconds for this many


def select(
    pairs: ScoredPairs,
    constraints: Constraints,
    threshold: float,
    preferred: Flags | None = None,
    duplicates: bool = True,
) -> Ints:
    """The rows to propose, in order. `preferred` rows get their partners before the others do."""
    source, target, probability = pairs
    allowed = (probability >= threshold) & ~among(source, target, constraints.decided)
    allowed &= constraints.scopes.contain(source, target) & ~constraints.settled.bars(
        source, target
    )
    for entities, without in zip((source, target), constraints.no_partner, strict=True):
        allowed &= ~np.isin(entities, list(without))
    if constraints.options.many_to_many:
        return np.flatnonzero(allowed)

    selected = np.empty(0, np.int64)
    taken1, taken2 = as_arrays(constraints.exclusive)
    for group in [allowed] if preferred is None else [allowed & preferred, allowed & ~preferred]:
        rows = np.flatnonzero(group)
        rows = rows[~np.isin(source[rows], taken1) & ~np.isin(target[rows], taken2)]
        rows = rows[assign(source[rows], target[rows], probability[rows], threshold)]
        selected = np.r_[selected, rows]
        taken1, taken2 = np.r_[taken1, source[rows]], np.r_[taken2, target[rows]]
    if duplicates:
        selected = np.r_[selected, _duplicates(pairs, allowed, selected, constraints)]
    return np.sort(selected)


def _duplicates(
    pairs: ScoredPairs, allowed: Flags, selected: Ints, constraints: Constraints
) -> Ints:
    """The best pair of each entity without a partner, if that goes to its duplicate's partner."""
    ends, known = (pairs.source, pairs.target), as_arrays(constraints.equivalent)
    found: list[int] = []
    for own, ontology in enumerate((constraints.source, constraints.target)):
        entity, partner = ends[own], ends[1 - own]
        rows = np.flatnonzero(allowed & ~np.isin(entity, np.r_[entity[selected], known[own]]))
        # A known pair that was not scored sets no bar for its duplicates.
        held = np.r_[selected, np.flatnonzero(among(*ends, constraints.equivalent))]
        holders = dict(zip(known[1 - own].tolist(), known[own].tolist(), strict=True))
        holders |= dict(zip(partner[held].tolist(), entity[held].tolist(), strict=True))
        bars = dict(zip(partner[held].tolist(), pairs.probability[held].tolist(), strict=True))
        rows = rows[np.isin(partner[rows], list(holders))]
        rows = rows[ranks(entity[rows], pairs.probability[rows]) == 0]
        rows = rows[np.unique(entity[rows], return_index=True)[1]]
        rows = rows[np.bincount(partner[rows])[partner[rows]] < MOST_DUPLICATES]
        for row, (one, other) in zip(
            rows.tolist(), np.c_[entity[rows], partner[rows]].tolist(), strict=True
        ):
            close = pairs.probability[row] >= _NEARLY_AS_LIKELY * bars.get(other, 0)
            if close and are_duplicates(ontology, one, holders[other]):
                found.append(row)
    return np.array(found, np.int64)


def assign(source: Ints, target: Ints, probability: Floats, threshold: float) -> Ints:
    """The rows, no two sharing an entity, whose probabilities most exceed the threshold in sum.

    >>> assign(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([0.9, 0.85, 0.8]), 0.5)
    array([1, 2])
    """
    rows = np.flatnonzero((probability >= threshold) & (probability > 0))
    first, second = source[rows], target[rows]
    contested = (np.bincount(first)[first] > 1) | (np.bincount(second)[second] > 1)
    if not contested.any():
        return rows
    free, rows = rows[~contested], rows[contested]
    # Ties go by row, which is alike for either direction, never by the solver's order. Whole
    # numbers keep the solver clear of rounding, on which it can loop for ever.
    tie_break = np.random.default_rng(0).integers(1, 1 << 16, len(rows))
    gain = np.rint((probability[rows].astype(float) - threshold) * 1e4) * (1 << 20) + tie_break

    # The solver is quadratic, so it gets a few whole groups of rivals at a time.
    first, second = source[rows], target[rows] + source.max() + 1
    size = int(second.max()) + 1
    group = connected_components(incidence(first, second, (size, size)), directed=False)[1][first]
    order = np.argsort(group, kind="stable")
    cuts = distinct(np.searchsorted(group[order], group[order][::_ROWS_AT_ONCE]))[1:]
    chosen = [
        rows[part[_solve(first[part], second[part], gain[part])]] for part in np.split(order, cuts)
    ]
    return np.sort(np.concatenate([free, *chosen]))


def _solve(source: Ints, target: Ints, gain: Floats) -> Flags:
    checkpoint()
    first, second = (np.unique(end, return_inverse=True)[1] for end in (source, target))
    height, width = first.max() + 1, second.max() + 1
    # Each source also gets a column of its own, which stands for leaving it unmatched.
    own, ceiling = np.arange(height), float(1 << 35)
    costs = csr_array(
        (
            np.concatenate([ceiling - gain, np.full(height, ceiling)]),
            (np.concatenate([first, own]), np.concatenate([second, width + own])),
        )
    )
    return np.asarray(min_weight_full_bipartite_matching(costs)[1][first] == second)
