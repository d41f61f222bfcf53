"""The model card that is written beside the weights."""

from collections.abc import Mapping
from typing import Any

from ontoweld.baselines.bento.marks import Mark
from ontoweld.baselines.bento.network import DIMENSIONS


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
| Weights | `bento2020.safetensors`, id {config["id"]}, in half precision |
| Network | 8 super-convolution layers of {config["filters"]} filters, 10 dense layers of \
{config["width"]} |
| Embeddings | GloVe 840B by character (minimaxir/char-embeddings, MIT), projected to \
{DIMENSIONS} dimensions, and {len(Mark)} marks |
| Positives | {origins} |
| Negatives | {config["negatives"]:,} other candidates of the same tasks, sampled anew for \
each epoch |
| Training | Adam at {config["learning_rate"]:g}, batches of {config["batch_size"]}, at most \
{config["epochs"]} epochs, patience 2 |

The real tasks are the training tracks and the pairs of ontologies that the corpus's
cross-references link. A varied task has lost some classes, and one side goes by synonyms. A task of
synonyms is an ontology and itself, varied in that way.

## Choice of seed

On the real tasks' candidates for a tenth of the concepts, which training leaves out. Identical
labels are not counted, and every pair from 0.5 up is accepted, without one-to-one selection.

| Seed | Epochs | Loss | Precision | Recall | F1 | CPU seconds |
|---|---|---|---|---|---|---|
{runs}

## Limits

- It only sees pairs whose labels are spelt alike, so it cannot find "kidney" for "ren".
- Its examples are sampled, so its confidence is not a calibrated probability.
- It reads one label for each class, and has embeddings only for ASCII characters. Most examples
  are biomedical.
- No pair that figures are reported on is among its examples, under any identifier.
"""
