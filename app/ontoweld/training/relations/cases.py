"""Cases in which it is known where some source terms belong in the target's hierarchy.

Most are made from a matching task by deleting some terms' partners: the partner's parents are then
the term's nearest broader terms, and its descendants are narrower.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from ontoweld.matching.decide.pairs import as_arrays
from ontoweld.matching.models.relations import Outcome
from ontoweld.matching.relations.hierarchy import Hierarchy
from ontoweld.matching.relations.sparse import matrix, with_values
from ontoweld.ontology.arrays import Flags, Ints, any_of, degrees, entries, mask_of, reached
from ontoweld.ontology.model import Link, Ontology
from ontoweld.training.bridges import BRIDGED, bridged_tasks
from ontoweld.training.corpus import Corpus, Task

# The manual shows the zebrafish anatomy against the Cell Ontology, so that is no case here. Uberon
# imports part of the Cell Ontology, though.
_BRIDGED = {
    "species": [
        ("zfa", "xao"), ("emapa", "bto"), ("ehdaa2", "zfa"), ("emapa", "uberon"),
        ("xao", "uberon"), ("bto", "cl"), ("zfa", "uberon"), ("fbbt", "cl"),
        ("ehdaa2", "emapa"), ("bto", "uberon"), ("bto", "po"),
    ],
    "bio-ml": BRIDGED["rare-diseases"],
    "web": [("dbpedia", "schemaorg")],
}  # fmt: skip
_VOCABULARIES = ("stw", "schemaorg", "dbpedia", "po", "pato", "wbbt")
"""Each gives a list of its own deleted terms. The tasks say little about their fields."""
_UNRELATED = (("schemaorg", "xao"), ("wbbt", "stw"), ("stw", "po"), ("zfa", "dbpedia"))
"""No term of the first has a relative in the second."""
_FEWEST_PAIRS = 30
_MANY_PAIRS, _DRAWS = 1000, 2  # a large curated task gives so many cases
_LEAVES, _INNER = 0.6, 0.2  # the shares of these that are deleted, where a side's turn comes
_TWIG, _CUT = 30, 0.2  # of the partners with at most so many descendants, this share loses them
_BRANCH = 0.02, 0.06  # the least and the most of a task's partners that go with one whole branch


class Answers(NamedTuple):
    terms: Ints
    outcomes: csr_array
    """The `Outcome` of each pair of a term and an entity of the other side."""


@dataclass(frozen=True)
class Case:
    track: str
    name: str
    source: Ontology
    target: Ontology
    forward: Answers
    backward: Answers | None = None
    """For the target's terms in the source."""
    is_list: bool = False
    """The source's terms are given by their names alone, and nothing is matched first."""


def training_cases(corpus: Corpus, seed: int = 0) -> Iterator[Case]:
    random, tasks = np.random.default_rng(seed), list(corpus.tracks("train"))
    tracks = {task.name: task.track for task in tasks}
    for task in corpus.broader_cases("train"):
        yield as_given(replace(task, track=tracks.get(task.name, task.name)))
    sources = {task.name.partition("-")[0]: task.source for task in tasks}
    for task in (*tasks, *bridged_tasks(corpus, sources, _BRIDGED)):
        draws = _DRAWS if task in tasks and len(task.pairs) > _MANY_PAIRS else 1
        yield from filter(None, (derived(task, random) for _ in range(draws)))
    known = corpus.ontologies
    for title in (title for title in _VOCABULARIES if title in known):
        whole = known[title]
        itself = [(entity, entity) for entity in range(len(whole))]
        if case := derived(Task(title, title, whole, whole, itself, True), random, is_list=True):
            yield case
    for one, other in (titles for titles in _UNRELATED if set(titles) <= known.keys()):
        source, target = known[one], known[other]
        nothing = Answers(np.arange(len(source)), csr_array((len(source), len(target))))
        yield Case("unrelated", f"{one}-{other}", source, target, nothing)


def as_given(task: Task) -> Case:
    """A case of `broader/`, whose pairs are terms and their parents."""
    terms, parents = as_arrays(task.pairs)
    nearest = matrix(terms, parents, np.ones(len(terms)), (len(task.source), len(task.target)))
    outcomes = _outcomes(nearest, Hierarchy(task.target))
    answers = Answers(np.unique(terms), outcomes)
    return Case(task.track, f"broader/{task.name}", task.source, task.target, answers)


