"""Training one network on whole steps, and measuring it on later ones."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ontoweld.evolution.features import CONTEXT
from ontoweld.evolution.graph import Neighbourhood
from ontoweld.evolution.metrics import measure
from ontoweld.evolution.network import ChangeNetwork
from ontoweld.ontology.arrays import Values
from ontoweld.training.changes.batches import draw
from ontoweld.training.changes.config import Config
from ontoweld.training.changes.examples import Example

_LEAST_UPDATES = 8  # in an epoch, so that a short history gets as far as a long one
_ENOUGH_POSITIVES = 50  # with fewer, a step's average precision is mostly chance and counts less
_MAX_GRADIENT_NORM = 1.0  # the customary bound; one unusual step must not undo the others


class Validation:
    """Steps that are only ever measured."""

    def __init__(self, examples: Sequence[Example], layers: int, device: torch.device) -> None:
        self.labels = [example.labels for example in examples]
        self.weights = np.array([min(each.sum() / _ENOUGH_POSITIVES, 1) for each in self.labels])
        self._inputs = [_on(device, e.graph.around(e.changes, layers)[0]) for e in examples]

    def logits(self, network: ChangeNetwork) -> list[Values]:
        with torch.no_grad():
            return [network(*inputs)[0].cpu().numpy() for inputs in self._inputs]

    def quality(self, network: ChangeNetwork) -> tuple[float, float]:
        """Mean average precision, then, to break ties, the log-likelihood."""
        steps = list(zip(self.logits(network), self.labels, strict=True))
        precision = [measure(logits, labels, 0).average_precision or 0 for logits, labels in steps]
        loss = [np.logaddexp(0, np.where(y, -logits, logits)).mean() for logits, y in steps]
        mean = float(self.weights @ precision / (self.weights.sum() or 1))
        return round(mean, 4), -float(np.mean(loss))


def epochs(
    start: ChangeNetwork,
    examples: Sequence[Example],
    config: Config,
    seed: int,
    generated: Sequence[Example] = (),
) -> Iterator[ChangeNetwork]:
    """Train a copy of `start` without end; after each epoch, yield the average of its weights.

    Each epoch also draws some of the `generated` steps, lest the few real ones be learnt by heart.
    """
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    network, average = deepcopy(start).train(), deepcopy(start).eval()
    optimiser = torch.optim.AdamW(
        network.parameters(), config.learning_rate, weight_decay=config.weight_decay
    )
    steps = [*examples, *generated]
    weights = np.array([len(step.changes) for step in steps]) ** config.size_exponent
    weights /= weights[: len(examples)].mean() * config.steps_per_update
    rounds = -(-_LEAST_UPDATES * config.steps_per_update // len(examples))
    while True:
        drawn = len(examples) + random.permutation(len(generated))[: config.replayed]
        order = random.permutation(np.r_[np.tile(np.arange(len(examples)), rounds), drawn])
        for chosen in np.array_split(order, len(order) // config.steps_per_update):
            optimiser.zero_grad()
            for i in chosen:
                torch.autograd.backward(weights[i] * _loss(network, steps[i], config, random))
            torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
            optimiser.step()
            for mean, value in zip(average.parameters(), network.parameters(), strict=True):
                mean.data.lerp_(value.data, 1 - config.averaging)
        yield average


def pretrained(
    start: ChangeNetwork, generated: Sequence[Example], config: Config, seed: int
) -> ChangeNetwork:
    """A copy of `start` that has learnt from the generated releases alone."""
    config = config.model_copy(update={"learning_rate": config.pretraining_rate})
    *_, network = islice(epochs(start, generated, config, seed), config.pretraining_epochs)
    return network


def stop_early(
    start: ChangeNetwork,
    trained: Iterator[ChangeNetwork],
    validation: Validation,
    patience: int,
    on_best: Callable[[ChangeNetwork], None],
) -> tuple[ChangeNetwork, int]:
    """The best network and its epoch, which is 0 if training never improves on `start`.

    Without `patience`, the last one counts as the best.
    """
    best, best_epoch, best_quality = start, 0, validation.quality(start.eval())
    for epoch, network in enumerate(trained, 1):
        if not patience:
            best, best_epoch = network, epoch
            on_best(best)
        elif (quality := validation.quality(network)) > best_quality:
            best, best_epoch, best_quality = deepcopy(network), epoch, quality
            on_best(best)
        elif epoch - best_epoch >= patience:
            break
    return best, best_epoch


def _loss(
    network: ChangeNetwork, example: Example, config: Config, random: np.random.Generator
) -> Tensor:
    graph, labels, device = example.graph, example.labels, network.used.device
    rows, positive_weight, shift = draw(labels, config.balance, config.batch_size, random)
    neighbourhood, outputs = graph.around(example.changes[rows], len(network.convolutions))
    context = np.array([name.startswith(CONTEXT) for name in graph.feature_names])
    noise = context * random.normal(0, config.context_noise, len(context))
    neighbourhood.features[:] += noise.astype(np.float32)
    logits, touched = network(*_on(device, neighbourhood))

    wanted = torch.from_numpy(labels[rows]).to(logits)
    weight = 1 + wanted * (positive_weight - 1)
    loss = cross_entropy(logits + shift, wanted, weight / weight.mean())
    wanted = torch.from_numpy(example.touched[outputs]).to(logits)
    return loss + config.touched_weight * cross_entropy(touched, wanted)


def _on(device: torch.device, neighbourhood: Neighbourhood) -> list[Tensor]:
    return [torch.from_numpy(array).to(device) for array in neighbourhood]
