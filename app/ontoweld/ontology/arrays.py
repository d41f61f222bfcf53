"""Operations on ragged and grouped arrays that the stages share.

A ragged array is flat, with `starts`: its group `g` runs from `starts[g]` up to `starts[g + 1]`.
A grouped array comes with `groups`, which holds the group number of each value.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Nodes = NDArray[np.intp]
"""Node numbers; with two columns, pairs of them."""
Values = NDArray[np.float32]

T = TypeVar("T", bound=Hashable)

_ROWS_IN_CACHE = 512  # two such blocks of vectors fit a processor's cache
_SOUGHT_AT_ONCE = 1 << 16  # values, which are sorted within a processor's cache
_FEW = 512  # values, up to which the plainest way is the fastest


def number(items: Iterable[T]) -> tuple[list[T], Ints]:
    """The distinct items in order of appearance, and each item's index among them."""
    places: dict[T, int] = defaultdict(count().__next__)
    found = np.fromiter(map(places.__getitem__, items), np.int64)
    return list(places), found


def slices(size: int, most: int) -> list[slice]:
    """Pieces of at most `most` rows that cover `size`. There is one even if there are no rows."""
    return [slice(start, start + most) for start in range(0, max(size, 1), most)]


def starts_of(lengths: Ints | Flags) -> Ints:
    """The `starts` of a ragged array whose groups have these lengths; the last is the total."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Concatenate the integer ranges. Returns the index of each integer's range, and the integer.

    >>> ranges(np.array([5, 0]), np.array([2, 1]))
    (array([0, 0, 1]), array([5, 6, 0]))
    """
    owner = np.arange(len(starts)).repeat(lengths)
    return owner, np.arange(len(owner)) + (starts + lengths - lengths.cumsum())[owner]


def members(starts: Ints, groups: Ints, most: int | None = None) -> tuple[Ints, Ints]:
    """The first `most` elements of some groups of a ragged array.

    Returns, for each element, the index of its group in `groups`, and its index in the flat array.
    """
    first = starts[groups]
    lengths = starts[1:][groups] - first
    return ranges(first, lengths if most is None else np.minimum(lengths, most))


def neighbours(matrix: csr_array, rows: Ints, most: int | None = None) -> tuple[Ints, Ints]:
    """The first `most` entries of some rows. Returns each one's index in `rows`, and its column."""
    owner, places = members(matrix.indptr, rows, most)
    return owner, matrix.indices[places]


def entries(matrix: csr_array) -> tuple[Ints, Ints]:
    """The row and the column of each entry, without the checks that make `tocoo` slow."""
    starts = matrix.indptr
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1]), matrix.indices


def summed(matrix: csr_array, rows: Ints, vectors: Floats) -> Floats:
    """For each of `rows`, the sum of the vectors of the columns in which it has an entry."""
    owner, columns = neighbours(matrix, rows)
    return bag_sums(columns, starts_of(np.bincount(owner, minlength=len(rows))), vectors)


def bag_sums(bags: Ints, starts: Ints, vectors: Floats) -> Floats:
    """For each group of a ragged array of row numbers, the sum of those rows of `vectors`.

    >>> bag_sums(np.array([0, 1, 1]), np.array([0, 2, 2, 3]), np.array([[1.0], [10.0]])).tolist()
    [[11.0], [0.0], [10.0]]
    """
    shape = len(starts) - 1, len(vectors)
    return np.asarray(csr_array((np.ones(len(bags), np.float32), bags, starts), shape) @ vectors)


def row(matrix: csr_array, index: int) -> list[int]:
    """The columns that have an entry in one row."""
    return list(matrix.indices[matrix.indptr[index] : matrix.indptr[index + 1]].tolist())


def crossed(
    starts1: Ints, groups1: Ints, starts2: Ints, groups2: Ints, most: int
) -> tuple[Ints, Ints, Ints]:
    """For each `i`, the cross product of two ragged arrays' groups `groups1[i]` and `groups2[i]`.

    Only a group's first `most` elements count. Returns, for each combination, `i` and the two
    elements' indices in the flat arrays.
    """
    pair, first = members(starts1, groups1, most)
    place, second = members(starts2, groups2[pair], most)
    return pair[place], first[place], second


