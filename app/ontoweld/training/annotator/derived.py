"""Lists of terms that are made from a vocabulary alone."""

from collections import defaultdict
from dataclasses import replace
from random import Random

import numpy as np

from ontoweld.annotation.negation import negations
from ontoweld.matching.names.normalise import key, normalise, normalise_all
from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link, Names, Ontology, Scope
from ontoweld.training.annotator.mess import denied, placeholder, spoilt
from ontoweld.training.annotator.terms import PER_LIST, Sort, Term, sample

_SHORTEST_NAME, _SHORTEST_SYNONYM = 3, 8  # shorter ones are symbols, which nothing would lead to
_DENIED, _CLEAN = 0.05, 0.15  # shares of the names that are used as terms; the rest are spoilt
_PLACEHOLDERS = 12  # in each list
_LEAVES = 0.05  # the most of a vocabulary's entities that are taken out


def by_language(whole: Ontology) -> dict[str, Ontology]:
    """A vocabulary that is labelled in several languages, in each alone; else as it is."""
    names, found = whole.names, {}
    tags = np.array(names.language)
    for language in whole.summary.languages:
        labelled = np.unique(names.entity[(tags == language) & (names.scope == Scope.LABEL)])
        if 2 * len(labelled) > len(whole):
            lacking = ~np.isin(names.entity, labelled)
            found[language] = _with_names(whole, (tags == language) | lacking)
    return found if len(found) > 1 else {"": whole}


def derive(
    whole: Ontology, random: Random, *, labels_only: bool = False
) -> tuple[Ontology, list[Term]]:
    """The vocabulary without some leaves and some synonyms, or without any; and terms for it.

    The terms are what was taken out, and names that are left: as they are, spoilt, or denied.
    """
    most = PER_LIST // 2 if labels_only else PER_LIST
    whole, terms = _without_leaves(whole, most // 2, random)
    names = whole.names
    is_label = np.diff(names.entity, prepend=-1) > 0
    namesakes = _namesakes(whole)

    # One synonym of an entity at most, so that entities with many do not fill the list.
    synonyms = {
        names.entity[rows[0]]: rows
        for rows in sample(namesakes, len(namesakes), random)
        if len(names.text[rows[0]]) >= _SHORTEST_SYNONYM
        and all(not is_label[row] and names.scope[row] <= Scope.RELATED for row in rows)
    }
    kept = is_label | (not labels_only)
    for rows in sample(list(synonyms.values()), most, random):
        kept[rows] = False
        # The lexicon holds the synonyms of many public vocabularies, and would give them away.
        terms.append(_term(whole, rows, Sort.SYNONYM)._replace(background=False))

    left = [rows for rows in ([row for row in rows if kept[row]] for rows in namesakes) if rows]
    for labels in (True, False):
        group = [rows for rows in left if any(is_label[row] for row in rows) == labels]
        for rows in sample(group, most if labels_only else most // 2, random):
            terms.append(_written(_term(whole, rows, Sort.NAME), random))
    blanks = sorted({placeholder(random) for _ in range(_PLACEHOLDERS)})
    return _with_names(whole, kept), terms + _absent(blanks, whole)


def small_part(whole: Ontology, size: int, random: Random) -> tuple[Ontology, list[Term]]:
    """As `derive`, for a few of the entities; and the labels of as many others, which it lacks."""
    labelled = whole.names.scope[whole.name_starts[:-1]] == Scope.LABEL
    chosen = sample(np.flatnonzero(labelled & ~whole.deprecated).tolist(), 2 * size, random)
    builder = Builder()
    for entity in chosen[:size]:
        label, *synonyms = whole.names.text[slice(*whole.name_starts[entity : entity + 2])]
        builder.entity(f"urn:part:{entity}", label, synonyms=synonyms)
    part = builder.build()
    absent = _absent([whole.labels[entity] for entity in chosen[size:]], part)
    part, terms = derive(part, random, labels_only=random.random() < 0.5)
    return part, sample(terms, 2 * size, random) + absent


def _absent(texts: list[str], vocabulary: Ontology) -> list[Term]:
    """Those of the texts that are no name in the vocabulary, as terms without a right entity."""
    names = set(normalise_all(vocabulary.names.text))
    return [Term(text, frozenset(), Sort.ABSENT) for text in texts if normalise(text) not in names]


def _without_leaves(whole: Ontology, most: int, random: Random) -> tuple[Ontology, list[Term]]:
    parents = whole.links[Link.PARENT]
    leaves = (parents.sum(0) == 0) & (parents.sum(1) > 0) & ~whole.deprecated
    leaves &= whole.names.scope[whole.name_starts[:-1]] == Scope.LABEL
    chosen = sample(np.flatnonzero(leaves).tolist(), min(most, int(_LEAVES * len(whole))), random)
    deprecated = whole.deprecated.copy()
    deprecated[chosen] = True
    return replace(whole, deprecated=deprecated), [
        Term(whole.labels[leaf], frozenset(whole.linked(Link.PARENT, leaf)), Sort.NARROWER)
        for leaf in chosen
    ]


def _namesakes(whole: Ontology) -> list[list[int]]:
    """The rows of the live entities' names, grouped by their words."""
    names, groups = whole.names, defaultdict(list)
    usable = ~whole.deprecated[names.entity] & (names.scope != Scope.LOCAL_NAME)
    for row, name in enumerate(normalise_all(names.text)):
        if usable[row] and len(name) >= _SHORTEST_NAME:
            groups[key(name)].append(row)
    return list(groups.values())


def _term(whole: Ontology, rows: list[int], sort: Sort) -> Term:
    """The name in these rows means the entity whose label it is, and a parent before its child."""
    names = whole.names
    rows = [row for row in rows if names.scope[row] == names.scope[rows].min()]
    right = {int(names.entity[row]) for row in rows}
    general = {entity for entity in right if right.isdisjoint(whole.linked(Link.PARENT, entity))}
    return Term(names.text[rows[0]], frozenset(general or right), sort)


def _written(name: Term, random: Random) -> Term:
    """A name as somebody might write it into a list."""
    name, chance = name._replace(background=random.random() < 0.5), random.random()
    if chance < _DENIED and not negations([normalise(name.text)]).any():
        return name._replace(text=denied(name.text, random), right=frozenset(), sort=Sort.ABSENT)
    if chance > 1 - _CLEAN:
        return name
    return name._replace(text=spoilt(name.text, random), sort=Sort.MESSY)


def _with_names(whole: Ontology, kept: Flags) -> Ontology:
    names, rows = whole.names, np.flatnonzero(kept).tolist()
    text, language = ([column[row] for row in rows] for column in (names.text, names.language))
    return replace(whole, names=Names(names.entity[rows], text, names.scope[rows], language))
