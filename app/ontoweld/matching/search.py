"""The nearest name vectors: exactly on the device, or with an approximate index when large."""

import math

import numpy as np
import torch
from torch import Tensor

from ontoweld.inference.worker import Worker
from ontoweld.matching.arrays import Floats, Ints
from ontoweld.progress import checkpoint

# Past this many pairs of names, building the index costs a CPU less than comparing them all.
EXACT_PAIRS = 150_000_000
_FEWEST_INDEXED = 2000
_PROBES = 8
_GROUP = 16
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
        if not placed:
            placed.append(torch.from_numpy(padded).to(batch.device).T)
        # In proportion to the worker's batch, so that it too shrinks when memory runs out.
        step = _SIMILARITIES_AT_ONCE[batch.device.type] // len(padded) * len(batch)
        step = max(step // min(worker.batch_rows, len(queries) + 31) // 32, 2) * 32
        return torch.cat([_top(piece @ placed[0], k) for piece in batch.split(step)])

    found = worker.map(search, queries)
    return np.where(found < len(base), found, -1)


def _top(similarities: Tensor, k: int) -> Tensor:
    """`topk`, several times faster: the best k lie in the k groups with the largest maxima."""
    grouped = similarities.unflatten(1, (_GROUP, -1))
    groups = grouped.amax(1).topk(k, sorted=False).indices
    best = grouped.gather(2, groups[:, None].expand(-1, _GROUP, -1)).flatten(1).topk(k).indices
    return best // k * grouped.shape[2] + groups.gather(1, best % k)


def approximate(queries: Floats, base: Floats, k: int) -> Ints:
    """An inverted file over k-means cells, which is deterministic."""
    import faiss

    cells = min(int(2 * math.sqrt(len(base))), len(base) // 40)
    index = faiss.index_factory(base.shape[1], f"IVF{cells},Flat", faiss.METRIC_INNER_PRODUCT)
    index.cp.niter, index.cp.max_points_per_centroid, index.nprobe = 5, 40, _PROBES
    index.train(base)
    index.add(base)
    found = []
    for start in range(0, len(queries), 20_000):
        checkpoint()
        found.append(index.search(queries[start : start + 20_000], k)[1])
    return np.concatenate(found)
