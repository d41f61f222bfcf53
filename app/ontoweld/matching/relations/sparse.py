"""Operations on the rows of sparse matrices."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ontoweld.ontology.arrays import Floats, Ints, entries, group_best, group_max, starts_of


def matrix(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> csr_array:
    """Where an entry recurs, its largest value stands.

    >>> matrix(np.array([0, 0]), np.array([1, 1]), np.array([0.25, 0.5]), (1, 2)).toarray()
    array([[0. , 0.5]], dtype=float32)
    """
    keys, places = np.unique(rows.astype(np.int64) << 32 | columns, return_inverse=True)
    best = group_max(places, values.astype(np.float32), len(keys), -np.inf)
    starts = starts_of(np.bincount(keys >> 32, minlength=shape[0]))
    return csr_array((best, keys & 0xFFFFFFFF, starts), shape)


def with_values(links: csr_array, values: Any) -> csr_array:
    """The same entries with other values, or all with one. Those that become 0 are dropped."""
    data = np.broadcast_to(values, links.data.shape).astype(np.float32)
    found = csr_array((data, links.indices.copy(), links.indptr.copy()), links.shape)
    found.eliminate_zeros()
    return found


def strongest(links: csr_array, most: int) -> csr_array:
    """Only the `most` largest entries of each row; among equal ones, the first."""
    links.sort_indices()
    rows, _ = entries(links)
    crowded = np.flatnonzero(np.diff(links.indptr)[rows] > most)
    order = crowded[np.lexsort((-links.data[crowded], rows[crowded]))]
    kept = np.ones(len(rows), bool)
    kept[order] = crowded - links.indptr[rows[crowded]] < most
    return with_values(links, links.data * kept)


def divided(links: csr_array, totals: Floats) -> csr_array:
    """Each row divided by its own of `totals`."""
    return with_values(links, links.data / np.maximum(totals, 1e-9)[entries(links)[0]])


def shares(links: csr_array, prior: float = 0.0) -> csr_array:
    """Each entry as a share of its row's sum. With a `prior`, sparse rows count less."""
    return divided(links, links.sum(1) + prior)


def row_maxima(links: csr_array) -> Floats:
    return group_max(entries(links)[0], links.data, links.shape[0])


def best_columns(links: csr_array) -> Ints:
    """The column of each row's largest entry; -1 for an empty row."""
    return np.append(links.indices, -1)[group_best(entries(links)[0], links.data, links.shape[0])]


def at(links: csr_array, rows: Ints, columns: Ints) -> Floats:
    """The values at these places."""
    if not len(rows):
        return np.empty(0, np.float32)
    links.sum_duplicates()  # which sorts each row, so that it can be bisected
    return np.asarray(links[rows, columns], np.float32)


def overlaps(first: csr_array, rows1: Ints, second: csr_array, rows2: Ints) -> Floats:
    """The dot product of `first[rows1[i]]` and `second[rows2[i]]`. Best with short `first` rows."""
    taken = first[rows1]
    owner, columns = entries(taken)
    products = taken.data * at(second, rows2[owner], columns)
    return np.bincount(owner, products, len(rows1)).astype(np.float32)
