"""Eight super-convolution layers and ten dense layers over the characters of a pair."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoweld.baselines.bento.labels import ALPHABET
from ontoweld.baselines.bento.marks import PAIR_LENGTH, Mark

BLOCKS, KERNEL, DENSE_LAYERS = 8, 5, 10
DIMENSIONS = 32 - len(Mark)  # of a character; CPU kernels are quickest on multiples of 16 channels

# A row lies amid blanks: as many as the first two blocks see beyond either end.
_MARGIN, _MARGIN_BLOCKS = 12, 2


class Network(nn.Module):
    def __init__(
        self, filters: int, width: int, length: int = PAIR_LENGTH, dimensions: int = DIMENSIONS
    ) -> None:
        super().__init__()
        self.characters = nn.Parameter(torch.zeros(len(ALPHABET), dimensions))
        # One row high and channels last, which is the layout that CPU kernels are quick on.
        self.convolutions = nn.ModuleList(
            nn.Conv2d(channels, filters, (1, KERNEL), padding=(0, KERNEL // 2))
            for channels in [dimensions + len(Mark), *[filters] * (2 * BLOCKS - 1)]
        )
        sizes = [filters * (length >> BLOCKS), *[width] * DENSE_LAYERS]
        self.dense = nn.ModuleList(map(nn.Linear, sizes, sizes[1:]))
        self.output = nn.Linear(width, 1)

    def forward(self, codes: Tensor) -> Tensor:
        """The logit of each row of `marked` characters."""
        x = self._embed(functional.pad(codes, (_MARGIN, _MARGIN)).long())
        x = x.transpose(1, 2)[:, :, None]
        for block in range(BLOCKS):
            for layer in (2 * block, 2 * block + 1):
                x = self.convolutions[layer](x).relu_()
            x = functional.avg_pool2d(x, (1, 2))
            if block + 1 == _MARGIN_BLOCKS:
                x = x[..., _MARGIN >> _MARGIN_BLOCKS : -_MARGIN >> _MARGIN_BLOCKS]
        x = x.transpose(1, 3).flatten(1)
        for dense in self.dense:
            x = dense(x).relu_()
        logits: Tensor = self.output(x)[:, 0]
        return logits

    def _embed(self, codes: Tensor) -> Tensor:
        """Each character's vector, followed by a 0 or 1 for each mark."""
        marks = torch.arange(1 << len(Mark), device=codes.device)[:, None]
        bits = marks >> torch.arange(len(Mark), device=codes.device) & 1
        table = [self.characters.repeat(len(bits), 1), bits.repeat_interleave(len(ALPHABET), 0)]
        return functional.embedding(codes, torch.cat(table, 1))


class Projected(nn.Module):
    """Makes the characters' vectors from pretrained embeddings, for training."""

    embeddings: Tensor

    def __init__(self, embeddings: Tensor, spread: float = 0.3) -> None:
        super().__init__()
        # Scaled to 0..1, all embeddings lie near 0.5 and every gradient would point the same way.
        centred = embeddings - embeddings[1:].mean(0)
        centred[0] = 0
        self.register_buffer("embeddings", centred / math.sqrt(centred.square().sum(1).mean()))
        self.weight = nn.Parameter(spread * torch.randn(embeddings.shape[1], DIMENSIONS))

    def forward(self, _: Tensor) -> Tensor:
        return self.embeddings @ self.weight


@torch.no_grad()
def initialise(network: Network, noise: float = 0.2) -> None:
    """Start each layer near the identity, so that a signal and its gradient cross all 26."""
    firsts = network.convolutions[0], network.dense[0], network.output
    for layer in (*network.convolutions, *network.dense, network.output):
        assert isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        layer.bias.zero_()
        if layer not in firsts:
            identity = nn.init.dirac_ if isinstance(layer, nn.Conv2d) else nn.init.eye_
            layer.weight.mul_(noise).add_(identity(torch.empty_like(layer.weight)))
    network.output.weight.mul_(0.1)
