"""From the networks' outputs to the probability that each candidate is right."""

import numpy as np

from ontoweld.annotation.denials import more_negations
from ontoweld.annotation.evidence import Evidence
from ontoweld.annotation.features import shares
from ontoweld.annotation.target import Target
from ontoweld.annotation.tidying import is_placeholder
from ontoweld.ontology.arrays import Flags, Floats, Ints

_DENIED = 0.2  # "no fever" for "fever": below any useful threshold
_NO_TERM = 0.05  # "NULL" for "null allele": a missing value is next to never a term
_DOUBTED = 0.8  # "no reflexes" for "areflexia" may be right, but somebody should look
_ITSELF = 0.6  # the share of a name's words from which a denial is taken to be of that very thing
_DECIMALS = 4


def ceilings(best: Evidence, target: Target) -> Floats:
    """The most confidence that each term's best candidate may have, whatever the networks say."""
    found = best.columns
    doubted = (more_negations(best.readings, best.pairs, target) != 0) | found["denied"]
    doubted |= found["kind_opposite"] > 0.5
    itself = np.maximum(found["name_covered"], found["term_covered"]) >= _ITSELF
    cases = [_placeholders(best, target), found["denied"] & itself, doubted]
    return np.select(cases, [_NO_TERM, _DENIED, _DOUBTED], 1)


def _placeholders(best: Evidence, target: Target) -> Flags:
    """Whether each term only marks a missing value, and is not the very name that it matched."""
    readings, names = best.readings, target.index.phrases.texts
    pairs = zip(best.pairs.reading.tolist(), best.pairs.name.tolist(), strict=True)
    found = (
        is_placeholder(readings.written[reading]) and readings.uncorrected[reading] != names[name]
        for reading, name in pairs
    )
    return np.fromiter(found, bool)


def confidences(term: Ints, odds: Floats, best: Ints, sure: Floats) -> Floats:
    """For each candidate of a shortlist. `sure` is that of each term's best, in the rows `best`.

    The others keep their odds against the best, as far as that leaves the sum at most 1. What is
    left of 1 is the probability that none of them is right.
    """
    share = shares(term, odds)
    scale = np.minimum(sure / share[best], (1 - sure) / (1 - share[best]).clip(1e-6))
    found = share * scale[np.searchsorted(term[best], term)]
    found[best] = sure
    return np.asarray(found.round(_DECIMALS))
