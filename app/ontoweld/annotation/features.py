"""What the ranker reads: cheap features of every candidate, and costly ones of the best few."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Indel, LCSseq, Prefix
from rapidfuzz.process import cpdist

from ontoweld.annotation.candidates import Candidates, NamePairs
from ontoweld.annotation.index import Index
from ontoweld.annotation.readings import Readings
from ontoweld.annotation.repairs import Edit
from ontoweld.matching.differences.kinds import SAME_MEANING, Difference
from ontoweld.matching.differences.substitutions import Seen, Substitutions
from ontoweld.matching.features.feature import Feature
from ontoweld.matching.names.signatures import substitution
from ontoweld.ontology.arrays import (
    Floats,
    Ints,
    best_rival,
    find,
    group_best,
    group_max,
    members,
    neighbours,
    row_dots,
)
from ontoweld.ontology.model import Scope

_POOLING = 12  # how fast a name's vote falls with its fit: to a third for a tenth less
_SURE = 0.002  # probabilities nearer than this to 0 or 1 say no more


def shares(term: Ints, odds: Floats) -> Floats:
    """Each candidate's probability if one of its term's candidates is right: a softmax."""
    found = np.exp(odds - group_max(term, odds, term[-1] + 1, -np.inf)[term])
    return np.asarray(found / np.bincount(term, found)[term])


def _with_leads(term: Ints, *features: tuple[str, str, np.ndarray]) -> Iterator[Feature]:
    """Each feature, and its lead over the best of the term's other candidates."""
    values = np.array([feature[-1] for feature in features], np.float32)
    first = np.flatnonzero(np.diff(term, prepend=-1))
    sizes = np.diff(first, append=len(term))

    def per_term(reduction: np.ufunc, matrix: Floats) -> Floats:
        return reduction.reduceat(matrix, first, 1).repeat(sizes, 1)

    best = per_term(np.maximum, values)
    is_best = (values == best).astype(np.float32)
    alone = is_best * (per_term(np.add, is_best) == 1)
    leads = values - np.where(alone, per_term(np.maximum, values * (1 - alone)), best)
    for (name, meaning, _), own, lead in zip(features, values, leads, strict=True):
        yield Feature(name, meaning, own)
        yield Feature(f"{name}_lead", meaning, lead)


def _log_odds(probabilities: Floats) -> Floats:
    return np.log((probabilities + _SURE) / (1 + _SURE - probabilities))


def cheap_features(
    readings: Readings, index: Index, candidates: Candidates, pairs: NamePairs
) -> Iterator[Feature]:
    """Pooled over all the names of the entity that were compared with a reading."""
    term, entity, reading, name = candidates.term, candidates.entity, pairs.reading, pairs.name
    best = pairs.take(group_best(pairs.candidate, pairs.fit, len(term)))

    def most(values: np.ndarray) -> Floats:
        return group_max(pairs.candidate, values.astype(np.float32, copy=False), len(term))

    is_label = index.names.scope[name] <= Scope.LOCAL_NAME
    unedited = readings.edits[reading] == 0
    same = readings.phrases.signatures[reading] == index.phrases.signatures[name]
    overall = row_dots(readings.phrases.vectors, best.reading, index.mean_vectors, entity)
    of_term = most(pairs.shared / readings.queries.masses[reading])
    of_name = most(pairs.shared / index.trigrams.masses[name])
    linked = "A lexicon, technical or general, gives the term and a name to one concept."
    yield from _with_leads(
        term,
        ("cosine", "The best cosine of the term's and a name's vectors.", most(pairs.cosine)),
        ("trigrams", "The best cosine of their character trigrams.", most(pairs.trigrams)),
        ("fit", "The best mean of those two cosines.", best.fit),
        ("unedited_fit", "As `fit`, for the term as it stands.", most(pairs.fit * unedited)),
        ("label_fit", "As `fit`, for the label.", most(pairs.fit * is_label)),
        ("mean_cosine", "The cosine with all of the entity's names together.", overall),
        ("term_trigrams", "The largest share of the term's trigrams that a name has.", of_term),
        ("name_trigrams", "The largest share of a name's trigrams that the term has.", of_name),
        ("namesake", "A name has the term's very words.", most(same)),
        ("technical_lexicon", linked, candidates.technical),
        ("general_lexicon", linked, candidates.general),
    )

    votes = np.exp(_POOLING * (pairs.fit - best.fit[pairs.candidate]))
    votes = np.bincount(pairs.candidate, votes * (reading == best.reading[pairs.candidate]))
    yield Feature("votes", "How many names fit nearly as well as the best.", np.log(votes))
    acronym = readings.acronyms[reading] == index.wording.initials[index.wording.starts[name]]
    yield Feature("initials", "The term is the initials of a name.", most(acronym))
    for feature in index.traits:
        yield feature._replace(values=feature.values[entity])
    known = readings.known_share[readings.starts[term]]
    yield Feature("known_words", "The share of the term's words that the vocabulary has.", known)


