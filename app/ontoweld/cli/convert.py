"""`ontoweld convert`."""

from typing import TYPE_CHECKING

from ontoweld.cli import flags
from ontoweld.cli.output import emit, say_alignment
from ontoweld.cli.running import run_here
from ontoweld.engine.operations import CONVERT

if TYPE_CHECKING:
    from ontoweld.alignment import Result
    from ontoweld.engine.request import Request


@flags.with_request(CONVERT)
def convert(
    request: "Request[Result]", output: flags.Output = None, format: flags.Format = None
) -> None:
    """Reads Alignment XML, SSSOM, JSON, RDF with mapping triples, or a table of identifiers."""
    request = flags.in_format(request, format, output)
    result, document = run_here(request, output)
    emit(document, output)
    say_alignment(result, request.format)
