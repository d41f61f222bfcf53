"""The balanced set of pairs to learn from: FMA-NCI first, filled up from the corpus."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from ontoweld.baselines.bento.labels import PAIR_LENGTH, Classes, Codes, prepare
from ontoweld.matching.decide.eligibility import CLASSES, families
from ontoweld.matching.decide.pairs import Pair, as_arrays
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.model import Ontology, Scope
from ontoweld.options import Options
from ontoweld.training.bridges import bridged_tasks
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import Holdout, names_of, reporting_pairs

log = logging.getLogger(__name__)

PAPERS_TRACK = "largebio"
_DRAWS = 20  # tries at a negative; only a tiny ontology needs more than one


@dataclass(frozen=True)
class Examples:
    positives: Codes
    negatives: Codes
    origins: dict[str, int]
    """How many positives each kind of source gave."""


@dataclass(frozen=True, eq=False)
class _Source:
    task: Task
    first: Classes
    second: Classes

    def labels(self, pair: Pair) -> tuple[str, str]:
        return self.first.labels[pair[0]], self.second.labels[pair[1]]

    def is_usable(self, pair: Pair, holdout: Holdout) -> bool:
        """Identical labels never reach the network, and no model may see a reporting pair."""
        one, two = self.labels(pair)
        names = names_of(self.task.source, pair[0]), names_of(self.task.target, pair[1])
        return one != two and not holdout.holds(*names)

    def codes(self, pairs: Sequence[Pair]) -> Codes:
        first, second = as_arrays(pairs)
        return np.hstack([self.first.codes(first), self.second.codes(second)])


def collect(corpus: Corpus, wanted: int, random: np.random.Generator) -> Examples:
    """Up to `wanted` equivalent pairs with distinct labels, and a random pair for each."""
    holdout = reporting_pairs(corpus)
    seen: set[frozenset[str]] = set()
    chosen: dict[_Source, list[Pair]] = defaultdict(list)
    origins: Counter[str] = Counter()
    for origin, sources in _sources(corpus, holdout, random):
        pool = [(source, pair) for source in sources for pair in source.task.pairs]
        for source, pair in map(pool.__getitem__, random.permutation(len(pool))):
            labels = frozenset(source.labels(pair))
            if len(seen) < wanted and labels not in seen and source.is_usable(pair, holdout):
                seen.add(labels)
                chosen[source].append(pair)
                origins[origin] += 1
        log.info("%s: %d positives of %d pairs", origin, origins[origin], len(pool))
        if len(seen) == wanted:
            break
    none = np.zeros((0, PAIR_LENGTH), np.uint8)
    negatives = [s.codes(_negatives(s, len(pairs), holdout, random)) for s, pairs in chosen.items()]
    positives = [source.codes(pairs) for source, pairs in chosen.items()]
    return Examples(np.vstack([none, *positives]), np.vstack([none, *negatives]), dict(origins))


def _sources(
    corpus: Corpus, holdout: Holdout, random: np.random.Generator
) -> Iterator[tuple[str, list[_Source]]]:
    """Kinds of pairs, those most like the paper's first."""
    known: dict[Ontology, Classes] = {}

    def classes(ontology: Ontology) -> Classes:
        if ontology not in known:
            known[ontology] = Classes.from_ontology(ontology)
        return known[ontology]

    def source(task: Task) -> _Source:
        first, second = (set(_class_numbers(side)) for side in (task.source, task.target))
        pairs = [(a, b) for a, b in task.pairs if a in first and b in second]
        return _Source(replace(task, pairs=pairs), classes(task.source), classes(task.target))

    tracks = [task for task in corpus.tracks("train") if task.track == PAPERS_TRACK]
    yield PAPERS_TRACK, [source(task) for task in tracks]
    mapped = [*bridged_tasks(corpus, {}), *_cross_referenced(corpus)]
    yield "mappings", [source(task) for task in mapped]
    renamed = []
    for title, ontology in corpus.ontologies.items():
        own, other = classes(ontology), _synonyms(ontology, holdout, random)
        pairs = [(entity, entity) for entity in _class_numbers(ontology) if entity in other]
        labels = [other.get(entity, label) for entity, label in enumerate(own.labels)]
        task = Task("synonyms", title, ontology, ontology, pairs, complete=False)
        renamed.append(_Source(task, own, replace(own, labels=labels)))
    yield "synonyms", renamed


def _class_numbers(ontology: Ontology) -> list[int]:
    return list(np.flatnonzero(families(ontology, Options()) == CLASSES).tolist())


def _cross_referenced(corpus: Corpus) -> Iterator[Task]:
    """Classes that cite exactly one class of another ontology, which they have not imported."""
    for (title, source), (other, target) in permutations(corpus.ontologies.items(), 2):
        pairs = []
        for entity, iris in source.cross_references.items():
            cited = [target.index[i] for i in iris if i in target.index and i not in source.index]
            if len(cited) == 1:
                pairs.append((entity, cited[0]))
        if pairs:
            yield Task("mappings", f"{title}-{other}", source, target, pairs, complete=False)


def _synonyms(ontology: Ontology, holdout: Holdout, random: np.random.Generator) -> dict[int, str]:
    """One exact synonym of each entity that has any, to stand for its label elsewhere."""
    rows = random.permutation(np.flatnonzero(ontology.names.scope == Scope.EXACT))
    drawn = dict(zip(ontology.names.entity[rows].tolist(), rows.tolist(), strict=True))
    texts = [ontology.names.text[row] for row in drawn.values()]
    labels = normalise_all([ontology.labels[entity] for entity in drawn])
    return {
        entity: prepare(text)
        for entity, text, name, label in zip(
            drawn, texts, normalise_all(texts), labels, strict=True
        )
        if not holdout.holds([label], [name])
    }


def _negatives(
    source: _Source, count: int, holdout: Holdout, random: np.random.Generator
) -> list[Pair]:
    """Each has an end with a listed partner, so it is wrong even where the list is incomplete."""
    task = source.task
    listed = {*task.pairs, *task.unsure}
    firsts, seconds = _class_numbers(task.source), _class_numbers(task.target)
    found: list[Pair] = []
    for _ in range(_DRAWS * count):
        one, two = task.pairs[int(random.integers(len(task.pairs)))]
        if random.integers(2):
            one = firsts[random.integers(len(firsts))]
        else:
            two = seconds[random.integers(len(seconds))]
        if (one, two) not in listed and source.is_usable((one, two), holdout):
            found.append((one, two))
            if len(found) == count:
                break
    return found
