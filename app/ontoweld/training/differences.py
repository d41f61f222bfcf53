"""Training the network that names the difference between two names."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ontoweld.matching.differences.alignment import align
from ontoweld.matching.differences.kinds import SAME_MEANING
from ontoweld.matching.differences.substitutions import Substitutions
from ontoweld.matching.models.differences import DifferenceNetwork, Differences, differing
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.lexicon import Background
from ontoweld.matching.names.encoding import encode_with
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import Ints
from ontoweld.ontology.builder import Builder
from ontoweld.training.fitting import fit
from ontoweld.training.generated_pairs import EDITS, LONGER, generate
from ontoweld.training.name_pairs import NamePair
from ontoweld.training.substitutions import Sightings, in_labelled, subtract, tally

log = logging.getLogger(__name__)

BATCH = 256
EPOCHS = 12  # the validation loss is level from about here
WITHOUT_LEXICON = 0.25  # the share of examples, since `background=false` must work too
_VALIDATING = 9  # every so-manieth domain says how well unseen ones will do

Batch = tuple[list[Tensor], Tensor, Tensor]
"""The network's inputs, the kinds, and whether each kind is exact."""


def without(model: Differences, pairs: Sequence[NamePair]) -> Differences:
    """The model less these pairs' counts, by which it would know their substitutions by heart."""
    return replace(model, substitutions=subtract(model.substitutions, in_labelled(pairs)))


def train_differences(
    labelled: Mapping[str, Sequence[NamePair]],
    look_alikes: Sequence[NamePair],
    public: Sequence[Sightings],
    encoder: Encoder,
    background: Background,
    seed: int,
) -> tuple[Differences, float]:
    """The model, and the share of unseen domains' pairs that it rightly calls the same or not."""
    random, seen = Random(seed), [in_labelled(pairs) for pairs in labelled.values()]
    table, training, validation = tally([*public, *seen]), [], []
    for place, (pairs, own) in enumerate(zip(labelled.values(), seen, strict=True)):
        examples = _Examples(encoder, background, subtract(table, own))
        real = [pair for pair in pairs if not pair.language1]
        if real and place % _VALIDATING == 1:
            validation += examples.batches(real, 0, random)
        elif real:
            made = [pair for _ in range(2) for pair in generate(real, EDITS | LONGER, random)]
            mixed = [*real, *look_alikes[place :: len(labelled)]]
            training += examples.batches([*mixed * 3, *made], WITHOUT_LEXICON, random)
    network = _fit(training, validation, seed)
    with torch.no_grad():
        right = [
            (network(*inputs).softmax(1)[:, SAME_MEANING].sum(1) > 0.5)
            == (kinds <= SAME_MEANING[-1])
            for inputs, kinds, _ in validation
        ]
    log.info("Differences: %.3f right", accuracy := float(torch.cat(right).float().mean()))
    return Differences(encoder.worker, network, table), accuracy


def as_entries(pairs: Sequence[NamePair], encoder: Encoder) -> tuple[Vocabulary, Ints, Ints]:
    """The pairs' names as two ontologies' labels, and the rows of each pair."""
    sides = []
    for end in (1, 2):
        builder = Builder()
        for number, pair in enumerate(pairs):
            builder.entity(f"pair:{number:09}", str(pair[end]))
        sides.append(encode_with(builder.build(), encoder))
    return (
        Vocabulary(sides[0], sides[1]),
        sides[0].entries.starts[:-1],
        sides[1].entries.starts[:-1],
    )


class _Examples:
    def __init__(self, encoder: Encoder, background: Background, table: Substitutions) -> None:
        self._encoder, self._background, self._table = encoder, background, table

    def batches(self, pairs: Sequence[NamePair], plain: float, random: Random) -> list[Batch]:
        """The network's inputs and the kinds; the share `plain` of batches without the lexicon."""
        pairs = random.sample(pairs, len(pairs))
        vocabulary, first, second = as_entries(pairs, self._encoder)
        rows, device = differing(vocabulary, first, second), self._encoder.worker.device
        found = []
        for part in np.array_split(rows, -(-len(rows) // BATCH)):
            knowledge = self._table, self._background.lexicons(random.random() >= plain)
            inputs = align(vocabulary, first[part], second[part], knowledge)
            kinds = torch.tensor([pairs[row].kind for row in part.tolist()], device=device)
            exact = torch.tensor([pairs[row].exact for row in part.tolist()], device=device)
            found.append(([torch.from_numpy(array).to(device) for array in inputs], kinds, exact))
        return found


def _fit(batches: Sequence[Batch], validation: Sequence[Batch], seed: int) -> DifferenceNetwork:
    torch.manual_seed(seed)
    random, (names, words, _, links, *_) = Random(seed), batches[0][0]
    network = DifferenceNetwork(names.shape[1], words.shape[1], links.shape[1]).to(names.device)

    def loss(batch: Batch) -> Tensor:
        """Naming the kind, and once more getting right whether it keeps the meaning."""
        logits, kinds = network(*batch[0]), batch[1]
        same, other = logits.split([len(SAME_MEANING), logits.shape[1] - len(SAME_MEANING)], 1)
        odds, truth = same.logsumexp(1) - other.logsumexp(1), kinds <= SAME_MEANING[-1]
        either = functional.binary_cross_entropy_with_logits(odds, truth.float())
        return (
            functional.cross_entropy(logits, kinds, reduction="none") * batch[2]
        ).mean() + either

    optimiser = torch.optim.AdamW(network.parameters(), 6e-3, weight_decay=0.1, fused=True)
    fit(
        "Differences",
        network,
        [optimiser],
        lambda: random.sample(batches, len(batches)),
        loss,
        validation,
        EPOCHS,
        patience=EPOCHS,
    )
    return network