def derived(task: Task, random: Generator, *, is_list: bool = False) -> Case | None:
    """The task without one end of some of its pairs. None if it has too few pairs of classes."""
    sides = task.source, task.target
    hierarchies, ends = [Hierarchy(side) for side in sides], as_arrays(task.pairs)
    usable = hierarchies[0].classes[ends[0]] & hierarchies[1].classes[ends[1]]
    if usable.sum() < _FEWEST_PAIRS:
        return None
    ends = ends[0][usable], ends[1][usable]
    turn = random.integers(2, size=len(ends[0]))
    gone = [_deleted(hierarchies[at], ends[at], turn == at, random) for at in (0, 1)]
    if is_list:
        gone[0][:] = False
    source, target = map(without, sides, gone)
    forward = _answers(ends, gone, hierarchies[1], target)
    if is_list:
        forward = forward._replace(terms=forward.terms[gone[1][forward.terms]])
        return Case(task.track, task.name, source, target, forward, is_list=True)
    backward = _answers(ends[::-1], gone[::-1], hierarchies[0], source)
    return Case(task.track, task.name, source, target, forward, backward)


def _deleted(hierarchy: Hierarchy, partners: Ints, chosen: Flags, random: Generator) -> Flags:
    """Some `chosen` partners, all that is below some others, and a branch, as a missing field."""
    size = len(hierarchy.classes)
    share = np.where(degrees(hierarchy.children)[partners] > 0, _INNER, _LEAVES)
    gone = mask_of(partners[chosen & (random.random(len(partners)) < share)], size)
    below = hierarchy.ancestors.sum(0)[partners]
    cut = partners[chosen & (below <= _TWIG) & (random.random(len(partners)) < _CUT)]
    gone |= any_of(hierarchy.ancestors, mask_of(cut, size) & ~gone)
    held = mask_of(partners, size).astype(np.float32) @ hierarchy.ancestors / len(partners)
    if len(roots := np.flatnonzero((held >= _BRANCH[0]) & (held <= _BRANCH[1]))):
        root = mask_of([random.choice(roots)], size)
        gone |= reached([hierarchy.children], root)
        if random.random() < 0.5:
            gone |= reached([hierarchy.parents], root)
    return gone


def without(ontology: Ontology, gone: Flags) -> Ontology:
    """The `gone` entities are deprecated and unlinked, and their children go to their parents."""
    links = dict(ontology.links) | {Link.PARENT: _bridged(ontology.links[Link.PARENT], gone)}
    for link, edges in links.items():
        first, second = entries(edges)
        kept = ~(gone[first] | gone[second]) & (first != second)
        links[link] = csr_array(with_values(edges, kept), dtype=bool).sorted_indices()
    return replace(ontology, deprecated=ontology.deprecated | gone, links=links)


def _bridged(parents: csr_array, gone: Flags) -> csr_array:
    """Each entity's nearest ancestors that are not gone."""
    found = with_values(parents, 1)
    while True:
        wider = with_values(found + with_values(found, gone[found.indices]) @ found, 1)
        if wider.nnz == found.nnz:
            return with_values(found, ~gone[found.indices])
        found = wider


def _answers(
    ends: tuple[Ints, Ints], gone: Sequence[Flags], whole: Hierarchy, reduced: Ontology
) -> Answers:
    """For the first `ends`. `whole` is the hierarchy of the second before anything was deleted."""
    terms, partners = (end[~gone[0][ends[0]]] for end in ends)
    same = matrix(terms, partners, np.ones(len(terms)), (len(gone[0]), len(gone[1])))
    outcomes = _outcomes(same @ _bridged(whole.parents, gone[1]), Hierarchy(reduced))
    for outcome, pairs in ((Outcome.NARROWER, same @ whole.ancestors.T), (Outcome.SAME, same)):
        outcomes = outcomes.maximum(with_values(csr_array(pairs), outcome))
    return Answers(np.unique(terms), outcomes)


def _outcomes(nearest: csr_array, hierarchy: Hierarchy) -> csr_array:
    """A parent that is above another parent is not the nearest."""
    higher = with_values(nearest @ hierarchy.ancestors, Outcome.HIGHER)
    return with_values(nearest, Outcome.NEAREST).maximum(higher)
