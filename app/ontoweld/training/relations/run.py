"""Training the two networks, the second on the shortlists of the first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ontoweld.errors import InputError
from ontoweld.inference.worker import Worker
from ontoweld.matching import Matcher
from ontoweld.matching.models.classifier import as_matrix
from ontoweld.matching.models.relations import Rater, RelationNetwork, Relations
from ontoweld.matching.relations.rating import shortlist
from ontoweld.training.corpus import Corpus
from ontoweld.training.fitting import fit
from ontoweld.training.holdout import reporting_pairs
from ontoweld.training.relations.cases import training_cases
from ontoweld.training.relations.examples import Piece, pieces_of


class Plan(NamedTuple):
    members: int
    width: int
    steps: int
    decay: float


# Chosen with each track left out in turn.
FIRST = Plan(members=2, width=48, steps=2400, decay=0.1)
SECOND = Plan(members=4, width=96, steps=9600, decay=0.3)
_ROUNDS = 2  # of deletions; the second finds 0.005 more nearest terms, which width alone does not
_BATCH, _EPOCHS, _RATE = 512, 4, 6e-3
_VALIDATION = 20  # one term in so many
_LEAST_SCALE = 0.1  # or a rare flag would be standardised to a huge value
_FEWEST_TERMS = 100


def train(corpus: Corpus, output: Path, worker: Worker, seed: int = 0) -> Path:
    """Write the networks into `output`. They are for the matcher there, or the bundled one."""
    matcher = Matcher.load(worker, output if any(output.glob("*.safetensors")) else None)
    pieces = training_pieces(corpus, matcher, seed)
    config = {"encoder": matcher.ids["encoder"], "seed": seed, "terms": _terms_by_track(pieces)}
    return train_relations(pieces, seed).save(output, config)


def training_pieces(corpus: Corpus, matcher: Matcher, seed: int = 0) -> list[Piece]:
    """Each case several times, with other partners deleted."""
    holdout, pieces = reporting_pairs(corpus), list[Piece]()
    for own in range(seed * _ROUNDS, (seed + 1) * _ROUNDS):
        pieces += pieces_of(training_cases(corpus, own), matcher, holdout, own)
    return pieces


def _terms_by_track(pieces: Sequence[Piece]) -> dict[str, int]:
    counts = Counter[str]()
    for piece in pieces:
        counts[piece.track] += len(np.unique(piece.candidates.term))
    return dict(counts)


def train_relations(pieces: Sequence[Piece], seed: int = 0) -> Relations:
    if (count := sum(_terms_by_track(pieces).values())) < _FEWEST_TERMS:
        raise InputError(f"gives {count} terms to train on; {_FEWEST_TERMS} are the least", "data")
    first = fit_rater("first network", pieces, FIRST, seed)
    listed = [shortlisted(piece, first) for piece in pieces]
    return Relations(first, fit_rater("second network", listed, SECOND, seed))


def shortlisted(piece: Piece, first: Rater) -> Piece:
    found = piece.candidates
    return replace(piece, candidates=shortlist(piece.setting, found, first(found.features)))


def fit_rater(title: str, pieces: Sequence[Piece], plan: Plan, seed: int) -> Rater:
    torch.manual_seed(seed)
    random, names = np.random.default_rng(seed), list(pieces[0].candidates.features)
    parts = [as_matrix(piece.candidates.features, names) for piece in pieces]
    features = torch.from_numpy(np.ascontiguousarray(np.concatenate(parts)))
    outcomes = torch.from_numpy(np.concatenate([piece.outcomes for piece in pieces]))
    is_held = np.concatenate([piece.candidates.term for piece in pieces]) % _VALIDATION == 0
    held, taught = np.flatnonzero(is_held), np.flatnonzero(~is_held)
    network = RelationNetwork(len(names), plan.members, plan.width)
    network.mean[:], network.scale[:] = features.mean(0), features.std(0).clamp(_LEAST_SCALE)

    def loss(rows: np.ndarray) -> Tensor:
        logits = network.members(features[rows])
        return functional.cross_entropy(logits.flatten(0, 1), outcomes[rows].repeat(plan.members))

    def batches() -> list[np.ndarray]:
        return list(random.choice(taught, (min(plan.steps // _EPOCHS, len(taught)), _BATCH)))

    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=plan.decay)
    fit(title, network, [optimiser], batches, loss, [held], _EPOCHS, patience=_EPOCHS)
    worker = pieces[0].setting.matcher.encoder.worker
    return Rater(worker, names, network.to(worker.device))
