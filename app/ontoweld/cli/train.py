"""`ontoweld train`: build weights."""

import typer

app = typer.Typer(help="Train the models.", no_args_is_help=True)
