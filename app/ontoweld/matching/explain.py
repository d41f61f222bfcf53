"""Scored rows as correspondences that say why."""

import numpy as np

from ontoweld.alignment.model import Correspondence, Evidence, Explanation
from ontoweld.matching.decide.decision import Decision
from ontoweld.matching.decide.pairs import ScoredPairs, as_arrays
from ontoweld.matching.differences.kinds import (
    DIRECTED,
    SAME_MEANING,
    TWO_LANGUAGES,
    Difference,
    as_translated,
)
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import key
from ontoweld.matching.scoring import Scores
from ontoweld.ontology.arrays import Flags, Ints, group_best, incidence, union
from ontoweld.ontology.model import Kind, Link
from ontoweld.progress import checked

_EVIDENCE: tuple[Evidence, ...] = (
    "translation",
    "identical",
    "synonym",
    "background",
    "structure",
    "similar",
)
_KINDS = tuple(Kind)
_NEIGHBOURLY = set(Link) - {Link.EQUIVALENT, Link.DISJOINT, Link.REPLACED_BY}
_DIFFERENCES = np.array(
    [kind.in_words(longer) if kind else None for kind in Difference for longer in (False, True)]
    + [TWO_LANGUAGES]
)


def explain(
    rows: Ints, scores: Scores, offered: Flags, decision: Decision, source: Encoded, target: Encoded
) -> list[Correspondence]:
    """The correspondences of these rows, by entity: the evidence, and why any is left out.

    Only `offered` rows can be runners-up.
    """
    rows = rows[np.lexsort((scores.target[rows], scores.source[rows]))]
    entries1, entries2 = scores.entry1[rows], scores.entry2[rows]
    labels = source.entries.is_label[entries1] & target.entries.is_label[entries2]
    identical = scores.identical[rows] & (scores.difference[rows] <= SAME_MEANING[-1])
    by_structure = scores.by_structure[rows]
    if by_structure.any():  # Having no rival also raises a pair, where no neighbour matches.
        ends = scores.source[rows[by_structure]], scores.target[rows[by_structure]]
        by_structure[by_structure.copy()] = _have_matched_neighbours(ends, decision)
    translated = source.is_gloss(entries1) | target.is_gloss(entries2)
    signs = [
        translated & ~by_structure,
        identical & labels,
        identical,
        scores.background[rows],
        by_structure,
    ]
    signs[1:4] = (sign & ~translated for sign in signs[1:4])
    evidence = np.select(signs, range(len(signs)), len(signs))
    reasons = decision.reasons(ScoredPairs(scores.source, scores.target, scores.probability), rows)

    one, two, first = decision.constraints.source, decision.constraints.target, scores.source[rows]
    rivals = _runners_up(rows, scores, offered, len(one))
    columns = (
        first, scores.target[rows], np.round(scores.probability[rows].astype(float), 3),
        scores.target[rivals], np.round(scores.probability[rivals].astype(float), 3),
        entries1, entries2, evidence, one.kinds[first],
    )  # fmt: skip
    found = []
    differences = _differences(scores.difference[rows], entries1, entries2, source, target)
    for reason, difference, *values in checked(
        zip(reasons, differences, *(column.tolist() for column in columns), strict=True)
    ):
        entity, partner, confidence, rival, rivals_confidence, entry1, entry2, sign, kind = values
        why = _EVIDENCE[sign], source.written[entry1], target.written[entry2]
        fields = one.property_of(entity, why[1]), two.property_of(partner, why[2])
        if rival == partner:
            explanation = Explanation(*why, None, None, None, difference, *fields)
        else:
            runner_up = two.iris[rival], two.labels[rival], rivals_confidence
            explanation = Explanation(*why, *runner_up, difference, *fields)
        found.append(
            Correspondence(
                one.iris[entity],
                two.iris[partner],
                confidence=confidence,
                label1=one.labels[entity],
                label2=two.labels[partner],
                kind=_KINDS[kind],
                explanation=explanation,
                reason=reason,
            )
        )
    return found


def _have_matched_neighbours(ends: tuple[Ints, Ints], decision: Decision) -> Flags:
    """For each pair, whether the alignment joins two entities that are linked to its ends."""
    sides = decision.constraints.source, decision.constraints.target
    matched = as_arrays([*decision.constraints.held, *decision.pairs.at(decision.chosen)])
    near = []
    for ontology, entities in zip(sides, ends, strict=True):
        links = [ontology.links[link] for link in _NEIGHBOURLY]
        near.append(union(links, backward=links)[entities])
    across = near[0] @ incidence(*matched, (len(sides[0]), len(sides[1])))
    return np.asarray(across.multiply(near[1]).sum(axis=1) > 0)


def _differences(
    kinds: Ints, entries1: Ints, entries2: Ints, source: Encoded, target: Encoded
) -> list[str | None]:
    """In words, how each two names differ; None if they do not."""
    first, second = source.entries, target.entries
    longer = np.zeros(len(kinds), bool)
    for row in np.flatnonzero(np.isin(kinds, DIRECTED)).tolist():
        names = first.texts[first.name[entries1[row]]], second.texts[second.name[entries2[row]]]
        size1, size2 = ((name.count(" "), len(name)) for name in map(key, names))
        longer[row] = size1 > size2
    languages1, languages2 = first.languages[entries1], second.languages[entries2]
    translated = (languages1 != 0) & (languages2 != 0) & (languages1 & languages2 == 0)
    found: list[str | None] = _DIFFERENCES[np.where(translated, -1, 2 * kinds + longer)].tolist()
    for row in np.flatnonzero(source.is_gloss(entries1) | target.is_gloss(entries2)).tolist():
        ends = (source, entries1[row]), (target, entries2[row])
        glosses = (side.entries.written[at] for side, at in ends if side.is_gloss(at))
        is_same = kinds[row] <= SAME_MEANING[-1] or translated[row]
        found[row] = as_translated(None if is_same else found[row], glosses)
    return found


def _runners_up(rows: Ints, scores: Scores, offered: Flags, size: int) -> Ints:
    """For each row, its source entity's likeliest other row, or the row itself if there is none."""
    merit = np.where(offered, scores.probability, -1)
    best = group_best(scores.source, merit, size)
    others = np.where(best[scores.source] == np.arange(len(merit)), -1, merit)
    second = group_best(scores.source, others, size)
    first = scores.source[rows]
    runners_up = np.where(best[first] == rows, second[first], best[first])
    return np.where(offered[runners_up], runners_up, rows)
