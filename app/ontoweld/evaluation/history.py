"""Change prediction on the last step of a history, against what the curators really did."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.console import Group
from rich.table import Table
from rich.text import Text

from ontoweld.baselines.jurisch.plan import Budget, System, require_libraries
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import CHANGES
from ontoweld.engine.request import Request
from ontoweld.evaluation.edits import Applied, Edits, audit, compare
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.history import StepReader, is_history, steps_of
from ontoweld.evolution.metrics import Metrics, measure
from ontoweld.evolution.release import Release, pairs_of
from ontoweld.evolution.report import SIDES
from ontoweld.options import Options

if TYPE_CHECKING:
    from ontoweld.baselines.jurisch.run import Outcome

__all__ = ["Edits", "HistoryResult", "compare_history", "evaluate_history", "is_history"]

HEADINGS = ("F1", "Accuracy", "Precision", "Recall", "ROC AUC", "Average precision")


@dataclass(frozen=True)
class HistoryResult:
    step: str
    metrics: Metrics
    edits: dict[str, Edits]
    """By sort of proposal, as `edits.compare` describes."""
    applied: Applied
    trained_on: bool
    """The model was trained or validated on a step of this name, so the figures flatter it."""
    seconds: float
    """CPU time of the prediction, without reading the files or loading the weights."""
    baselines: Sequence["Outcome"] = ()
    budget: Budget | None = None

    def to_dict(self) -> dict[str, Any]:
        edits = {
            name: asdict(each) | {"precision": each.precision, "recall": each.recall}
            for name, each in self.edits.items()
        }
        return asdict(self) | {
            "edits": edits,
            "applied": asdict(self.applied) | {"share": self.applied.share},
            "baselines": [outcome.to_dict() for outcome in self.baselines],
            "budget": self.budget.model_dump() if self.budget else None,
        }

    def __rich__(self) -> Group:
        found = self.metrics
        if self.baselines:
            metrics = Table("Method", "Classifier", "Sampling", *HEADINGS, "CPU seconds")
            metrics.caption = Text(f"Budget: {self.budget}")
            metrics.add_row("ontoweld", "", "", *figures(found), f"{self.seconds:.1f}")
            for other in self.baselines:
                metrics.add_row(*other.system, *figures(other.metrics), f"{other.seconds:.1f}")
        else:
            metrics = Table(*HEADINGS)
            metrics.add_row(*figures(found))
        edits = Table("Pairs", "Proposed", "By the curators", "Both", "Precision", "Recall")
        for name, each in self.edits.items():
            counts = map(str, (each.proposed, each.curated, each.agreed))
            edits.add_row(name, *counts, figure(each.precision), figure(each.recall))
        applied = Table(
            "Edits applied", "Made by the curators", "Stated by the release", "Either", "Share"
        )
        applied.add_row(*map(str, astuple(self.applied)), figure(self.applied.share))
        title = (
            f"{self.step}: {found.changes} changes near the alignment,"
            f" of which {found.positives} led to an edit"
        )
        if self.trained_on:
            title += "\nThe model was trained on this step, so these figures are optimistic."
        return Group(Text(title), metrics, edits, applied)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def figures(found: Metrics) -> list[str]:
    """In the order of `HEADINGS`."""
    five = found.f1, found.accuracy, found.precision, found.recall, found.roc_auc
    return list(map(figure, (*five, found.average_precision)))


def compare_history(
    folder: Path,
    engine: Engine,
    systems: Sequence[System],
    budget: Budget,
    options: Options | None = None,
    *,
    work: Path | None = None,
    on_system: Callable[["Outcome"], None] = lambda _: None,
) -> HistoryResult:
    """The last step's result, beside baselines that are trained on the steps before it."""
    require_libraries(systems)
    from ontoweld.baselines.jurisch.run import Trial  # imports torch

    trial = Trial(steps_of(folder), StepReader(options or Options(), engine.settings), budget, work)
    ours, outcomes = evaluate_history(folder, engine, options), []
    for outcome in trial.run(systems):
        on_system(outcome)
        outcomes.append(outcome)
    return replace(ours, baselines=outcomes, budget=budget)


def evaluate_history(
    folder: Path, engine: Engine, options: Options | None = None, step: int = -1
) -> HistoryResult:
    """`step` counts as in a list: -1 is the last."""
    options, chosen = options or Options(), steps_of(folder)[step]
    old, new = StepReader(options, engine.settings).read(chosen)
    sides = ("source", old.source), ("target", old.target)
    releases = ("newSource", new.source), ("newTarget", new.target)
    request = Request(CHANGES, [*sides, ("alignment", old.alignment), *releases], options)
    engine.load()
    started = time.process_time()
    report = engine.run(request)
    seconds = time.process_time() - started

    release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
    told = {(change.side, change.entity): change for change in report.changes}
    near = [told[SIDES[n >= release.offset], release.iris[n]] for n in release.near.tolist()]
    probabilities = np.array([change.probability for change in near])
    flagged, curated = (
        np.array([change.needs_change for change in near], bool),
        pairs_of(new.alignment),
    )
    training = engine.predictor.config.get("training", {})
    return HistoryResult(
        step=chosen.name,
        metrics=measure(probabilities, release.needs_change(new.alignment), flagged),
        edits=compare(report, release, curated),
        applied=audit(pairs_of(report.adapted), release, curated),
        trained_on=chosen.name in {*training.get("steps", ()), *training.get("validation", ())},
        seconds=seconds,
    )
