"""Cases put through the matcher, and their open terms' candidates with the right outcomes."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from ontoweld.matching import Encoded, Matcher, encode, score
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.decision import decide
from ontoweld.matching.decide.pairs import ScoredPairs
from ontoweld.matching.models.relations import Outcome
from ontoweld.matching.relations.features import Candidates
from ontoweld.matching.relations.matched import sure_pairs
from ontoweld.matching.relations.rating import find_candidates
from ontoweld.matching.relations.setting import NOTHING_MATCHED, Setting
from ontoweld.matching.relations.sparse import at
from ontoweld.ontology.arrays import Flags, Ints, entries
from ontoweld.ontology.model import Link
from ontoweld.options import Options
from ontoweld.training.holdout import Holdout, names_of
from ontoweld.training.relations.cases import Answers, Case

log = logging.getLogger(__name__)

_MOST_TERMS = 1200  # of a case in one direction, so that no large case outweighs the others
_MOST_LISTED = 200  # of them are shown again as a list of names, as `annotate` has them
_MOST_UNRELATED = 300


@dataclass(frozen=True)
class Piece:
    """Some terms of one case, and their candidates."""

    track: str
    name: str
    is_list: bool
    setting: Setting
    answers: Answers
    candidates: Candidates

    @property
    def outcomes(self) -> Ints:
        found = self.candidates
        return at(self.answers.outcomes, found.term, found.entity).astype(np.int64)


def pieces_of(
    cases: Iterable[Case], matcher: Matcher, holdout: Holdout, seed: int = 0
) -> Iterator[Piece]:
    """Without the pairs that figures are reported on."""
    random = np.random.default_rng(seed)
    for case in cases:
        log.info("%s", case.name)
        for setting, answers, is_list in _settings(case, matcher, holdout, random):
            for found in find_candidates(setting):
                found = found.take(~_held_out(setting.source, setting.target, found, holdout))
                yield Piece(case.track, case.name, is_list, setting, answers, found)


def _settings(
    case: Case, matcher: Matcher, holdout: Holdout, random: Generator
) -> Iterator[tuple[Setting, Answers, bool]]:
    one, two = encode(case.source, matcher), encode(case.target, matcher)
    matched, scored = (NOTHING_MATCHED,) * 2 if case.is_list else _match(one, two, matcher)
    lexicons = matcher.background.lexicons()
    for answers in filter(None, (case.forward, case.backward)):
        term, entity = entries(answers.outcomes)
        telling = np.isin(answers.outcomes.data, (Outcome.NEAREST, Outcome.SAME))
        terms = random.permutation(np.setdiff1d(answers.terms, matched.source))
        telling &= np.isin(term, terms)
        right = Candidates(term[telling], entity[telling], {})
        terms = terms[~np.isin(terms, right.term[_held_out(one, two, right, holdout)])]
        most = _MOST_TERMS if answers.outcomes.nnz else _MOST_UNRELATED
        if not case.is_list:
            setting = Setting(one, two, np.sort(terms[:most]), matcher, lexicons, matched, scored)
            yield setting, answers, False
        listed = np.sort(terms[-_MOST_LISTED * (1 + case.is_list) :])
        yield Setting(_as_list(one), two, listed, matcher, lexicons), answers, True
        one, two = two, one
        matched, scored = (
            ScoredPairs(p.target, p.source, p.probability) for p in (matched, scored)
        )


def _match(source: Encoded, target: Encoded, matcher: Matcher) -> tuple[ScoredPairs, ScoredPairs]:
    """The pairs that a match would give, and all that it would weigh."""
    options = Options(matching_instances=False)
    scores = score(source, target, matcher, options)
    pairs = ScoredPairs(scores.source, scores.target, scores.probability)
    constraints = Constraints.from_alignment(None, source.ontology, target.ontology, options)
    return sure_pairs(decide(pairs, constraints, matcher.threshold)), pairs


def _as_list(side: Encoded) -> Encoded:
    size = len(side.ontology)
    links = dict.fromkeys(Link, csr_array((size, size), dtype=bool))
    return replace(side, ontology=replace(side.ontology, links=links, definitions=[""] * size))


def _held_out(source: Encoded, target: Encoded, pairs: Candidates, holdout: Holdout) -> Flags:
    ends1, ends2 = (
        {entity: holdout.ends(names_of(side.ontology, entity)) for entity in set(own.tolist())}
        for side, own in ((source, pairs.term), (target, pairs.entity))
    )
    both = zip(pairs.term.tolist(), pairs.entity.tolist(), strict=True)
    return np.array([holdout.opposed(ends1[a], ends2[b]) for a, b in both], bool)
