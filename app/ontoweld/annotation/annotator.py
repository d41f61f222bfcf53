"""The trained ranker: three small networks, each for fewer candidates than the one before."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ontoweld.inference import weights
from ontoweld.inference.modules import fill, to_arrays
from ontoweld.inference.worker import Worker
from ontoweld.matching.features.feature import Columns
from ontoweld.matching.models.classifier import applied
from ontoweld.matching.models.networks import PairClassifier
from ontoweld.ontology.arrays import Floats

NAME = "annotator"
_PARTS = ("screen", "ranker", "judge")


@dataclass(frozen=True)
class Scorer:
    """A network, and the names of the features that it reads."""

    worker: Worker
    features: Sequence[str]
    network: PairClassifier

    def __call__(self, features: Columns) -> Floats:
        """Each row's log-odds."""
        return applied(self.network, features, self.features, self.worker)


@dataclass(frozen=True)
class Annotator:
    screen: Scorer
    """Picks a shortlist among each term's candidates."""
    ranker: Scorer
    """Orders the shortlist."""
    judge: Scorer
    """Says whether the first is right, or else another or none of them."""
    threshold: float
    """The default confidence below which a term stays unmapped."""
    id: str = ""

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        """The ranker in `folder`, or the bundled one if the folder has none."""
        arrays, config = weights.load(NAME, folder)
        scorers = {}
        for part in _PARTS:
            features = config[part]["features"]
            network = PairClassifier(len(features), *config[part]["shape"])
            fill(network, arrays, f"{part}.")
            scorers[part] = Scorer(worker, features, network.to(worker.device))
        return cls(**scorers, threshold=config["threshold"], id=config["id"])

    def save(self, folder: Path, config: dict[str, Any]) -> Path:
        arrays: dict[str, Any] = {}
        config = config | {"threshold": self.threshold}
        for part in _PARTS:
            scorer: Scorer = getattr(self, part)
            arrays |= to_arrays(scorer.network, f"{part}.")
            shape = list(scorer.network.second.shape[:2])
            config[part] = {"features": list(scorer.features), "shape": shape}
        return weights.save(NAME, folder, arrays, config)

    def describe(self) -> dict[str, Any]:
        version = weights.FORMAT_VERSION
        return {"format_version": version, NAME: self.id, "threshold": self.threshold}
