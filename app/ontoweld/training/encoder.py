"""Training the character CNN: contrastively on synonyms, and towards a teacher's word vectors."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoweld.matching.models.encoder import WordTable
from ontoweld.matching.models.networks import DIMENSIONS, CharacterCNN
from ontoweld.matching.names.words import Words, spell
from ontoweld.ontology.arrays import Floats, Ints, number, starts_of, unit
from ontoweld.training.fitting import fit
from ontoweld.training.thesaurus import Thesaurus

TABLE_WORDS = 120_000  # 17 MB, which leaves room for the other models
BATCH = 512
TEMPERATURE = 0.07  # the usual one for contrastive learning on unit vectors
FORGETTING = 0.1  # the share of words left to their spelling, as new words will be
TEACHER_WEIGHT = 2.0  # brings its loss to about the size of the contrastive one
TEACHER_WORDS_PER_BATCH = 400  # so that each of its words comes up a few times in an epoch
VALIDATION_SHARE = 0.02  # thousands of concepts, which is enough to stop by


class Examples:
    """The thesauri's concepts in one numbering, with names as numbers too."""

    def __init__(self, thesauri: Sequence[Thesaurus], random: np.random.Generator) -> None:
        concepts = [names for thesaurus in thesauri for names in thesaurus.concepts]
        self.texts, self.names = number(chain.from_iterable(concepts))
        self.words = Words.from_names(self.texts)
        self.sizes = np.array([len(names) for names in concepts])
        self.starts = starts_of(self.sizes)
        self.bounds = starts_of(np.array([len(thesaurus.concepts) for thesaurus in thesauri]))
        self.validating = random.random(len(concepts)) < VALIDATION_SHARE
        self.validating[np.flatnonzero(self.sizes > 1)[:1]] = True
        self._random = random
        self._parents = [
            [first + parent for parent in parents]
            for first, thesaurus in zip(self.bounds.tolist(), thesauri, strict=False)
            for parents in thesaurus.parents
        ]
        self._children: dict[int, list[int]] = defaultdict(list)
        for concept, parents in enumerate(self._parents):
            for parent in parents:
                self._children[parent].append(concept)

    def has_hierarchy(self, low: int, high: int) -> bool:
        return any(self._parents[low:high])

    def batches(self, validating: bool = False) -> list[Ints]:
        """Rows of a name, a synonym and a relative's name. A batch stays within one thesaurus."""
        usable = np.flatnonzero((self.sizes > 1) & (self.validating == validating))
        usable = np.concatenate([usable, usable[self.sizes[usable] > 3]])
        batches = []
        for low, high in zip(self.bounds, self.bounds[1:], strict=False):
            concepts = self._random.permutation(usable[(low <= usable) & (usable < high)])
            if len(concepts):
                batches += np.array_split(self._triples(concepts), -(-len(concepts) // BATCH))
        return [batches[place] for place in self._random.permutation(len(batches))]

    def _triples(self, concepts: Ints) -> Ints:
        sizes, draw = self.sizes[concepts], self._random.integers
        first = draw(sizes) * draw(2, size=len(concepts))  # the label, at least half the time
        second = (first + draw(1, sizes)) % sizes
        relatives = np.array([self._relative(concept) for concept in concepts.tolist()])
        relatives = np.where(self.sizes[relatives] > 0, relatives, concepts)
        third = self.starts[relatives] + draw(self.sizes[relatives])
        starts = self.starts[concepts]
        names = self.names[np.stack([starts + first, starts + second, third], 1)]
        return np.column_stack([names, concepts, relatives])

    def _relative(self, concept: int) -> int:
        """A sibling mostly, else a parent or child; the concept itself if it has none."""
        chance, first, second = self._random.random(3)
        near = self._parents[concept] if chance < 0.85 else self._children.get(concept)
        if not near:
            return concept
        relative = near[int(first * len(near))]
        if chance < 0.6:
            siblings = self._children[relative]
            sibling = siblings[int(second * len(siblings))]
            return relative if sibling == concept else sibling
        return relative


def principal_components(vectors: Floats) -> Floats:
    """The teacher's vectors in our dimensions, half whitened so that no direction dominates."""
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25)


@dataclass
class _Student:
    examples: Examples
    rows: dict[str, int]
    taught: Tensor
    """The teacher's vectors for the table's rows from 1 on, as far as it has any."""
    cnn: CharacterCNN
    table: nn.Embedding
    random: np.random.Generator

    def __post_init__(self) -> None:
        self._taught_words = list(self.rows)[: len(self.taught)]

    def _tensor(self, array: Ints | Sequence[int]) -> Tensor:
        return torch.as_tensor(array, device=self.taught.device)

    def loss(self, batch: Ints) -> Tensor:
        words = self.examples.words.take(batch[:, :3].T.ravel())
        vocabulary = list(words.vocabulary)
        if self.cnn.training and self._taught_words:
            drawn = self.random.integers(len(self._taught_words), size=TEACHER_WORDS_PER_BATCH)
            vocabulary += [self._taught_words[place] for place in drawn.tolist()]
        rows = self._tensor([self.rows.get(word, 0) for word in vocabulary])
        kept = torch.rand(len(rows), device=rows.device) >= FORGETTING * self.cnn.training
        remembered = self.table(rows * kept)
        buckets = [(self._tensor(at), self._tensor(text)) for at, text in spell(vocabulary)]
        vectors = torch.cat([self.cnn(text, remembered[at]) for at, text in buckets])
        vectors = vectors[torch.cat([at for at, _ in buckets]).argsort()]
        names = self.cnn.names(vectors, *map(self._tensor, (words.ids, words.starts, words.heads)))
        loss = self._contrast(names, self._tensor(batch))
        if self.cnn.training and (known := (rows > 0) & (rows <= len(self.taught))).any():
            agreement = functional.cosine_similarity(vectors[known], self.taught[rows[known] - 1])
            loss = loss + TEACHER_WEIGHT * (1 - agreement).mean()
        return loss

    @staticmethod
    def _contrast(vectors: Tensor, batch: Tensor) -> Tensor:
        """Each name has to pick its synonym from the batch's synonyms and relatives."""
        first, second, third = vectors.chunk(3)
        own = torch.arange(len(batch), device=batch.device)
        same_concept = batch[:, 3:4] == batch[:, 3:].T.flatten()
        loss = vectors.new_zeros(())
        for query, answer, column in ((first, second, 1), (second, first, 0)):
            offered = batch[:, [column, 2]].T.flatten()
            also_right = same_concept | (batch[:, :1] == offered) | (batch[:, 1:2] == offered)
            also_right[own, own] = False
            logits = query @ torch.cat([answer, third]).T / TEMPERATURE
            loss = loss + functional.cross_entropy(logits.masked_fill(also_right, -1e4), own) / 2
        return loss


@torch.no_grad()
def tabulate(cnn: CharacterCNN, words: Sequence[str], offsets: Tensor) -> WordTable:
    vectors = np.empty((len(words), DIMENSIONS), np.float32)
    for places, characters in spell(words):
        for start in range(0, len(places), 1024):
            piece = places[start : start + 1024]
            spelled = torch.from_numpy(characters[start : start + 1024]).to(offsets.device)
            vectors[piece] = cnn(spelled, offsets[piece.tolist()]).cpu().numpy()
    return WordTable.from_floats(words, vectors)


def train_cnn(
    examples: Examples,
    teacher: Mapping[str, Floats],
    epochs: int,
    device: torch.device,
    random: np.random.Generator,
    checkpoint: Callable[[CharacterCNN, WordTable], None],
) -> tuple[CharacterCNN, WordTable, float]:
    """The network, its word table and its validation loss."""
    counts = np.bincount(examples.words.ids)
    frequent = (examples.words.vocabulary[w] for w in np.argsort(-counts, kind="stable").tolist())
    chosen = list(dict.fromkeys(chain(teacher, frequent)))[:TABLE_WORDS]
    rows = {word: row for row, word in enumerate(chosen, 1)}
    taught = torch.zeros(0, DIMENSIONS)
    if teacher:
        taught = torch.from_numpy(principal_components(np.stack(list(teacher.values()))))
    start = torch.zeros(len(rows) + 1, DIMENSIONS + 1)
    start[1 : len(taught) + 1, :-1] = 4 * taught
    table = nn.Embedding(len(start), DIMENSIONS + 1, padding_idx=0, sparse=True, _weight=start).to(
        device
    )
    cnn = CharacterCNN().to(device)

    def frozen_table() -> WordTable:
        return tabulate(cnn, chosen, table.weight[1:])

    measured = fit(
        "Character CNN",
        nn.ModuleList([cnn, table]),
        [
            torch.optim.AdamW(cnn.parameters(), 3e-3, weight_decay=0.02),
            torch.optim.SparseAdam(table.parameters(), 0.02),
        ],
        examples.batches,
        _Student(examples, rows, taught.to(device), cnn, table, random).loss,
        examples.batches(validating=True),
        epochs,
        lambda: checkpoint(cnn, frozen_table()),
    )
    return cnn, frozen_table(), measured
