"""The matcher from end to end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.matching.candidates.finding import PER_ENTITY
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.decision import Decision, decide
from ontoweld.matching.decide.eligibility import LEFT_OUT, compatible, families_of_both
from ontoweld.matching.decide.pairs import ScoredPairs, among, as_arrays
from ontoweld.matching.explain import explain
from ontoweld.matching.languages.translation import translate
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded, encode_with
from ontoweld.matching.names.ignoring import without_names
from ontoweld.matching.scoring import Scores
from ontoweld.matching.searching import Search
from ontoweld.ontology.arrays import join, pair_ranks
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage

if TYPE_CHECKING:
    from ontoweld.matching.models.relations import Relations

# Candidates rank by probability. These weights are small enough only to break its ties: by the
# names' cosine, and then by row.
_COSINE_WEIGHT, _ROW_WEIGHT = 1e-3, 1e-14


def encode(ontology: Ontology, matcher: Matcher) -> Encoded:
    with stage("encode"):
        return encode_with(ontology, matcher.encoder)


def match(
    source: Encoded,
    target: Encoded,
    matcher: Matcher,
    options: Options,
    known: Alignment | None = None,
    background: Sequence[Ontology] = (),
    relations: "Relations | None" = None,
) -> Result:
    """Align two ontologies. `known` is the input alignment, from `source` to `target`.

    With the `relations` model, terms without an equivalent get broader, narrower and close ones.
    """
    constraints = Constraints.from_alignment(known, source.ontology, target.ontology, options)
    source, target, warnings = without_names(source, target, options.ignore_names)
    source, target = _in_one_language(source, target, matcher, options)
    find_and_score = Search(source, target, matcher, constraints, background)
    scores = find_and_score()
    pairs = ScoredPairs(scores.source, scores.target, scores.probability)
    decision = decide(pairs, constraints, matcher.threshold)
    chosen, left_out = _explain_decision(decision, scores, source, target)
    if relations:
        chosen, incoherent = _relate(
            chosen, decision, source, target, matcher, relations, background
        )
        left_out += incoherent
    candidates = _other_candidates(decision, find_and_score, source, target)
    warnings += _of_other_kinds(decision, source, target)
    clashes = find_and_score.clashes(scores)
    return decision.result(chosen, left_out, candidates, warnings, clashes=clashes)


def _in_one_language(
    source: Encoded, target: Encoded, matcher: Matcher, options: Options
) -> tuple[Encoded, Encoded]:
    if not matcher.translator:
        return source, target
    with stage("encode"):
        return translate(source, target, matcher.translator.glossaries, matcher.encoder, options)


def _explain_decision(
    decision: Decision, scores: Scores, source: Encoded, target: Encoded
) -> list[list[Correspondence]]:
    with stage("repair"):
        offered = ~among(scores.source, scores.target, decision.constraints.rejected)
        return [
            explain(rows, scores, offered, decision, source, target)
            for rows in (decision.chosen, decision.left_out)
        ]


def _relate(
    chosen: list[Correspondence],
    decision: Decision,
    source: Encoded,
    target: Encoded,
    matcher: Matcher,
    relations: "Relations",
    background: Sequence[Ontology],
) -> tuple[list[Correspondence], list[Correspondence]]:
    from ontoweld.matching.relations.matched import setting_after
    from ontoweld.matching.relations.rows import with_relations

    setting = setting_after(decision, source, target, matcher, background)
    with stage("score"):
        return with_relations(chosen, setting, relations, decision.constraints, decision.threshold)


def _of_other_kinds(decision: Decision, source: Encoded, target: Encoded) -> list[str]:
    """A warning, if entities without a partner have a namesake that only its kind rules out."""
    constraints, sides = decision.constraints, (source, target)
    families = families_of_both(source.ontology, target.ontology, constraints.options)
    matched = as_arrays([*constraints.held, *decision.pairs.at(decision.chosen)])
    free = []
    for family, taken, scope, side in zip(
        families, matched, constraints.scopes, sides, strict=True
    ):
        family[taken] = family[list(side.nameless)] = LEFT_OUT
        if scope is not None:
            family[~scope] = LEFT_OUT
        free.append(np.flatnonzero(family != LEFT_OUT))
    labels1, labels2 = (s.signatures[s.entries.starts[e]] for s, e in zip(sides, free, strict=True))
    first, second = (
        own[places] for own, places in zip(free, join(labels1, labels2, 1), strict=True)
    )
    kinds = source.ontology.kinds[first], target.ontology.kinds[second]
    skipped = first[(families[0][first] != families[1][second]) | ~compatible(*kinds)]
    if not len(skipped):
        return []
    example = source.ontology.labels[skipped[0]]
    return [
        f"equal names were skipped ({len(skipped)}, such as {example!r}): classes, object"
        " properties, data properties and individuals match only their own kind"
    ]


def _other_candidates(
    decision: Decision, find_and_score: Search, source: Encoded, target: Encoded
) -> list[Correspondence]:
    """Each entity's `top_k` best other pairs. Their wider search cannot move the alignment."""
    first, top_k = decision.pairs, decision.constraints.options.top_k
    if not top_k:
        return []
    wide = find_and_score(include=first[:2], per_entity=max(top_k, PER_ENTITY) + 1)
    keys = wide.source << 32 | wide.target
    order = np.argsort(keys)
    places = order[np.searchsorted(keys, first.source << 32 | first.target, sorter=order)]
    wide = replace(wide, probability=wide.probability.copy())
    wide.probability[places] = first.probability

    offered = ~among(wide.source, wide.target, decision.constraints.decided)
    others = offered.copy()
    others[places[decision.chosen]] = False
    rows = np.flatnonzero(others)
    merit = wide.probability[rows] + _COSINE_WEIGHT * wide.cosine[rows].astype(float)
    top = pair_ranks(wide.source[rows], wide.target[rows], merit - _ROW_WEIGHT * rows) < top_k
    return explain(rows[top], wide, offered, decision, source, target)
