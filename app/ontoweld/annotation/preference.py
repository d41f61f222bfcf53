"""Preferences among a term's candidates that are rules, so that they hold for every vocabulary."""

import numpy as np

from ontoweld.annotation.evidence import Evidence
from ontoweld.annotation.index import Index
from ontoweld.matching.differences.writing import symbol_recased
from ontoweld.ontology.arrays import Floats, distinct, find, group_max, neighbours
from ontoweld.ontology.model import Scope

_LEAD = 1.0  # in log-odds, of the preferred entity: nearly three to one
_DENIED = 2.5  # off what a term denies: it falls behind a fair rival, but not behind a stray one
_STATED = 0.9  # the share of a name's words from which the term has the whole name
_LEVELS = 6  # of ancestors; a subtype borrows a name from near above


def with_preferences(odds: Floats, shortlist: Evidence, index: Index) -> Floats:
    """The candidates' log-odds, changed where a rule asks for another order."""
    return _among_namesakes(_behind_if_denied(odds, shortlist), shortlist, index)


def _behind_if_denied(odds: Floats, shortlist: Evidence) -> Floats:
    """For "migraine without aura", "migraine" goes before "migraine with aura"."""
    term, features = shortlist.candidates.term, shortlist.columns
    denied = features["denied"]
    stated = ~denied & (features["name_covered"] >= _STATED)
    rival = group_max(term[stated], odds[stated], term[-1] + 1, -np.inf)[term]
    lowered = np.minimum(odds - _DENIED, np.where(np.isinf(rival), odds, rival - _LEAD))
    return np.where(denied, lowered, odds)


def _among_namesakes(odds: Floats, shortlist: Evidence, index: Index) -> Floats:
    """Of the candidates that matched by one name, one whose label it is goes first.

    Among equals in that, an entity goes before its descendants. But before all that, a symbol
    such as "mM" goes to the entity that writes it so.
    """
    name, entity = shortlist.pairs.name, shortlist.candidates.entity
    keys = shortlist.candidates.term * len(index.names.text) + index.names.text[name]
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(sizes[group] > 1)
    if not len(rows):
        return odds
    odds, size = odds.copy(), len(index.ontology)
    is_label = index.names.scope[name] <= Scope.LOCAL_NAME

    equals = 2 * group + is_label
    ordered = rows[np.argsort(equals[rows] * size + entity[rows])]
    wanted = equals[ordered] * size + entity[ordered]
    row, above, found = rows, entity[rows], []
    for _ in range(_LEVELS):
        child, parent = neighbours(index.vocabulary.above, above)
        row, above = np.divmod(distinct(row[child] * size + parent), size)
        place = find(wanted, equals[row] * size + above)
        found.append((ordered[place[place >= 0]], row[place >= 0]))
        if not len(row):
            break
    general, specific = map(np.concatenate, zip(*found, strict=True))
    for _ in found:  # so that a lead is passed on along a chain of namesakes
        np.maximum.at(odds, general, odds[specific] + _LEAD)

    labels, synonyms = rows[is_label[rows]], rows[~is_label[rows]]
    best_label = group_max(group[labels], odds[labels], len(sizes), -np.inf)
    best_synonym = group_max(group[synonyms], odds[synonyms], len(sizes), -np.inf)
    odds[labels] += (best_synonym[group[labels]] + _LEAD - best_label[group[labels]]).clip(0)

    texts = map(shortlist.readings.written.__getitem__, shortlist.pairs.reading[rows].tolist())
    pairs = list(zip(texts, map(index.names.written.__getitem__, name[rows].tolist()), strict=True))
    exact = rows[[text == written for text, written in pairs]]
    recased = rows[[symbol_recased(*pair) for pair in pairs]]
    best_recased = group_max(group[recased], odds[recased], len(sizes), -np.inf)
    best_exact = group_max(group[exact], odds[exact], len(sizes), -np.inf)
    odds[exact] += (best_recased[group[exact]] + _LEAD - best_exact[group[exact]]).clip(0)
    return odds
