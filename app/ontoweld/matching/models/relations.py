"""The trained networks that say how a candidate is related to a term without an equivalent."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from ontoweld.inference import weights
from ontoweld.inference.modules import fill, to_arrays
from ontoweld.inference.worker import Worker
from ontoweld.matching.features.feature import Columns
from ontoweld.matching.models.classifier import applied
from ontoweld.ontology.arrays import Floats

NAME = "relations"
_PARTS = ("first", "second")


class Outcome(IntEnum):
    """What a candidate is to a term. Weights depend on this order."""

    UNRELATED = 0
    NEAREST = 1
    """A parent of the term, had the target got it."""
    HIGHER = 2
    """An ancestor of such a parent."""
    NARROWER = 3
    SAME = 4


class RelationNetwork(nn.Module):
    """Small MLPs, run as one and averaged, from features to the probability of each `Outcome`."""

    mean: Tensor
    scale: Tensor

    def __init__(self, features: int, members: int, width: int) -> None:
        super().__init__()
        self.shape = members, width
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.first = nn.Linear(features, members * width)
        self.second = nn.Parameter(torch.randn(members, width, width // 2) * width**-0.5)
        self.last = nn.Parameter(torch.randn(members, width // 2, len(Outcome)) * width**-0.5)
        self.bias = nn.Parameter(torch.zeros(members, 1, len(Outcome)))

    def members(self, features: Tensor) -> Tensor:
        """Each member's logits, as [member, candidate, outcome]."""
        standard = ((features - self.mean) / self.scale).clamp(-6, 6)
        hidden = self.first(standard).relu().unflatten(1, self.shape).transpose(0, 1)
        return torch.bmm(torch.bmm(hidden, self.second).relu(), self.last) + self.bias

    def forward(self, features: Tensor) -> Tensor:
        return self.members(features).softmax(2).mean(0)


@dataclass(frozen=True)
class Rater:
    """A network, and the names of the features that it reads."""

    worker: Worker
    features: Sequence[str]
    network: RelationNetwork

    def __call__(self, features: Columns) -> Floats:
        """A row for each candidate, with the probability of each `Outcome`."""
        return applied(self.network, features, self.features, self.worker)


@dataclass(frozen=True)
class Relations:
    first: Rater
    """Picks a shortlist among each term's candidates."""
    second: Rater
    """Also sees how the names differ, and what the first thought of the other candidates."""
    id: str = ""

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        """The networks in `folder`, or the bundled ones if the folder has none."""
        arrays, config = weights.load(NAME, folder)
        raters = []
        for part in _PARTS:
            features = config[part]["features"]
            network = RelationNetwork(len(features), *config[part]["shape"])
            fill(network, arrays, f"{part}.")
            raters.append(Rater(worker, features, network.to(worker.device)))
        return cls(raters[0], raters[1], config["id"])

    def save(self, folder: Path, config: dict[str, Any]) -> Path:
        """In half precision, which moves no confidence by more than its last digit."""
        arrays: dict[str, Any] = {}
        for part, rater in zip(_PARTS, (self.first, self.second), strict=True):
            arrays |= to_arrays(rater.network, f"{part}.")
            described = {"features": list(rater.features), "shape": rater.network.shape}
            config = config | {part: described}
        halved = {name: array.astype(np.float16) for name, array in arrays.items()}
        return weights.save(NAME, folder, halved, config)

    def describe(self) -> dict[str, Any]:
        return {"format_version": weights.FORMAT_VERSION, NAME: self.id}
