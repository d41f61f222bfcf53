"""From a match's decision to the setting in which its open terms are placed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontoweld.matching.decide.decision import Decision, decide
from ontoweld.matching.decide.pairs import ScoredPairs, as_arrays
from ontoweld.matching.decide.relating import SURE, open_terms
from ontoweld.matching.decide.scope import Scopes
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.relations.setting import Setting
from ontoweld.matching.searching import Search
from ontoweld.ontology.model import Ontology


def sure_pairs(decision: Decision) -> ScoredPairs:
    """The chosen pairs that stay equivalences, and those that were held beforehand."""
    held, chosen = decision.constraints.held, decision.chosen
    # As the rows show their confidence.
    chosen = chosen[np.round(decision.pairs.probability[chosen].astype(float), 3) >= SURE]
    columns = zip(decision.pairs, (*as_arrays(held), np.ones(len(held))), strict=True)
    return ScoredPairs(*(np.r_[new[chosen], old] for new, old in columns))


def setting_after(
    decision: Decision,
    source: Encoded,
    target: Encoded,
    matcher: Matcher,
    background: Sequence[Ontology],
) -> Setting:
    """Matches outside the scope say where a term belongs too, so with a scope all is matched."""
    constraints, options = decision.constraints, decision.constraints.options
    matched, scored = sure_pairs(decision), decision.pairs
    terms = open_terms(constraints, matched)
    if constraints.scopes.limited:
        whole = replace(constraints, found_scopes=Scopes(None, None))
        scores = Search(source, target, matcher, whole, background)()
        scored = ScoredPairs(scores.source, scores.target, scores.probability)
        others = sure_pairs(decide(scored, whole, matcher.threshold))
        outside = ~constraints.scopes.contain(others.source, others.target)
        columns = zip(matched, others, strict=True)
        matched = ScoredPairs(*(np.r_[own, other[outside]] for own, other in columns))
    lexicons = matcher.background.lexicons(options.background, background)
    terms = terms if options.matching_classes else terms[:0]
    return Setting(source, target, terms, matcher, lexicons, matched, scored)
