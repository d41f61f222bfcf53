"""Training the ranker's three networks, each on what the one before leaves."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ontoweld.annotation.annotator import Annotator, Scorer
from ontoweld.annotation.differences import differences
from ontoweld.annotation.evidence import Evidence, promising, retrieve, shortlist, winners
from ontoweld.annotation.index import build_index
from ontoweld.annotation.preference import with_preferences
from ontoweld.annotation.ranking import NAMES_AT_ONCE
from ontoweld.annotation.target import Target
from ontoweld.errors import InputError
from ontoweld.inference.worker import Worker
from ontoweld.matching import Matcher, encode
from ontoweld.matching.models.classifier import as_matrix
from ontoweld.matching.models.networks import PairClassifier
from ontoweld.ontology.arrays import starts_of
from ontoweld.options import Options
from ontoweld.training.annotator.fitting import Examples, Plan, fit_network
from ontoweld.training.annotator.lists import TermList, training_lists
from ontoweld.training.annotator.terms import Sort, Term
from ontoweld.training.corpus import Corpus
from ontoweld.training.holdout import reporting_pairs

log = logging.getLogger(__name__)

SCREEN = Plan(members=1, width=24, steps=800, decay=0.2)
RANKER = Plan(members=4, width=32, steps=1200, decay=1.2)
JUDGE = Plan(members=4, width=32, steps=2400, decay=1.5, or_none=True)
# How much a term of each sort counts; 1 unless it is named. Chosen with each curated list left out.
_IN_RANKING = {Sort.CURATED: 3, Sort.MESSY: 0.7, Sort.NAME: 0.7, Sort.NARROWER: 0.5}
_IN_JUDGING = {Sort.CURATED: 10}
# Most of the training terms are cleaner than real ones, and a list that is left out is calibrated
# best with the judge's log-odds times 0.65. Below this factor, too many exact names are not sure.
_CAUTION = 0.8
THRESHOLD = 0.35  # with calibrated probabilities, F1 peaks near half its own value
_FEWEST_TERMS = 100


@dataclass(frozen=True)
class Piece:
    """Some terms of one list, and their candidates at one of the stages."""

    name: str
    terms: Sequence[Term]
    target: Target
    evidence: Evidence


def train(corpus: Corpus, output: Path, worker: Worker, seed: int = 0) -> Path:
    """Write a ranker into `output`. It is for the matcher in that folder, or the bundled one."""
    matcher = Matcher.load(worker, output if any(output.glob("*.safetensors")) else None)
    pieces = list(retrieve_all(training_lists(corpus, reporting_pairs(corpus), seed), matcher))
    sorts = Counter(term.sort for piece in pieces for term in piece.terms)
    config = {"encoder": matcher.ids["encoder"], "seed": seed, "terms": dict(sorts)}
    return train_annotator(pieces, seed).save(output, config)


def retrieve_all(lists: Iterable[TermList], matcher: Matcher) -> Iterator[Piece]:
    for one in lists:
        log.info("%s: %d terms", one.name, len(one.terms))
        index = build_index(encode(one.vocabulary, matcher), matcher)
        for background in (True, False):
            target = Target.from_options(index, matcher, Options(background=background))
            chosen = [term for term in one.terms if term.background == background]
            for start in range(0, len(chosen), NAMES_AT_ONCE):
                terms = chosen[start : start + NAMES_AT_ONCE]
                removed = [(n, entity) for n, term in enumerate(terms) for entity in term.removed]
                evidence = retrieve([[term.text] for term in terms], target, removed)
                if len(evidence.candidates.term):
                    yield Piece(one.name, terms, target, evidence)


def train_annotator(pieces: Sequence[Piece], seed: int = 0) -> Annotator:
    """From what `retrieve_all` gives."""
    if (count := sum(len(piece.terms) for piece in pieces)) < _FEWEST_TERMS:
        raise InputError(f"gives {count} terms to train on; {_FEWEST_TERMS} are the least", "data")
    worker = pieces[0].target.matcher.encoder.worker

    def fitted(title: str, stage: Sequence[Piece], plan: Plan) -> Scorer:
        found = examples(stage, _IN_JUDGING if plan.or_none else _IN_RANKING, plan.or_none)
        network = fit_network(title, found, plan, seed)
        return Scorer(worker, found.names, network.to(worker.device))

    screen = fitted("screen", pieces, SCREEN)
    pieces = [shortlisted(piece, screen) for piece in pieces]
    ranker = fitted("ranker", pieces, RANKER)
    judge = fitted("judge", [decided(piece, ranker) for piece in pieces], JUDGE)
    _soften(judge.network, _CAUTION)
    return Annotator(screen, ranker, judge, THRESHOLD)


def _soften(network: PairClassifier, factor: float) -> None:
    """Multiply the network's log-odds."""
    for weights in (network.last, network.direct.weight, network.direct.bias):
        weights.data *= factor


def shortlisted(piece: Piece, screen: Scorer) -> Piece:
    odds = screen(piece.evidence.columns)
    kept = promising(piece.evidence, odds)
    return replace(piece, evidence=shortlist(piece.evidence, odds, kept, piece.target))


def decided(piece: Piece, ranker: Scorer) -> Piece:
    listed = piece.evidence
    odds = with_preferences(ranker(listed.columns), listed, piece.target.index)
    order, place = listed.order(odds)
    rows = order[place == 0]
    kinds = differences(listed.readings, listed.pairs.take(rows), piece.target)
    return replace(piece, evidence=winners(listed, odds, rows, kinds))


def examples(pieces: Sequence[Piece], weights: Mapping[Sort, float], exact: bool) -> Examples:
    """Unless `exact`, the parent of a term that the vocabulary lacks counts as right."""
    names = list(pieces[0].evidence.columns)
    right, sizes, terms = [], [], []
    for piece in pieces:
        candidates = piece.evidence.candidates
        for number, entity in zip(
            candidates.term.tolist(), candidates.entity.tolist(), strict=True
        ):
            term = piece.terms[number]
            right.append(entity in term.right and not (exact and term.sort == Sort.NARROWER))
        numbers, counts = np.unique(candidates.term, return_counts=True)
        sizes.append(counts)
        terms += [piece.terms[number] for number in numbers]
    return Examples(
        names=names,
        features=np.concatenate([as_matrix(piece.evidence.columns, names) for piece in pieces]),
        right=np.array(right),
        starts=starts_of(np.concatenate(sizes)),
        weights=np.array([weights.get(term.sort, 1) for term in terms], float),
    )
