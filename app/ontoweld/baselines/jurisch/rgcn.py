"""The featureless RGCN, which learns weights for each node of one graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from ontoweld.baselines.jurisch.graph import Changes, KnowledgeGraph
from ontoweld.baselines.jurisch.plan import Budget
from ontoweld.ontology.arrays import Values

# The paper's settings.
HIDDEN, PENALTY, DROPOUT, LEARNING_RATE = 5, 0.005, 0.05, 0.01


class _Product(torch.autograd.Function):
    """A SciPy matrix times a tensor, which is several times faster than torch's on a CPU."""

    @staticmethod
    def forward(context: Any, matrix: csr_array, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ dense.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, torch.from_numpy(context.matrix.T @ gradient.numpy())


class Network(nn.Module):
    """A message is what one node sends along one relation; keeping its own state is a relation."""

    def __init__(self, graph: KnowledgeGraph, widths: Sequence[int]) -> None:
        super().__init__()
        receivers, relations, senders = graph.both_ways().T
        own = np.arange(graph.size)
        receivers, senders = np.r_[receivers, own], np.r_[senders, own]
        relations = np.r_[relations + 1, np.zeros_like(own)]
        messages, columns = np.unique(relations * graph.size + senders, return_inverse=True)
        inbox = relations * graph.size + receivers
        shares = (1 / np.bincount(inbox)[inbox]).astype(np.float32)
        self.delivery = csr_array((shares, (receivers, columns)))
        self.senders = torch.from_numpy(messages % graph.size)
        self.counts = np.unique(messages // graph.size, return_counts=True)[1].tolist()
        # On one-hot input, the first layer's weights are its messages.
        self.first = nn.Parameter(0.01 * torch.randn(len(messages), widths[0]))
        self.later = nn.ParameterList(
            torch.randn(len(self.counts), one, two) / one**0.5
            for one, two in zip(widths, [*widths[1:], 1], strict=True)
        )
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self) -> Tensor:
        """The logit of every node."""
        states = self._deliver(self.first)
        for weights in self.later:
            states = states.relu()
            if self.training:
                states = states * ((torch.rand_like(states) >= DROPOUT) / (1 - DROPOUT))
            sent = torch.split(states.index_select(0, self.senders), self.counts)
            states = self._deliver(torch.cat(list(map(torch.mm, sent, weights))))
        return states[:, 0] + self.bias

    def _deliver(self, messages: Tensor) -> Tensor:
        states: Tensor = _Product.apply(self.delivery, messages)  # type: ignore[no-untyped-call]
        return states


def predict(method: str, graph: KnowledgeGraph, training: Changes, budget: Budget) -> Values:
    """Train on the whole graph at once, and give the logits of its test changes."""
    torch.manual_seed(budget.seed)
    network = Network(graph, [budget.rgcn_width] * HIDDEN if method == "rgcn" else [HIDDEN])
    nodes, labels = torch.from_numpy(training.nodes), torch.from_numpy(training.labels).float()
    network.bias.data.fill_(labels.mean().logit())
    # The penalty is on the first layer, whose weights belong to single nodes and can memorise them.
    groups: list[dict[str, Any]] = [
        {"params": [network.first], "weight_decay": 2 * PENALTY},
        {"params": [*network.later, network.bias]},
    ]
    optimiser = torch.optim.Adam(groups, LEARNING_RATE, fused=True)
    for _ in range(budget.rgcn_epochs):
        optimiser.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(network()[nodes], labels)
        torch.autograd.backward(loss)
        optimiser.step()
    with torch.no_grad():
        return np.asarray(network.eval()().numpy()[graph.test.nodes])
