"""Training the paper's systems on a history's earlier steps, and measuring them on the next."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from ontoweld.baselines.jurisch import rgcn
from ontoweld.baselines.jurisch.classifiers import classify
from ontoweld.baselines.jurisch.embeddings import embed
from ontoweld.baselines.jurisch.graph import Changes, KnowledgeGraph, build_graph
from ontoweld.baselines.jurisch.plan import NETWORKS, Budget, System
from ontoweld.errors import InputError
from ontoweld.evolution.history import Step, StepReader
from ontoweld.evolution.metrics import Metrics, measure
from ontoweld.ontology.arrays import Values
from ontoweld.training.changes.batches import draw
from ontoweld.training.changes.work import kept

_EMBEDDING_SETTINGS = {
    "alignment", "dimensions", "updates", "batch_size", "walks", "depth", "tokens", "seed",
}  # fmt: skip


@dataclass(frozen=True)
class Outcome:
    system: System
    metrics: Metrics
    seconds: float
    """CPU time to train and predict, with all of the embedding's and without reading files."""

    def to_dict(self) -> dict[str, Any]:
        return self.system._asdict() | {"metrics": asdict(self.metrics), "seconds": self.seconds}


class Trial:
    """The last of `steps` is the test. Whatever `work` holds from an earlier run is not redone."""

    def __init__(
        self, steps: Sequence[Step], reader: StepReader, budget: Budget, work: Path | None = None
    ) -> None:
        if len(steps) < 2:
            raise InputError(
                "a baseline learns from earlier steps, so the history needs three snapshots",
                steps[-1].name,
            )
        self.steps, self.reader, self.budget, self.work = steps, reader, budget, work
        self._embedding = cache(self._embed)

    def run(self, systems: Sequence[System]) -> Iterator[Outcome]:
        for system in systems:
            name, measured = "-".join(filter(None, system)), partial(self._measure, system)
            found = json.loads(self._kept(f"{name}.json", set(Budget.model_fields), measured))
            yield Outcome(system, Metrics(**found["metrics"]), found["seconds"])

    @cached_property
    def graph(self) -> KnowledgeGraph:
        graph = build_graph(self.steps, self.reader, 0 if self.budget.alignment == "first" else -1)
        labels = graph.training.labels
        if labels.all() or not labels.any() or not len(graph.test.nodes):
            raise InputError(
                "a baseline needs earlier changes of both kinds, and changes to test on;"
                f" {labels.sum()} of {len(labels)} earlier ones led to an edit,"
                f" and there are {len(graph.test.nodes)} to test on",
                self.steps[-1].name,
            )
        return graph

    def _measure(self, system: System) -> bytes:
        """The system's `Outcome`, in JSON."""
        graph, budget = self.graph, self.budget
        if system.method in NETWORKS:
            seconds = -time.process_time()
            training = self._sample(system.sampling, 2 * len(graph.training.nodes))
            scores = rgcn.predict(system.method, graph, training, budget)
        else:
            vectors, seconds = self._embedding(system.method)
            seconds -= time.process_time()
            most = budget.svm_rows if system.classifier == "svm-rbf" else budget.rows
            training = self._sample(system.sampling, most)
            known, tested = vectors[training.nodes], vectors[graph.test.nodes]
            scores = classify(system.classifier, known, training.labels, tested, budget)
        seconds += time.process_time()
        outcome = Outcome(system, measure(scores, graph.test.labels, 0.0), seconds)
        return json.dumps(outcome.to_dict()).encode()

    def _sample(self, sampling: str, most: int) -> Changes:
        changes, random = self.graph.training, np.random.default_rng(self.budget.seed)
        rows = draw(changes.labels, sampling, most, random).rows
        if len(set(changes.labels[rows].tolist())) < 2:
            raise InputError(f"{most} rows hold changes of only one kind; allow more", "budget")
        return Changes(changes.nodes[rows], changes.labels[rows])

    def _embed(self, method: str) -> tuple[Values, float]:
        """The vectors, and the CPU time that they took."""

        def train() -> bytes:
            started = time.process_time()
            vectors = embed(method, self.graph, self.budget)
            return save({"vectors": vectors, "seconds": np.array([time.process_time() - started])})

        found = load(self._kept(f"{method}.safetensors", _EMBEDDING_SETTINGS, train))
        return found["vectors"], float(found["seconds"][0])

    def _kept(self, name: str, settings: set[str], make: Callable[[], bytes]) -> bytes:
        """A work file for these snapshots, the options that read them, and these settings."""
        files = [(step.old.digests, step.new.digests) for step in self.steps]
        budget = self.budget.model_dump(include=settings)
        return kept(self.work, name, (files, self.reader.options, budget), make)
