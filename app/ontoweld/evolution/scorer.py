"""The scores that change predictors of 0.1.0 read, whichever matcher is in use today.

Such a predictor, the bundled one included, ranks worse when it is shown another matcher's scores.
So the encoder and the classifier that it learned from are kept for it, and for nothing else.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ontoweld.inference import weights

FOLDER = weights.BUNDLED / "changes-scorer"
MATCHER = "matcher"
"""The key under which later predictors record the matcher that they learned from."""


def is_needed(config: Mapping[str, Any], models: Path | None) -> bool:
    """Whether the predictor with this header learned from the matcher that 0.1.0 bundled.

    One that a user trained beside a classifier of their own learned from that classifier.
    """
    own = (
        weights.locate(name, models).parent != weights.BUNDLED for name in ("changes", "classifier")
    )
    return MATCHER not in config and not all(own)
