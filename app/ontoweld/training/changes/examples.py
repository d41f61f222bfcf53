"""Steps of a history as labelled graphs, made by the same code that serves predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Self

import numpy as np
from rich.progress import Progress
from safetensors.numpy import load, save

from ontoweld import matching
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.graph import Graph, build_graph
from ontoweld.evolution.history import Step, StepReader
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import rematch
from ontoweld.ontology.arrays import Flags, Nodes, adjacency, any_of
from ontoweld.options import Options
from ontoweld.settings import Settings
from ontoweld.training.changes.work import kept

_COLUMNS = ("features", "relations", "receivers", "senders", "weights")


@dataclass(frozen=True)
class Example:
    name: str
    graph: Graph
    changes: Nodes
    """The changed nodes near the old alignment."""
    touched: Flags
    """For each node, whether the curators edited a correspondence of it."""

    @property
    def labels(self) -> Flags:
        return any_of(self.graph.family[self.changes], self.touched)

    def take(self, rows: Nodes) -> Self:
        return replace(self, changes=self.changes[rows])

    def to_bytes(self) -> bytes:
        arrays = {column: getattr(self.graph, column) for column in _COLUMNS}
        arrays["names"] = np.frombuffer(" ".join(self.graph.feature_names).encode(), np.uint8)
        arrays["family"] = np.array(self.graph.family.nonzero())
        return save(arrays | {"changes": self.changes, "touched": self.touched})

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        arrays = load(data)
        nodes, relatives = arrays["family"]
        graph = Graph(
            feature_names=tuple(arrays["names"].tobytes().decode().split()),
            family=adjacency(nodes, relatives, len(arrays["touched"])),
            **{column: arrays[column] for column in _COLUMNS},
        )
        return cls(name, graph, arrays["changes"], arrays["touched"])


def examples_of(
    steps: Sequence[Step],
    matcher: matching.Matcher,
    settings: Settings,
    work: Path | None,
    progress: Progress,
) -> list[Example]:
    """An example for each step. `work` keeps them for the same files, weights and code."""
    options = Options()
    reader = StepReader(options, settings)
    encode = lru_cache(maxsize=2)(lambda ontology: matching.encode(ontology, matcher))

    def build(step: Step) -> bytes:
        old, new = reader.read(step)
        release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
        matches = rematch(release, encode(new.source), encode(new.target), matcher, options)
        graph = build_graph(release, matches)
        return Example(step.name, graph, release.near, release.touched(new.alignment)).to_bytes()

    examples = []
    for step in progress.track(steps, description="Building graphs"):
        inputs = matcher.describe(), step.old.digests, step.new.digests
        data = kept(work, "graph", inputs, partial(build, step))
        examples.append(Example.from_bytes(step.name, data))
    return examples
