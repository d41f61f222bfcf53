"""The pairs to learn from: what the pre-selection lets through on tasks whose answers are known."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from zlib import crc32

import numpy as np
from scipy.sparse.csgraph import connected_components

from ontoweld.baselines.bento.candidates import find_candidates
from ontoweld.baselines.bento.labels import SUPERCLASSES, Pairs, pool, prepare
from ontoweld.baselines.bento.tasks import REAL, SYNONYMS, View, real_tasks, viewed_tasks
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.names.normalise import key, normalise_all
from ontoweld.ontology.arrays import Flags, Ints, adjacency, number
from ontoweld.ontology.model import Ontology
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import Holdout, names_of, reporting_pairs

log = logging.getLogger(__name__)

TRAINING, VALIDATION, TEST = range(3)
_TENTHS = np.array([VALIDATION, TEST, *[TRAINING] * 8])


@dataclass(frozen=True)
class Examples:
    pairs: Pairs
    right: Flags
    part: Ints
    """`TRAINING`, `VALIDATION` or `TEST`. The last two have only pairs of real tasks."""
    origin: Sequence[str]

    @property
    def origins(self) -> dict[str, int]:
        """How many right pairs each kind of task gave."""
        return dict(Counter(compress(self.origin, self.right)))


def collect(corpus: Corpus, wanted: int, random: np.random.Generator) -> Examples:
    """Up to `wanted` equivalent pairs with distinct labels, and the wrong pairs met on the way."""
    holdout, real = reporting_pairs(corpus), real_tasks(corpus)
    parts_of, seen = _splitter(real), set[tuple[object, ...]]()
    found: list[Examples] = []
    for origin, task, one, two in viewed_tasks(corpus, real, holdout, random):
        labels = ([view.classes.labels[e] for e in view.entities] for view in (one, two))
        candidates = find_candidates(*labels)
        first, second = one.entities[candidates.first], two.entities[candidates.second]
        pairs, listed = [*zip(first.tolist(), second.tolist(), strict=True)], set(task.pairs)
        right, part = np.array([p in listed for p in pairs], np.bool_), parts_of(task.source)[first]
        usable = _usable(task, one, two, pairs, holdout) & ~candidates.identical
        usable &= (part == TRAINING) | (origin == REAL)
        for row in np.flatnonzero(usable):
            names = sorted([one.names[first[row]], two.names[second[row]]])
            example = (*names, part[row], candidates.findings[row, :, 0].any())
            usable[row] = example not in seen
            seen.add(example)
        rows = np.flatnonzero(usable & (np.cumsum(usable & right) <= wanted))
        findings = candidates.findings[rows]
        chosen = Pairs.between(one.classes, first[rows], two.classes, second[rows], findings)
        found.append(Examples(chosen, right[rows], part[rows], [origin] * len(rows)))
        log.info("%s, %s: %d right of %d", origin, task.name, right[rows].sum(), len(rows))
        if not (wanted := wanted - int(right[rows].sum())):
            break
    return _joined(found)


def _usable(task: Task, one: View, two: View, pairs: Sequence[Pair], holdout: Holdout) -> Flags:
    """Is each pair's answer known, and nothing that figures are reported on?

    The ends of a reporting pair are left out altogether: with only their wrong pairs as examples,
    the network would learn that such labels have no partner.
    """
    reported = [
        (a, b)
        for a, b in (task.pairs if task.track != SYNONYMS else ())
        if prepare(one.classes.labels[a]) != prepare(two.classes.labels[b])
        and holdout.holds(names_of(task.source, a), names_of(task.target, b))
    ]
    barred, mapped = (
        [{pair[side] for pair in group} for side in (0, 1)] for group in (reported, task.pairs)
    )
    unsure = set(task.unsure)
    usable = (
        (task.complete or a in mapped[0] or b in mapped[1])
        and not (a in barred[0] or b in barred[1] or (a, b) in unsure)
        and not holdout.holds([one.names[a]], [two.names[b]])
        for a, b in pairs
    )
    return np.fromiter(usable, np.bool_)


def _splitter(tasks: Sequence[Task]) -> Callable[[Ontology], Ints]:
    """A function that gives the part of each of an ontology's entities, 80/10/10.

    A concept recurs in many tasks, so labels that any of them equates are in the same part.
    """

    @cache
    def keys(ontology: Ontology) -> list[str]:
        return [key(name) for name in normalise_all(ontology.labels)]

    names, ends = number(
        name
        for task in tasks
        for a, b in task.pairs
        for name in (keys(task.source)[a], keys(task.target)[b])
    )
    one, two = ends.astype(np.intp).reshape(-1, 2).T
    groups = connected_components(adjacency(one, two, len(names)), directed=False)[1]
    leaders = np.unique(groups, return_index=True)[1][groups]
    leader = {name: names[place] for name, place in zip(names, leaders, strict=True)}

    @cache
    def parts(ontology: Ontology) -> Ints:
        return _TENTHS[[crc32(leader.get(name, name).encode()) % 10 for name in keys(ontology)]]

    return parts


def _joined(found: Sequence[Examples]) -> Examples:
    labels, lineages = pool([(each.pairs.labels, each.pairs.lineages) for each in found])
    pairs = Pairs(
        labels,
        np.vstack([np.zeros((0, 2, 1 + SUPERCLASSES), np.int64), *lineages]),
        np.vstack([np.zeros((0, 2, 2), np.bool_), *(each.pairs.findings for each in found)]),
    )
    return Examples(
        pairs,
        np.hstack([np.zeros(0, np.bool_), *(each.right for each in found)]),
        np.hstack([np.zeros(0, np.int64), *(each.part for each in found)]),
        [origin for each in found for origin in each.origin],
    )
