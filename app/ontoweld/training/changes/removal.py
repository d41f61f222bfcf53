"""The logistic model of which correspondences curators take out although both ends are live."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ontoweld.evolution.predictor import BIAS
from ontoweld.ontology.arrays import Flags, Values

REMOVAL_FEATURES = (
    "unlike", "doubted", "parted", "contradicted", "narrowed", "outbid", "outbid_by_new",
    "outbid_before", "parents_parted", "parents_correspond", "unfounded", "one_of_several",
)  # fmt: skip
_PRIOR_WEIGHT = 0.1  # weak, since the telling features each have only some dozen examples


def fit_removal(rows: Values, removed: Flags, prior: Mapping[str, float]) -> dict[str, float]:
    """A weight for each feature, and the bias. With few examples they stay near the `prior`."""
    names = (*REMOVAL_FEATURES, BIAS)
    features = np.c_[rows, np.ones(len(rows))].astype(np.float64)
    start = np.array([prior.get(name, 0.0) for name in names])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits, moved = features @ weights, weights - start
        errors = np.logaddexp(0, logits).sum() - logits[removed].sum()
        slope = (expit(logits) - removed) @ features
        return errors + _PRIOR_WEIGHT * moved @ moved, slope + 2 * _PRIOR_WEIGHT * moved

    found = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return dict(zip(names, found.round(3).tolist(), strict=True))