def pooled_coverage(
    shortlist: Candidates, owner: Ints, of_term: Floats, of_name: Floats
) -> Iterator[Feature]:
    """From the covered shares of each pair that was lined up; `owner` is its candidate."""
    meaning = "The best `term_covered`, `name_covered`, and mean of both, among the entity's names."
    sides = {"term": of_term, "name": of_name, "both": (of_term + of_name) / 2}
    term = shortlist.term
    best = [
        (f"best_{n}_covered", meaning, group_max(owner, v, len(term))) for n, v in sides.items()
    ]
    return _with_leads(term, *best)


def name_features(readings: Readings, index: Index, pairs: NamePairs) -> Iterator[Feature]:
    """About the reading and the name that fit best."""
    reading, name = pairs.reading, pairs.name
    yield Feature("name_cosine", "As `cosine`, for the name that matched.", pairs.cosine)
    yield Feature("name_fit", "As `fit`, for that name.", pairs.fit)

    read, typed, named = (
        list(map(texts.__getitem__, rows.tolist()))
        for texts, rows in (
            (readings.phrases.texts, reading),
            (readings.uncorrected, reading),
            (index.phrases.texts, name),
        )
    )
    letters = cpdist(read, named, scorer=Indel.normalized_similarity)
    yield Feature("letters", "The share of letters that both have, in order.", letters)
    yield Feature("identical", "They are the same once normalised.", letters == 1)
    lengths = np.array([list(map(len, side)) for side in (typed, named)])
    common, start = (cpdist(typed, named, scorer=one.similarity) for one in (LCSseq, Prefix))
    meaning = "The share of each one's letters that both have, before the term was corrected."
    yield Feature("term_letters", meaning, common / lengths[0])
    yield Feature("name_letters", meaning, common / lengths[1])
    yield Feature("truncated", "The term is the start of the name.", start == lengths[0])

    scope, meaning = index.names.scope[name], "The name is a label; an inexact synonym; an acronym."
    yield Feature("is_label", meaning, scope <= Scope.LOCAL_NAME)
    yield Feature("is_loose", meaning, scope > Scope.EXACT)
    yield Feature("is_acronym", meaning, index.names.acronym[name])
    edits, meaning = readings.edits[reading], "What was done to the term to make it fit."
    for edit in Edit:
        yield Feature(str(edit.name).lower(), meaning, edits & edit.value > 0)
    heads = readings.wording.number[readings.phrases.words.heads[reading]]
    yield Feature("same_head", "They have one head word.", heads == index.phrases.words.heads[name])


