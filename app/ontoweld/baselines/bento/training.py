"""`ontoweld train bento`: several seeds, of which the best on a test split is kept."""

import io
import json
import logging
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils import parametrize

from ontoweld.baselines.bento.card import model_card
from ontoweld.baselines.bento.examples import TEST, TRAINING, VALIDATION, Examples, collect
from ontoweld.baselines.bento.labels import ALPHABET, Pairs
from ontoweld.baselines.bento.marks import PAIR_LENGTH, marked
from ontoweld.baselines.bento.model import MODEL_NAME
from ontoweld.baselines.bento.network import Network, Projected, initialise
from ontoweld.baselines.bento.tasks import SYNONYMS
from ontoweld.errors import InputError
from ontoweld.evolution.metrics import measure
from ontoweld.inference import weights
from ontoweld.inference.modules import to_arrays
from ontoweld.ontology.arrays import Ints
from ontoweld.training.changes.work import kept
from ontoweld.training.corpus import Corpus
from ontoweld.training.fitting import fit

log = logging.getLogger(__name__)

EMBEDDINGS = "corpus/glove.840B.300d-char.txt"
NEGATIVE_WEIGHT = 1.5  # puts the validation tasks' best F1 near a probability of 0.5

# How often a pair is drawn, beside a right pair of a real task. Nineteen in twenty candidates are
# wrong, and most of them plainly so; these shares make about a fifth of a batch right.
_WRONG, _NOT_NEAREST, _HAS_IDENTICAL_PARTNER = 0.3, 1 / 3, 0.03
_SYNONYM = 0.4  # there are three times as many, and they are less like a real task's pairs
_DRAWS = 4  # in an epoch, for each right pair


@dataclass(frozen=True)
class Recipe:
    seeds: int
    epochs: int
    filters: int
    learning_rate: float
    positives: int
    width: int = 128
    batch_size: int = 128


class Batches:
    """Examples in both orders: a row past the last example stands for an earlier one, swapped."""

    def __init__(self, examples: Examples, device: torch.device) -> None:
        self.examples, self.device = examples, device
        has_partner, nearest = examples.pairs.findings.max(1).T
        self._chances = (
            np.where(examples.right, 1, _WRONG * np.where(nearest, 1, _NOT_NEAREST))
            * np.where(has_partner, _HAS_IDENTICAL_PARTNER, 1)
            * np.where([origin == SYNONYMS for origin in examples.origin], _SYNONYM, 1)
        )

    def draw(self, part: int, random: np.random.Generator) -> Ints:
        """An epoch's rows from one part of the examples."""
        inside = self.examples.part == part
        chances = np.tile(self._chances * inside, 2)
        count = _DRAWS * int(self.examples.right[inside].sum())
        return random.choice(len(chances), count, p=chances / chances.sum())

    def labels(self, rows: Ints) -> torch.Tensor:
        return torch.from_numpy(self.examples.right.take(rows, mode="wrap"))

    def logits(self, network: Network, rows: Ints) -> torch.Tensor:
        swapped, pairs = np.divmod(rows, len(self.examples.pairs))
        codes = marked(self.examples.pairs, pairs)
        codes[swapped > 0] = np.roll(codes[swapped > 0], PAIR_LENGTH // 2, 1)
        # Twice as quick on a CPU that has instructions for it, and far slower on any other.
        halved = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            logits: torch.Tensor = network(torch.from_numpy(codes).to(self.device))
        return logits.float()

    def loss(self, logits: torch.Tensor, rows: Ints) -> torch.Tensor:
        labels = self.labels(rows).to(logits.device)
        weight = torch.where(labels, 1.0, NEGATIVE_WEIGHT)
        return functional.binary_cross_entropy_with_logits(logits, labels.float(), weight)


def read_embeddings(path: Path) -> torch.Tensor:
    """A row for each code, each dimension scaled to 0..1. The blank starts as the zero vector."""
    try:
        lines = map(str.split, path.read_text(encoding="utf-8").splitlines())
        given = {character: list(map(float, values)) for character, *values in lines}
        blank = [0.0] * len(given["a"])
        table = torch.tensor([given.get(character, blank) for character in ALPHABET])
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"no character embeddings can be read ({error})", str(path)) from error
    low, high = table.aminmax(dim=0)
    return (table - low) / (high - low).clamp(min=1e-9)


