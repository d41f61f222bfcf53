"""Training the pair classifier on the candidates that the real pipeline yields."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from ontoweld.matching.candidates.finding import FAINT
from ontoweld.matching.decide.pairs import as_arrays
from ontoweld.matching.features.feature import Columns, columns
from ontoweld.matching.models.classifier import Classifier, Round, as_matrix
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.networks import PairClassifier
from ontoweld.ontology.arrays import Flags, Floats
from ontoweld.training import answers, near_misses, translations, written
from ontoweld.training.corpus import Task
from ontoweld.training.fitting import fit
from ontoweld.training.languages import tasks as translated
from ontoweld.training.samples import Sample

ROUNDS = 3  # each passes the neighbours' matches on by one link
# Beside 1 for any other, and chosen on tracks left out. The first three span many domains and are
# like users' files; the next two have the cleanest public references.
TRACK_WEIGHTS: dict[str, float] = {near_misses.TRACK: 8, written.TRACK: 6, answers.TRACK: 2}
TRACK_WEIGHTS |= {"largebio": 2, "species": 2, translations.TRACK: 0.4}
TRACK_WEIGHTS |= {translated.CASES: 6, translated.NAMES: 3, translated.LISTS: 2}
# Training plants homonyms, and made-up tasks hold more right rewordings than real ones. Without
# these weights, real tracks left out showed too little confidence in shared names, and too much in
# the rest.
HOMONYM_WEIGHT = 0.5
REWORDING_WEIGHTS = {written.TRACK: 0.6, translations.TRACK: 0.5}
_SMALL_TASK = 20  # pairs; smaller tasks count no less for each
_PAIRED_OFF = 0.85  # of a task's entities
PAIRED_OFF_WEIGHT = 0.25  # benchmarks in which everything has a partner, as in no real task
# What the names say, and how much is matched around them, is hardly blurred: it means the same in
# every track.
SLIGHT_NOISE = 0.1
SHARP = (
    "same_meaning", "identical", "contradiction", "sibling", "reversed", "narrower", "related",
    "topic_added", "before", "share_if_alike", "matched_count", "cousins_matched_low",
    "cousins_matched_high", "alone", "general", "subordinate", "topical", "astray",
)  # fmt: skip
_SELDOM = 8  # times less often; about the share of plainly wrong candidates to the rest
# Both were chosen on tracks left out. Without the noise, which is in standard deviations of each
# feature, the networks learn to tell the tracks apart.
NOISE, DECAY = 0.35, 2.0
BATCH = 512
EPOCHS = 12  # more gained nothing on tracks left out
DRAWN = 250_000  # candidates in an epoch; as good as averaging three runs of 100,000
_MOST_REPEATS = 5  # of each candidate in an epoch, on average; a small corpus needs no more
# With calibrated probabilities, F1 peaks at a threshold of about half its own value.
THRESHOLD = 0.4


def _weights(labelled: Sequence[Sample]) -> Floats:
    """Each candidate's weight, such that a track's right pairs together have the track's weight.

    Within a track a task counts by the root of its size, so that large ones do not drown the rest.
    """
    own = [s.usable / np.sqrt(len(s.task.pairs) + _SMALL_TASK) for s in labelled]
    totals: dict[str, float] = defaultdict(float)
    for sample, weights in zip(labelled, own, strict=True):
        totals[sample.task.track] += weights[sample.right].sum()
    return np.concatenate(
        [
            weights * _priors(sample) * _trust(sample.task) / max(totals[sample.task.track], 1)
            for sample, weights in zip(labelled, own, strict=True)
        ]
    )


def _priors(sample: Sample) -> Floats:
    shared = sample.evidence.candidates.identical > 0
    if_right = np.where(shared, 1, REWORDING_WEIGHTS.get(sample.task.track, 1))
    homonym = shared & ~sample.evidence.features["property"]  # "name" and "date" really abound
    return np.where(sample.right, if_right, np.where(homonym, HOMONYM_WEIGHT, 1))


def _trust(task: Task) -> float:
    if task.track in TRACK_WEIGHTS:
        return TRACK_WEIGHTS[task.track]
    kinds = task.source.kinds[as_arrays(task.pairs)[0]]
    total = max(np.isin(side.kinds, kinds).sum() for side in (task.source, task.target))
    return PAIRED_OFF_WEIGHT if len(task.pairs) > _PAIRED_OFF * total else 1


def _plainly_wrong(sample: Sample) -> Flags:
    """Wrong, with no shared name, and behind a rival or hardly alike."""
    features = sample.evidence.features
    weak = (features["margin_low"] < 0) | (features["same_meaning"] < 0) & (features["fit"] < FAINT)
    return np.asarray(~sample.right & (features["identical"] == 0) & weak)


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

    # Most candidates are plainly wrong. Drawn seldom and counted as often, they leave the
    # probabilities as they are and the time to the rest.
    seldom = np.concatenate([_plainly_wrong(sample) for sample in labelled])
    counts = np.where(seldom, _SELDOM, 1).astype(np.float32)
    weights, times = weights / counts, torch.from_numpy(counts).to(device)

    def draw(among: Flags, count: int) -> list[torch.Tensor]:
        chances = weights * (among if (weights * among).any() else 1)
        rows = random.choice(
            len(chances), min(count, _MOST_REPEATS * len(chances)), p=chances / chances.sum()
        )
        return list(torch.split(torch.from_numpy(rows).to(device), BATCH))

    network = PairClassifier(len(names)).to(device)
    drawn = matrix[torch.cat(draw(~validating, DRAWN))]
    network.mean, network.scale = drawn.mean(0), drawn.std(0).clamp(min=0.1)

    noise = network.scale * network.scale.new_tensor(
        [SLIGHT_NOISE if name.endswith(SHARP) else NOISE for name in names]
    )

    def loss(rows: torch.Tensor) -> torch.Tensor:
        if network.training:
            shown = matrix[rows]
            logits = network.members(shown + noise * torch.randn_like(shown))
        else:
            logits = network(matrix[rows])
        return functional.binary_cross_entropy_with_logits(
            logits, truth[rows].expand_as(logits), times[rows].expand_as(logits)
        )

    optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=DECAY)
    fit(
        "Classifier",
        network,
        [optimiser],
        lambda: draw(~validating, DRAWN),
        loss,
        draw(validating, DRAWN),
        EPOCHS,
        patience=EPOCHS,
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
