"""Trained networks with their calibration and threshold, as a weights file holds them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor, nn

from ontoweld.errors import ModelError
from ontoweld.evolution import scorer
from ontoweld.evolution.graph import Graph
from ontoweld.evolution.network import ChangeNetwork
from ontoweld.evolution.rows import Rows
from ontoweld.inference import weights
from ontoweld.inference.modules import fill
from ontoweld.inference.worker import Worker, in_pieces
from ontoweld.matching import Matcher
from ontoweld.ontology.arrays import Nodes, Values

MODEL_NAME = "changes"
REMOVAL, BIAS = "removal", "bias"


class Ensemble(nn.Module):
    def __init__(self, members: Sequence[ChangeNetwork]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *neighbourhood: Tensor) -> Tensor:
        """The members' mean logits: the centres', then the output nodes' of being touched."""
        return torch.stack([torch.cat(member(*neighbourhood)) for member in self.members]).mean(0)


class Predictor:
    def __init__(
        self,
        worker: Worker,
        arrays: weights.Arrays,
        config: Mapping[str, Any],
        scorer: Matcher | None = None,
    ) -> None:
        self._worker, self.config = worker, config
        self.scorer = scorer
        """The matcher whose scores these networks read, if that is not the one in use."""
        self.threshold: float = config["threshold"]
        shape = len(config["features"]), config["width"], config["layers"], config["pooling"]
        self.ensemble = Ensemble([ChangeNetwork(*shape) for _ in range(config["members"])])
        fill(self.ensemble, arrays)
        self.ensemble.to(worker.device)

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        arrays, config = weights.load(MODEL_NAME, folder)
        return cls(worker, arrays, config, scorer.load(worker, config, folder))

    def describe(self) -> dict[str, Any]:
        described = {key: self.config[key] for key in ("id", "layers", "members", "threshold")}
        return described | {"parameters": sum(p.numel() for p in self.ensemble.parameters())}

    def warnings(self, matcher: Matcher) -> Iterator[str]:
        """One if the networks learned from another matcher's scores. They never saw a lexicon."""
        learned = self.config.get(scorer.MATCHER, {})
        if any(id != matcher.ids.get(name) for name, id in learned.items() if name != "lexicon"):
            yield (
                f"the {MODEL_NAME} weights learned from another matcher than the one in use, and"
                " may rank worse: train them again with `ontoweld train changes`"
            )

    def readable(self, graph: Graph) -> Graph:
        """The graph with the features that these weights name, which may be fewer than it has."""
        wanted = self.config["features"]
        if [name for name in graph.feature_names if name in wanted] != wanted:
            raise ModelError(
                f"the {MODEL_NAME} weights were trained on other features than this release"
                " computes: train them again with `ontoweld train changes`"
            )
        return graph.narrowed(wanted)

    def predict(self, graph: Graph, centres: Nodes) -> tuple[NDArray[np.float64], Values]:
        """The calibrated probability that a correspondence near each centre must change.

        Also each node's of being an end of one, for the centres' families; else zero.
        """
        graph = self.readable(graph)
        logits, touched = np.zeros(len(centres)), np.zeros(len(graph.features), np.float32)

        def predict_around(piece: slice) -> None:
            some = centres[piece]
            neighbourhood, outputs = graph.around(some, self.config["layers"])
            found = self._worker.call(self.ensemble, *neighbourhood)
            logits[piece], touched[outputs] = found[: len(some)], expit(found[len(some) :])

        in_pieces(predict_around, len(centres), most=len(centres))
        slope, intercept = self.config["calibration"]
        return expit(slope * logits + intercept), touched

    @cached_property
    def removal_weights(self) -> dict[str, float]:
        """A logistic model over the features of `Rows`; the bundled one for weights without."""
        return dict(self.config.get(REMOVAL) or weights.header(MODEL_NAME, None)[REMOVAL])

    def removal(self, rows: Rows) -> Values:
        """The probability that curators take out each correspondence whose ends are both live."""
        columns = rows.columns | {BIAS: np.ones(len(rows.intact))}
        logits = sum(weight * columns[name] for name, weight in self.removal_weights.items())
        return np.asarray(expit(logits) * rows.intact, np.float32)
