"""The matcher's three networks: the character CNN, the name judge and the pair classifier."""

import torch
from torch import Tensor, nn
from torch.nn import functional

DIMENSIONS = 128


class _Convolution(nn.Linear):
    """A convolution three characters wide, over [word, position, channel].

    As one matrix product it needs no kernel compiled for each new batch shape, and a word's result
    does not depend on its batch.
    """

    def __init__(self, channels: int, filters: int) -> None:
        super().__init__(3 * channels, filters)

    def forward(self, input: Tensor) -> Tensor:
        padded = functional.pad(input, (0, 0, 1, 1))
        windows = torch.cat([padded[:, :-2], input, padded[:, 2:]], 2)
        return super().forward(windows).relu_()


class CharacterCNN(nn.Module):
    """Two blocks of convolution, ReLU, convolution, ReLU and pooling over each word's characters.

    A word's length as a vector is its weight in a name, so "of" can count for little.
    """

    def __init__(self) -> None:
        super().__init__()
        self.characters = nn.Embedding(256, 24, padding_idx=0)
        self.fine = nn.Sequential(_Convolution(24, 64), _Convolution(64, 64))
        self.coarse = nn.Sequential(_Convolution(64, 96), _Convolution(96, 96))
        self.output = nn.Linear(96, DIMENSIONS + 1)
        self.head = nn.Linear(DIMENSIONS, DIMENSIONS, bias=False)
        nn.init.zeros_(self.head.weight)

    def forward(self, characters: Tensor, remembered: Tensor | float = 0) -> Tensor:
        """Word vectors. `remembered` is what training has learned of a word beyond its spelling."""
        fine = self.fine(self.characters(characters.int()))
        coarse = self.coarse((fine[:, ::2] + fine[:, 1::2]) / 2)
        pooled = (coarse * (characters[:, ::2, None] != 0)).sum(1) / 4
        word = self.output(pooled) + remembered
        return functional.normalize(word[:, :-1]) * functional.softplus(word[:, -1:] + 1)

    def names(self, words: Tensor, ids: Tensor, starts: Tensor, heads: Tensor) -> Tensor:
        """Unit vectors of names: the sum of their words, and a term for which word is the head."""
        sums = functional.embedding_bag(ids, words, starts, mode="sum", include_last_offset=True)
        return functional.normalize(sums + functional.embedding(heads, self.head(words)))


class NameJudge(nn.Module):
    """Are two names synonyms, given the words that they share and those that only one has?

    A cosine is high for "left lung" and "lung" as it is for "pituitary gland" and "pituitary".
    This looks at the difference itself. It is symmetric by construction.
    """

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(4 * DIMENSIONS + 5, 192),
            nn.ReLU(inplace=True),
            nn.Dropout(0.1),
            nn.Linear(192, 64),
            nn.ReLU(),
            nn.Linear(64, 1),
        )

    def forward(self, shared: Tensor, only1: Tensor, only2: Tensor) -> Tensor:
        common, size1, size2 = (part.norm(dim=1, keepdim=True) for part in (shared, only1, only2))
        unit1, unit2 = only1 / (size1 + 1e-6), only2 / (size2 + 1e-6)
        whole = functional.cosine_similarity(shared + only1, shared + only2)[:, None]
        product = unit1 * unit2
        parts = [
            4 * shared / (common + 1e-6),
            4 * (unit1 + unit2),
            4 * (unit1 - unit2).abs(),
            32 * product,
            4 * product.sum(1, keepdim=True),
            4 * whole,
            common,
            torch.minimum(size1, size2),
            torch.maximum(size1, size2),
        ]
        return torch.as_tensor(self.layers(torch.cat(parts, 1))[:, 0])


class PairClassifier(nn.Module):
    """Small MLPs, run as one and averaged, from a candidate's features to its log-odds."""

    mean: Tensor
    scale: Tensor

    def __init__(self, features: int, members: int = 4, width: int = 48) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.first = nn.Linear(features, members * width)
        self.second = nn.Parameter(torch.randn(members, width, width // 2) * width**-0.5)
        self.last = nn.Parameter(torch.randn(members, 1, width // 2) * width**-0.5)
        self.direct = nn.Linear(features, members)

    def members(self, features: Tensor) -> Tensor:
        """Each member's log-odds, as [member, candidate]."""
        # Clamping keeps an input unlike any in training from being extrapolated.
        standard = (features - self.mean).div_(self.scale).clamp_(-6, 6)
        hidden = self.first(standard).relu_().unflatten(1, (len(self.second), -1)).transpose(0, 1)
        deep = (torch.bmm(hidden, self.second).relu_() * self.last).sum(2)
        # As a matrix product this narrow, it would round differently in batches of other sizes.
        direct = (standard * self.direct.weight[:, None]).sum(2) + self.direct.bias[:, None]
        return deep + direct

    def forward(self, features: Tensor) -> Tensor:
        return self.members(features).T.contiguous().mean(1)
