"""Training the pair classifier on the candidates that the real pipeline yields."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from ontoweld.matching.decide.constraints import borrowed
from ontoweld.matching.decide.pairs import among, as_arrays
from ontoweld.matching.features.feature import Columns, columns
from ontoweld.matching.models.classifier import Classifier, Round, as_matrix
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.lexicon import Background
from ontoweld.matching.models.networks import PairClassifier
from ontoweld.matching.names.encoding import encode_with
from ontoweld.matching.scoring import Evidence, gather
from ontoweld.ontology.arrays import Flags, Floats, Ints
from ontoweld.options import Options
from ontoweld.training import written
from ontoweld.training.corpus import Task
from ontoweld.training.fitting import fit
from ontoweld.training.holdout import Holdout, names_of
from ontoweld.training.variants import VARIANTS, flatten, hide, without_candidates

ROUNDS = 3  # each passes the neighbours' matches on by one link
WRITTEN_WEIGHT = 2  # twelve domains, and nearly all that there is on properties
PAIRED_OFF_WEIGHT = 0.25  # benchmarks in which everything has a partner, as in no real task
BATCH = 512
EPOCHS = 12  # more gained nothing on tracks left out
DRAWN = 60_000  # candidates in an epoch, drawn by their weights
# With calibrated probabilities, F1 peaks at a threshold of about half its own value.
THRESHOLD = 0.4


@dataclass(frozen=True)
class Sample:
    """One run of the pipeline on a task, and which of its candidates are right."""

    task: Task
    variant: str
    evidence: Evidence
    right: Flags
    judged: Flags
    """The reference says whether this candidate is right."""
    usable: Flags
    """Judged, and not a pair that figures are reported on."""


def samples(
    task: Task,
    encoder: Encoder,
    background: Background,
    holdout: Holdout,
    random: np.random.Generator,
) -> Iterator[Sample]:
    """The task in each of its variants."""
    ends = as_arrays(task.pairs)
    sides = task.source, task.target
    reported = [
        {
            entity: found
            for entity in range(len(side))
            if (found := holdout.ends(names_of(side, entity)))
        }
        for side in sides
    ]
    whole = [encode_with(side, encoder) for side in sides]
    shared1, shared2 = as_arrays(borrowed(*sides))
    alone: list[Ints] = []
    for variant in VARIANTS:
        lots = random.random(len(task.pairs))
        hidden = [ends[0][lots < variant.hidden], ends[1][lots > 1 - variant.hidden]]
        if variant.close:
            hidden = [np.concatenate(both) for both in zip(hidden, alone, strict=True)]
        source, target = (
            hide(flatten(side) if variant.flat else side, gone) if variant.hidden else side
            for side, gone in zip(whole, hidden, strict=True)
        )
        evidence = gather(source, target, encoder, background, Options(background=variant.lexicon))
        if not task.complete:
            # The judged entities are a task of their own, with an overlap of their own.
            one, two = evidence.neighbours.counted
            evidence.neighbours.counted = (
                one & np.isin(np.arange(len(one)), ends[0]),
                two & np.isin(np.arange(len(two)), ends[1]),
            )
        first, second = evidence.candidates.source, evidence.candidates.target
        alone = alone or [
            without_candidates(whole[0], first, ends[0]),
            without_candidates(whole[1], second, ends[1]),
        ]
        judged = ~among(first, second, task.unsure)
        if not task.complete:
            judged &= np.isin(first, ends[0]) | np.isin(second, ends[1])
        elif task.pairs:  # a reference speaks only of the kinds that it holds
            judged &= np.isin(task.source.kinds[first], task.source.kinds[ends[0]])
        judged &= ~np.isin(first, shared1) & ~np.isin(second, shared2)
        held = [
            a in reported[0]
            and b in reported[1]
            and holdout.opposed(reported[0][a], reported[1][b])
            for a, b in zip(first.tolist(), second.tolist(), strict=True)
        ]
        yield Sample(
            task,
            variant.name,
            evidence,
            among(first, second, task.pairs),
            judged,
            judged & ~np.array(held, bool),
        )


def _trust(task: Task) -> float:
    if task.track == written.TRACK:
        return WRITTEN_WEIGHT
    kinds = task.source.kinds[as_arrays(task.pairs)[0]]
    total = max(np.isin(side.kinds, kinds).sum() for side in (task.source, task.target))
    return PAIRED_OFF_WEIGHT if len(task.pairs) > 0.85 * total else 1


def _weights(labelled: Sequence[Sample]) -> Floats:
    """A task counts by the root of its size, so the large biomedical ones do not drown the rest."""
    cases = Counter(task.track for task in {sample.task for sample in labelled})
    return np.concatenate(
        [
            sample.usable
            * _trust(sample.task)
            / np.sqrt((len(sample.task.pairs) + 20) * cases[sample.task.track])
            for sample in labelled
        ]
    )


def _fit_round(
    features: Sequence[Columns],
    labelled: Sequence[Sample],
    device: torch.device,
    random: np.random.Generator,
) -> Round:
    names = list(features[0])
    matrix = torch.from_numpy(np.concatenate([as_matrix(f, names) for f in features])).to(device)
    truth = (
        torch.from_numpy(np.concatenate([sample.right for sample in labelled])).float().to(device)
    )
    weights = _weights(labelled)
    # By entity, as a task's variants repeat its pairs.
    validating = np.concatenate(
        [sample.evidence.candidates.source % 10 == 0 for sample in labelled]
    )

    def draw(among: Flags, count: int) -> list[torch.Tensor]:
        chances = weights * (among if (weights * among).any() else 1)
        rows = random.choice(len(chances), count, p=chances / chances.sum())
        return list(torch.split(torch.from_numpy(rows).to(device), BATCH))

    network = PairClassifier(len(names)).to(device)
    drawn = matrix[torch.cat(draw(~validating, DRAWN))]
    network.mean, network.scale = drawn.mean(0), drawn.std(0).clamp(min=0.1)

    def loss(rows: torch.Tensor) -> torch.Tensor:
        logits = network.members(matrix[rows]) if network.training else network(matrix[rows])
        return functional.binary_cross_entropy_with_logits(logits, truth[rows].expand_as(logits))

    optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.3)
    fit(
        "Classifier",
        network,
        [optimiser],
        lambda: draw(~validating, DRAWN),
        loss,
        draw(validating, DRAWN),
        EPOCHS,
    )
    return Round(names, network)


def train_classifier(
    labelled: Sequence[Sample], encoder: Encoder, seed: int, rounds: int = ROUNDS
) -> Classifier:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    trained: list[Round] = []
    features = [sample.evidence.features for sample in labelled]
    while True:
        trained.append(_fit_round(features, labelled, encoder.worker.device, random))
        if len(trained) == rounds:
            return Classifier(trained, THRESHOLD)
        features = [
            shown | columns(sample.evidence.neighbours(trained[-1](shown, encoder.worker)))
            for shown, sample in zip(features, labelled, strict=True)
        ]