def train(
    corpus: Corpus, output: Path, recipe: Recipe, device: torch.device, work: Path | None = None
) -> dict[str, Any]:
    """Write the weights and their card. Returns the settings in the weights' header."""
    embeddings = read_embeddings(corpus.folder / EMBEDDINGS)
    output.mkdir(parents=True, exist_ok=True)
    examples = _examples(corpus, recipe.positives, work)
    if set(examples.part[examples.right]) != {TRAINING, VALIDATION, TEST}:
        cause = f"too little to learn from: {examples.right.sum()} pairs with similar labels"
        raise InputError(cause, str(corpus.folder))
    pairs, test = Batches(examples, device), np.flatnonzero(examples.part == TEST)
    negatives = int((~examples.right).sum())
    config = asdict(recipe) | {"origins": examples.origins, "negatives": negatives}
    runs: list[dict[str, Any]] = []
    networks = []

    def checkpoint(network: Network) -> None:
        if work:
            _save(network, work, config)

    for seed in range(recipe.seeds):
        started = time.process_time()
        network, epochs = _fit(pairs, embeddings, recipe, seed, checkpoint)
        with torch.no_grad():
            logits = torch.cat([pairs.logits(network, rows) for rows in _batches(test, recipe)])
        found = measure(logits.cpu().numpy(), pairs.labels(test).numpy(), 0.0)
        run = {"seed": seed, "epochs": epochs, "loss": float(pairs.loss(logits, test))}
        runs.append(run | asdict(found) | {"seconds": time.process_time() - started})
        networks.append(network)
        log.info("seed %d: test loss %.4f, F1 %.3f", seed, run["loss"], found.f1)
        # Saved after every seed, so that a run that is stopped leaves the best one so far.
        best = min(runs, key=lambda each: each["loss"])["seed"]
        _save(networks[best], output, config | {"runs": runs, "seed": best})
        header = weights.header(MODEL_NAME, output)
        (output / f"{MODEL_NAME}.md").write_text(model_card(header), encoding="utf-8")
    return header


def new_network(embeddings: torch.Tensor, recipe: Recipe, seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network(recipe.filters, recipe.width)
    initialise(network)
    parametrize.register_parametrization(network, "characters", Projected(embeddings))
    return network


def _fit(
    pairs: Batches,
    embeddings: torch.Tensor,
    recipe: Recipe,
    seed: int,
    checkpoint: Callable[[Network], None],
) -> tuple[Network, int]:
    """The network at its best validation loss, and how many epochs were run."""
    network = new_network(embeddings, recipe, seed).to(pairs.device)
    random, epochs = np.random.default_rng(seed), 0

    def batches() -> list[Ints]:
        nonlocal epochs
        epochs += 1
        return _batches(pairs.draw(TRAINING, random), recipe)

    fit(
        f"seed {seed}",
        network,
        [torch.optim.Adam(network.parameters(), recipe.learning_rate, fused=True)],
        batches,
        lambda rows: pairs.loss(pairs.logits(network, rows), rows),
        _batches(pairs.draw(VALIDATION, np.random.default_rng(0)), recipe),
        recipe.epochs,
        lambda: checkpoint(network),
    )
    return network, epochs


def _batches(rows: Ints, recipe: Recipe) -> list[Ints]:
    return np.split(rows, range(recipe.batch_size, len(rows), recipe.batch_size))


def _save(network: Network, folder: Path, config: dict[str, Any]) -> None:
    """With the characters' vectors in place of the embeddings and their projection."""
    arrays = {k: v for k, v in to_arrays(network).items() if not k.startswith("parametrizations")}
    arrays["characters"] = network.characters.detach().cpu().numpy()
    weights.save(MODEL_NAME, folder, {k: v.astype(np.float16) for k, v in arrays.items()}, config)


def _examples(corpus: Corpus, wanted: int, work: Path | None) -> Examples:
    """`work` keeps them for the same corpus folder, number and code."""

    def collected() -> bytes:
        found, file = collect(corpus, wanted, np.random.default_rng(0)), io.BytesIO()
        texts, pairs = json.dumps([found.pairs.labels, found.origin]).encode(), found.pairs
        np.savez_compressed(file, texts, pairs.lineages, pairs.findings, found.right, found.part)
        return file.getvalue()

    data = kept(work, "examples.npz", (corpus.folder.resolve(), wanted), collected)
    texts, lineages, findings, right, part = np.load(io.BytesIO(data)).values()
    labels, origin = json.loads(texts.item())
    return Examples(Pairs(labels, lineages, findings), right, part, origin)
