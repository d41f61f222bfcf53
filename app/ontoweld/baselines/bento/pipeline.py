"""`method=bento2020` from end to end."""

from collections.abc import Sequence

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence, Explanation
from ontoweld.alignment.result import Result
from ontoweld.baselines.bento.candidates import find_candidates
from ontoweld.baselines.bento.labels import Classes, Pairs
from ontoweld.baselines.bento.model import Model
from ontoweld.matching.decide.clashes import find_clashes
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.decision import Decision, decide
from ontoweld.matching.decide.eligibility import CLASSES, families
from ontoweld.matching.decide.pairs import ScoredPairs, among
from ontoweld.matching.names.ignoring import Ignored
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
    """As in the paper, identical labels get their partners first, and nothing is repaired."""
    options = options.model_copy(update={"repair": False})
    constraints = Constraints.from_alignment(known, source, target, options)
    with stage("encode"):
        one, two = Classes.from_ontology(source), Classes.from_ontology(target)
        ignored = Ignored(options.ignore_names, source.names.text, target.names.text)
        entities = [
            _classes(ontology, scope, ignored, options)
            for ontology, scope in zip((source, target), constraints.scopes, strict=True)
        ]
    with stage("candidates"):
        labels = [one.labels[e] for e in entities[0]], [two.labels[e] for e in entities[1]]
        rows, columns, same, findings = find_candidates(*labels)
        first, second = entities[0][rows], entities[1][columns]
    with stage("score"):
        probability = np.ones(len(first), np.float32)
        others = Pairs.between(one, first[~same], two, second[~same], findings[~same])
        probability[~same] = model.probabilities(others)
    decision = decide(
        ScoredPairs(first, second, probability), constraints, THRESHOLD, same, duplicates=False
    )

    why_empty = None
    if not all(map(len, entities)):
        why_empty = "bento2020 matches only classes, and a side has none that the parameters allow"
    elif not len(first):
        why_empty = "no labels of the two are alike"
    return decision.result(
        _describe(decision.chosen, decision, same),
        _describe(decision.left_out, decision, same),
        _describe(_other_candidates(decision), decision, same),
        [*ignored.warnings(), *["bento2020 uses no background ontology"] * bool(background)],
        why_empty,
        find_clashes(decision.pairs, constraints),
    )


def _classes(ontology: Ontology, scope: Flags | None, ignored: Ignored, options: Options) -> Ints:
    """Those to compare. The method reads one label of each, so an ignored one leaves it none."""
    wanted = (families(ontology, options) == CLASSES) & ~ignored(ontology.labels)
    return np.flatnonzero(wanted if scope is None else wanted & scope)


def _other_candidates(decision: Decision) -> Ints:
    """The rows of each entity's `top_k` best other pairs."""
    (source, target, probability), constraints = decision.pairs, decision.constraints
    others = ~among(source, target, constraints.decided)
    others[decision.chosen] = False
    ranks = pair_ranks(source[others], target[others], probability[others])
    return np.flatnonzero(others)[ranks < constraints.options.top_k]


def _describe(rows: Ints, decision: Decision, same: Flags) -> list[Correspondence]:
    pairs, source, target = decision.pairs, decision.constraints.source, decision.constraints.target
    described = []
    for row, reason in zip(rows.tolist(), decision.reasons(pairs, rows), strict=True):
        first, second = pairs.source[row], pairs.target[row]
        labels = source.labels[first], target.labels[second]
        names = (
            side.names.text[side.name_starts[e]] for side, e in ((source, first), (target, second))
        )
        described.append(
            Correspondence(
                source.iris[first],
                target.iris[second],
                confidence=round(float(pairs.probability[row]), 3),
                label1=labels[0],
                label2=labels[1],
                kind=Kind(source.kinds[first]),
                explanation=Explanation("identical" if same[row] else "similar", *names),
                reason=reason,
            )
        )
    return described
