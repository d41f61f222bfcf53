"""The matcher's weights, loaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ontoweld.inference import weights
from ontoweld.inference.worker import Worker
from ontoweld.matching import model_names
from ontoweld.matching.models.classifier import Classifier
from ontoweld.matching.models.differences import Differences
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.lexicon import Background


@dataclass(frozen=True)
class Matcher:
    encoder: Encoder
    background: Background
    classifier: Classifier
    differences: Differences | None
    ids: dict[str, str]

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        names = model_names(folder)
        return cls(
            Encoder.load(worker, folder),
            Background.load(folder),
            Classifier.load(worker, folder),
            Differences.load(worker, folder) if "differences" in names else None,
            {name: weights.header(name, folder)["id"] for name in names},
        )

    @property
    def threshold(self) -> float:
        return self.classifier.threshold

    def describe(self) -> dict[str, Any]:
        return {"format_version": weights.FORMAT_VERSION, **self.ids, "threshold": self.threshold}
