"""Change prediction on the last step of a history, against what the curators really did."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Group
from rich.table import Table
from rich.text import Text

from ontoweld.api import Engine
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.history import StepReader, is_history, steps_of
from ontoweld.evolution.metrics import Metrics, measure
from ontoweld.evolution.release import Pair, Release, pairs_of
from ontoweld.evolution.report import SIDES, ChangeReport
from ontoweld.options import Options

__all__ = ["Edits", "HistoryResult", "evaluate_history", "is_history"]


@dataclass(frozen=True)
class Edits:
    """Pairs that the proposals add or remove, against those that the curators did."""

    proposed: int
    curated: int
    agreed: int

    @property
    def precision(self) -> float | None:
        return self.agreed / self.proposed if self.proposed else None

    @property
    def recall(self) -> float | None:
        return self.agreed / self.curated if self.curated else None


@dataclass(frozen=True)
class HistoryResult:
    step: str
    metrics: Metrics
    edits: dict[str, Edits]
    """`added`, `removed` and `all` for the applied proposals, where a replacement is one of each;
    `reviewed` sets the reviews against the removals that no applied proposal makes."""
    trained_on: bool
    """The model was trained or validated on a step of this name, so the figures flatter it."""

    def to_dict(self) -> dict[str, Any]:
        edits = {
            name: asdict(each) | {"precision": each.precision, "recall": each.recall}
            for name, each in self.edits.items()
        }
        return asdict(self) | {"edits": edits}

    def __rich__(self) -> Group:
        found = self.metrics
        metrics = Table("F1", "Accuracy", "Precision", "Recall", "ROC AUC", "Average precision")
        metrics.add_row(*map(figure, (
            found.f1, found.accuracy, found.precision, found.recall,
            found.roc_auc, found.average_precision,
        )))  # fmt: skip
        edits = Table("Pairs", "Proposed", "By the curators", "Both", "Precision", "Recall")
        for name, each in self.edits.items():
            counts = map(str, (each.proposed, each.curated, each.agreed))
            edits.add_row(name, *counts, figure(each.precision), figure(each.recall))
        title = (
            f"{self.step}: {found.changes} changes near the alignment,"
            f" of which {found.positives} led to an edit"
        )
        if self.trained_on:
            title += "\nThe model was trained on this step, so these figures are optimistic."
        return Group(Text(title), metrics, edits)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def evaluate_history(
    folder: Path, engine: Engine, options: Options | None = None, step: int = -1
) -> HistoryResult:
    """`step` counts as in a list: -1 is the last."""
    options, chosen = options or Options(), steps_of(folder)[step]
    old, new = StepReader(options, engine.settings).read(chosen)
    engine.load()

    from ontoweld.evolution.predict import predict  # imports torch
    from ontoweld.matching import encode

    matcher, predictor = engine.matcher, engine.predictor
    encoded = encode(new.source, matcher), encode(new.target, matcher)
    report = predict(old.source, old.target, *encoded, old.alignment, matcher, predictor, options)

    release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
    told = {(change.side, change.entity): change.probability for change in report.changes}
    near = release.near.tolist()
    probabilities = [told[SIDES[node >= release.offset], release.iris[node]] for node in near]
    training = predictor.config.get("training", {})
    return HistoryResult(
        step=chosen.name,
        metrics=measure(
            np.array(probabilities), release.needs_change(new.alignment), report.threshold
        ),
        edits=_edits(report, pairs_of(old.alignment), pairs_of(new.alignment)),
        trained_on=chosen.name in {*training.get("steps", ()), *training.get("validation", ())},
    )


def _edits(report: ChangeReport, old: set[Pair], curated: set[Pair]) -> dict[str, Edits]:
    adapted = pairs_of(report.adapted)
    reviewed = {(p.entity1, p.entity2) for p in report.proposals if p.action == "review"}
    compared = {
        "added": (adapted - old, curated - old),
        "removed": (old - adapted, old - curated),
        "all": (adapted ^ old, curated ^ old),
        "reviewed": (reviewed, (old & adapted) - curated),
    }
    return {
        name: Edits(len(ours), len(theirs), len(ours & theirs))
        for name, (ours, theirs) in compared.items()
    }
