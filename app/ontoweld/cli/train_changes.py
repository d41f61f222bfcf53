"""`ontoweld train changes`."""

from pathlib import Path
from typing import Annotated

import typer

from ontoweld.errors import InputError


def changes(
    histories: Annotated[
        list[Path],
        typer.Argument(
            metavar="HISTORY_DIR...",
            help="Folders of dated snapshots, each with source.*, target.* and alignment.*.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the weights and their card.")
    ],
    all_steps: Annotated[
        bool,
        typer.Option("--all-steps", help="Also learn from each history's last step."),
    ] = False,
    fine_tune: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Start from the weights in FOLDER, or `bundled`."),
    ] = None,
    pretrain: Annotated[
        Path | None,
        typer.Option(
            metavar="DATA", help="First learn from releases generated from this training folder."
        ),
    ] = None,
    balance: Annotated[
        str | None, typer.Option(help="none, weights, oversample or undersample.")
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Skip this history and any that shares its files."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="The most epochs.")] = None,
    layers: Annotated[int | None, typer.Option(help="Graph layers; 0 for none.")] = None,
    members: Annotated[int | None, typer.Option(help="Networks in the ensemble.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed.")] = None,
    work: Annotated[
        Path | None, typer.Option(help="Keep each step's graph here, for later runs.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any other training setting."),
    ] = None,
) -> None:
    """Train or fine-tune the change predictor on the history of your alignments."""
    from ontoweld.inference.weights import BUNDLED, check_replaceable
    from ontoweld.training import changes as training

    config = training.Config.parse(
        assignments or (),
        hold_out=0 if all_steps else None,
        fine_tune=BUNDLED if fine_tune == "bundled" else fine_tune,
        pretrain=pretrain,
        balance=balance,
        leave_out=leave_out,
        epochs=epochs,
        layers=layers,
        members=members,
        seed=seed,
        work=work,
    )
    if config.fine_tune and config.fine_tune.resolve() == output.resolve():
        raise InputError(f"{output} holds the weights to start from; name another folder", "output")
    check_replaceable("changes", output, with_card=True)
    check_replaceable("changes", output / "checkpoint")
    header = training.train(histories, output, config)
    for name, found in header["training"]["validation"].items():
        precision = found["average_precision"]
        typer.echo(
            f"{name}: {found['positives']} of {found['changes']} changes led to an edit,"
            f" F1 {found['f1']:.3f}, AP {'-' if precision is None else format(precision, '.3f')}"
        )
    typer.echo(f"Wrote {output / 'changes.safetensors'}; serve it with ONTOWELD_MODELS={output}")
