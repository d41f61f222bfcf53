"""The model card that is written beside the weights."""

from collections.abc import Mapping
from typing import Any


def model_card(config: Mapping[str, Any]) -> str:
    training = config["training"]
    rows = [
        f"| {name} | {m['changes']} | {m['positives']} | {m['f1']:.2f} |"
        f" {'-' if m['average_precision'] is None else format(m['average_precision'], '.2f')} |"
        for name, m in training["validation"].items()
    ]
    refit = (
        " These figures are from before the networks were trained again with those steps included."
        if training["settings"]["refit"]
        else ""
    )
    chosen = "epochs, the " if training["settings"]["patience"] else ""
    removal = ", ".join(f"`{name}` {weight:+.1f}" for name, weight in config["removal"].items())
    start = f"weights {training['started_from']}" if training["started_from"] else "random weights"
    if training["generated"]:
        start += f", pre-trained on {training['generated']} generated releases"
    lines = [
        "# Model card: changes",
        "",
        "Gives each changed entity near an alignment the probability that a correspondence of it,"
        " of a parent or of a child must be added or removed. It ranks what a curator should look"
        " at, and never removes a correspondence by itself.",
        "",
        "| | |",
        "|---|---|",
        f"| Weights | `changes.safetensors`, id {config['id']} |",
        f"| Network | {config['members']} inductive RGCN(s), {config['layers']} layer(s) of width"
        f" {config['width']}, {len(config['features'])} node features |",
        f"| Training | from {start}, {', '.join(map(str, training['epochs']))} epochs,"
        f" balance `{training['settings']['balance']}`, seed {training['settings']['seed']} |",
        f"| Trained on the steps that end at | {', '.join(training['steps'])} |",
        f"| Decision threshold | {config['threshold']} |",
        f"| Log-odds of a correspondence between live entities being taken out | {removal} |",
        "",
        "## Validation",
        "",
        f"The {chosen}calibration and the threshold were chosen on these steps.{refit}",
        "",
        "| Step | Changes | Positives | F1 | Average precision |",
        "|---|---|---|---|---|",
        *rows,
        "",
        "## Limits",
        "",
        "- The labels are what curators did by the next snapshot, not what was right. Edits that"
        " they made for reasons outside the two ontologies cannot be foreseen.",
        "- How much curators edit varies a lot between releases, so the ranking carries over to"
        " other alignments better than the probabilities do.",
        "- Features include the matcher's scores, without the background lexicon. Train again"
        " after replacing the matcher's weights.",
    ]
    return "\n".join(lines) + "\n"
