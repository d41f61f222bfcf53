"""The training loop that the matcher's networks share."""

import logging
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import TypeVar

import torch
from rich.console import Console
from rich.progress import track

log = logging.getLogger(__name__)
PATIENCE = 2  # epochs without a gain; one alone is often noise

Batch = TypeVar("Batch")


def fit(
    title: str,
    network: torch.nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    batches: Callable[[], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    validation: Iterable[Batch],
    epochs: int,
    on_best: Callable[[], None] | None = None,
    patience: int = PATIENCE,
) -> float:
    """Train with rates that fall linearly, stop early, and leave the best weights in `network`.

    Returns their validation loss. `on_best` may save a checkpoint.
    """
    groups = [(group, group["lr"]) for optimiser in optimisers for group in optimiser.param_groups]
    console = Console(stderr=True)
    validation = list(validation)
    best, best_epoch, best_state = float("inf"), 0, deepcopy(network.state_dict())
    for epoch in range(epochs):
        network.train()
        steps = batches()
        shown = track(
            steps,
            f"{title}, epoch {epoch + 1}",
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        for step, batch in enumerate(shown):
            for group, rate in groups:
                group["lr"] = rate * (1 - (epoch + step / len(steps)) / epochs)
            network.zero_grad()
            torch.autograd.backward(loss(batch))
            for optimiser in optimisers:
                optimiser.step()
        network.eval()
        with torch.no_grad():
            measured = sum(float(loss(batch)) for batch in validation) / len(validation)
        log.info("%s, epoch %d: validation loss %.4f", title, epoch + 1, measured)
        if measured < best:
            best, best_epoch, best_state = measured, epoch, deepcopy(network.state_dict())
            if on_best:
                on_best()
        elif epoch - best_epoch >= patience:
            break
    network.load_state_dict(best_state)
    return best
