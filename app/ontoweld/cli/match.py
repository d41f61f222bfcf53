"""`ontoweld match`."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import emit, say_alignment
from ontoweld.cli.running import run_here, run_on_service
from ontoweld.engine.operations import MATCH
from ontoweld.errors import InputError

if TYPE_CHECKING:
    from ontoweld.alignment import Result
    from ontoweld.engine.request import Request


@flags.with_request(MATCH)
def match(
    request: "Request[Result]",
    output: flags.Output = None,
    format: flags.Format = None,
    url: flags.Url = None,
    melt: Annotated[
        bool, typer.Option("--melt", help="Act as MELT's external matcher: print the result's URL.")
    ] = False,
) -> None:
    """The alignment goes to stdout or FILE, and a summary to stderr."""
    if melt and format not in (None, "alignment"):
        raise InputError("MELT reads only the Alignment format", "format")
    request = flags.in_format(request, "alignment" if melt else format, output)
    result, document = run_on_service(request, output, url) if url else run_here(request, output)
    if melt and (output is None or str(output) == "-"):
        descriptor, name = tempfile.mkstemp(prefix="ontoweld-", suffix=".rdf")
        os.close(descriptor)
        output = Path(name)
    emit(document, output)
    say_alignment(result, request.format)
    if melt and output:
        typer.echo(output.resolve().as_uri())