def stable_order(keys: NDArray[Any]) -> Ints:
    """A stable `argsort`. NumPy's own has no vector instructions, and takes four times as long.

    >>> stable_order(np.array([7, -1, 7, -1]))
    array([1, 3, 0, 2])
    """
    if len(keys) <= _FEW:
        return keys.argsort(kind="stable")
    order = keys.argsort()
    ordered = keys[order]
    return _by_group(starts_of(ordered[1:] != ordered[:-1]), order)


def _by_group(groups: Ints, places: Ints) -> Ints:
    """The places sorted by their groups, and then by themselves. Both are below 2**31."""
    return np.sort(groups.astype(np.int64) << 32 | places) & 0xFFFFFFFF


def ranks(groups: Ints, values: Floats) -> Ints:
    """How many of its group's values are larger than each value; equal values share a rank.

    >>> ranks(np.array([0, 0, 0, 1]), np.array([0.5, 0.9, 0.9, 0.1]))
    array([2, 0, 0, 0])
    """
    order = (-values).argsort()
    order = order[_by_group(groups[order], np.arange(len(order)))]
    new_group = np.diff(groups[order], prepend=-1) != 0
    new_value = new_group | (np.diff(values[order], prepend=np.inf) != 0)
    places = np.arange(len(order))
    found = np.empty(len(order), np.int64)
    found[order] = np.maximum.accumulate(places * new_value) - np.maximum.accumulate(
        places * new_group
    )
    return found


def pair_ranks(source: Ints, target: Ints, values: Floats) -> Ints:
    """Each pair's rank among those of its source or of its target, whichever is better."""
    return np.asarray(np.minimum(ranks(source, values), ranks(target, values)))


def group_max(groups: Ints, values: Floats, size: int, empty: float = 0.0) -> Floats:
    """The largest value of each of `size` groups, and at least `empty`."""
    best = np.full(size, empty, values.dtype)
    np.maximum.at(best, groups, values)
    return best


def group_best(groups: Ints, values: Floats, size: int) -> Ints:
    """The index of each group's first largest value; `len(values)` for an empty group."""
    tops = np.flatnonzero(values == group_max(groups, values, size, -np.inf)[groups])
    best = np.full(size, len(values))
    np.minimum.at(best, groups[tops], tops)
    return best


def best_rival(groups: Ints, values: Floats) -> Floats:
    """For each value, the largest other value of its group, or 0.

    >>> best_rival(np.array([0, 0, 1]), np.array([0.5, 0.9, 0.1]))
    array([0.9, 0.5, 0. ])
    """
    size = int(groups.max(initial=-1)) + 1
    is_best = group_best(groups, values, size)[groups] == np.arange(len(values))
    second = group_max(groups[~is_best], values[~is_best], size)
    return np.where(is_best, second[groups], group_max(groups, values, size)[groups])


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The sorted distinct values: `np.unique`, whose hashing is far slower on large integers."""
    ordered, is_first = np.sort(values), np.empty(len(values), bool)
    is_first[:1], is_first[1:] = True, ordered[1:] != ordered[:-1]
    return ordered[is_first]


def find(ordered: NDArray[Any], wanted: NDArray[Any]) -> Ints:
    """The index of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    if len(wanted) > _SOUGHT_AT_ONCE:
        pieces = slices(len(wanted), _SOUGHT_AT_ONCE)
        return np.concatenate([find(ordered, wanted[piece]) for piece in pieces])
    order = wanted.argsort() if len(wanted) > _FEW else slice(None)
    places = np.empty(len(wanted), np.intp)
    places[order] = ordered[:-1].searchsorted(wanted[order])  # twice as fast when asked in order
    return np.where(ordered[places] == wanted, places, -1)


