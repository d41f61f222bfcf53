"""Steps of a history as labelled graphs, made by the same code that serves predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from rich.progress import Progress
from safetensors.numpy import load_file, save

from ontoweld import matching
from ontoweld.evolution.arrays import Mask, Nodes, adjacency, any_of
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.graph import Graph, build_graph
from ontoweld.evolution.history import Step, StepReader
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import rematch
from ontoweld.io.files import write_atomically
from ontoweld.options import Options
from ontoweld.settings import Settings
from ontoweld.training.changes.work import work_file

_COLUMNS = ("features", "relations", "receivers", "senders", "weights")


@dataclass(frozen=True)
class Example:
    name: str
    graph: Graph
    changes: Nodes
    """The changed nodes near the old alignment."""
    touched: Mask
    """For each node, whether the curators edited a correspondence of it."""

    @property
    def labels(self) -> Mask:
        return any_of(self.graph.family[self.changes], self.touched)

    def take(self, rows: Nodes) -> Self:
        return replace(self, changes=self.changes[rows])

    def save(self, path: Path) -> None:
        arrays = {column: getattr(self.graph, column) for column in _COLUMNS}
        arrays["names"] = np.frombuffer(" ".join(self.graph.feature_names).encode(), np.uint8)
        arrays["family"] = np.array(self.graph.family.nonzero())
        write_atomically(path, save(arrays | {"changes": self.changes, "touched": self.touched}))

    @classmethod
    def load(cls, name: str, path: Path) -> Self:
        arrays = load_file(path)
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
    examples = []
    for step in progress.track(steps, description="Building graphs"):
        path = work_file(work, "graph", matcher.describe(), step.old.digests, step.new.digests)
        if path and path.exists():
            examples.append(Example.load(step.name, path))
            continue
        old, new = reader.read(step)
        release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
        matches = rematch(release, encode(new.source), encode(new.target), matcher, options)
        graph = build_graph(release, matches)
        examples.append(Example(step.name, graph, release.near, release.touched(new.alignment)))
        if path:
            examples[-1].save(path)
    return examples
