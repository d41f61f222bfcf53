"""The command line. Only the command that is named gets imported, which keeps the help quick."""

import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from ontoweld.cli.output import say
from ontoweld.errors import OntoweldError, is_out_of_memory
from ontoweld.inference.process import tune_process

COMMANDS = {
    "serve": "Run the HTTP service.",
    "match": "Align two ontologies.",
    "annotate": "Map a list or a sheet of terms to a vocabulary.",
    "changes": "Say what a new release breaks in an alignment, and adapt it.",
    "check": "Say whether an alignment is valid against its two ontologies.",
    "convert": "Write an alignment in another format.",
    "evaluate": "Score the matcher on tracks, or change prediction on a history.",
    "batch": "Align many pairs, here or on a Ray cluster.",
    "train": "Train the models.",
}


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0, with 1 after an error, or with 2 after wrong usage."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    tune_process()
    try:
        _build(next((word for word in arguments if word[:1] != "-"), ""))(
            arguments, prog_name="ontoweld"
        )
    except (OntoweldError, OSError) as error:
        say(f"error: {error}")
        sys.exit(1)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        say("error: the input needs more memory than this process can have")
        sys.exit(1)


def _build(named: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_ontoweld)
    for name, summary in COMMANDS.items():
        if name != named:
            app.command(name, short_help=summary)(lambda: None)
        elif name == "train":
            app.add_typer(import_module("ontoweld.cli.train").app, name=name)
        else:
            command = getattr(import_module(f"ontoweld.cli.{name}"), name)
            app.command(name, help=f"{summary}\n\n{command.__doc__}")(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"ontoweld {version('ontoweld')}")
        raise typer.Exit


def _ontoweld(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Match ontologies, and keep their alignments up to date."""
