"""From terms to their likeliest entities."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from scipy.special import expit

from ontoweld.annotation.annotator import Annotator
from ontoweld.annotation.candidates import NamePairs
from ontoweld.annotation.confidence import ceilings, confidences
from ontoweld.annotation.denials import denials
from ontoweld.annotation.differences import differences, in_words
from ontoweld.annotation.evidence import Evidence, promising, retrieve, shortlist, winners
from ontoweld.annotation.preference import with_preferences
from ontoweld.annotation.target import Target
from ontoweld.annotation.translation import Translated, Translation, after_translation
from ontoweld.matching.names.normalise import MAX_NAME_CHARACTERS
from ontoweld.ontology.arrays import Floats, Ints, group_best, group_max
from ontoweld.options import Options
from ontoweld.progress import checkpoint

NAMES_AT_ONCE = 1024  # enough to hide the cost of each call; more gained no speed
_LONG_NAME = 80  # characters that take as much memory as another name
_MOST_NAMES = 8  # of one term
_BEHIND = 0.01  # in log-odds: enough to break a tie


@dataclass(frozen=True)
class Ranking:
    """Columns, sorted by term and then best first."""

    term: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    entity: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    confidence: Floats = field(default_factory=lambda: np.empty(0))
    name: Sequence[str] = ()
    """The vocabulary's name that matched, as it is written there."""
    difference: Sequence[str] = ()
    """How that name differs from the term, in words."""

    def __len__(self) -> int:
        return len(self.term)


def rank(
    terms: Sequence[Sequence[str]],
    target: Target,
    annotator: Annotator,
    options: Options,
    rejected: Iterable[tuple[int, int]] = (),
    *,
    describe_others: bool = True,
    translation: Translation | None = None,
) -> Ranking:
    """Each term's best entity and up to `options.top_k` more, whatever their confidence.

    `terms` holds each term's names: the term, and then any synonyms. `rejected` holds the pairs of
    a term's and an entity's number that must not be given. A term gets no row if it is blank, or if
    no entity is left for it. With a `translation`, terms are also looked up by their glosses;
    nothing else depends on the other terms. Without `describe_others`, only a term's first row has
    a `difference`, which saves time.
    """
    if not target.search.covered.any():
        return Ranking()
    named = [[name for name in names if name.strip()][:_MOST_NAMES] for names in terms]
    refused = defaultdict(list)
    for term, entity in rejected:
        refused[term].append(entity)

    def rank_piece(piece: list[int]) -> Ranking:
        checkpoint()
        pairs = [(place, e) for place, term in enumerate(piece) for e in refused.get(term, ())]
        names = [named[term] for term in piece]
        own = translation(names) if translation else [Translated(each, {}) for each in names]
        found = _rank(own, pairs, target, annotator, options.top_k, describe_others)
        return replace(found, term=np.array(piece)[found.term])

    return _joined(map(rank_piece, _pieces(named)))


def _pieces(terms: Sequence[Sequence[str]]) -> list[list[int]]:
    """The numbers of the terms that have a name, in groups of about `NAMES_AT_ONCE` names."""
    pieces, before = defaultdict(list), 0
    for term, names in enumerate(terms):
        if names:
            pieces[before // NAMES_AT_ONCE].append(term)
            before += sum(1 + min(len(name), MAX_NAME_CHARACTERS) // _LONG_NAME for name in names)
    return list(pieces.values())


def _rank(
    terms: Sequence[Translated],
    rejected: Sequence[tuple[int, int]],
    target: Target,
    annotator: Annotator,
    others: int,
    describe_others: bool,
) -> Ranking:
    retrieved = retrieve([each.names for each in terms], target, rejected)
    if not len(retrieved.candidates.term):
        return Ranking()
    first_odds = annotator.screen(retrieved.columns)
    kept = promising(retrieved, first_odds)
    listed = shortlist(retrieved, first_odds, kept, target)
    odds = with_preferences(annotator.ranker(listed.columns), listed, target.index)

    term = retrieved.candidates.term
    all_odds = _all_odds(term, first_odds, kept, odds)
    order, place = retrieved.order(all_odds)
    rows, is_best = order[place <= others], place[place <= others] == 0
    readings, pairs = retrieved.readings, _all_pairs(retrieved, kept, listed).take(rows)
    described = np.flatnonzero(is_best | describe_others)
    some, words = pairs.take(described), np.full(len(rows), "", object)
    kinds, denied = differences(readings, some, target), denials(readings, some, target)
    glosses = [
        terms[own].glosses.get(readings.whole[reading])
        for own, reading in zip(term[rows].tolist(), pairs.reading.tolist(), strict=True)
    ]
    shown = [glosses[at] for at in described.tolist()]
    words[described] = in_words(readings, some, target, kinds, denied, shown)
    best = winners(listed, odds, np.searchsorted(kept, rows[is_best]), kinds[is_best[described]])
    sure = np.minimum(expit(annotator.judge(best.columns)), ceilings(best, target))
    sure = after_translation(sure, list(compress(glosses, is_best)))
    return Ranking(
        term=term[rows],
        entity=retrieved.candidates.entity[rows],
        confidence=confidences(term, all_odds, rows[is_best], sure)[rows],
        name=list(map(target.index.names.written.__getitem__, pairs.name.tolist())),
        difference=words.tolist(),
    )


def _all_odds(term: Ints, first_odds: Floats, kept: Ints, odds: Floats) -> Floats:
    """The `odds` of the shortlist in the rows `kept`; the other candidates follow its last."""

    def lowest(values: Floats) -> Floats:
        return -group_max(term[kept], -values, term[-1] + 1, -np.inf)[term]

    found = lowest(odds) + (first_odds - lowest(first_odds[kept])) - _BEHIND
    found[kept] = odds
    return np.asarray(found)


def _all_pairs(retrieved: Evidence, kept: Ints, listed: Evidence) -> NamePairs:
    """Each candidate's best reading and name: as on the shortlist, or else by their fit."""
    pairs, count = retrieved.pairs, len(retrieved.candidates.term)
    best = pairs.take(group_best(pairs.candidate, pairs.fit, count))
    for column, values in zip(vars(best).values(), vars(listed.pairs).values(), strict=True):
        column[kept] = values
    return best


def _joined(pieces: Iterable[Ranking]) -> Ranking:
    parts = [Ranking(), *pieces]
    return Ranking(
        np.concatenate([part.term for part in parts]),
        np.concatenate([part.entity for part in parts]),
        np.concatenate([part.confidence for part in parts]),
        [name for part in parts for name in part.name],
        [words for part in parts for words in part.difference],
    )
