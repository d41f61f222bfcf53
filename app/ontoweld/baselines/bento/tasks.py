"""The matching tasks to learn from: real ones, and others made of them and of synonyms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoweld.baselines.bento.labels import Classes, parents
from ontoweld.matching.decide.eligibility import CLASSES, families
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.arrays import Ints
from ontoweld.ontology.model import Ontology, Scope
from ontoweld.options import Options
from ontoweld.training.bridges import BRIDGED, bridged_tasks
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import Holdout

PAPERS_TRACK = "largebio"
REAL, VARIED, SYNONYMS = "real tasks", "varied tasks", "synonyms"

# The pairs of the corpus's ontologies that its cross-references link well.
_BRIDGED = {
    "anatomies": [
        *(("uberon", other) for other in ("emapa", "ehdaa2", "bto", "zfa", "xao", "fbbt")),
        *(("emapa", other) for other in ("ehdaa2", "zfa", "xao")),
        *(("bto", other) for other in ("ehdaa2", "zfa", "cl")),
        *BRIDGED["species"],
    ],
    "web": BRIDGED["web"],
}
_VARIED_ROUNDS, _SYNONYM_ROUNDS = 2, 4  # by then a round brings half as many new pairs as the first
_KEPT = 0.7  # of each side's classes, so that half of all pairs lose an end, as in a real task
_UNROOTED = 0.1  # of the classes lose their parent, since some ontologies have little hierarchy
_MOST_SKIPPED = 8  # absent ancestors in a row; a bound, since a hierarchy may have cycles
_SHORTEST_SYNONYM = 5  # characters; shorter ones are acronyms
_FEWEST_SYNONYMS = 0.25  # for each entity; with fewer, a task of synonyms has only wrong pairs
_RARELY_SCOPED = 0.1  # with fewer exact synonyms to a related one, "related" means "no scope"


@dataclass(frozen=True)
class View:
    """An ontology as one task shows it."""

    classes: Classes
    entities: Ints
    """Those that take part."""

    @cached_property
    def names(self) -> list[str]:
        """Each entity's label here, normalised."""
        return normalise_all(self.classes.labels)


def real_tasks(corpus: Corpus) -> list[Task]:
    """The paper's track first."""
    tracks = sorted(corpus.tracks("train"), key=lambda task: task.track != PAPERS_TRACK)
    return [*tracks, *bridged_tasks(corpus, {}, _BRIDGED)]


def viewed_tasks(
    corpus: Corpus, real: Sequence[Task], holdout: Holdout, random: np.random.Generator
) -> Iterator[tuple[str, Task, View, View]]:
    """Each task with its origin and its two sides, those most like the paper's first.

    A varied task has lost classes on both sides, and one side goes by synonyms. A task of synonyms
    is an ontology and itself, varied in that way.
    """
    sides = [side for task in real for side in (task.source, task.target)]
    own = [*corpus.ontologies.values(), *(t.target for t in real if t.track == PAPERS_TRACK)]
    synonyms = {ontology: _synonyms(ontology, holdout) for ontology in {*sides, *own}}

    def varied(ontology: Ontology, renamed: bool) -> View:
        return _varied(ontology, synonyms[ontology] if renamed else [], random)

    for task in real:
        yield REAL, task, _whole(task.source), _whole(task.target)
    for turn in range(_VARIED_ROUNDS):
        for task in real:
            one, two = varied(task.source, turn % 2 == 0), varied(task.target, turn % 2 == 1)
            yield VARIED, task, one, two
    rich = [each for each in own if len(synonyms[each]) > _FEWEST_SYNONYMS * len(each)]
    for ontology in rich * _SYNONYM_ROUNDS:
        pairs = [(entity, entity) for entity in range(len(ontology))]
        task = Task(SYNONYMS, ontology.iri, ontology, ontology, pairs, complete=True)
        yield SYNONYMS, task, varied(ontology, False), varied(ontology, True)


def _whole(ontology: Ontology) -> View:
    entities = np.flatnonzero(families(ontology, Options()) == CLASSES)
    return View(Classes.from_ontology(ontology), entities)


def _varied(ontology: Ontology, synonyms: Sequence[int], random: np.random.Generator) -> View:
    """Some of the classes, under one of their parents, each named by one of its `synonyms`."""
    labels = list(ontology.labels)
    for row in random.permutation(np.array(synonyms, np.int64)):
        labels[ontology.names.entity[row]] = ontology.names.text[row]
    kept = (families(ontology, Options()) == CLASSES) & (random.random(len(ontology)) < _KEPT)
    above = parent = parents(ontology, random)
    for _ in range(_MOST_SKIPPED):
        above = np.where((above < 0) | kept[above], above, parent[above])
    above[random.random(len(above)) < _UNROOTED] = -1
    return View(Classes(labels, above), np.flatnonzero(kept))


def _synonyms(ontology: Ontology, holdout: Holdout) -> list[int]:
    """The rows of `ontology.names` that may stand for their entity's label."""
    names = ontology.names
    exact, related = (np.flatnonzero(names.scope == s) for s in (Scope.EXACT, Scope.RELATED))
    # Some ontologies give their synonyms as further labels.
    language = np.array(names.language)
    further = (names.scope == Scope.LABEL) & (
        language == language[ontology.name_starts[names.entity]]
    )
    unscoped = len(exact) < _RARELY_SCOPED * len(related)
    rows = np.r_[related if unscoped else exact, np.flatnonzero(further)].tolist()
    texts = normalise_all([names.text[row] for row in rows])
    labels = normalise_all([ontology.labels[names.entity[row]] for row in rows])
    return [
        row
        for row, text, label in zip(rows, texts, labels, strict=True)
        if text != label and len(text) >= _SHORTEST_SYNONYM and not holdout.holds([text], [label])
    ]
