"""Train the change predictor in each way that docs/quality.md reports, and print its tables.

    python -m benchmarks.changes DATA/history --work /tmp/changes
    python -m benchmarks.changes DATA/history --work /tmp/changes --validation --only full \\
        --set members=1 --set dropout=0.3

With --validation the last steps are never read, and the steps before them take their place.
"""

import argparse
import logging
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.pages import DOCS, publish, table

from ontoweld.engine.core import Engine
from ontoweld.evaluation.history import evaluate_history, figure
from ontoweld.evolution.history import is_history, steps_of
from ontoweld.evolution.metrics import Metrics, measure
from ontoweld.evolution.predictor import Predictor
from ontoweld.inference.worker import Worker
from ontoweld.matching import Matcher
from ontoweld.settings import Settings
from ontoweld.training.changes import Config, train
from ontoweld.training.changes.examples import examples_of
from ontoweld.training.changes.run import progress_bar
from ontoweld.training.changes.split import relatives

VARIANTS = {
    "full": "Full model",
    "unseen": "Without its own earlier steps",
    "unseen-plain": "The same, without pre-training",
    "no-layers": "Without graph layers",
    "node-only": "Node features alone",
}
PROPOSALS = {
    "all": "Applied edits",
    "proposed additions": "Proposed additions",
    "reviewed": "Reviews",
}
ABLATIONS = {"full": {}, "no-layers": {"layers": 0}, "node-only": {"layers": 0, "pooling": False}}
PLAIN = Config().model_dump(
    include={"pretrain", "epochs", "patience", "learning_rate", "averaging"}
)


def compare(histories: list[Path], config: Config, only: list[str], settings: Settings) -> str:
    """Train each variant anew, and measure it on the first held-out step of each history."""
    steps = {folder: steps_of(folder) for folder in histories}
    results: dict[str, dict[Path, Metrics]] = {variant: {} for variant in only}
    with closing(Worker(settings.device)) as worker:
        matcher = Matcher.load(worker, settings.models)
        tested = [steps[folder][-config.hold_out] for folder in histories]
        with progress_bar() as progress:
            built = examples_of(tested, matcher, settings, config.work, progress)
        examples = dict(zip(histories, built, strict=True))

        def run(variant: str, changes: dict[str, object], on: list[Path]) -> None:
            started = time.process_time()
            with tempfile.TemporaryDirectory() as output:
                train(histories, Path(output), config.model_copy(update=changes), settings)
                predictor = Predictor.load(worker, Path(output))
            for folder in on:
                example = examples[folder]
                found, _ = predictor.predict(example.graph, example.changes)
                results[variant][folder] = measure(found, example.labels, predictor.threshold)
            logging.info("%s %s: %.0f CPU s", variant, changes, time.process_time() - started)

        for variant in only:
            if variant in ABLATIONS:
                run(variant, ABLATIONS[variant], histories)
                continue
            groups: dict[frozenset[Path], list[Path]] = {}
            for folder in histories:
                groups.setdefault(frozenset(relatives(steps, [folder.name])), []).append(folder)
            for group in groups.values():
                plain = PLAIN if variant == "unseen-plain" else {}
                run(variant, {"leave_out": (group[0].name,), **plain}, group)

    rows = []
    for folder, example in examples.items():
        found = [results[variant][folder] for variant in only]
        cells = [f"{figure(each.average_precision)} ({each.f1:.2f})" for each in found]
        rows.append([example.name, found[0].changes, found[0].positives, *cells])
    means = [mean(each.average_precision or 0 for each in results[v].values()) for v in only]
    header = ["Step", "Changes", "Positives", *(VARIANTS[variant] for variant in only)]
    title = f"Average precision (F1) of models trained anew, each of {config.members} network(s):"
    print(title, table(header, rows), sep="\n\n", end="\n\n")
    overall = zip(map(VARIANTS.get, only), map(figure, means), strict=True)
    return table(["Model", "Mean average precision"], overall)


def installed(histories: list[Path], step: int, settings: Settings) -> str:
    """The ranking and the proposals of the weights that the service would load."""
    with closing(Engine(settings)) as engine:
        results = [evaluate_history(folder, engine, step=step) for folder in histories]
    rows = [
        [
            r.step,
            figure(r.metrics.f1),
            figure(r.metrics.average_precision),
            *(f"{figure(r.edits[k].precision)} ({r.edits[k].proposed})" for k in PROPOSALS),
        ]
        for r in results
    ]
    applied = sum(r.applied.edits for r in results)
    stated = sum(r.applied.by_statements for r in results)
    figures = table(["Step", "F1", "Average precision", *PROPOSALS.values()], rows)
    return f"{figures}\n\nOf the {applied} applied edits, the releases state {stated}."


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the `history` folder of a training folder")
    parser.add_argument("--work", type=Path, required=True, help="where to keep the graphs")
    parser.add_argument("--validation", action="store_true", help="use second-to-last steps")
    parser.add_argument("--only", action="append", choices=[*VARIANTS, "installed"])
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--write", action="store_true", help="put the tables into the docs")
    args = parser.parse_args()
    page = DOCS / "quality.md" if args.write else None
    logging.basicConfig(level=logging.INFO, format="%(message)s")

    histories = sorted(each.resolve() for each in args.folder.iterdir() if is_history(each))
    config = Config.parse(
        args.set, hold_out=1 + args.validation, work=args.work, pretrain=args.folder.parent
    )
    # The installed weights have learnt from the second-to-last steps.
    only = args.only or [*VARIANTS, *([] if args.validation else ["installed"])]
    if "installed" in only:
        publish("installed", installed(histories, -config.hold_out, Settings()), page)
    if variants := [variant for variant in only if variant in VARIANTS]:
        publish("variants", compare(histories, config, variants, Settings()), page)


if __name__ == "__main__":
    main()
