"""The matcher's weights, loaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ontoweld.errors import ModelError
from ontoweld.inference import weights
from ontoweld.inference.worker import Worker
from ontoweld.matching import GLOSS_CLASSIFIER, model_names
from ontoweld.matching.models.classifier import Classifier
from ontoweld.matching.models.differences import Differences
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.glossaries import Glossaries
from ontoweld.matching.models.lexicon import Background


@dataclass(frozen=True)
class FeatureModels:
    """What the classifier's features are computed with."""

    encoder: Encoder
    background: Background
    differences: Differences | None
    """None beside an encoder that a user trained without that network."""
    first_release: bool
    """The classifier was trained by 0.1.0, and is shown what it was shown then: no candidates by
    spelling, and rarity, coverage and the matched share relative to the whole inputs."""


@dataclass(frozen=True)
class Translator:
    glossaries: Glossaries
    classifier: Classifier
    """For the pairs of which a name is a gloss."""


@dataclass(frozen=True)
class Matcher(FeatureModels):
    classifier: Classifier
    translator: Translator | None
    """None beside an encoder that a user trained without one, or a classifier of 0.1.0."""
    ids: dict[str, str]

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        names, classifier = model_names(folder), Classifier.load(worker, folder)
        if not classifier.first_release and "differences" not in names:
            raise ModelError(
                f"{folder} has an encoder of its own, but not the differences.safetensors that its"
                " classifier needs; train it with --stage differences --stage classifier"
            )
        translator = None
        if "glossaries" in names and not classifier.first_release:
            translator = Translator(
                Glossaries.load(folder), Classifier.load(worker, folder, GLOSS_CLASSIFIER)
            )
        return cls(
            Encoder.load(worker, folder),
            Background.load(folder),
            Differences.load(worker, folder) if "differences" in names else None,
            classifier.first_release,
            classifier,
            translator,
            {name: weights.header(name, folder)["id"] for name in names},
        )

    @property
    def threshold(self) -> float:
        return self.classifier.threshold

    def describe(self) -> dict[str, Any]:
        return {"format_version": weights.FORMAT_VERSION, **self.ids, "threshold": self.threshold}
