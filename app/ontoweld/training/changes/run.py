"""The whole training run."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress
from scipy.special import expit

from ontoweld.errors import InputError
from ontoweld.evolution.metrics import measure
from ontoweld.evolution.network import ChangeNetwork
from ontoweld.evolution.predictor import MODEL_NAME, REMOVAL, Ensemble, Predictor
from ontoweld.evolution.scorer import MATCHER
from ontoweld.inference import weights
from ontoweld.inference.modules import to_arrays
from ontoweld.inference.worker import Worker
from ontoweld.matching import Matcher
from ontoweld.settings import Settings
from ontoweld.training.changes.calibration import calibrate, choose_threshold
from ontoweld.training.changes.card import model_card
from ontoweld.training.changes.config import Config
from ontoweld.training.changes.examples import Example, examples_of
from ontoweld.training.changes.fitting import Validation, epochs, pretrained, stop_early
from ontoweld.training.changes.generated.examples import generated_examples
from ontoweld.training.changes.removal import fit_removal
from ontoweld.training.changes.split import split

log = logging.getLogger(__name__)

CHECKPOINT = "checkpoint"
"""The subfolder of the output with the best weights so far, until the run ends."""


def train(
    histories: Sequence[Path],
    output_folder: Path,
    config: Config | None = None,
    settings: Settings | None = None,
) -> dict[str, Any]:
    """Write `changes.safetensors` and its model card. Returns the settings in its header."""
    config, settings = config or Config(), settings or Settings()
    training, validation = split(histories, config)
    if config.fine_tune and not (config.fine_tune / f"{MODEL_NAME}.safetensors").exists():
        raise InputError(f"{config.fine_tune} holds no {MODEL_NAME}.safetensors", "fine_tune")
    try:
        output_folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(error.strerror or "cannot be made", str(output_folder)) from error
    with closing(Worker(settings.device)) as worker, progress_bar() as progress:
        matcher = Matcher.load(worker, settings.models)
        steps = sorted([*training, *validation], key=lambda step: step.new.folder.parent)
        built = examples_of(steps, matcher, settings, config.work, progress)
        examples = dict(zip(steps, built, strict=True))
        earlier, later = ([examples[step] for step in part] for part in (training, validation))
        generated: Sequence[Example] = ()
        if folder := config.pretrain:
            generated = generated_examples(folder, config.generated, matcher, config.work, progress)
        return fit(earlier, later, generated, matcher.ids, output_folder, config, worker, progress)


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def fit(
    training: Sequence[Example],
    validating: Sequence[Example],
    generated: Sequence[Example],
    matcher_ids: Mapping[str, str],
    output: Path,
    config: Config,
    worker: Worker,
    progress: Progress,
) -> dict[str, Any]:
    everything = [example for example in (*training, *validating) if len(example.changes)]
    training, validating = _usable(training, validating, config.seed)
    starts, header = _starting_point(everything[0], config, worker)
    header[MATCHER] = dict(matcher_ids)
    everything, training, validating, generated = (
        [replace(example, graph=example.graph.narrowed(header["features"])) for example in part]
        for part in (everything, training, validating, generated)
    )
    validation = Validation(validating, header["layers"], worker.device)
    stopped: list[ChangeNetwork] = []
    final: list[ChangeNetwork] = []
    lengths: list[int] = []

    def checkpoint(network: ChangeNetwork) -> None:
        _save([*final, network], header, output / CHECKPOINT)

    for member, untrained in enumerate(starts):
        seed, title = config.seed * 1000 + member, f"Network {member + 1} of {len(starts)}"
        start = pretrained(untrained, generated, config, seed) if generated else untrained
        trained = islice(epochs(start, training, config, seed, generated), config.epochs)
        shown = iter(progress.track(trained, config.epochs, description=title))
        best, length = stop_early(start, shown, validation, config.patience, checkpoint)
        log.info("%s: validation AP %.3f at epoch %d", title, validation.quality(best)[0], length)
        stopped.append(best)
        lengths.append(length)
        if config.refit and length:
            trained = islice(epochs(start, everything, config, seed, generated), length)
            *_, best = progress.track(trained, length, description=f"{title}, on all steps")
        final.append(best)

    by_step = zip(*map(validation.logits, stopped), strict=True)
    logits = [np.mean(members, axis=0) for members in by_step]
    slope, intercept = calibrate(logits, validation.labels, header["calibration"])
    probabilities = [expit(slope * each + intercept) for each in logits]
    threshold = choose_threshold(probabilities, validation.labels, validation.weights)
    record = {
        "settings": config.model_dump(mode="json", exclude={"work", "fine_tune", "pretrain"}),
        "generated": len(generated),
        "started_from": header.get("id"),
        "steps": sorted(example.name for example in (everything if config.refit else training)),
        "epochs": lengths,
        "validation": {
            example.name: asdict(measure(each, example.labels, threshold))
            for example, each in zip(validating, probabilities, strict=True)
        },
    }
    header |= {"calibration": [slope, intercept], "threshold": threshold, "training": record}
    rows, removed = zip(*((example.rows, example.removed) for example in everything), strict=True)
    header[REMOVAL] = fit_removal(np.concatenate(rows), np.concatenate(removed), header[REMOVAL])
    saved = _save(final, header, output)
    (output / f"{MODEL_NAME}.md").write_text(model_card(saved), encoding="utf-8")
    (output / CHECKPOINT / f"{MODEL_NAME}.safetensors").unlink(missing_ok=True)
    if (output / CHECKPOINT).is_dir() and not any((output / CHECKPOINT).iterdir()):
        (output / CHECKPOINT).rmdir()
    return saved


def _usable(
    training: Sequence[Example], validating: Sequence[Example], seed: int
) -> tuple[list[Example], list[Example]]:
    """The examples to train and to validate on.

    Where either part lacks a class, a third of each class of each step is used for validation.
    """
    training, validating = ([e for e in part if len(e.changes)] for part in (training, validating))
    if _has_both_classes(training) and _has_both_classes(validating):
        return list(training), list(validating)
    random = np.random.default_rng(seed)
    rest, thirds = [], []
    for example in (*training, *validating):
        rows = random.permutation(len(example.changes))
        rows = rows[np.argsort(example.labels[rows], kind="stable")]
        rest.append(example.take(np.delete(rows, np.s_[1::3])))
        thirds += [example.take(rows[1::3])] if len(rows) > 1 else []
    if not (_has_both_classes(rest) and _has_both_classes(thirds)):
        labels = np.concatenate([np.zeros(0, np.bool_), *(e.labels for e in (*rest, *thirds))])
        raise InputError(
            f"too little to learn from: {len(labels)} changed entities are near the alignment, and"
            f" {labels.sum()} of them led to an edit; training needs several of either kind"
        )
    log.warning(
        "No later step has changes of both kinds to validate on, so a third of each step's"
        " changes is used instead. The validation figures will be optimistic."
    )
    return rest, thirds


def _has_both_classes(examples: Sequence[Example]) -> bool:
    return any(e.labels.any() for e in examples) and not all(e.labels.all() for e in examples)


def _starting_point(
    example: Example, config: Config, worker: Worker
) -> tuple[list[ChangeNetwork], dict[str, Any]]:
    """The networks to train, and the header of a weights file that would hold them."""
    names = example.graph.feature_names
    if config.fine_tune:
        given = Predictor(worker, *weights.load(MODEL_NAME, config.fine_tune))
        names = given.readable(example.graph).feature_names
        header = {**given.config, REMOVAL: given.removal_weights}
        states = [each.state_dict() for each in given.ensemble.members]
    else:
        header = config.model_dump(include={"width", "layers", "pooling", "members"})
        header |= {"features": list(names), "calibration": [1.0, 0.0], "threshold": 0.5}
        header[REMOVAL] = {}
        states = []
    torch.manual_seed(config.seed)
    shape = len(names), header["width"], header["layers"], header["pooling"]
    networks = [ChangeNetwork(*shape, config.dropout) for _ in range(header["members"])]
    for network, state in zip(networks, states, strict=False):
        network.load_state_dict(state)
    for pattern in config.without:
        if not (off := [i for i, name in enumerate(names) if fnmatchcase(name, pattern)]):
            raise InputError(f"{pattern} matches none of {', '.join(names)}", "without")
        for network in networks:
            network.used[off] = 0
    return [network.to(worker.device) for network in networks], header


def _save(
    networks: Sequence[ChangeNetwork], header: Mapping[str, Any], folder: Path
) -> dict[str, Any]:
    arrays = to_arrays(Ensemble(networks))
    weights.save(MODEL_NAME, folder, arrays, {**header, "members": len(networks)})
    return weights.header(MODEL_NAME, folder)