def join(keys1: NDArray[Any], keys2: NDArray[Any], most: int) -> tuple[Ints, Ints]:
    """An equality join. Returns the indices in `keys1` and in `keys2` of each pair of equal keys.

    Where a key would give more than `most` squared pairs, its n-th occurrence on one side is paired
    only with the n-th on the other, so ten thousand equal names give ten thousand pairs.
    """
    order2 = stable_order(keys2)
    keys2 = keys2[order2]
    low2 = find(keys2, keys1)
    shared = np.flatnonzero(low2 >= 0)  # often few, which spares sorting the rest
    order1 = shared[stable_order(keys1[shared])]
    keys1, low2 = keys1[order1], low2[order1]
    count2 = keys2.searchsorted(keys1, "right") - low2
    low1 = keys1.searchsorted(keys1)
    count1 = keys1.searchsorted(keys1, "right") - low1
    crowded, nth = count1 * count2 > most * most, np.arange(len(keys1)) - low1
    first, second = ranges(low2 + nth * crowded, np.where(crowded, nth < count2, count2))
    return order1[first], order2[second]


def row_dots(vectors1: Floats, rows1: Ints, vectors2: Floats, rows2: Ints) -> Floats:
    """The dot product of `vectors1[rows1[i]]` and `vectors2[rows2[i]]`, for each i."""
    dots = np.empty(len(rows1), np.float32)
    for start in range(0, len(rows1), _ROWS_IN_CACHE):
        piece = slice(start, start + _ROWS_IN_CACHE)
        first, second = vectors1.take(rows1[piece], 0), vectors2.take(rows2[piece], 0)
        np.einsum("ij,ij->i", first, second, out=dots[piece])
    return dots


def unit(vectors: Floats, *, overwrite: bool = False) -> Floats:
    """The rows scaled to length 1, as float32. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    out = vectors if overwrite else None
    return np.asarray(np.divide(vectors, np.maximum(lengths, 1e-9)[:, None], out=out), np.float32)


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A float32 matrix with a 1 at each `(rows[i], columns[i])`, however often that recurs."""
    rows, columns = np.divmod(distinct(rows.astype(np.int64) * shape[1] + columns), shape[1] or 1)
    starts = starts_of(np.bincount(rows, minlength=shape[0]))
    return csr_array((np.ones(len(rows), np.float32), columns, starts), shape=shape)


def union(forward: Sequence[csr_array], backward: Sequence[csr_array] = ()) -> csr_array:
    """The `incidence` of all links in these square matrices, the `backward` ones turned round.

    SciPy's sums and transposes build a matrix at each step, which small inputs pay dearly for.
    """
    links = [*map(entries, forward), *(entries(matrix)[::-1] for matrix in backward)]
    rows, columns = map(np.concatenate, zip(*links, strict=True))
    return incidence(rows, columns, (*forward, *backward)[0].shape)


def adjacency(rows: Nodes, columns: Nodes, size: int) -> csr_array:
    """A square boolean matrix with these entries."""
    return csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape=(size, size))


def mask_of(nodes: Ints | Sequence[int], size: int) -> Flags:
    """For each of `size` nodes, whether it is among `nodes`."""
    mask = np.zeros(size, np.bool_)
    mask[nodes] = True
    return mask


def reached(links: Sequence[Any], start: Flags) -> Flags:
    """The `start` nodes, and all that chains of these sparse matrices' links lead to from them."""
    matrix, found = csr_array(sum(links[1:], links[0])), start.copy()
    front: Ints = np.flatnonzero(start)
    while len(front):
        front = distinct(neighbours(matrix, front)[1])
        front = front[~found[front]]
        found[front] = True
    return found


def degrees(matrix: csr_array) -> Values:
    """For each node, how many neighbours it has."""
    return np.asarray(np.diff(matrix.indptr), np.float32)


def total(matrix: csr_array, values: Values | Flags) -> Values:
    """For each node, the sum of `values` over its neighbours."""
    return np.asarray(matrix @ values.astype(np.float32), np.float32)


def any_of(matrix: csr_array, mask: Flags) -> Flags:
    """For each node, whether one of its neighbours is in `mask`."""
    return total(matrix, mask) > 0
