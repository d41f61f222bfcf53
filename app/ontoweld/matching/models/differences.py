"""The trained network that says what kind of difference lies between two names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor, nn

from ontoweld.inference import weights
from ontoweld.inference.modules import fill, to_arrays
from ontoweld.inference.worker import Worker, in_pieces
from ontoweld.matching.differences.alignment import align
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.differences.substitutions import Substitutions
from ontoweld.matching.differences.writing import symbol_recased
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import Floats, Ints

_LINK, _WORD, _NAME = 16, 32, 96  # the widths of the three levels
_PAIRS_AT_ONCE = 8192  # one turn on the device


class DifferenceNetwork(nn.Module):
    """From a `WordAlignment` to the logit of each `Difference`.

    Each left-over word takes what its best links say about it, and each name pools its words. The
    two names are then combined so that their order does not matter.
    """

    def __init__(self, names: int, words: int, links: int) -> None:
        super().__init__()
        self.shape = names, words, links
        relu = nn.ReLU(inplace=True)
        self.link = nn.Sequential(nn.Linear(links, 48), relu, nn.Linear(48, _LINK), relu)
        self.word = nn.Sequential(nn.Linear(words + _LINK, 48), relu, nn.Linear(48, _WORD), relu)
        self.name = nn.Sequential(
            nn.Linear(names + 2 * _WORD, _NAME),
            relu,
            nn.Dropout(0.1),
            nn.Linear(_NAME, _NAME // 2),
            relu,
            nn.Linear(_NAME // 2, len(Difference)),
        )

    def forward(
        self,
        names: Tensor,
        words: Tensor,
        owners: Tensor,
        links: Tensor,
        linked_words: Tensor,
        linked_links: Tensor,
    ) -> Tensor:
        best = _pool(self.link(links).index_select(0, linked_links), linked_words, len(words))
        pooled = _pool(self.word(torch.cat([words, best], 1)), owners, 2 * len(names))
        first, second = pooled[::2], pooled[1::2]
        both = [names, torch.minimum(first, second), torch.maximum(first, second)]
        return torch.as_tensor(self.name(torch.cat(both, 1)))


def _pool(rows: Tensor, groups: Tensor, size: int) -> Tensor:
    """The largest value of each column within each group; 0 for an empty one."""
    index = groups[:, None].expand_as(rows)
    return rows.new_zeros(size, rows.shape[1]).scatter_reduce(0, index, rows, "amax")


@dataclass(frozen=True)
class Differences:
    worker: Worker
    network: DifferenceNetwork
    substitutions: Substitutions

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        arrays, config = weights.load("differences", folder)
        network = DifferenceNetwork(*config["shape"])
        fill(network, arrays, "network.")
        substitutions = Substitutions(arrays["keys"], arrays["counts"])
        return cls(worker, network.to(worker.device), substitutions)

    def save(self, folder: Path, config: dict[str, Any]) -> None:
        arrays = to_arrays(self.network, "network.") | vars(self.substitutions)
        weights.save("differences", folder, arrays, config | {"shape": self.network.shape})

    def __call__(
        self,
        vocabulary: Vocabulary,
        entries1: Ints,
        entries2: Ints,
        lexicons: Sequence[Sequence[Lexicon]],
    ) -> Floats:
        """For parallel rows of both sides' entries, the probability of each `Difference`."""
        found = no_differences(len(entries1))
        rows = differing(vocabulary, entries1, entries2)

        def classify(piece: slice) -> None:
            part = rows[piece]
            knowledge = self.substitutions, lexicons
            alignment = align(vocabulary, entries1[part], entries2[part], knowledge)
            found[part] = softmax(self.worker.call(self.network, *alignment), axis=1)

        in_pieces(classify, len(rows), _PAIRS_AT_ONCE)
        return found


def no_differences(count: int) -> Floats:
    """The probabilities of so many pairs of names that are the same, or are not compared."""
    found = np.zeros((count, len(Difference)), np.float32)
    found[:, Difference.NONE] = 1
    return found


def differing(vocabulary: Vocabulary, entries1: Ints, entries2: Ints) -> Ints:
    """The rows whose names differ once normalised, or in capitals that may be a symbol's."""
    first, second = (side.entries for side in vocabulary.sides)
    differ = vocabulary.sides[0].spellings[entries1] != vocabulary.sides[1].spellings[entries2]
    rows1, rows2 = entries1[~differ], entries2[~differ]
    columns = rows1, rows2, first.name[rows1], second.name[rows2]
    differ[~differ] = [
        first.texts[name1] != second.texts[name2]
        or symbol_recased(first.written[row1], second.written[row2])
        for row1, row2, name1, name2 in zip(*(c.tolist() for c in columns), strict=True)
    ]
    return np.flatnonzero(differ)
