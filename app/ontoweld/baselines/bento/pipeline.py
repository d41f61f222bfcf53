"""`method=bento2020` from end to end."""

from collections.abc import Sequence

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence, Explanation
from ontoweld.alignment.result import Result
from ontoweld.baselines.bento.candidates import close, identical
from ontoweld.baselines.bento.labels import Classes
from ontoweld.baselines.bento.model import Model
from ontoweld.matching.decide.eligibility import CLASSES, families
from ontoweld.matching.decide.given import Given, Pair, among, as_arrays, borrowed
from ontoweld.matching.decide.selection import assign
from ontoweld.ontology.arrays import Flags, Ints, pair_ranks
from ontoweld.ontology.model import Kind, Ontology
from ontoweld.options import Options
from ontoweld.progress import stage

THRESHOLD = 0.5


def match(
    source: Ontology,
    target: Ontology,
    model: Model,
    options: Options,
    known: Alignment | None = None,
    background: Sequence[Ontology] = (),
) -> Result:
    threshold = THRESHOLD if options.threshold is None else options.threshold
    known = Alignment([]) if known is None else known
    given = Given.from_rows(known.correspondences, source, target, options.many_to_many)
    settled = [*given.accepted, *borrowed(source, target)]
    with stage("encode"):
        one, two = Classes.from_ontology(source), Classes.from_ontology(target)
        entities = [np.flatnonzero(families(o, options) == CLASSES) for o in (source, target)]
    with stage("candidates"):
        closed = [*settled, *given.rejected]
        first, second, same = _candidates(one, two, entities[0], entities[1], closed)
    with stage("score"):
        probability = np.ones(len(first), np.float32)
        probability[~same] = model.probabilities(one, first[~same], two, second[~same])
    with stage("select"):
        if options.many_to_many:
            chosen: Ints = np.flatnonzero(probability >= threshold)
        else:
            chosen = _unclaimed(first, second, same, *as_arrays(settled))
            chosen = chosen[assign(first[chosen], second[chosen], probability[chosen], threshold)]
        others = np.delete(np.arange(len(first)), chosen)
        places = pair_ranks(first[others], second[others], probability[others])

    def correspondence(row: int) -> Correspondence:
        labels = source.labels[first[row]], target.labels[second[row]]
        return Correspondence(
            source.iris[first[row]],
            target.iris[second[row]],
            confidence=round(float(probability[row]), 3),
            label1=labels[0],
            label2=labels[1],
            kind=Kind(source.kinds[first[row]]),
            explanation=Explanation("identical" if same[row] else "similar", *labels),
        )

    warnings = ["bento2020 uses no background ontology"] if background else []
    if not len(chosen) and not given.accepted:
        if not all(map(len, entities)):
            why = "bento2020 matches only classes, and a side has none that the parameters allow"
        elif not len(first):
            why = "no labels of the two are alike"
        elif probability.max() >= threshold:
            why = "every likely pair is already settled"
        else:
            why = f"no pair reaches the threshold {threshold:g}"
        warnings.append(f"no correspondences: {why}")
    return Result(
        [*given.rows, *map(correspondence, chosen.tolist())],
        source=source.summary,
        target=target.summary,
        warnings=warnings,
        candidates=list(map(correspondence, others[places < options.top_k])),
        threshold=threshold,
        metadata=known.metadata,
        asides=known.asides,
    )


def _candidates(
    one: Classes, two: Classes, entities1: Ints, entities2: Ints, closed: Sequence[Pair]
) -> tuple[Ints, Ints, Flags]:
    """The open pairs in order of their entities, and whether the labels of each are identical."""
    labels = [one.labels[e] for e in entities1], [two.labels[e] for e in entities2]
    equal = np.array(identical(*labels))
    rows, columns = np.hstack([equal, close(*labels)])
    first, second = entities1[rows], entities2[columns]
    order = np.argsort(first << 32 | second)
    order = order[~among(first[order], second[order], closed)]
    return first[order], second[order], order < equal.shape[1]


def _unclaimed(first: Ints, second: Ints, same: Flags, taken1: Ints, taken2: Ints) -> Ints:
    """The rows that may be selected: settled pairs go first, and identical labels next."""
    free = ~np.isin(first, taken1) & ~np.isin(second, taken2)
    rivals = np.isin(first, first[free & same]) | np.isin(second, second[free & same])
    return np.flatnonzero(free & (same | ~rivals))
