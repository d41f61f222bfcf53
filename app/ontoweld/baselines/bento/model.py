"""The trained network, on the worker's device."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from ontoweld.baselines.bento.labels import Codes, Pairs
from ontoweld.baselines.bento.marks import marked
from ontoweld.baselines.bento.network import Network
from ontoweld.baselines.bento.unmarked import load_unmarked, unmarked
from ontoweld.inference import weights
from ontoweld.inference.modules import fill
from ontoweld.inference.worker import Worker
from ontoweld.ontology.arrays import Floats, Ints
from ontoweld.progress import checkpoint

MODEL_NAME = "bento2020"
_PAIRS_AT_ONCE = 64  # more would only take longer between turns, and more memory


@dataclass(frozen=True, eq=False)
class Model:
    worker: Worker
    network: Network
    config: Mapping[str, Any]
    encode: Callable[[Pairs, Ints], Codes] = marked

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        arrays, config = weights.load(MODEL_NAME, folder)
        shape = config["filters"], config["width"]
        if "table" in arrays:
            return cls(worker, load_unmarked(arrays, *shape).to(worker.device), config, unmarked)
        network = Network(*shape)
        fill(network, arrays)
        return cls(worker, network.to(worker.device), config)

    def describe(self) -> dict[str, Any]:
        return {"id": self.config["id"]}

    def probabilities(self, pairs: Pairs) -> Floats:
        """For each pair, how likely its classes are to be equivalent."""
        found = np.empty(len(pairs), np.float32)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            checkpoint()
            rows = np.arange(start, min(start + _PAIRS_AT_ONCE, len(pairs)))
            found[rows] = self.worker.map(self._forward, self.encode(pairs, rows))
        return found

    def _forward(self, codes: torch.Tensor) -> torch.Tensor:
        return torch.sigmoid(self.network(codes))
