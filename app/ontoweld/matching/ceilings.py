"""Pairs that the classifier may not accept, however well their parents match.

Training has tracks in which nearly every close candidate is right, and too few of these pairs for
the classifier to refuse them every time.
"""

import numpy as np

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.evidence import Evidence
from ontoweld.matching.features.feature import Columns
from ontoweld.matching.features.glosses import TRANSLATED
from ontoweld.ontology.arrays import Flags, Floats, best_rival

CEILING = 0.2  # well below the threshold
_SURE = 0.8  # of a contradiction; in training's public tracks about 1 in 30 such pairs is right
_LIKELY_OTHER = -1.0  # log-odds that the meaning is kept: one chance in four, well below threshold
_COPIED = 0.5  # an overlap that definitions reach only by copying
_SAME_SUBJECT = 0.55  # the median cosine of the contexts of right pairs in training
_NO_PARENT, _MATCHED_PARENT = 0.1, 0.45  # `parents_agree` at a probability of 0.1 and of 0.57
_ALIKE_DEFINITIONS = 0.2  # an overlap that takes more than the labels' shared word
_ONE_MATCH = 0.3  # as the neighbours' features count one pair near the threshold
_TOPIC = 0.15  # a word of five names or more


def ceilings(evidence: Evidence) -> Floats:
    """The highest probability that each candidate may have."""
    features, unshared = evidence.features, evidence.candidates.identical == 0
    acronym = unshared & evidence.candidates.acronym & ~features["acronym"]
    # The kinds of difference are learned within one language.
    unsupported = _unsupported(features) & ~_glossed(features)
    named = (_contradicted(features) | unsupported) & ~features["other_language"]
    vouched = features["technical_agrees"] | features["general_agrees"]
    vouched &= features["contradiction"] <= _SURE
    named |= evidence.denied & unshared
    barred = (acronym | named) & ~vouched | _homonyms(features) | features["inverse_of_a_row"]
    return np.where(barred, CEILING, 1).astype(np.float32)


def outplaced(pairs: Candidates, features: Columns) -> Flags:
    """Pairs of namesakes whose parents are not matched, where another namesake's are."""
    agreement = features["parents_agree"] * features["label_same_words"]
    rival = np.maximum(best_rival(pairs.source, agreement), best_rival(pairs.target, agreement))
    return np.asarray(
        features["label_same_words"]
        & (rival - agreement > _MATCHED_PARENT)
        & (agreement < _NO_PARENT)
    )


def substituted(features: Columns) -> Flags:
    """Names with another word in one place, "gear cable" and "gear lever", that nothing supports.

    Matched parents are no support, since siblings have them too. Of such pairs that the classifier
    accepted on training tracks left out, two in three were wrong.
    """
    swapped = (features["own_words_low"] > 0) & (features["shared_words"] > 0)
    swapped &= (features["same_meaning"] < 0) & (features["identical"] == 0)
    supported = features["technical_agrees"] | features["general_agrees"]
    supported |= (features["synonymous"] > 0) | (features["description"] > _ALIKE_DEFINITIONS)
    supported |= np.maximum(features["children_agree"], features["recurring_change"]) > _ONE_MATCH
    # An object property has its domain and range to go by.
    supported |= features["property"] & ~features["data_property"]
    return np.asarray(swapped & ~supported & ~features["other_language"] & ~_glossed(features))


def _glossed(features: Columns) -> Flags:
    """A gloss may well have another word than its partner, where the original has the same."""
    return features.get(TRANSLATED, np.zeros(1, bool))


def _contradicted(features: Columns) -> Flags:
    """Opposites, or names that each have a number or letter of their own."""
    marked = (features["own_markers_low"] > 0) & (features["same_meaning"] < 0)
    contradicted = (features["contradiction"] > _SURE) | marked & (features["identical"] == 0)
    return np.asarray(contradicted & (features["description"] < _COPIED))


def _unsupported(features: Columns) -> Flags:
    """Names of different meaning, in a bare list, where no context can say otherwise."""
    context = features["have_parents"] | features["have_children_low"] | features["property"]
    bare = (features["same_meaning"] < _LIKELY_OTHER) & ~context & ~features["described"]
    supported = (features["identical"] > 0) | (features["synonymous"] > 0)
    return np.asarray(bare & ~supported & (features["topic_added"] <= _TOPIC))


def _homonyms(features: Columns) -> Flags:
    """Entities of different kingdoms of life, whose definitions do not say the same."""
    unlike = features["described"] & (features["context_cosine"] < _SAME_SUBJECT)
    return np.asarray(features["other_kingdom"] & unlike)
