"""The trained pair classifier: a network for each round of looking at the neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit

from ontoweld.errors import ModelError
from ontoweld.inference import weights
from ontoweld.inference.modules import fill, to_arrays
from ontoweld.inference.worker import Function, Worker
from ontoweld.matching.features.feature import Columns
from ontoweld.matching.models.networks import PairClassifier
from ontoweld.ontology.arrays import Floats, slices

# Users have trained classifiers alone, on the bundled encoders of earlier releases. Today's was
# trained in the same way, and a classifier reads only cosines and log-odds, so those still work.
_EARLIER_ENCODERS = ("30eae49c2d2e",)
_RENAMED = {"habit": "recurring_change"}  # as weights in users' hands call it
_ROWS_AT_ONCE = 10_000  # fit a processor's cache; a power of two would be slow to transpose


def as_matrix(features: Columns, names: Sequence[str]) -> Floats:
    """The named features, with a row for each candidate."""
    if missing := [name for name in names if name not in features]:
        raise ModelError(f"the classifier needs features that this release lacks: {missing}")
    return np.array([features[name] for name in names], np.float32).T


def applied(network: Function, features: Columns, names: Sequence[str], worker: Worker) -> Floats:
    """What a network gives for each candidate's named features."""
    found = []
    for rows in slices(len(next(iter(features.values()))), _ROWS_AT_ONCE):
        piece = {name: column[rows] for name, column in features.items()}
        found.append(worker.map(network, np.ascontiguousarray(as_matrix(piece, names))))
    return np.concatenate(found)


@dataclass(frozen=True)
class Round:
    features: Sequence[str]
    network: PairClassifier

    def __call__(self, features: Columns, worker: Worker) -> Floats:
        """Each candidate's probability."""
        return np.asarray(expit(applied(self.network, features, self.features, worker)))


@dataclass(frozen=True)
class Classifier:
    rounds: Sequence[Round]
    threshold: float

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None, name: str = "classifier") -> Self:
        arrays, config = weights.load(name, folder)
        bundled = weights.locate("encoder", folder).parent == weights.BUNDLED
        fitting = weights.header("encoder", folder)["id"], *(_EARLIER_ENCODERS if bundled else ())
        if config["encoder"] not in fitting:
            raise ModelError(
                f"{weights.locate(name, folder)} was trained with another encoder than"
                f" {weights.locate('encoder', folder)}"
            )
        rounds = [
            Round([_RENAMED.get(name, name) for name in names], PairClassifier(len(names)))
            for names in config["features"]
        ]
        for number, one in enumerate(rounds):
            fill(one.network, arrays, f"{number}.")
            one.network.to(worker.device)
        return cls(rounds, config["threshold"])

    @property
    def first_release(self) -> bool:
        """Whether it was trained by 0.1.0, which knew no kinds of difference."""
        return "same_meaning" not in self.rounds[0].features

    def save(self, folder: Path, config: dict[str, Any], name: str = "classifier") -> None:
        arrays: dict[str, Any] = {}
        for number, one in enumerate(self.rounds):
            arrays |= to_arrays(one.network, f"{number}.")
        features = [list(one.features) for one in self.rounds]
        weights.save(
            name,
            folder,
            arrays,
            config | {"features": features, "threshold": self.threshold},
        )
