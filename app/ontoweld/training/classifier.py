"""Training the pair classifier on the candidates that the real pipeline yields."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn import functional

from ontoweld.matching.arrays import Flags, Floats, Ints
from ontoweld.matching.classifier import Classifier, Round, as_matrix
from ontoweld.matching.encoder import Encoder
from ontoweld.matching.encoding import Encoded, encode_with
from ontoweld.matching.given import as_arrays, borrowed
from ontoweld.matching.lexicon import Background
from ontoweld.matching.name_features import Features
from ontoweld.matching.networks import PairClassifier
from ontoweld.matching.scoring import Evidence, gather
from ontoweld.options import Options
from ontoweld.training import written
from ontoweld.training.corpus import Task
from ontoweld.training.fitting import fit
from ontoweld.training.holdout import Holdout, names_of

log = logging.getLogger(__name__)

ROUNDS = 3
WRITTEN_WEIGHT = 2  # twelve domains, and nearly all that there is on properties
BATCH = 512
EPOCHS = 12
DRAWN = 60_000
# A name, whether the lexicon is on, and the share of each side's partners that is hidden.
VARIANTS = (
    ("whole", True, 0.0),
    ("plain", False, 0.0),
    ("few hidden", False, 0.15),
    ("many hidden", True, 0.3),
    ("most hidden", True, 0.44),
)
# With calibrated probabilities, F1 peaks at a threshold of about half its own value.
THRESHOLD = 0.4


@dataclass(frozen=True)
class Lesson:
    """One run of the pipeline on a task, and which of its candidates are right."""

    task: Task
    variant: str
    evidence: Evidence
    right: Flags
    judged: Flags
    """The reference says whether this candidate is right."""
    usable: Flags
    """Judged, and not a pair that figures are reported on."""


def _hide(whole: Encoded, entities: Ints) -> Encoded:
    """These can no longer be matched, but still lend their labels to their neighbours."""
    if not len(entities):
        return whole
    deprecated = whole.ontology.deprecated.copy()
    deprecated[entities] = True
    hiding = replace(whole, ontology=replace(whole.ontology, deprecated=deprecated))
    # The whole task went first, and what it cached holds here too.
    vars(hiding).update(vars(whole) | {"ontology": hiding.ontology})
    return hiding


def lessons(
    task: Task,
    encoder: Encoder,
    background: Background,
    holdout: Holdout,
    random: np.random.Generator,
) -> Iterator[Lesson]:
    """The task as it is, without the lexicon, and with some partners hidden.

    In a partial reference every entity that can be judged has a partner, which would teach that
    the best candidate is always right. Hiding partners supplies entities known to have none.
    """
    ends = as_arrays(task.pairs)
    reference, unsure = (a << 32 | b for a, b in (ends, as_arrays(task.unsure)))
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
    for variant, with_lexicon, share in VARIANTS:
        lots = random.random(len(reference))
        hidden = ends[0][lots < share], ends[1][lots > 1 - share]
        source, target = (_hide(side, gone) for side, gone in zip(whole, hidden, strict=True))
        evidence = gather(source, target, encoder, background, Options(background=with_lexicon))
        if not task.complete:
            # The judged entities are a task of their own, with an overlap of their own.
            one, two = evidence.context.counted
            evidence.context.counted = (
                one & np.isin(np.arange(len(one)), ends[0]),
                two & np.isin(np.arange(len(two)), ends[1]),
            )
        first, second = evidence.candidates.source, evidence.candidates.target
        keys = first << 32 | second
        judged = ~np.isin(keys, unsure)
        if not task.complete:
            judged &= np.isin(first, ends[0]) | np.isin(second, ends[1])
        elif task.pairs:  # a reference speaks only of the kinds that it holds
            judged &= np.isin(task.source.kinds[first], task.source.kinds[ends[0]])
        shared1, shared2 = as_arrays(borrowed(*sides))
        judged &= ~np.isin(first, shared1) & ~np.isin(second, shared2)
        held = [
            a in reported[0]
            and b in reported[1]
            and holdout.opposed(reported[0][a], reported[1][b])
            for a, b in zip(first.tolist(), second.tolist(), strict=True)
        ]
        yield Lesson(
            task,
            variant,
            evidence,
            np.isin(keys, reference),
            judged,
            judged & ~np.array(held, bool),
        )


def _weights(taught: Sequence[Lesson]) -> Floats:
    """A task counts by the root of its size, so the large biomedical ones do not drown the rest."""
    cases = Counter(task.track for task in {lesson.task for lesson in taught})
    return np.concatenate(
        [
            lesson.usable
            * (WRITTEN_WEIGHT if lesson.task.track == written.TRACK else 1)
            / np.sqrt((len(lesson.task.pairs) + 20) * cases[lesson.task.track])
            for lesson in taught
        ]
    )


def _fit_round(
    features: Sequence[Features],
    taught: Sequence[Lesson],
    device: torch.device,
    random: np.random.Generator,
) -> Round:
    names = list(features[0])
    matrix = torch.from_numpy(np.concatenate([as_matrix(f, names) for f in features])).to(device)
    truth = torch.from_numpy(np.concatenate([lesson.right for lesson in taught])).float().to(device)
    weights = _weights(taught)
    # By entity, as a task's variants repeat its pairs.
    validating = np.concatenate([lesson.evidence.candidates.source % 10 == 0 for lesson in taught])

    def draw(among: Flags, count: int) -> list[torch.Tensor]:
        chances = weights * (among if (weights * among).any() else 1)
        rows = random.choice(len(chances), count, p=chances / chances.sum())
        return list(torch.split(torch.from_numpy(rows).to(device), BATCH))

    network = PairClassifier(len(names)).to(device)
    sample = matrix[torch.cat(draw(~validating, DRAWN))]
    network.mean, network.scale = sample.mean(0), sample.std(0).clamp(min=0.1)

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
    taught: Sequence[Lesson], encoder: Encoder, seed: int, rounds: int = ROUNDS
) -> Classifier:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    trained: list[Round] = []
    features = [lesson.evidence.features for lesson in taught]
    while True:
        trained.append(_fit_round(features, taught, encoder.worker.device, random))
        if len(trained) == rounds:
            return Classifier(trained, THRESHOLD)
        features = [
            shown | lesson.evidence.context(trained[-1](shown, encoder.worker))
            for shown, lesson in zip(features, taught, strict=True)
        ]
