"""Which steps to learn from and which to validate on: the later never inform the earlier."""

from collections.abc import Sequence
from pathlib import Path

from ontoweld.errors import InputError
from ontoweld.evolution.history import Step, steps_of
from ontoweld.training.changes.config import Config


def split(histories: Sequence[Path], config: Config) -> tuple[list[Step], list[Step]]:
    """Of the steps that are not held out, a history's last validates, unless it is its only one."""
    steps = {folder: steps_of(folder) for folder in sorted({each.resolve() for each in histories})}
    left_out = relatives(steps, config.leave_out)
    if left_out == steps.keys():
        raise InputError("no history is left to train on", "leave_out")
    training: list[Step] = []
    validation: list[Step] = []
    for folder, own in steps.items():
        usable = [] if folder in left_out else own[: max(len(own) - config.hold_out, 0)]
        if len(usable) > 1:
            validation.append(usable.pop())
        training += usable
    if not training:
        raise InputError(
            "the last step of a history is held out for `ontoweld evaluate`, which leaves none"
            " to train on: add an earlier snapshot, or pass --all-steps"
        )
    return training, validation


def relatives(steps: dict[Path, list[Step]], names: Sequence[str]) -> set[Path]:
    """The histories of these names, and those that share an ontology file with one of them."""
    known = {folder.name for folder in steps}
    for name in names:
        if name not in known:
            raise InputError(f"{name} is not one of {', '.join(sorted(known))}", "leave_out")
    if not names:
        return set()
    files = {
        folder: {
            snapshot.digests[part]
            for step in own
            for snapshot in (step.old, step.new)
            for part in ("source", "target")
        }
        for folder, own in steps.items()
    }
    shared = {digest for folder in steps if folder.name in names for digest in files[folder]}
    return {folder for folder in steps if files[folder] & shared}
