"""How often a term's first answer is right, and how far its confidence can be trusted.

    python -m benchmarks.term_lists DATA --write

`results` only reports. Choose features and settings by `left-out`, which never scores on `test/`.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from benchmarks.pages import DOCS, publish, table

from ontoweld import matching
from ontoweld.annotation.annotator import Annotator
from ontoweld.annotation.index import Index, build_index
from ontoweld.annotation.ranking import rank
from ontoweld.annotation.target import Target
from ontoweld.annotation.translation import Translation
from ontoweld.inference.worker import Worker
from ontoweld.options import Options
from ontoweld.training.annotator.lists import training_lists
from ontoweld.training.annotator.run import retrieve_all, train_annotator
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import reporting_pairs

SURE = 0.9
BINS = 10
# The accuracy of text2term 4.6's first answer on the same files, with its default TF-IDF mapper.
TEXT2TERM = {
    "clinical": 0.699,
    "diseases": 0.642,
    "occupations-de-de": 0.485,
    "occupations-de-en": 0.115,
    "occupations-en-en": 0.502,
}
HEADINGS = ["Accuracy", "In the first five", "Sure", "Right if sure", "Calibration error"]


class Figures(NamedTuple):
    """All but the last two are shares of the terms that have a right target."""

    accuracy: float
    in_five: float
    sure: float
    sure_right: float
    calibration_error: float


def measure(
    task: Task, index: Index, matcher: matching.Matcher, annotator: Annotator, background: bool
) -> Figures:
    terms = [[label] for label in task.source.labels]
    options = Options(top_k=4, background=background)
    translation = Translation.needed(task.source.labels, (None, None), index, matcher)
    target = Target.from_options(index, matcher, options)
    found = rank(terms, target, annotator, options, translation=translation)
    reference, answerable = set(task.pairs), len({term for term, _ in task.pairs})
    right = np.array([pair in reference for pair in zip(found.term, found.entity, strict=True)])
    first = np.diff(found.term, prepend=-1) > 0
    confidence, best = found.confidence[first], right[first]
    sure, bins = confidence >= SURE, np.minimum(confidence * BINS, BINS - 1).astype(int)
    return Figures(
        accuracy=best.sum() / answerable,
        in_five=len(set(found.term[right].tolist())) / answerable,
        sure=sure.sum() / answerable,
        sure_right=best[sure].sum() / max(sure.sum(), 1),
        calibration_error=np.abs(np.bincount(bins, confidence - best)).sum() / len(best),
    )


def index_of(task: Task, matcher: matching.Matcher) -> Index:
    return build_index(matching.encode(task.target, matcher), matcher)


def results(corpus: Corpus, matcher: matching.Matcher, annotator: Annotator) -> str:
    rows = {}
    for task in corpus.term_lists("test"):
        index = index_of(task, matcher)
        figures, plain = (measure(task, index, matcher, annotator, b) for b in (True, False))
        rows[task.name] = [TEXT2TERM.get(task.name, np.nan), plain.accuracy, *figures]
    rows["Mean"] = np.mean(list(rows.values()), 0)
    return _table(["text2term", "Without the lexicon", *HEADINGS], rows.items())


def left_out(corpus: Corpus, matcher: matching.Matcher) -> str:
    """Each curated training list, scored by a ranker that was trained without it."""
    pieces = list(retrieve_all(training_lists(corpus, reporting_pairs(corpus)), matcher))
    rows = {}
    for task in corpus.term_lists("train"):
        annotator = train_annotator([piece for piece in pieces if piece.name != task.name])
        rows[task.name] = measure(task, index_of(task, matcher), matcher, annotator, True)
    return _table(HEADINGS, rows.items())


def _table(headings: list[str], rows: Iterable[tuple[str, Iterable[float]]]) -> str:
    cells = [[name, *(f"{value:.3f}" for value in values)] for name, values in rows]
    return table(["List", *headings], cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["results", "left-out"])
    parser.add_argument("--models", type=Path, help="other weights than the bundled ones")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/quality.md")
    arguments = parser.parse_args()
    corpus, worker = Corpus(arguments.data), Worker()
    matcher = matching.Matcher.load(worker, arguments.models)
    page = DOCS / "quality.md" if arguments.write else None
    if arguments.only != "left-out":
        publish("terms", results(corpus, matcher, Annotator.load(worker, arguments.models)), page)
    if arguments.only != "results":
        publish("terms-left-out", left_out(corpus, matcher), page)


if __name__ == "__main__":
    main()
