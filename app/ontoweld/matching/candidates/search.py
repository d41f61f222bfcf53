"""The nearest name vectors: exactly on the device, or with an approximate index when large."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ontoweld.inference.worker import TILE, Worker
from ontoweld.ontology.arrays import Floats, Ints, slices
from ontoweld.progress import checkpoint

# Past this many pairs of names, building the index costs a CPU less than comparing them all.
EXACT_PAIRS = 40_000_000
_FEWEST_INDEXED = 2000  # the index needs this many vectors to train its codes
_PROBES = 12  # cells searched for each query: the trade of time against recall
_QUERIES_AT_ONCE = 20_000  # of the index, between which a search can be cancelled
_GROUP = 16  # similarities that one vector instruction takes the maximum of
_SIMILARITIES_AT_ONCE = {"cpu": 1 << 21, "cuda": 1 << 28}
_FEWEST_ROUNDED = 500  # among fewer vectors, products of bytes save no time
_STEPS = 256  # to a unit: a byte then reaches to 0.5, which a name's vector hardly ever exceeds
_MULTIPLIES_BYTES = getattr(torch.cpu, "_is_vnni_supported", bool)()  # private, so it may go


def nearest(queries: Floats, base: Floats, k: int, worker: Worker) -> Ints:
    """For each query, the rows of its `k` nearest base vectors; -1 where there are fewer."""
    large = (
        len(queries) * len(base) > EXACT_PAIRS and min(len(queries), len(base)) > _FEWEST_INDEXED
    )
    if large and worker.device.type == "cpu":
        return approximate(queries, base, k)
    return exact(queries, base, k, worker)


def exact(queries: Floats, base: Floats, k: int, worker: Worker) -> Ints:
    return ExactSearch(base, k, worker, in_bytes=True)(queries)


class ExactSearch:
    """Compares all pairs. Low precision only ranks; every pair found is measured again in full.

    The base vectors stay on the device for as many calls as are made. `group` is as in `_top`.
    With `in_bytes` a CPU rounds the vectors, which is faster but may swap near ties.
    """

    def __init__(
        self, base: Floats, k: int, worker: Worker, group: int = _GROUP, *, in_bytes: bool = False
    ) -> None:
        self._size, self._k, self._worker, self._group = len(base), k, worker, group
        self._in_bytes = in_bytes and len(base) >= _FEWEST_ROUNDED
        self._on_gpu = worker.device.type == "cuda"
        padding = max(-(-len(base) // group), k) * group - len(base)
        rounded = self._rounded(torch.as_tensor(base, dtype=torch.float32))
        self._base = torch.nn.functional.pad(rounded, (0, 0, 0, padding)).T

    @property
    def nbytes(self) -> int:
        return self._base.nbytes

    def __call__(self, queries: Floats) -> Ints:
        # Products of bytes are exact, so a few queries need no padding to a whole tile.
        few = 0 < len(queries) < TILE and self._base.dtype == torch.int8
        found = (self._worker.call if few else self._worker.map)(self._search, queries)
        return np.where(found < self._size, found, -1)

    def _search(self, batch: Tensor) -> Tensor:
        self._base = self._base.to(batch.device)  # here, where a lack of memory is tried again
        multiply = torch._int_mm if self._base.dtype == torch.int8 else torch.mm
        rows = _SIMILARITIES_AT_ONCE[batch.device.type] // self._base.shape[1]
        pieces = torch.split(self._rounded(batch), max(rows // TILE, 4) * TILE)
        products = (multiply(piece, self._base) for piece in pieces)
        return torch.cat([_top(part, self._size, self._k, self._group) for part in products])

    def _rounded(self, vectors: Tensor) -> Tensor:
        """Half precision on a GPU; on a CPU, if asked for, whole numbers that fit a byte.

        Their products are exact in float32 too, so every CPU finds the same neighbours.
        """
        if self._on_gpu:
            return vectors.half()
        if not self._in_bytes:
            return vectors
        whole = (vectors * _STEPS).round_().clamp_(-127, 127)
        return whole.to(torch.int8 if _MULTIPLIES_BYTES else torch.float32)


def _top(similarities: Tensor, real: int, k: int, group: int) -> Tensor:
    """`topk`, several times faster: the best k lie in the k groups with the largest maxima."""
    similarities[:, real:] = _lowest(similarities) // 2  # last, but before those already taken
    grouped = similarities.view(len(similarities), group, -1)
    groups = _take_largest(grouped.amax(1), k)
    best = _take_largest(grouped.gather(2, groups[:, None].expand(-1, group, -1)).flatten(1), k)
    return best // k * grouped.shape[2] + groups.gather(1, best % k)


def _take_largest(values: Tensor, k: int) -> Tensor:
    """The columns of each row's k largest values, in order. It may overwrite those values.

    On a CPU, k passes of NumPy's vectorised `argmax` are faster than `topk`.
    """
    if values.is_cuda:
        return values.topk(k).indices
    left, rows, lowest = values.numpy(), np.arange(len(values)), _lowest(values)
    found = np.empty((len(values), k), np.int64)
    for rank in range(k):
        found[:, rank] = left.argmax(1)
        left[rows, found[:, rank]] = lowest
    return torch.from_numpy(found)


def _lowest(values: Tensor) -> float:
    return (torch.finfo if values.is_floating_point() else torch.iinfo)(values.dtype).min


def approximate(queries: Floats, base: Floats, k: int) -> Ints:
    """A deterministic inverted file of quantised vectors. It ranks roughly, so gives one more."""
    import faiss

    cells = min(int(math.sqrt(len(base))), len(base) // 40)
    index: Any = faiss.index_factory(
        base.shape[1], f"IVF{cells},PQ32x4fs", faiss.METRIC_INNER_PRODUCT
    )
    index.cp.niter, index.cp.max_points_per_centroid, index.nprobe = 5, 40, _PROBES
    index.pq.cp.niter, index.pq.cp.max_points_per_centroid = 4, 64
    index.train(base)
    index.add(base)
    found = []
    for rows in slices(len(queries), _QUERIES_AT_ONCE):
        checkpoint()
        found.append(index.search(queries[rows], k + 1)[1])
    return np.concatenate(found)
