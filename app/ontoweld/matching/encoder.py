"""The trained CNN and judge, applied to names on the device."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.inference import weights
from ontoweld.inference.modules import fill, to_arrays
from ontoweld.inference.worker import Worker
from ontoweld.matching.arrays import Floats, number
from ontoweld.matching.compounds import pieces
from ontoweld.matching.networks import DIMENSIONS, CharacterCNN, NameJudge
from ontoweld.matching.words import Words, spell

OWN_SPELLING = 0.3  # what a word's spelling still counts beside its known pieces


@dataclass(frozen=True)
class WordTable:
    """What the CNN has learned about common words beyond their spelling, at a byte a number."""

    rows: dict[str, int]
    """Each word's row. Row 0 is zeros and stands for every other word."""
    offsets: NDArray[np.int8]
    scales: NDArray[np.float16]

    @classmethod
    def from_floats(cls, rows: dict[str, int], offsets: Floats) -> Self:
        scales = np.maximum(np.abs(offsets).max(1) / 126, 1e-4).astype(np.float16)
        return cls(rows, np.rint(offsets / scales[:, None]).astype(np.int8), scales)

    def look_up(self, words: Sequence[str]) -> Floats:
        rows = [self.rows.get(word, 0) for word in words]
        return self.offsets[rows] * self.scales[rows, None].astype(np.float32)


def split_bags(bags1: csr_array, bags2: csr_array) -> tuple[csr_array, csr_array, csr_array]:
    """Row by row, the shared words and each side's own. The judge reads their summed vectors."""
    shared = bags1.multiply(bags2)
    return shared, bags1 - shared, bags2 - shared


@dataclass(frozen=True)
class Encoder:
    worker: Worker
    cnn: CharacterCNN
    table: WordTable
    judge: NameJudge

    @classmethod
    def load(cls, worker: Worker, folder: Path | None = None) -> Self:
        arrays, _ = weights.load("encoder", folder)
        cnn, judge = CharacterCNN(), NameJudge()
        fill(cnn, arrays, "cnn.")
        fill(judge, arrays, "judge.")
        words = arrays["words"].tobytes().decode().split("\n")
        rows = dict(zip(words, range(1, len(words) + 1), strict=True))
        table = WordTable(rows, arrays["offsets"], arrays["scales"])
        return cls(worker, cnn.to(worker.device), table, judge.to(worker.device))

    def save(self, folder: Path, config: dict[str, Any]) -> None:
        arrays = to_arrays(self.cnn, "cnn.") | to_arrays(self.judge, "judge.")
        arrays["words"] = np.frombuffer("\n".join(self.table.rows).encode(), np.uint8)
        arrays |= {"offsets": self.table.offsets, "scales": self.table.scales}
        weights.save("encoder", folder, arrays, config)

    def words(self, vocabulary: Sequence[str]) -> Floats:
        """A word that the table lacks is read from its spelling and from known words within it."""
        known = self.table.rows
        owners, parts = [], []
        for place, word in enumerate(vocabulary):
            if word not in known:
                for part in pieces(word, known):
                    owners.append(place)
                    parts.append(part)
        more, places = number(parts)
        found = self._spelled([*vocabulary, *more])
        vectors = found[: len(vocabulary)]
        vectors[owners] *= OWN_SPELLING
        np.add.at(vectors, owners, found[len(vocabulary) + places])
        return vectors

    def _spelled(self, vocabulary: Sequence[str]) -> Floats:
        vectors = np.empty((len(vocabulary), DIMENSIONS), np.float32)
        remembered = self.table.look_up(vocabulary)
        for places, characters in spell(vocabulary):
            vectors[places] = self.worker.map(self.cnn, characters, remembered[places])
        return vectors

    def names(self, words: Words, word_vectors: Floats) -> Floats:
        if not len(words.heads):
            return np.empty((0, DIMENSIONS), np.float32)
        return self.worker.call(self.cnn.names, word_vectors, words.ids, words.starts, words.heads)
