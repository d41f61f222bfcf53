"""Training the paper's systems on a history's earlier steps, and measuring them on the next."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from ontoweld.baselines.jurisch import rgcn
from ontoweld.baselines.jurisch.classifiers import classify
from ontoweld.baselines.jurisch.embeddings import embed
from ontoweld.baselines.jurisch.graph import Changes, KnowledgeGraph, build_graph
from ontoweld.baselines.jurisch.plan import NETWORKS, Budget, System
from ontoweld.errors import InputError
from ontoweld.evolution.arrays import Values
from ontoweld.evolution.history import Step, StepReader
from ontoweld.evolution.metrics import Metrics, measure
from ontoweld.io.files import write_atomically
from ontoweld.training.changes.batches import draw
from ontoweld.training.changes.work import work_file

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
        self._embeddings: dict[str, tuple[Values, float]] = {}

    def run(self, systems: Sequence[System]) -> Iterator[Outcome]:
        for system in systems:
            path = self._path("-".join(filter(None, system)) + ".json", set(Budget.model_fields))
            if path and path.exists():
                kept = json.loads(path.read_text(encoding="utf-8"))
                yield Outcome(system, Metrics(**kept["metrics"]), kept["seconds"])
                continue
            outcome = self._measure(system)
            if path:
                write_atomically(path, json.dumps(outcome.to_dict()).encode())
            yield outcome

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

    def _measure(self, system: System) -> Outcome:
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
        return Outcome(system, measure(scores, graph.test.labels, 0.0), seconds)

    def _sample(self, sampling: str, most: int) -> Changes:
        changes, random = self.graph.training, np.random.default_rng(self.budget.seed)
        rows = draw(changes.labels, sampling, most, random).rows
        if len(set(changes.labels[rows].tolist())) < 2:
            raise InputError(f"{most} rows hold changes of only one kind; allow more", "budget")
        return Changes(changes.nodes[rows], changes.labels[rows])

    def _embedding(self, method: str) -> tuple[Values, float]:
        """The vectors, and the CPU time that they took."""
        if method not in self._embeddings:
            path = self._path(f"{method}.safetensors", _EMBEDDING_SETTINGS)
            if path and path.exists():
                found = load_file(path)
            else:
                started = time.process_time()
                found = {"vectors": embed(method, self.graph, self.budget)}
                found["seconds"] = np.array([time.process_time() - started])
                if path:
                    write_atomically(path, save(found))
            self._embeddings[method] = found["vectors"], float(found["seconds"][0])
        return self._embeddings[method]

    def _path(self, name: str, settings: set[str]) -> Path | None:
        """A work file for these snapshots, the options that read them, and these settings."""
        files = [(step.old.digests, step.new.digests) for step in self.steps]
        budget = self.budget.model_dump(include=settings)
        return work_file(self.work, name, files, self.reader.options, budget)
