"""How well each language is matched.

    python -m benchmarks.languages DATA --write

MultiFarm only reports. Choose settings by the translated cases and the thesauri.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmarks.pages import DOCS, publish, table
from benchmarks.quality import count, pairs_of

from ontoweld import matching
from ontoweld.alignment.scoring import Counts
from ontoweld.inference.weights import BUNDLED
from ontoweld.inference.worker import Worker
from ontoweld.ontology.model import Ontology, Scope
from ontoweld.options import Options
from ontoweld.training.classifier import train_classifier
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.languages.glossaries import LANGUAGES
from ontoweld.training.languages.tasks import CASES, between, with_labels
from ontoweld.training.matcher import Training

NAMES = ("German", "French", "Spanish", "Italian", "Portuguese")
NAMES += ("Dutch", "Czech", "Russian", "Chinese", "Arabic")
MULTIFARM_CODES = {"cn": "zh", "cz": "cs"}
NAMED_IN = 0.5  # the share of a thesaurus's concepts that must have a label in a language
Totals = dict[str, Counts]


def add(totals: Totals, task: Task, matcher: matching.Matcher) -> None:
    """Count a task whose name ends in its two languages under each of them, and under "all"."""
    sides = [matching.encode(side, matcher) for side in (task.source, task.target)]
    counts = count(pairs_of(matching.match(*sides, matcher, Options()), task), task)
    for tag in (*task.name[-5:].split("-"), "all"):
        totals[MULTIFARM_CODES.get(tag, tag)] += counts


def scored(tasks: Iterable[Task], matcher: matching.Matcher) -> Totals:
    totals: Totals = defaultdict(Counts)
    for task in tasks:
        add(totals, task, matcher)
    return totals


def untagged(task: Task) -> Task:
    source, target = (
        replace(side, names=replace(side.names, language=[""] * len(side.names.text)))
        for side in (task.source, task.target)
    )
    return replace(task, source=source, target=target)


def in_each_language(whole: Ontology) -> dict[str, Ontology]:
    names, counts = whole.names, Counter(whole.names.language)
    labels = {
        t: [""] * len(whole) for t in ("en", *LANGUAGES) if counts[t] >= NAMED_IN * len(whole)
    }
    for row in np.flatnonzero(names.scope == Scope.LABEL).tolist()[::-1]:
        if own := labels.get(names.language[row]):
            own[names.entity[row]] = names.text[row]
    return {tag: with_labels(whole, own, tag) for tag, own in labels.items()}


def thesauri(corpus: Corpus) -> Iterator[Task]:
    """The humanities cases, with each side left with one of its languages, in every way."""
    for task in corpus.tracks("train", "humanities"):
        targets = in_each_language(task.target)
        for first, source in in_each_language(task.source).items():
            for second in sorted(targets.keys() - {first}):
                yield between(task, task.track, f"{first}-{second}", source, targets[second])


def cases_left_out(training: Training, matcher: matching.Matcher) -> tuple[Totals, Totals]:
    """Those with English, and those without, each by a classifier that has not seen its domain."""
    samples, found = training.gloss_samples(), (defaultdict(Counts), defaultdict(Counts))
    cases = [s.task for s in samples if (s.task.track, s.variant) == (CASES, "whole")]
    domains = sorted({task.name.partition("/")[0] for task in cases})
    for half in (domains[::2], domains[1::2]):
        others = [s for s in samples if s.task.name.partition("/")[0] not in half]
        classifier = train_classifier(others, matcher.encoder, seed=0)
        unseen = replace(matcher, translator=replace(matcher.translator, classifier=classifier))
        for task in cases:
            if task.name.partition("/")[0] in half:
                add(found["en" not in task.name[-5:].split("-")], task, unseen)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="into docs/quality.md")
    args = parser.parse_args()
    corpus, matcher = Corpus(args.data), matching.Matcher.load(worker := Worker("cpu"))
    multifarm = list(corpus.tracks("test", "multifarm"))
    with_english, without = cases_left_out(Training(corpus, BUNDLED, worker), matcher)
    columns = {
        "MultiFarm": scored(multifarm, matcher),
        "The same without tags": scored(map(untagged, multifarm), matcher),
        "Thesauri": scored(thesauri(corpus), matcher),
        "Cases, to English": with_english,
        "Cases, without English": without,
    }
    rows = [
        [name, *(f"{totals[tag].f1:.3f}" if tag in totals else "" for totals in columns.values())]
        for tag, name in zip((*LANGUAGES, "all"), (*NAMES, "All"), strict=True)
    ]
    publish("languages", table(["F1", *columns], rows), DOCS / "quality.md" if args.write else None)


if __name__ == "__main__":
    main()
