"""Jurisch and Igler's systems beside the default change predictor, on each history's last step.

    python -m benchmarks.jurisch DATA/history --work /tmp/jurisch --write

A run that was stopped goes on from what is in the work folder.
"""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

from benchmarks.pages import PAPERS, publish, table

from ontoweld.baselines.jurisch.plan import Budget, choose
from ontoweld.baselines.jurisch.run import Outcome
from ontoweld.engine.core import Engine
from ontoweld.evaluation.history import HEADINGS, HistoryResult, compare_history, figure, figures
from ontoweld.settings import Settings

HISTORIES = ("mondo-ncit", "mondo-doid", "attack-nist80053")

log = logging.getLogger("jurisch")


def precision(outcome: Outcome) -> float:
    return outcome.metrics.average_precision or 0.0


def section(result: HistoryResult) -> str:
    """Like the paper, each method's best without sampling and its best with."""
    groups: dict[tuple[str, bool], list[Outcome]] = {}
    for each in result.baselines:
        groups.setdefault((each.system.method, each.system.sampling == "none"), []).append(each)
    shown = [max(group, key=precision) for group in groups.values()]
    ours = result.metrics
    rows = [["**Default**", "", "", *figures(ours), f"{result.seconds:.1f}"]]
    rows += [[*each.system, *figures(each.metrics), f"{each.seconds:.1f}"] for each in shown]
    best, best_f1 = max(shown, key=precision), max(each.metrics.f1 for each in result.baselines)
    summary = f"{ours.positives:,} of {ours.changes:,} changes led to an edit."
    if ours.average_precision and precision(best):
        summary += (
            f" The default's average precision is {ours.average_precision / precision(best):.2f}"
            f" times that of the best of {len(result.baselines)} baselines."
            f" The highest F1 among them is {best_f1:.3f}."
        )
    if result.trained_on:
        summary += " The default was trained on this step, so its figures are optimistic."
    header = ["Method", "Classifier", "Sampling", *HEADINGS, "CPU seconds"]
    return f"#### {result.step}\n\n{summary}\n\n{table(header, rows)}"


def overview(results: Sequence[HistoryResult]) -> str:
    """Each method's best average precision in each history, over its classifiers and samplings."""
    methods = dict.fromkeys(each.system.method for each in results[0].baselines)

    def best(result: HistoryResult, method: str) -> float:
        return max(precision(each) for each in result.baselines if each.system.method == method)

    rows = [[method, *(figure(best(result, method)) for result in results)] for method in methods]
    f1 = [figure(max(each.metrics.f1 for each in result.baselines)) for result in results]
    header = ["Best average precision", *(result.step for result in results)]
    return table(header, [*rows, ["The highest F1 of any", *f1]])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder that holds the histories")
    parser.add_argument("--history", action="append", help=f"default: {', '.join(HISTORIES)}")
    parser.add_argument("--baseline", action="append", help="as for `ontoweld evaluate`")
    parser.add_argument("--budget", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--work", type=Path, help="where to keep embeddings and results")
    parser.add_argument("--write", nargs="?", const=PAPERS, type=Path, help="update the page")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)

    def show(outcome: Outcome) -> None:
        log.info("%s: AP %.3f", " ".join(outcome.system), precision(outcome))

    systems, budget = choose(args.baseline or ["all"]), Budget.parse(args.budget)
    with Engine(Settings()) as engine:
        results = [
            compare_history(
                args.folder / name, engine, systems, budget, work=args.work, on_system=show
            )
            for name in args.history or HISTORIES
        ]
    print(*map(section, results), sep="\n\n", end="\n\n")
    publish("jurisch", f"Budget: `{budget}`\n\n{overview(results)}", args.write)


if __name__ == "__main__":
    main()
