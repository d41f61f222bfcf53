"""Whether a term denies a name, or the name denies the term."""

import numpy as np

from ontoweld.annotation.candidates import NamePairs
from ontoweld.annotation.negation import denies, has_root
from ontoweld.annotation.readings import Readings
from ontoweld.annotation.target import Target
from ontoweld.matching.names.prefixes import affirmed
from ontoweld.ontology.arrays import Flags, Ints, members, row_dots, unit

_SAME_THING = 0.55  # the cosine from which a word without its negative prefix stands for another


def more_negations(readings: Readings, pairs: NamePairs, target: Target) -> Ints:
    """For each pair, how many more negations the term has than the name."""
    return np.asarray(readings.negations[pairs.reading] - target.index.names.negations[pairs.name])


def denials(readings: Readings, pairs: NamePairs, target: Target) -> Flags:
    """For each pair, whether one has a negation that the other lacks, and that bears on it."""
    more, found = more_negations(readings, pairs, target), _by_prefix(readings, pairs, target)
    for row in np.flatnonzero(more).tolist():
        term, name = readings.whole[pairs.reading[row]], target.index.phrases.texts[pairs.name[row]]
        found[row] = denies(term, name) if more[row] > 0 else denies(name, term)
    return found


def _by_prefix(readings: Readings, pairs: NamePairs, target: Target) -> Flags:
    """Whether a word of the term denies one of the name by a prefix: "afebrile" for "fever"."""
    table, wording, named = target.matcher.encoder.table, readings.wording, target.index.wording
    words, names = readings.phrases.words.vocabulary, target.index.phrases
    rests = table.find([affirmed(word, table.rows) for word in words])
    found = np.zeros(len(pairs.name), bool)
    if (rests >= 0).any():
        pair, places = members(wording.starts, pairs.reading)
        prefixed = rests[wording.ids[places]] >= 0
        pair, word = pair[prefixed], wording.ids[places[prefixed]]
        link, places = members(named.starts, pairs.name[pair])
        cosine = row_dots(unit(table.at(rests[word])), link, named.direction, named.ids[places])
        near = link[cosine >= _SAME_THING]
        for row, one in zip(pair[near].tolist(), word[near].tolist(), strict=True):
            found[row] |= not has_root(names.texts[pairs.name[row]], words[one])
    return found
