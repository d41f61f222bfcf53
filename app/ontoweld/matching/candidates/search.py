"""The nearest name vectors: exactly on the device, or with an approximate index when large."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ontoweld.inference.worker import TILE, Worker
from ontoweld.ontology.arrays import Floats, Ints
from ontoweld.progress import checkpoint

# Past this many pairs of names, building the index costs a CPU less than comparing them all.
EXACT_PAIRS = 40_000_000
_FEWEST_INDEXED = 2000  # the index needs this many vectors to train its codes
_PROBES = 12  # cells searched for each query: the trade of time against recall
_GROUP = 16  # similarities that one vector instruction takes the maximum of
_SIMILARITIES_AT_ONCE = {"cpu": 1 << 21, "cuda": 1 << 28}


def nearest(queries: Floats, base: Floats, k: int, worker: Worker) -> Ints:
    """For each query, the rows of its `k` nearest base vectors; -1 where there are fewer."""
    large = (
        len(queries) * len(base) > EXACT_PAIRS and min(len(queries), len(base)) > _FEWEST_INDEXED
    )
    if large and worker.device.type == "cpu":
        return approximate(queries, base, k)
    return exact(queries, base, k, worker)


def exact(queries: Floats, base: Floats, k: int, worker: Worker) -> Ints:
    groups = max(-(-len(base) // _GROUP), k)
    padded = np.zeros((groups * _GROUP, base.shape[1]), np.float32)
    padded[: len(base)] = base
    placed: list[Tensor] = []

    def search(batch: Tensor) -> Tensor:
        # Half precision only ranks here; every pair found is measured again in full.
        kind = torch.float16 if batch.is_cuda else torch.float32
        if not placed:
            placed.append(torch.from_numpy(padded).to(batch.device, kind).T)
        step = max(_SIMILARITIES_AT_ONCE[batch.device.type] // len(padded) // TILE, 4) * TILE
        pieces = torch.split(batch.to(kind), step)
        return torch.cat([_top(piece @ placed[0], len(base), k) for piece in pieces])

    found = worker.map(search, queries)
    return np.where(found < len(base), found, -1)


def _top(similarities: Tensor, real: int, k: int) -> Tensor:
    """`topk`, several times faster: the best k lie in the k groups with the largest maxima."""
    similarities[:, real:] = -2
    grouped = similarities.view(len(similarities), _GROUP, -1)
    groups = grouped.amax(1).topk(k, sorted=False).indices
    best = grouped.gather(2, groups[:, None].expand(-1, _GROUP, -1)).flatten(1).topk(k).indices
    return best // k * grouped.shape[2] + groups.gather(1, best % k)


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
    for start in range(0, len(queries), 20_000):
        checkpoint()
        found.append(index.search(queries[start : start + 20_000], k + 1)[1])
    return np.concatenate(found)
