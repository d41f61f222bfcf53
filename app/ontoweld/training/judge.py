"""Training the name judge on synonyms and on the look-alikes that the encoder confuses."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from ontoweld.errors import InputError
from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.models.encoder import Encoder, split_bags
from ontoweld.ontology.arrays import Floats, Ints, distinct, find, incidence, members, row_dots
from ontoweld.training.encoder import Examples
from ontoweld.training.fitting import fit
from ontoweld.training.holdout import Holdout

BATCH = 512
LOOK_ALIKES = 4  # for each name: as many as the matcher searches for
SPOILT_SHARE = 0.08  # of examples get a random word; few, so that real synonyms outweigh them
FAINTEST = 0.35  # pairs less alike than this are never candidates


def _pairs(
    examples: Examples, vectors: Floats, encoder: Encoder, random: np.random.Generator
) -> Ints:
    """Rows of two names, whether they are synonyms, and whether the row is for validation."""
    concept_of = np.repeat(np.arange(len(examples.sizes)), examples.sizes)
    count = len(examples.texts)
    row, other = members(examples.starts, concept_of, 40)
    synonyms = distinct(examples.names[row] * count + examples.names[other])
    found = []
    for low, high in zip(examples.bounds, examples.bounds[1:], strict=False):
        rows = np.arange(examples.starts[low], examples.starts[high])
        # Two entries are two concepts only in a real vocabulary, not in a list of pairs.
        if not examples.has_hierarchy(low, high):
            continue
        queries = random.permutation(rows[examples.sizes[concept_of[rows]] > 1])[:40_000]
        if not len(queries):  # a vocabulary without synonyms still has look-alikes
            queries = random.permutation(rows)[:10_000]
        names = examples.names
        near = nearest(
            vectors[names[queries]], vectors[names[rows]], LOOK_ALIKES + 1, encoder.worker
        )
        concepts = concept_of[queries]
        synonym = examples.starts[concepts] + random.integers(examples.sizes[concepts])
        partners = np.column_stack([np.where(near < 0, queries[:, None], rows[near]), synonym])
        found.append((np.repeat(queries, partners.shape[1]), partners.ravel()))
    if not found:
        raise InputError("the corpus has no ontology with a hierarchy")
    rows1, rows2 = (np.concatenate(side) for side in zip(*found, strict=True))
    first, second = examples.names[rows1], examples.names[rows2]
    keys = np.minimum(first, second) * count + np.maximum(first, second)
    keep = np.unique(keys, return_index=True)[1]
    keep = keep[first[keep] != second[keep]]
    keep = keep[row_dots(vectors, first[keep], vectors, second[keep]) > FAINTEST]
    alike = (concept_of[rows1] == concept_of[rows2]) | (find(synonyms, keys) >= 0)
    validating = examples.validating[concept_of[rows1]] | examples.validating[concept_of[rows2]]
    return np.asarray(np.column_stack([first, second, alike, validating])[keep])


def train_judge(
    examples: Examples,
    rejections: Sequence[tuple[str, str]],
    holdout: Holdout,
    encoder: Encoder,
    epochs: int,
    random: np.random.Generator,
) -> float:
    """Fit `encoder.judge`; returns its validation loss. `rejections` are among `examples.texts`."""
    words, device = examples.words, encoder.worker.device
    word_vectors = encoder.words(words.vocabulary)
    pairs = _pairs(examples, encoder.names(words, word_vectors), encoder, random)
    ends = [holdout.ends([text]) for text in examples.texts]
    pairs = pairs[[not holdout.opposed(ends[a], ends[b]) for a, b in pairs[:, :2].tolist()]]
    place = {text: number for number, text in enumerate(examples.texts)}
    rejected = np.array([(place[a], place[b], 0, 0) for a, b in rejections], np.int64)
    pairs = np.concatenate([pairs, rejected.reshape(-1, 4)])
    owners = np.repeat(np.arange(len(examples.texts)), np.diff(words.starts))
    bags = incidence(owners, words.ids, (len(examples.texts), len(word_vectors)))

    common = np.flatnonzero(np.bincount(words.ids) >= min(3, np.bincount(words.ids).max()))

    def loss(batch: Ints) -> torch.Tensor:
        parts = [part @ word_vectors for part in split_bags(bags[batch[:, 0]], bags[batch[:, 1]])]
        truth = batch[:, 2].copy()
        if encoder.judge.training:
            # Few words can be added to a name without changing it. Those are learned from real
            # synonyms; this makes "no" the answer for all the rest.
            spoilt = np.flatnonzero(random.random(len(batch)) < SPOILT_SHARE)
            bare = spoilt[::2]
            parts[0][bare] += parts[1][bare]
            parts[1][bare] = parts[2][bare] = 0
            parts[2][spoilt] += word_vectors[random.choice(common, len(spoilt))]
            truth[spoilt] = 0
        logits = encoder.judge(*(torch.from_numpy(part).to(device) for part in parts))
        return functional.binary_cross_entropy_with_logits(
            logits, torch.from_numpy(truth).to(logits)
        )

    def batches(rows: Ints) -> list[Ints]:
        return np.array_split(random.permutation(rows), -(-len(rows) // BATCH))

    validating = pairs[:, 3] == 1
    validating[0] |= not validating.any()  # a tiny corpus may have drawn none
    return fit(
        "Name judge",
        encoder.judge,
        [torch.optim.AdamW(encoder.judge.parameters(), 2e-3, weight_decay=0.05)],
        lambda: batches(pairs[~validating]),
        loss,
        batches(pairs[validating]),
        epochs,
    )
