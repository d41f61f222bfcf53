"""`ontoweld convert`."""

from typing import Annotated

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import emit, say_alignment


def convert(
    alignment: Annotated[
        str, typer.Argument(metavar="ALIGNMENT", help="A path or a URL; - for stdin.")
    ],
    output: flags.Output = None,
    format: flags.Format = None,
) -> None:
    """Reads Alignment XML, SSSOM, JSON, Turtle, or a table with two columns of identifiers."""
    format = flags.choose_format(format, output, "alignment")
    with flags.open_inputs() as inputs:
        document = inputs.required(alignment, "alignment")
        output = inputs.checked(output)
        from ontoweld.alignment import read, write

        found = read(document, inputs.settings)
    emit(write(found, format), output)
    say_alignment(found, format)
