"""The trained CNN and judge, applied to names on the device."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.inference import weights
from ontoweld.inference.modules import fill, to_arrays
from ontoweld.inference.worker import TILE, Worker, in_pieces
from ontoweld.matching.models.networks import DIMENSIONS, CharacterCNN, NameJudge
from ontoweld.matching.names.compounds import pieces
from ontoweld.matching.names.words import Words, spell
from ontoweld.ontology.arrays import Floats, Ints

_NAMES_AT_ONCE = 1 << 16  # one turn on the device, so that other requests are not held up
OWN_SPELLING = 0.3  # what a word's spelling still counts beside its known pieces


@dataclass(frozen=True)
class WordTable:
    """The CNN's vectors of the words that it was trained on, worked out ahead, a byte a number."""

    rows: dict[str, int]
    vectors: NDArray[np.int8]
    scales: NDArray[np.float16]

    @classmethod
    def from_floats(cls, words: Sequence[str], vectors: Floats) -> Self:
        scales = np.maximum(np.abs(vectors).max(1) / 126, 1e-4).astype(np.float16)
        rounded = np.rint(vectors / scales[:, None]).astype(np.int8)
        return cls({word: row for row, word in enumerate(words)}, rounded, scales)

    def find(self, words: Sequence[str]) -> Ints:
        """Each word's row, or -1."""
        return np.fromiter(map(self.rows.get, words, repeat(-1)), np.int64, len(words))

    def look_up(self, words: Sequence[str]) -> Floats:
        """Zeros for a word that is not in the table."""
        return self.at(self.find(words))

    def at(self, rows: Ints) -> Floats:
        """The vectors in these rows; zeros for -1."""
        vectors = self.vectors.take(rows, 0).astype(np.float32)
        vectors *= (self.scales[rows].astype(np.float32) * (rows >= 0))[:, None]
        return vectors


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
        rows = dict(zip(words, range(len(words)), strict=True))
        table = WordTable(rows, arrays["vectors"], arrays["scales"])
        return cls(worker, cnn.to(worker.device), table, judge.to(worker.device))

    def save(self, folder: Path, config: dict[str, Any]) -> None:
        arrays = to_arrays(self.cnn, "cnn.") | to_arrays(self.judge, "judge.")
        arrays["words"] = np.frombuffer("\n".join(self.table.rows).encode(), np.uint8)
        arrays |= {"vectors": self.table.vectors, "scales": self.table.scales}
        weights.save("encoder", folder, arrays, config)

    def words(self, vocabulary: Sequence[str]) -> Floats:
        """A word that the table lacks is read from its spelling and from known words within it."""
        rows = self.table.find(vocabulary)
        vectors, new = self.table.at(rows), np.flatnonzero(rows < 0)
        unknown = [vocabulary[place] for place in new.tolist()]
        for places, characters in spell(unknown):
            vectors[new[places]] = self.worker.map(self.cnn, characters)
        split = [pieces(word, self.table.rows) for word in unknown]
        owners = np.repeat(new, list(map(len, split)))
        vectors[owners] *= OWN_SPELLING
        np.add.at(vectors, owners, self.table.look_up(list(chain.from_iterable(split))))
        return vectors

    def names(self, words: Words, word_vectors: Floats) -> Floats:
        """A unit vector for each name, from the vectors of `words.vocabulary`."""
        vectors = np.empty((len(words.heads), DIMENSIONS), np.float32)

        def encode(piece: slice) -> None:
            starts = words.starts[piece.start : piece.stop + 1]
            ids, heads, own = words.ids[starts[0] : starts[-1]], words.heads[piece], word_vectors
            if len(heads) < len(vectors):  # or each piece would work on the words of all
                used, ids = np.unique(ids, return_inverse=True)
                heads = used.searchsorted(heads)
                own = word_vectors[np.pad(used, (0, -len(used) % TILE))]
            vectors[piece] = self.worker.call(self.cnn.names, own, ids, starts - starts[0], heads)

        in_pieces(encode, len(vectors), _NAMES_AT_ONCE)
        return vectors
