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
from ontoweld.baselines.bento.examples import Examples, collect
from ontoweld.baselines.bento.labels import ALPHABET, PAIR_LENGTH
from ontoweld.baselines.bento.model import MODEL_NAME
from ontoweld.baselines.bento.network import NEGATIVE_WEIGHT, Embedded, Network, initialise
from ontoweld.errors import InputError
from ontoweld.evolution.metrics import measure
from ontoweld.inference import weights
from ontoweld.inference.modules import in_bytes, to_arrays
from ontoweld.ontology.arrays import Ints
from ontoweld.training.changes.work import kept
from ontoweld.training.corpus import Corpus
from ontoweld.training.fitting import fit

log = logging.getLogger(__name__)

EMBEDDINGS = "corpus/glove.840B.300d-char.txt"
_FEWEST_POSITIVES = 10  # so that each part of the split has one


@dataclass(frozen=True)
class Recipe:
    seeds: int
    epochs: int
    filters: int
    learning_rate: float
    positives: int
    width: int = 500
    batch_size: int = 64


class Batches:
    """Examples in both orders. Row `i` of the second half is row `i` of the first, swapped."""

    def __init__(self, examples: Examples, device: torch.device) -> None:
        self.codes = torch.from_numpy(np.vstack([examples.positives, examples.negatives]))
        self.positives, self.device = len(examples.positives), device

    def split(self, random: np.random.Generator) -> list[Ints]:
        """80/10/10, with a pair's two orders in the same part."""
        count = len(self.codes)
        parts = np.split(random.permutation(count), [count * 8 // 10, count * 9 // 10])
        return [np.concatenate([part, part + count]) for part in parts]

    def labels(self, rows: Ints) -> torch.Tensor:
        return torch.from_numpy(rows % len(self.codes) < self.positives)

    def logits(self, network: Network, rows: Ints) -> torch.Tensor:
        swapped, pairs = map(torch.from_numpy, np.divmod(rows, len(self.codes)))
        codes = self.codes[pairs]
        codes = torch.where(swapped[:, None] > 0, codes.roll(PAIR_LENGTH // 2, 1), codes)
        logits: torch.Tensor = network(codes.to(self.device))
        return logits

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
    if len(examples.positives) < _FEWEST_POSITIVES:
        cause = f"too little to learn from: {len(examples.positives)} pairs with distinct labels"
        raise InputError(cause, str(corpus.folder))
    pairs = Batches(examples, device)
    training, validation, test = pairs.split(np.random.default_rng(0))
    config = asdict(recipe) | {"origins": examples.origins, "negatives": len(examples.negatives)}
    runs: list[dict[str, Any]] = []
    networks = []

    def checkpoint(network: Network) -> None:
        if work:
            _save(network, work, config)

    for seed in range(recipe.seeds):
        started = time.process_time()
        network, epochs = _fit(pairs, training, validation, embeddings, recipe, seed, checkpoint)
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
    parametrize.register_parametrization(network, "table", Embedded(embeddings, recipe.filters))
    return network


def _fit(
    pairs: Batches,
    training: Ints,
    validation: Ints,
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
        return _batches(random.permutation(training), recipe)

    fit(
        f"seed {seed}",
        network,
        [optimiser(network, recipe)],
        batches,
        lambda rows: pairs.loss(pairs.logits(network, rows), rows),
        _batches(validation, recipe),
        recipe.epochs,
        lambda: checkpoint(network),
    )
    return network, epochs


def optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    """Adam moves every weight alike, so the wide layers get a tenth of the rate."""
    wide = list(network.dense[1:].parameters())
    rest = [p for p in network.parameters() if all(p is not other for other in wide)]
    groups: list[dict[str, Any]] = [
        {"params": rest},
        {"params": wide, "lr": recipe.learning_rate / 10},
    ]
    return torch.optim.Adam(groups, recipe.learning_rate, fused=True)


def _batches(rows: Ints, recipe: Recipe) -> list[Ints]:
    return np.split(rows, range(recipe.batch_size, len(rows), recipe.batch_size))


def _save(network: Network, folder: Path, config: dict[str, Any]) -> None:
    """With the embeddings folded into the first convolution, and the dense layers as bytes."""
    arrays = {k: v for k, v in to_arrays(network).items() if not k.startswith("parametrizations")}
    arrays["table"] = network.table.detach().cpu().numpy()
    weights.save(MODEL_NAME, folder, in_bytes(arrays), config)


def _examples(corpus: Corpus, wanted: int, work: Path | None) -> Examples:
    """`work` keeps them for the same corpus folder, number and code."""

    def collected() -> bytes:
        found, file = collect(corpus, wanted, np.random.default_rng(0)), io.BytesIO()
        np.savez_compressed(file, found.positives, found.negatives, json.dumps(found.origins))
        return file.getvalue()

    data = kept(work, "examples.npz", (corpus.folder.resolve(), wanted), collected)
    positives, negatives, origins = np.load(io.BytesIO(data)).values()
    return Examples(positives, negatives, json.loads(str(origins)))
