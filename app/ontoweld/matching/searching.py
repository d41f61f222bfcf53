"""Scoring under a task's constraints: within its scope, and with its known rows as evidence."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from ontoweld.matching.candidates.finding import PER_ENTITY
from ontoweld.matching.candidates.narrowing import contenders, focus_on
from ontoweld.matching.decide.clashes import Clashes, challenges, find_clashes
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import Pair, ScoredPairs, as_arrays
from ontoweld.matching.decide.scope import Scopes
from ontoweld.matching.evidence import NO_PAIRS, Ends
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.scoring import Scores, score
from ontoweld.ontology.arrays import mask_of
from ontoweld.ontology.model import Ontology
from ontoweld.progress import stage

_AS_NEAR = 0.05  # cosines this close differ only by the discount for a synonym


class Search:
    def __init__(
        self,
        source: Encoded,
        target: Encoded,
        matcher: Matcher,
        constraints: Constraints,
        background: Sequence[Ontology],
    ) -> None:
        self._constraints = constraints
        self._score = partial(
            score, source, target, matcher, constraints.options,
            rejected=as_arrays(constraints.rejected), background=background,
        )  # fmt: skip
        self._focus_on = partial(
            focus_on, source=source, target=target, worker=matcher.encoder.worker
        )
        self._focus = None
        if constraints.scopes.limited:
            with stage("candidates"):
                self._focus = self._focus_on(constraints.scopes)

    def __call__(self, include: Ends = NO_PAIRS, per_entity: int = PER_ENTITY) -> Scores:
        """The scored pairs in scope. `score` describes the arguments."""
        return self._run(self._focus, self._constraints.held, include, per_entity)

    def clashes(self, scores: Scores) -> Clashes:
        """A known pair holds its rivals down, so those with names as near are scored anew."""
        constraints = self._constraints
        if not constraints.settled:
            return {}
        pairs, everyone = _pairs(scores), np.ones(len(scores.source), bool)
        contests = [
            (row, own)
            for row, _, own in challenges(pairs, everyone, constraints)
            if own is None or scores.cosine[row] >= scores.cosine[own] - _AS_NEAR
        ]
        if not contests:
            return {}
        rows = np.unique([row for contest in contests for row in contest if row is not None])
        include, doubted = (scores.source[rows], scores.target[rows]), set(pairs.at(rows))
        focus = self._focus_on(Scopes(mask_of(include[0], len(constraints.source)), None))
        trusted = [pair for pair in constraints.held if pair not in doubted]
        return find_clashes(_pairs(self._run(focus, trusted, include, PER_ENTITY)), constraints)

    def _run(
        self, focus: Ends | None, accepted: Collection[Pair], include: Ends, per_entity: int
    ) -> Scores:
        constraints, scopes = self._constraints, self._constraints.scopes
        is_limited = scopes.limited or constraints.settled
        scores = self._score(
            focus=focus,
            include=include,
            accepted=as_arrays(accepted),
            per_entity=per_entity,
            keep=partial(contenders, constraints, include) if is_limited else None,
        )
        return scores.take(scopes.contain(scores.source, scores.target)) if is_limited else scores


def _pairs(scores: Scores) -> ScoredPairs:
    return ScoredPairs(scores.source, scores.target, scores.probability)
