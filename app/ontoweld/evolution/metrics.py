"""The six metrics of Jurisch and Igler, for the class of changes that need an edit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoweld.ontology.arrays import Flags


@dataclass(frozen=True)
class Metrics:
    """The two ranking metrics are None where the labels leave them undefined."""

    changes: int
    positives: int
    f1: float
    accuracy: float
    precision: float
    recall: float
    roc_auc: float | None
    average_precision: float | None


def measure(probabilities: NDArray[Any], labels: Flags, threshold: float | Flags) -> Metrics:
    """The metrics of flagging from `threshold` on, or of the flags that are given in its place.

    Ties are one step of the ROC and PR curves.

    >>> found = measure(np.array([0.9, 0.8, 0.3]), np.array([True, False, True]), 0.5)
    >>> found.f1, found.roc_auc, round(found.average_precision, 3)
    (0.5, 0.5, 0.833)
    """
    flagged = threshold if isinstance(threshold, np.ndarray) else probabilities >= threshold
    hits, flags, positives = (int(mask.sum()) for mask in (flagged & labels, flagged, labels))
    negatives = len(labels) - positives
    _, step = np.unique(-probabilities, return_inverse=True)
    true, false = np.bincount(step, labels), np.bincount(step, ~labels)  # new positives, by step
    ordered_pairs = float(false @ (true.cumsum() - true / 2))
    precisions = float(true @ (true.cumsum() / (true + false).cumsum()))
    return Metrics(
        changes=len(labels),
        positives=positives,
        f1=2 * hits / max(flags + positives, 1),
        accuracy=int((flagged == labels).sum()) / max(len(labels), 1),
        precision=hits / max(flags, 1),
        recall=hits / max(positives, 1),
        roc_auc=ordered_pairs / (positives * negatives) if positives and negatives else None,
        average_precision=precisions / positives if positives else None,
    )
