"""Scored rows as correspondences that say why."""

import numpy as np

from ontoweld.alignment.model import Correspondence, Evidence, Explanation
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.scoring import Scores
from ontoweld.ontology.arrays import Flags, Ints, group_best
from ontoweld.ontology.model import Kind

_EVIDENCE: tuple[Evidence, ...] = ("identical", "synonym", "background", "structure", "similar")
_KINDS = tuple(Kind)


def explain(
    rows: Ints, scores: Scores, offered: Flags, source: Encoded, target: Encoded
) -> list[Correspondence]:
    """The correspondences of these rows, by entity. Only `offered` rows can be runners-up."""
    rows = rows[np.lexsort((scores.target[rows], scores.source[rows]))]
    entries1, entries2 = scores.entry1[rows], scores.entry2[rows]
    labels = source.entries.is_label[entries1] & target.entries.is_label[entries2]
    identical = scores.identical[rows]
    reasons = [identical & labels, identical, scores.background[rows], scores.by_structure[rows]]
    evidence = np.select(reasons, range(len(reasons)), len(reasons))

    size, count = len(source.ontology), len(scores.source)
    merit = np.where(offered, scores.probability, -1)
    best = group_best(scores.source, merit, size)
    others = np.where(best[scores.source] == np.arange(count), -1, merit)
    second = group_best(scores.source, others, size)
    first = scores.source[rows]
    runners_up = np.where(best[first] == rows, second[first], best[first])
    runners_up = np.where(offered[runners_up], runners_up, rows)

    confidence = np.round(scores.probability.astype(float), 3).tolist()
    partner, one, two = scores.target.tolist(), source.ontology, target.ontology
    found = []
    columns = (rows, first, entries1, entries2, evidence, runners_up, one.kinds[first])
    for row, entity, entry1, entry2, reason, rival, kind in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        why = _EVIDENCE[reason], source.entries.written[entry1], target.entries.written[entry2]
        if rival == row:
            explanation = Explanation(*why)
        else:
            other = partner[rival]
            explanation = Explanation(*why, two.iris[other], two.labels[other], confidence[rival])
        found.append(
            Correspondence(
                one.iris[entity],
                two.iris[partner[row]],
                confidence=confidence[row],
                label1=one.labels[entity],
                label2=two.labels[partner[row]],
                kind=_KINDS[kind],
                explanation=explanation,
            )
        )
    return found
