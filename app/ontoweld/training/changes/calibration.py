"""From logits on the validation steps to probabilities and a decision threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from ontoweld.evolution.metrics import measure
from ontoweld.ontology.arrays import Flags

_THRESHOLDS = np.arange(2, 99) / 100
# The peak of F1 over a few steps is flat, and can lie where every change is flagged. On the
# histories' other earlier steps this share gave an F1 of 0.60, and the peak itself 0.54.
_NEAR_THE_BEST = 0.85
_PRIOR_WEIGHT = 2.0  # keeps a few, or perfectly separated, changes from making the model certain
_LEAST_SLOPE = 0.1  # a positive slope keeps the ranking


def calibrate(
    logits: Sequence[NDArray[Any]], labels: Sequence[Flags], prior: Sequence[float]
) -> list[float]:
    """Platt's slope and intercept. A step weighs the root of its size, as its changes correlate."""
    x, y = np.concatenate(logits).astype(np.float64), np.concatenate(labels)
    weights = np.concatenate([np.full(len(each), len(each) ** -0.5) for each in labels])
    weights /= weights.mean()

    def loss(line: NDArray[np.float64]) -> float:
        errors = np.logaddexp(0, np.where(y, -1, 1) * (line[0] * x + line[1]))
        return float(weights @ errors + _PRIOR_WEIGHT * ((line - prior) ** 2).sum())

    found = minimize(loss, prior, bounds=[(_LEAST_SLOPE, None), (None, None)])
    return [round(float(value), 4) for value in found.x]


def choose_threshold(
    probabilities: Sequence[NDArray[Any]], labels: Sequence[Flags], weights: NDArray[Any]
) -> float:
    """The middle one of the thresholds whose weighted mean F1 is near the best."""
    steps = list(zip(probabilities, labels, strict=True))
    f1 = np.array([[measure(p, y, threshold).f1 for p, y in steps] for threshold in _THRESHOLDS])
    means = f1 @ weights
    best = _THRESHOLDS[means >= _NEAR_THE_BEST * means.max()]
    return float(best[len(best) // 2])