def change_features(
    readings: Readings, index: Index, pairs: NamePairs, counts: Substitutions | None
) -> Iterator[Feature]:
    """What is known of the change of words that turns the reading into the name."""
    signatures = readings.phrases.signatures[pairs.reading], index.phrases.signatures[pairs.name]
    change = substitution(*signatures)
    meaning = "How often the same change of words keeps, or alters, the meaning in this vocabulary."
    yield Feature("change_keeps", meaning, np.log1p(index.vocabulary.synonymous(change)))
    yield Feature("change_alters", meaning, np.log1p(index.vocabulary.distinguishing(change)))
    seen = counts(change) if counts else np.zeros((len(change), len(Seen)), np.float32)
    meaning = "How often the matcher's training saw that change between such names."
    for place in (Seen.SYNONYMS, Seen.CONCEPTS, Seen.DERIVATIONS, Seen.OPPOSITES):
        yield Feature(f"between_{place.name.lower()}", meaning, seen[:, place] * (change != 0))


def entity_features(
    readings: Readings, index: Index, shortlist: Candidates, pairs: NamePairs
) -> Iterator[Feature]:
    """The reading against all of the entity's names, its relatives and its definition."""
    entity, reading, queries = shortlist.entity, pairs.reading, readings.queries
    typical = queries.shared(reading, index.entity_trigrams, entity) / queries.masses[reading]
    meaning = "The share of the term's trigrams in the entity's names, by how many have each."
    yield from _with_leads(shortlist.term, ("typical_trigrams", meaning, typical))
    wording = readings.wording
    owner, places = members(wording.starts, reading)
    first, word = np.searchsorted(owner, np.arange(len(entity))), wording.ids[places]
    near = row_dots(wording.direction, word, index.mean_vectors, entity[owner])
    meaning = "The cosine of all its names with the term's farthest word, and with its nearest."
    yield from _with_leads(
        shortlist.term,
        ("farthest_word", meaning, np.minimum.reduceat(near, first)),
        ("nearest_word", meaning, np.maximum.reduceat(near, first)),
    )
    meaning = "The term's cosine with the entity's parents, its children and its definition."
    for name, vectors in index.context.items():
        cosine = row_dots(readings.phrases.vectors, reading, vectors, entity)
        yield Feature(f"{name}_cosine", meaning, cosine)
    yield Feature(
        "name_typical",
        "The cosine of the name with all of its entity's names.",
        row_dots(index.phrases.vectors, pairs.name, index.mean_vectors, entity),
    )


def rival_features(index: Index, shortlist: Candidates, odds: Floats) -> Iterator[Feature]:
    """How the first network judged the candidate and its relatives on the shortlist."""
    term, entity, size = shortlist.term, shortlist.entity, len(index.ontology)
    share = shares(term, odds)
    child, parent = neighbours(index.vocabulary.above, entity)
    parent = find(term * size + entity, term[child] * size + parent)
    child, parent = child[parent >= 0], parent[parent >= 0]
    meaning = "The first network's probability of the entity, of its parents and of its children."
    yield Feature("first_share", meaning, share)
    yield Feature("parents_share", meaning, np.bincount(child, share[parent], len(term)))
    yield Feature("children_share", meaning, np.bincount(parent, share[child], len(term)))


def outcome_features(shortlist: Candidates, odds: Floats) -> Iterator[Feature]:
    """How the second network judged the candidate."""
    share = shares(shortlist.term, odds)
    meaning = "The second network's log-odds of the entity, and of its best rival."
    yield Feature("odds", meaning, _log_odds(share))
    yield Feature("rival_odds", meaning, _log_odds(best_rival(shortlist.term, share)))


def difference_features(probabilities: Floats) -> Iterator[Feature]:
    """From the probability of each `Difference` between the reading and the name."""
    same = _log_odds(probabilities[:, SAME_MEANING].sum(1))
    yield Feature("same_meaning", "The log-odds that the difference keeps the meaning.", same)
    for kind in Difference:
        meaning = "The probability of each kind of difference."
        yield Feature(f"kind_{kind.name.lower()}", meaning, probabilities[:, kind])
