"""Array types, and the few sparse operations that the stages share."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Nodes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Values = NDArray[np.float32]


def adjacency(rows: Nodes, columns: Nodes, size: int) -> csr_array:
    """A square boolean matrix with these entries."""
    return csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape=(size, size))


def mask_of(nodes: Nodes, size: int) -> Mask:
    """For each of `size` nodes, whether it is among `nodes`."""
    mask = np.zeros(size, np.bool_)
    mask[nodes] = True
    return mask


def degrees(matrix: csr_array) -> Values:
    """For each node, how many neighbours it has."""
    return np.asarray(np.diff(matrix.indptr), np.float32)


def total(matrix: csr_array, values: Values | Mask) -> Values:
    """For each node, the sum of `values` over its neighbours."""
    return np.asarray(matrix @ values.astype(np.float32), np.float32)


def any_of(matrix: csr_array, mask: Mask) -> Mask:
    """For each node, whether one of its neighbours is in `mask`."""
    return total(matrix, mask) > 0
