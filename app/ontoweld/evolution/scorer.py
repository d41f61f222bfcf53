"""The scores that change predictors of 0.1.0 read, whichever matcher is in use today.

Such a predictor, the bundled one included, ranks worse when it is shown another matcher's scores.
So the encoder and the classifier that it learned from are kept for it, and for nothing else.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontoweld.inference import weights
from ontoweld.inference.worker import Worker
from ontoweld.matching import Matcher
from ontoweld.matching.models.classifier import Classifier

FOLDER = weights.BUNDLED / "changes-scorer"
MATCHER = "matcher"
"""The key under which later predictors record the matcher that they learned from."""


def load(worker: Worker, config: Mapping[str, Any], models: Path | None) -> Matcher | None:
    """The matcher that the predictor with this header learned from; None for the one in use.

    `models` is the user's folder of weights. Files are told by their contents, as that folder may
    hold copies of the bundled ones, or a matcher that was trained after the predictor.
    """
    if MATCHER in config:
        return None
    is_bundled = config["id"] == weights.header("changes")["id"]
    if is_bundled or not (classifier := Classifier.load(worker, models)).first_release:
        return Matcher.load(worker, FOLDER)
    if weights.header("classifier", models)["encoder"] == weights.header("encoder", models)["id"]:
        return None
    # The user's classifier was trained on the encoder that 0.1.0 bundled.
    return replace(Matcher.load(worker, FOLDER), classifier=classifier)
