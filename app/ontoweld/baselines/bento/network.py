"""Eight super-convolution layers and ten dense layers over the 1,800 characters of a pair."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoweld.baselines.bento.labels import ALPHABET, PAIR_LENGTH

BLOCKS, KERNEL, DENSE_LAYERS = 8, 5, 10
NEGATIVE_WEIGHT = 40.0

# The first two blocks turn each cell of four characters into one position, and look three cells
# to either side for it.
_CELL, _REACH = 4, 3
_ROW = 122


class Network(nn.Module):
    """The first convolution is a table: what each character adds at each place in the window."""

    def __init__(self, filters: int, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(KERNEL, len(ALPHABET), filters))
        self.bias = nn.Parameter(torch.zeros(filters))
        # One row high and channels last, which is the layout that CPU kernels are quick on.
        self.convolutions = nn.ModuleList(
            nn.Conv2d(filters, filters, (1, KERNEL), padding=(0, KERNEL // 2))
            for _ in range(2 * BLOCKS - 1)
        )
        sizes = [filters * (PAIR_LENGTH >> BLOCKS), *[width] * DENSE_LAYERS]
        self.dense = nn.ModuleList(map(nn.Linear, sizes, sizes[1:]))
        self.output = nn.Linear(width, 1)

    def forward(self, codes: Tensor) -> Tensor:
        """The logit of each row of character codes."""
        x = self._skipping_blanks(codes)
        for block in range(2, BLOCKS):
            x = self._block(block, x)
        x = x.flatten(1)
        for layer in self.dense:
            x = layer(x).relu()
        logits: Tensor = self.output(x)[:, 0]
        return logits

    def first_blocks(self, codes: Tensor) -> Tensor:
        """Two blocks on rows of any length, as [rows, positions, filters]."""
        windows = functional.pad(codes, (KERNEL // 2, KERNEL // 2)).long().unfold(1, KERNEL, 1)
        places = windows + len(ALPHABET) * torch.arange(KERNEL, device=codes.device)
        x = functional.embedding_bag(places.flatten(0, 1), self.table.flatten(0, 1), mode="sum")
        x = (x + self.bias).relu().view(*codes.shape, -1)
        return self._block(1, self._block(0, x))

    def _block(self, block: int, x: Tensor) -> Tensor:
        x = x.transpose(1, 2)[:, :, None]
        for layer in range(max(2 * block - 1, 0), 2 * block + 1):
            x = self.convolutions[layer](x).relu()
        x = x[:, :, 0].transpose(1, 2)
        return torch.unflatten(x[:, : x.shape[1] // 2 * 2], 1, (-1, 2)).sum(2) / 2

    def _skipping_blanks(self, codes: Tensor) -> Tensor:
        """`first_blocks` of rows that lie amid blanks, computed only within reach of a character.

        Most of the input is padding, where every cell gives the same vector. The other cells are
        laid end to end; each run of them begins and ends with enough blanks to keep runs apart.
        """
        cells = functional.pad(torch.unflatten(codes, 1, (-1, _CELL)), (0, 0, _REACH, _REACH))
        written = (cells > 0).any(2).float()[:, None]
        near = functional.max_pool1d(written, 2 * _REACH + 1, 1, _REACH)[:, 0] > 0
        kept = cells[near]
        # Rows of one length, which overlap, spare the CPU compiling a kernel for each new length.
        spare = -(len(kept) + _REACH + 1) % _ROW
        line = functional.pad(kept, (0, 0, 2 * _REACH + 1, _REACH + spare))
        rows = line.flatten().unfold(0, (_ROW + 2 * _REACH) * _CELL, _ROW * _CELL)
        packed = self.first_blocks(rows)[:, _REACH:-_REACH].flatten(0, 1)
        places = torch.where(near, near.flatten().cumsum(0).view_as(near) + _REACH, 0)
        return functional.embedding(places[:, _REACH:-_REACH], packed)


class Embedded(nn.Module):
    """Makes the table from character embeddings and a convolution's weights, for training."""

    embeddings: Tensor

    def __init__(self, embeddings: Tensor, filters: int) -> None:
        super().__init__()
        # Measuring from the blank only moves a constant into the bias. Without it, all inputs lie
        # near 0.5 and every gradient points the same way.
        self.register_buffer("embeddings", embeddings - embeddings[0])
        spread = math.sqrt(2 / KERNEL / float(self.embeddings.square().sum(1).mean()))
        self.weight = nn.Parameter(spread * torch.randn(KERNEL, embeddings.shape[1], filters))

    def forward(self, _: Tensor) -> Tensor:
        return self.embeddings @ self.weight


@torch.no_grad()
def initialise(network: Network, noise: float = 0.3) -> None:
    """Start each layer near the identity, so that a signal and its gradient cross all 26."""
    for layer in (*network.convolutions, *network.dense, network.output):
        assert isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        layer.bias.zero_()
        if isinstance(layer, nn.Conv2d):
            layer.weight.mul_(noise).add_(nn.init.dirac_(torch.empty_like(layer.weight)))
        elif layer.in_features == layer.out_features:
            layer.weight.mul_(noise).add_(torch.eye(layer.in_features))
    network.output.weight.mul_(0.1)
    network.output.bias.fill_(-math.log(NEGATIVE_WEIGHT))
