"""Drawing changes from a step, with the classes balanced as asked."""

from typing import NamedTuple

import numpy as np

from ontoweld.ontology.arrays import Flags, Nodes


class Draw(NamedTuple):
    rows: Nodes
    positive_weight: float
    shift: float
    """How far balancing moved the log-odds of the positive class.

    Adding it to the logits in the loss keeps the network's own outputs at the true odds.
    """


def draw(labels: Flags, balance: str, size: int, random: np.random.Generator) -> Draw:
    """At most `size` rows. A step with only one class cannot be balanced."""
    positives, negatives = np.flatnonzero(labels), np.flatnonzero(~labels)
    rows = random.permutation(len(labels))[:size]
    if balance == "none" or not len(positives) or not len(negatives):
        return Draw(rows, 1.0, 0.0)
    ratio = len(negatives) / len(positives)
    if balance == "weights":
        return Draw(rows, ratio, float(np.log(ratio)))
    choose = max if balance == "oversample" else min
    each = min(choose(len(positives), len(negatives)), size // 2)
    rows = np.concatenate([np.resize(random.permutation(c), each) for c in (positives, negatives)])
    return Draw(rows, 1.0, float(np.log(ratio)))
