"""From terms to features, in the steps that ranking and its training share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ontoweld.annotation import features
from ontoweld.annotation.candidates import Candidates, NamePairs, find_candidates
from ontoweld.annotation.coverage import line_up
from ontoweld.annotation.denials import denials
from ontoweld.annotation.readings import Readings, read_terms
from ontoweld.annotation.target import Target
from ontoweld.matching.features.feature import Columns, Feature
from ontoweld.ontology.arrays import Floats, Ints, group_best, stable_order

# A term's shortlist has at most so many entities, none of them this far behind the first in
# log-odds, but for the second. A longer one changed no figure.
_SHORTLIST, _HOPELESS = 10, 5
_NAMES_LINED_UP = 3  # word by word, of each entity on the shortlist


@dataclass(frozen=True)
class Evidence:
    """Some terms' candidates, and the features of each."""

    readings: Readings
    candidates: Candidates
    pairs: NamePairs
    """On a shortlist there is one for each candidate: the reading and the name that fit best."""
    features: Sequence[Feature]

    @property
    def columns(self) -> Columns:
        return {feature.name: feature.values for feature in self.features}

    def order(self, odds: Floats) -> tuple[Ints, Ints]:
        """The candidates by term and then best first, and each one's place among its term's."""
        term = self.candidates.term
        order = stable_order(-odds)
        return order[stable_order(term[order])], np.arange(len(term)) - np.searchsorted(term, term)


def retrieve(
    terms: Sequence[Sequence[str]], target: Target, rejected: Iterable[tuple[int, int]]
) -> Evidence:
    """All candidates but the `rejected` pairs of a term and an entity, with the cheap features."""
    readings = read_terms(terms, target)
    candidates, pairs = find_candidates(readings, target, rejected)
    found = features.cheap_features(readings, target.index, candidates, pairs)
    return Evidence(readings, candidates, pairs, list(found))


def promising(retrieved: Evidence, odds: Floats) -> Ints:
    """The rows of the candidates whose first `odds` make them worth the costly features."""
    order, place = retrieved.order(odds)
    behind = odds[order[np.arange(len(order)) - place]] - odds[order]
    return np.sort(order[(place < 2) | ((place < _SHORTLIST) & (behind < _HOPELESS))])


def shortlist(retrieved: Evidence, odds: Floats, kept: Ints, target: Target) -> Evidence:
    """The candidates in the rows `kept`, with the costly features too."""
    index, readings = target.index, retrieved.readings
    candidates = retrieved.candidates.take(kept)

    pairs, owner = _best_pairs(retrieved.pairs, kept, len(odds))
    of_term, of_name = line_up(readings.wording, pairs.reading, index.wording, pairs.name)
    words = chain(of_term.features("term", "name"), of_name.features("name", "term"))
    best = group_best(owner, pairs.fit + (of_term.share + of_name.share) / 2, len(kept))
    pairs = pairs.take(best)

    model = target.matcher.differences
    found = chain(
        _of_rows(retrieved.features, kept),
        _of_rows(words, best),
        features.pooled_coverage(candidates, owner, of_term.share, of_name.share),
        features.name_features(readings, index, pairs),
        [Feature("denied", "One denies the other.", denials(readings, pairs, target))],
        features.change_features(readings, index, pairs, model.substitutions if model else None),
        features.entity_features(readings, index, candidates, pairs),
        features.rival_features(index, candidates, odds[kept]),
    )
    return Evidence(readings, candidates, pairs, list(found))


def winners(listed: Evidence, odds: Floats, rows: Ints, differences: Floats) -> Evidence:
    """The best candidates, in these `rows` of a shortlist, with what their confidence rests on.

    `differences` has the probabilities of the kinds of difference for each of `rows`.
    """
    found = chain(
        _of_rows(chain(listed.features, features.outcome_features(listed.candidates, odds)), rows),
        features.difference_features(differences),
    )
    candidates, pairs = listed.candidates.take(rows), listed.pairs.take(rows)
    return Evidence(listed.readings, candidates, pairs, list(found))


def _of_rows(found: Iterable[Feature], rows: Ints) -> Iterable[Feature]:
    return (Feature(name, meaning, values[rows]) for name, meaning, values in found)


def _best_pairs(pairs: NamePairs, kept: Ints, count: int) -> tuple[NamePairs, Ints]:
    """The best fitting pairs of some of `count` candidates, and each one's place in `kept`."""
    place = np.full(count, -1)
    place[kept] = np.arange(len(kept))
    rows = np.flatnonzero(place[pairs.candidate] >= 0)
    chosen = []
    for _ in range(_NAMES_LINED_UP):
        best = group_best(place[pairs.candidate[rows]], pairs.fit[rows], len(kept))
        best = best[best < len(rows)]
        chosen.append(rows[best])
        rows = np.delete(rows, best)
    best_pairs = pairs.take(np.concatenate(chosen))
    return best_pairs, place[best_pairs.candidate]
