"""Fitting one of the ranker's networks to lists of candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ontoweld.matching.models.networks import PairClassifier
from ontoweld.ontology.arrays import Flags, Floats, Ints
from ontoweld.training.fitting import fit

_TERMS_PER_STEP = 192
_EPOCHS = 4
_RATE = 6e-3
_VALIDATION = 0.05
_LEAST_SCALE = 0.1  # or a rare flag would be standardised to a huge value
_MOST_CANDIDATES = 48  # of a term; hardly any has more
_NEVER = -1e4  # the log-odds of padding


class Plan(NamedTuple):
    members: int
    width: int
    steps: int
    decay: float
    """Of the weights. Where it is strong, a network carries over better to other lists."""
    or_none: bool = False
    """Whether "none of these", with log-odds 0, is an outcome beside the candidates."""


@dataclass(frozen=True)
class Examples:
    """Terms' candidates. Term `t` has the rows from `starts[t]` to `starts[t + 1]`."""

    names: Sequence[str]
    features: Floats
    right: Flags
    starts: Ints
    weights: Floats
    """How often each term is drawn, relative to the others."""


def fit_network(title: str, examples: Examples, plan: Plan, seed: int) -> PairClassifier:
    """By the softmax over each term's candidates: all of the right ones count as one outcome."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = PairClassifier(len(examples.names), plan.members, plan.width)
    features, right = torch.from_numpy(examples.features), torch.from_numpy(examples.right)
    network.mean[:], network.scale[:] = features.mean(0), features.std(0).clamp(_LEAST_SCALE)

    starts, sizes = examples.starts[:-1], np.diff(examples.starts)
    answered = np.add.reduceat(examples.right, starts) > 0
    usable = random.permutation(np.flatnonzero(answered | plan.or_none))
    held, taught = np.split(usable, [max(1, int(_VALIDATION * len(usable)))])

    def draw(terms: Ints, steps: int) -> list[Ints]:
        chances = examples.weights[terms] / examples.weights[terms].sum()
        return list(random.choice(terms, (steps, _TERMS_PER_STEP), p=chances))

    def loss(terms: Ints) -> Tensor:
        places = np.arange(min(sizes[terms].max(), _MOST_CANDIDATES))
        real = torch.from_numpy(places < sizes[terms, None])
        rows = torch.from_numpy(starts[terms, None] + places)[real]
        odds = torch.full((plan.members, *real.shape), _NEVER)
        odds[:, real] = network.members(features[rows])
        good = torch.zeros_like(real).masked_scatter(real, right[rows])
        # A term whose right candidates were all cut off costs nothing, unless "none" is an outcome.
        none = torch.full((*odds.shape[:2], 1), 0.0 if plan.or_none else _NEVER)
        odds, good = torch.cat([odds, none], 2), torch.cat([good, ~good.any(1, keepdim=True)], 1)
        costs = odds.logsumexp(2) - odds.masked_fill(~good, _NEVER).logsumexp(2)
        return (costs if plan.or_none else costs * ~good[:, -1]).mean()

    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=plan.decay)
    steps = min(plan.steps // _EPOCHS, len(taught))
    validation = draw(held, 1 + len(held) // _TERMS_PER_STEP)
    fit(
        title,
        network,
        [optimiser],
        lambda: draw(taught, steps),
        loss,
        validation,
        _EPOCHS,
        patience=_EPOCHS,
    )
    return network
