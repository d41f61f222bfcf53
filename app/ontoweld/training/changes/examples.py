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
from ontoweld.evolution.history import Contents, Step, StepReader
from ontoweld.evolution.release import Release, pairs_of
from ontoweld.evolution.rematch import rematch
from ontoweld.evolution.rows import row_evidence
from ontoweld.matching import Encoded, Matcher
from ontoweld.matching.decide.pairs import among
from ontoweld.ontology.arrays import Flags, Nodes, Values, adjacency, any_of
from ontoweld.options import Options
from ontoweld.settings import Settings
from ontoweld.training.changes.removal import REMOVAL_FEATURES
from ontoweld.training.changes.work import kept

_COLUMNS = ("features", "relations", "receivers", "senders", "weights")
_LABELS = ("changes", "touched", "rows", "removed")


@dataclass(frozen=True)
class Example:
    name: str
    graph: Graph
    changes: Nodes
    """The changed nodes near the old alignment."""
    touched: Flags
    """For each node, whether the curators edited a correspondence of it."""
    rows: Values
    """The `REMOVAL_FEATURES` of each correspondence whose ends are both live."""
    removed: Flags
    """Whether the curators took each of those out."""

    @property
    def labels(self) -> Flags:
        return any_of(self.graph.family[self.changes], self.touched)

    def take(self, rows: Nodes) -> Self:
        return replace(self, changes=self.changes[rows])

    def to_bytes(self) -> bytes:
        arrays = {column: getattr(self.graph, column) for column in _COLUMNS}
        arrays["names"] = np.frombuffer(" ".join(self.graph.feature_names).encode(), np.uint8)
        arrays["family"] = np.array(self.graph.family.nonzero())
        return save(arrays | {field: getattr(self, field) for field in _LABELS})

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        arrays = load(data)
        nodes, relatives = arrays["family"]
        graph = Graph(
            feature_names=tuple(arrays["names"].tobytes().decode().split()),
            family=adjacency(nodes, relatives, len(arrays["touched"])),
            **{column: arrays[column] for column in _COLUMNS},
        )
        return cls(name, graph, *(arrays[field] for field in _LABELS))


def example_of(
    name: str, old: Contents, new: Contents, encoded: Sequence[Encoded], matcher: Matcher
) -> Example:
    """The step from one snapshot to the next. `encoded` holds the new source and target."""
    release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
    matches = rematch(release, encoded[0], encoded[1], matcher, Options())
    rows = row_evidence(release, matches)
    features = np.array([rows.columns[name] for name in REMOVAL_FEATURES], np.float32).T
    remaining = release.nodes(pairs_of(new.alignment)).tolist()
    removed = ~among(release.known_ends[:, 0], release.known_ends[:, 1], remaining)
    graph, touched = build_graph(release, matches, rows), release.touched(new.alignment)
    return Example(name, graph, release.near, touched, features[rows.intact], removed[rows.intact])


def examples_of(
    steps: Sequence[Step],
    matcher: Matcher,
    settings: Settings,
    work: Path | None,
    progress: Progress,
) -> list[Example]:
    """An example for each step. `work` keeps them for the same files, weights and code."""
    reader = StepReader(Options(), settings)
    encode = lru_cache(maxsize=2)(lambda ontology: matching.encode(ontology, matcher))

    def build(step: Step) -> bytes:
        old, new = reader.read(step)
        encoded = encode(new.source), encode(new.target)
        return example_of(step.name, old, new, encoded, matcher).to_bytes()

    examples = []
    for step in progress.track(steps, description="Building graphs"):
        inputs = matcher.describe(), step.old.digests, step.new.digests
        data = kept(work, "graph", inputs, partial(build, step))
        examples.append(Example.from_bytes(step.name, data))
    return examples
