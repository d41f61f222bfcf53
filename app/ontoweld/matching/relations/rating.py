"""From a setting's terms to the chances of each relation with each of their candidates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontoweld.matching.features.feature import columns
from ontoweld.matching.models.relations import Outcome, Relations
from ontoweld.matching.relations import features
from ontoweld.matching.relations.features import Candidates, Finder
from ontoweld.matching.relations.setting import Setting
from ontoweld.ontology.arrays import Floats, Ints, ranks

_TERMS_AT_ONCE = 1024  # their candidates' features take some 30 MB
_SHORTLIST = ((Outcome.NEAREST, 10), (Outcome.HIGHER, 3), (Outcome.NARROWER, 3), (Outcome.SAME, 1))
"""So many of a term's likeliest candidates for each outcome get a second look."""
_HOPELESS = 0.005  # below this, a second look hardly ever makes an outcome likely


@dataclass(frozen=True)
class Shortlist(Candidates):
    entry1: Ints
    entry2: Ints
    """The two names that fit best, as rows of each side's entries."""
    differences: Floats
    """The probability of each `Difference` between them."""


def find_candidates(setting: Setting) -> Iterator[Candidates]:
    """For some of the setting's terms at a time."""
    finder = Finder(setting)
    for start in range(0, len(setting.terms), _TERMS_AT_ONCE):
        if len((found := finder(setting.terms[start : start + _TERMS_AT_ONCE])).term):
            yield found


def shortlist(setting: Setting, found: Candidates, chances: Floats) -> Shortlist:
    """The promising candidates by the first network's `chances`, with the second's features."""
    kept = np.zeros(len(chances), bool)
    for outcome, most in _SHORTLIST:
        hopeful = np.flatnonzero(chances[:, outcome] >= _HOPELESS)
        kept[hopeful[ranks(found.term[hopeful], chances[hopeful, outcome]) < most]] = True
    found = found.take(kept)
    names = features.best_names(setting, found.term, found.entity)
    kinds = features.name_differences(setting, *names)
    more = columns(features.name_features(setting, *names, kinds))
    more |= columns(features.word_features(setting, found.term, found.entity, names[1]))
    more |= columns(features.family_features(setting, found.term, found.entity))
    more |= columns(features.rival_features(setting, found, chances[kept]))
    return Shortlist(found.term, found.entity, found.features | more, *names, kinds)


def rate(setting: Setting, model: Relations) -> Iterator[tuple[Shortlist, Floats]]:
    """For some terms at a time: their shortlist, and the probability of each `Outcome`."""
    for found in find_candidates(setting):
        listed = shortlist(setting, found, model.first(found.features))
        if len(listed.term):
            yield listed, model.second(listed.features)
