"""The ways in which a pair of entities comes up as a candidate."""

import numpy as np
from scipy.sparse import csr_array

from ontoweld.inference.worker import Worker
from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import CLASSES, INDIVIDUALS, LEFT_OUT, PROPERTIES
from ontoweld.ontology import arrays
from ontoweld.ontology.arrays import Flags, Ints, join
from ontoweld.ontology.model import Kind

CROWD = 12  # entities that may share a name before they are no longer all paired
MOST_QUERIES = 4  # names of an entity that are searched for; all of them can be found
_MOST_HOLDERS = 2  # a definition or value that more entities have is boilerplate
_NEAREST_SENSES, _FAINT_SENSES = 2, 0.35


def similar_names(
    side: Side, other: Side, searched: Flags, worker: Worker, k: int, by_senses: bool = False
) -> tuple[Ints, Ints]:
    """Rows of `side`'s entries, and for each its `k` nearest rows in `other`'s same family.

    With `by_senses`, a gloss stands for all that its original may mean.
    """
    mine, theirs = side.encoded.entries, other.encoded.entries
    place = np.arange(len(mine.entity)) - mine.starts[mine.entity]
    leading = searched[mine.entity] & (place < MOST_QUERIES) & (mine.is_label | ~mine.acronym)
    rows1, rows2 = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for family in (CLASSES, PROPERTIES, INDIVIDUALS):
        queries = np.flatnonzero((side.family == family)[mine.entity] & leading)
        base = np.flatnonzero(
            (other.family == family)[theirs.entity] & (theirs.is_label | ~theirs.acronym)
        )
        if len(queries) and len(base):
            found = nearest(
                side.encoded.vectors_at(queries, by_senses),
                other.encoded.vectors_at(base, by_senses),
                k,
                worker,
            )
            query, rank = np.nonzero(found >= 0)
            rows1.append(queries[query])
            rows2.append(base[found[query, rank]])
    return np.concatenate(rows1), np.concatenate(rows2)


def similar_senses(one: Side, two: Side, worker: Worker) -> tuple[Ints, Ints]:
    """Entities whose names may mean the same, whichever senses their glosses have chosen."""
    forth = similar_names(one, two, one.searched, worker, _NEAREST_SENSES, by_senses=True)
    back = similar_names(two, one, two.searched, worker, _NEAREST_SENSES, by_senses=True)
    rows1, rows2 = np.r_[forth[0], back[1]], np.r_[forth[1], back[0]]
    first, second = one.encoded, two.encoded
    near = (first.vectors_at(rows1, True) * second.vectors_at(rows2, True)).sum(1) >= _FAINT_SENSES
    return first.entries.entity[rows1[near]], second.entries.entity[rows2[near]]


def namesakes(one: Side, two: Side, worker: Worker) -> tuple[Ints, Ints]:
    """Entities that share a label with too many to pair all: those with the nearest parents."""
    labels = []
    for side in (one, two):
        entries = side.encoded.entries
        rows = np.flatnonzero(entries.is_label & (side.family != LEFT_OUT)[entries.entity])
        rows = rows[np.argsort(side.encoded.signatures[rows], kind="stable")]
        labels.append((side.encoded.signatures[rows], entries.entity[rows]))
    names, counts = np.unique(labels[0][0], return_counts=True)
    bounds = [[np.searchsorted(own, names, end) for end in ("left", "right")] for own, _ in labels]
    firsts: list[Ints] = [np.empty(0, np.int64)]
    seconds = firsts.copy()
    for name in np.flatnonzero(counts * np.subtract(*bounds[1][::-1]) > CROWD * CROWD).tolist():
        groups = [
            entities[low[name] : high[name]]
            for (_, entities), (low, high) in zip(labels, bounds, strict=True)
        ]
        above = one.encoded.superclass_vectors[groups[0]], two.encoded.superclass_vectors[groups[1]]
        for own, (mine, theirs) in enumerate(((firsts, seconds), (seconds, firsts))):
            found = nearest(above[own], above[1 - own], 1, worker)[:, 0]
            placed = above[own].any(1) & (found >= 0)
            mine.append(groups[own][placed])
            theirs.append(groups[1 - own][found[placed]])
    return np.concatenate(firsts), np.concatenate(seconds)


def same_concept(senses1: csr_array, senses2: csr_array) -> tuple[Ints, Ints]:
    """Entities that a lexicon gives to one concept."""
    (source, concepts1), (target, concepts2) = arrays.entries(senses1), arrays.entries(senses2)
    places1, places2 = join(concepts1, concepts2, CROWD)
    return source[places1], target[places2]


def described_alike(one: Side, two: Side) -> tuple[Ints, Ints]:
    """Entities with the same definition, and individuals with the same literal value."""
    described = []
    for side in (one, two):
        ontology = side.encoded.ontology
        rows = [(entity, hash(text)) for entity, text in enumerate(ontology.definitions) if text]
        rows += [
            (entity, hash(value))
            for entity, values in ontology.values.items()
            if ontology.kinds[entity] == Kind.INDIVIDUAL
            for value in values
        ]
        entities, keys = np.array(rows, np.int64).reshape(-1, 2).T
        _, place, counts = np.unique(keys, return_inverse=True, return_counts=True)
        described.append(
            (entities[counts[place] <= _MOST_HOLDERS], keys[counts[place] <= _MOST_HOLDERS])
        )
    (entities1, keys1), (entities2, keys2) = described
    places1, places2 = join(keys1, keys2, CROWD)
    return entities1[places1], entities2[places2]
