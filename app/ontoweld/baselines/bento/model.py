"""The trained network, on the worker's device."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from ontoweld.baselines.bento.labels import Classes
from ontoweld.baselines.bento.network import Network
from ontoweld.inference import weights
from ontoweld.inference.modules import fill
from ontoweld.inference.worker import Worker
from ontoweld.ontology.arrays import Floats, Ints
from ontoweld.progress import checkpoint

MODEL_NAME = "bento2020"
_PAIRS_AT_ONCE = 256  # more would only take longer between turns, and more memory


@dataclass(frozen=True, eq=False)
class Model:
    worker: Worker
    network: Network
    config: Mapping[str, Any]

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        arrays, config = weights.load(MODEL_NAME, folder)
        network = Network(config["filters"], config["width"])
        fill(network, arrays)
        return cls(worker, network.to(worker.device), config)

    def describe(self) -> dict[str, Any]:
        return {"id": self.config["id"]}

    def probabilities(self, source: Classes, first: Ints, target: Classes, second: Ints) -> Floats:
        found = np.empty(len(first), np.float32)
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            checkpoint()
            part = slice(start, start + _PAIRS_AT_ONCE)
            codes = np.hstack([source.codes(first[part]), target.codes(second[part])])
            found[part] = self.worker.map(self._forward, codes)
        return found

    def _forward(self, codes: torch.Tensor) -> torch.Tensor:
        return torch.sigmoid(self.network(codes))
