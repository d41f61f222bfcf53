"""The inductive relational graph convolutional network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoweld.evolution.graph import RELATIONS

_PRIOR_LOGIT = -4.0  # a release touches about one entity in fifty
_RELATION_SCALE = 0.1  # small, so that a relation that training never meets passes on little


class RelationalConvolution(nn.Module):
    """`W0 h_i + sum over r, j of W_r h_j / c_ir`, for the first `size` nodes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, width)
        start = torch.randn(len(RELATIONS), width, width) * _RELATION_SCALE / width**0.5
        self.relations = nn.Parameter(start)

    def forward(
        self, states: Tensor, size: int, counts: Sequence[int], edges: Sequence[Tensor]
    ) -> Tensor:
        receivers, senders, weights = edges
        sent = (states.index_select(0, senders) * weights[:, None]).split(list(counts))  # type: ignore[no-untyped-call]
        messages = torch.cat([part @ w for part, w in zip(sent, self.relations, strict=True)])
        own: Tensor = self.own(states[:size])
        return own.index_add(0, receivers, messages)


class ChangeNetwork(nn.Module):
    """Says of each node whether it is touched: an end of a correspondence that gets edited.

    A change matters if anything in its family is touched, so its logit is the noisy-OR of the
    family's, plus a learnt correction, since relatives are not independent. Without `pooling`, the
    node's own logit stands in for the noisy-OR.
    """

    used: Tensor
    """1 for each feature, or 0 for one that training switched off."""

    def __init__(
        self, features: int, width: int, layers: int, pooling: bool, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.pooling = pooling
        self.register_buffer("used", torch.ones(features))
        self.embed = nn.Linear(features, width)
        self.convolutions = nn.ModuleList(RelationalConvolution(width) for _ in range(layers))
        self.dropout = nn.Dropout(dropout)
        self.direct = nn.Linear(features, 1)
        self.touched = _head(width, width)
        self.correction = _head(width + 1, width)
        nn.init.zeros_(self.direct.weight)
        nn.init.constant_(self.direct.bias, _PRIOR_LOGIT)

    def forward(
        self,
        features: Tensor,
        sizes: Tensor,
        counts: Tensor,
        receivers: Tensor,
        senders: Tensor,
        weights: Tensor,
        centres: Tensor,
        owners: Tensor,
        members: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """From a `Neighbourhood`: the centres' logits, and each output node's of being touched."""
        features = features * self.used
        states = functional.relu(self.embed(features))
        start = 0
        for convolution, size, count in zip(
            self.convolutions, sizes[1:].tolist(), counts.tolist(), strict=True
        ):
            stop = start + sum(count)
            edges = [column[start:stop] for column in (receivers, senders, weights)]
            states = states[:size] + self.dropout(convolution(states, size, count, edges).relu())
            start = stop
        states = self.dropout(states)
        touched = (self.touched(states) + self.direct(features[: len(states)])).squeeze(1)
        logits = (
            _noisy_or(touched, owners, members, len(centres)) if self.pooling else touched[centres]
        )
        evidence = torch.cat([states[centres], logits[:, None] / -_PRIOR_LOGIT], dim=1)
        return logits + self.correction(evidence).squeeze(1), touched


def _head(inputs: int, width: int) -> nn.Sequential:
    last = nn.Linear(width, 1, bias=False)
    nn.init.zeros_(last.weight)
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), last)


def _noisy_or(logits: Tensor, owners: Tensor, members: Tensor, size: int) -> Tensor:
    """The logit of `1 - product(1 - p)` over each owner's members."""
    hazards = functional.softplus(logits).index_select(0, members)
    hazard = logits.new_zeros(size).index_add(0, owners, hazards).clamp_min(1e-12)
    return hazard + torch.log(-torch.expm1(-hazard))
