"""The matcher's results, with each part taken away in turn and each training track left out.

    python -m benchmarks.quality DATA --write

`results` only reports. Choose features and settings by `left-out`, which never scores on `test/`.
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from benchmarks.pages import DOCS, publish, table

from ontoweld import matching
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.scoring import Counts, judge
from ontoweld.inference.weights import BUNDLED
from ontoweld.inference.worker import Worker
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.decide.selection import assign
from ontoweld.matching.models.classifier import Classifier
from ontoweld.matching.scoring import probabilities
from ontoweld.ontology.arrays import row_dots
from ontoweld.ontology.model import Kind
from ontoweld.options import Options
from ontoweld.training.bridges import BRIDGED
from ontoweld.training.classifier import train_classifier
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.matcher import Training
from ontoweld.training.samples import Sample

PUBLIC = ("biblio", "bio-ml", "commonkg", "diso", "food", "humanities", "largebio", *BRIDGED)
LEFT_OUT_TOGETHER = (
    ("biblio", "humanities", "largebio", "web"),
    ("bio-ml", "commonkg", "diso", "rare-diseases", "written"),
    ("food", "species", "translations", "vocabularies"),
)
PLAUSIBLE = 0.1  # the many candidates below it would hide any error in the rest
LEVELS = (0, 1, 5, 10)
HIERARCHY = ("parents", "superclasses", "children", "have_", "like_parent", "distinguishing")
HIERARCHY += ("beyond_setting", "beyond_own_setting", "implied_by", "context_cosine")
HIERARCHY += ("siblings", "modified_", "extended_", "varied_", "other_kingdom")


def count(found: Iterable[Pair], task: Task, classes: bool = False) -> Counts:
    """`judge` on entity numbers; with `classes`, on pairs of classes alone."""

    def rows(pairs: Iterable[Pair], relation: str = "=", rejected: bool = False) -> list:
        return [
            Correspondence(str(one), str(other), relation, rejected=rejected)
            for one, other in pairs
            if not classes or task.source.kinds[one] == Kind.CLASS
        ]

    reference = rows(task.pairs) + rows(task.unsure, "?") + rows(task.wrong, rejected=True)
    counts = judge(rows(found), reference, partial=not task.complete).counts()
    return counts + Counts(missed=task.absent)


def rates(counts: Counts) -> list[str]:
    return [f"{value:.3f}" for value in (counts.precision, counts.recall, counts.f1)]


def calibration_error(confidence: Sequence[float], right: Sequence[bool]) -> str:
    """The mean gap between confidence and share of right answers, over ten equal bins."""
    bins = np.minimum(np.multiply(confidence, 10).astype(int), 9)
    gaps = np.bincount(bins, np.subtract(confidence, right))
    return f"{np.abs(gaps).sum() / len(bins):.3f}"


def pairs_of(rows: Iterable, task: Task) -> list[tuple[int, int]]:
    return [(task.source.index[row.entity1], task.target.index[row.entity2]) for row in rows]


def results(corpus: Corpus, matcher: matching.Matcher) -> str:
    first = matcher.classifier.rounds[0]
    variants = {
        "No lexicon": (matcher, Options(background=False)),
        "No repair": (matcher, Options(repair=False)),
        "No neighbour rounds": (
            replace(matcher, classifier=Classifier([first], matcher.threshold)),
            Options(),
        ),
    }
    rows = []
    for name, tasks in groupby(
        corpus.tracks("test"),
        lambda t: t.track if t.track in ("conference", "multifarm") else t.name,
    ):
        totals, confidence, right = (
            dict.fromkeys(["all", "classes", *variants, "same"], Counts()),
            [],
            [],
        )
        for task in tasks:
            sides = [matching.encode(side, matcher) for side in (task.source, task.target)]
            found = matching.match(*sides, matcher, Options())
            pairs, expected = pairs_of(found, task), set(task.pairs)
            totals["all"] += count(pairs, task)
            totals["classes"] += count(pairs, task, classes=True)
            for title, variant in variants.items():
                totals[title] += count(pairs_of(matching.match(*sides, *variant), task), task)
            scores = matching.score(*sides, matcher, Options())
            same = assign(scores.source, scores.target, scores.cosine * scores.identical, 0.5)
            totals["same"] += count(
                zip(scores.source[same].tolist(), scores.target[same].tolist(), strict=True), task
            )
            confidence += [row.confidence for row in found]
            right += [pair in expected for pair in pairs]
        others = [f"{counts.f1:.3f}" for counts in list(totals.values())[1:]]
        rows.append([name, *rates(totals["all"]), *others, calibration_error(confidence, right)])
    return table(
        [
            "Case",
            "P",
            "R",
            "F1",
            "Classes alone",
            *variants,
            "Shared names alone",
            "Calibration error",
        ],
        rows,
    )


def left_out(samples: Sequence[Sample], matcher: matching.Matcher) -> str:
    rows = []
    without: dict[str, Classifier] = {}
    for tracks in LEFT_OUT_TOGETHER:
        others = [sample for sample in samples if sample.task.track not in tracks]
        without |= dict.fromkeys(tracks, train_classifier(others, matcher.encoder, seed=0))
    del without["translations"]  # the glossaries have learned these labels
    for track, classifier in sorted(without.items()):
        totals, confidence, right = Counts(), [], []
        for sample in samples:
            if (sample.task.track, sample.variant) == (track, "whole"):
                task = sample.task
                sides = [matching.encode(side, matcher) for side in (task.source, task.target)]
                found = matching.match(*sides, replace(matcher, classifier=classifier), Options())
                totals += count(pairs_of(found, task), task)
                probability = probabilities(sample.evidence, classifier.rounds, matcher.encoder)[-1]
                counted = sample.judged & (probability >= PLAUSIBLE)
                confidence += probability[counted].tolist()
                right += sample.right[counted].tolist()
        reference = "complete" if task.complete else "partial"
        rows.append([track, reference, *rates(totals), calibration_error(confidence, right)])
    return table(["Track left out", "Reference", "P", "R", "F1", "Calibration error"], rows)


def hierarchy(samples: Sequence[Sample], matcher: matching.Matcher) -> str:
    """Table 5 of Bento et al.: the first round alone, trained anew for each cell."""
    shown, cosines = [], []
    for sample in samples:
        if sample.variant == "plain" and sample.task.track in PUBLIC:
            pairs, cosine = sample.evidence.candidates, {}
            sides = [
                matching.encode(side, matcher) for side in (sample.task.source, sample.task.target)
            ]
            for way in ("above", "below"):
                for levels in LEVELS[1:]:
                    one, two = (
                        side.relatives_vectors(getattr(side, way), levels) for side in sides
                    )
                    cosine[way, levels] = row_dots(one, pairs.source, two, pairs.target)
            shown.append(sample)
            cosines.append(cosine)

    def f1(above: int, below: int) -> str:
        labelled = []
        for sample, cosine in zip(shown, cosines, strict=True):
            features = {
                k: v for k, v in sample.evidence.features.items() if not k.startswith(HIERARCHY)
            }
            features |= {
                key[0]: cosine[key] for key in (("above", above), ("below", below)) if key[1]
            }
            training = sample.usable & (sample.evidence.candidates.source % 5 != 1)
            labelled.append(
                replace(
                    sample, evidence=replace(sample.evidence, features=features), usable=training
                )
            )
        rounds, totals = train_classifier(labelled, matcher.encoder, 0, rounds=1).rounds, Counts()
        for sample in labelled:
            pairs, right = sample.evidence.candidates, sample.right
            probability = rounds[0](sample.evidence.features, matcher.encoder.worker)
            chosen = np.isin(
                np.arange(len(pairs)),
                assign(pairs.source, pairs.target, probability, matcher.threshold),
            )
            tested = sample.judged & (pairs.source % 5 == 1)
            totals += Counts(
                *(
                    int((tested & rows).sum())
                    for rows in (chosen & right, chosen & ~right, ~chosen & right)
                )
            )
        return f"{totals.f1:.3f}"

    rows = [
        [f"{below} subclass levels", *(f1(above, below) for above in LEVELS)] for below in LEVELS
    ]
    return table(["F1", *(f"{above} superclass levels" for above in LEVELS)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    sections = {
        "results": ("quality.md", lambda: results(corpus, matcher)),
        "left-out": ("quality.md", lambda: left_out(samples(), matcher)),
        "hierarchy": ("papers.md", lambda: hierarchy(samples(), matcher)),
    }
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", type=Path, help="weights other than the bundled ones")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--write", action="store_true", help="put the tables into the docs")
    given = parser.parse_args()
    corpus, worker = Corpus(given.data), Worker()
    matcher = matching.Matcher.load(worker, given.models)
    samples = cache(Training(corpus, given.models or BUNDLED, worker).samples)
    for name in given.only:
        page, section = sections[name]
        publish(name, section(), DOCS / page if given.write else None)


if __name__ == "__main__":
    main()
