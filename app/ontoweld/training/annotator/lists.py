"""The lists of terms that the ranker learns from, each with its terms' right entities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from random import Random

import numpy as np

from ontoweld.matching.names.normalise import key, normalise
from ontoweld.ontology.model import Ontology
from ontoweld.training.annotator.derived import by_language, derive, small_part
from ontoweld.training.annotator.mess import spoilt
from ontoweld.training.annotator.terms import PER_LIST, Sort, Term, sample
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import Holdout, names_of

VOCABULARIES = ("envo", "fbbt", "ordo", "stw", "to", "uberon")
"""Those of the corpus that have many synonyms, in unlike fields."""
_SMALL = (5, 20, 80, 300)  # entities of the small vocabularies, in which a term has no near rivals
_REMOVED = 0.2  # the share of terms that are also shown without their entity
_SPOILT = 0.2  # the share of synonyms that are messy too
_FEWEST_ALIGNED = 50  # pairs that make a matching task worth an index


@dataclass(frozen=True)
class TermList:
    name: str
    vocabulary: Ontology
    terms: Sequence[Term]


def training_lists(corpus: Corpus, holdout: Holdout, seed: int = 0) -> Iterator[TermList]:
    """Every list, without the pairs that figures are reported on."""
    random = Random(seed)
    for found in _all_lists(corpus, random):
        terms = [term for term in found.terms if not _is_held_out(term, found.vocabulary, holdout)]
        terms = [
            term._replace(text=spoilt(term.text, random))
            if term.sort == Sort.SYNONYM and random.random() < _SPOILT
            else term
            for term in terms
        ]
        removed = [
            term._replace(right=frozenset(), removed=term.right)
            for term in terms
            if term.right and term.sort != Sort.NARROWER and random.random() < _REMOVED
        ]
        if terms:
            yield replace(found, terms=terms + removed)


def _is_held_out(term: Term, vocabulary: Ontology, holdout: Holdout) -> bool:
    """A term that is one of its entity's names is a pair of identical names, which may stay."""
    text = normalise(term.text)
    for names in (names_of(vocabulary, entity) for entity in term.right):
        if holdout.holds([text], names) and key(text) not in map(key, names):
            return True
    return False


def _all_lists(corpus: Corpus, random: Random) -> Iterator[TermList]:
    curated = list(corpus.term_lists("train"))
    for task in curated:
        yield TermList(task.name, task.target, _listed(task, Sort.CURATED))
    for task in corpus.tracks("train"):
        if len(terms := _listed(task, Sort.ALIGNED)) >= _FEWEST_ALIGNED:
            yield TermList(task.name, task.target, sample(terms, 2 * PER_LIST, random))
    for one, other in permutations(curated, 2):
        terms = sample(_translations(one.target, other.target), 2 * PER_LIST, random)
        yield TermList(f"labels of {one.name} for {other.name}", other.target, terms)

    wholes = {task.name: task.target for task in curated}
    wholes |= {name: corpus.ontologies[name] for name in VOCABULARIES if name in corpus.ontologies}
    for title, whole in wholes.items():
        languages = {f"{title} {tag}".strip(): one for tag, one in by_language(whole).items()}
        for name, vocabulary in languages.items():
            yield TermList(f"{name}, derived", *derive(vocabulary, random))
            yield TermList(f"{name}, labels only", *derive(vocabulary, random, labels_only=True))
            for size in _SMALL:
                yield TermList(f"{name}, {size} entities", *small_part(vocabulary, size, random))
        for (first, source), (second, target) in permutations(languages.items(), 2):
            terms = sample(_translations(source, target), PER_LIST, random)
            yield TermList(f"labels of {first} for {second}", target, terms)


def _listed(task: Task, sort: Sort) -> list[Term]:
    """The source's labels, with the targets that the reference gives them.

    In a complete list of terms, one that it leaves out has no right target.
    """
    right: dict[int, set[int]] = defaultdict(set)
    if sort == Sort.CURATED and task.complete:
        right.update((term, set()) for term in range(len(task.source)))
    for term, entity in task.pairs:
        right[term].add(entity)
    return [Term(task.source.labels[term], frozenset(found), sort) for term, found in right.items()]


def _translations(one: Ontology, other: Ontology) -> list[Term]:
    """If both are one vocabulary in two languages, the first's labels as terms for the second.

    Entities without synonyms are left out: they are mostly headings, which nobody looks up.
    """
    if one.summary.languages[:1] == other.summary.languages[:1]:
        return []
    return [
        Term(label, frozenset([other.index[iri]]), Sort.TRANSLATION)
        for iri, label, names in zip(one.iris, one.labels, np.diff(one.name_starts), strict=True)
        if iri in other.index and names > 1
    ]
