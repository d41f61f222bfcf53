"""The model card that is written beside the weights."""

from collections.abc import Mapping
from typing import Any


def model_card(config: Mapping[str, Any]) -> str:
    origins = ", ".join(f"{count:,} from {name}" for name, count in config["origins"].items())
    runs = "\n".join(
        f"| {run['seed']}{' (kept)' * (run['seed'] == config['seed'])} | {run['epochs']} |"
        f" {run['loss']:.3f} | {run['precision']:.3f} | {run['recall']:.3f} | {run['f1']:.3f} |"
        f" {run['seconds']:.0f} |"
        for run in config["runs"]
    )
    return f"""# Model card: bento2020

The network of Bento, Zouaq and Gagnon (2020), served as `method=bento2020`. It says whether two
classes are equivalent from their labels and five superclasses each. It is here for comparison;
[docs/papers.md](../docs/papers.md) has its scores and lists what differs from the paper.

| | |
|---|---|
| Weights | `bento2020.safetensors`, id {config["id"]}, the dense layers in 8 bits |
| Network | 8 super-convolution layers of {config["filters"]} filters, 10 dense layers of \
{config["width"]} |
| Embeddings | GloVe 840B by character (minimaxir/char-embeddings, MIT), folded into the first \
convolution |
| Positives | {origins} |
| Negatives | {config["negatives"]:,} random pairs, weighted 40 |
| Training | Adam at {config["learning_rate"]:g}, batches of {config["batch_size"]}, at most \
{config["epochs"]} epochs, patience 2 |

## Choice of seed

On the last tenth of the examples, which is balanced and so far easier than a real task.

| Seed | Epochs | Loss | Precision | Recall | F1 | CPU seconds |
|---|---|---|---|---|---|---|
{runs}

## Limits

- It learns against random pairs and is asked about pairs with similar labels, so its confidence
  is not a calibrated probability.
- It reads one label for each class, and only ASCII characters. Most examples are biomedical.
- No pair that figures are reported on is among its examples, under any identifier.
"""
