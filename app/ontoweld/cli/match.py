"""`ontoweld match`."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import emit, say_alignment, stages
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.progress import MATCH_STAGES, stage

if TYPE_CHECKING:
    from ontoweld.alignment.result import Result
    from ontoweld.options import Options


@flags.with_options()
def match(
    source: flags.Source,
    target: flags.Target,
    output: flags.Output = None,
    format: flags.Format = None,
    input_alignment: Annotated[
        str | None, typer.Option(metavar="FILE", help="Pairs that are known, or rejected.")
    ] = None,
    background_ontology: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A further source of synonyms; may be repeated."),
    ] = None,
    parameters: flags.Parameters = None,
    url: flags.Url = None,
    melt: Annotated[
        bool, typer.Option("--melt", help="Act as MELT's external matcher: print the result's URL.")
    ] = False,
    *,
    overrides: flags.Overrides,
) -> None:
    """The alignment goes to stdout or FILE, and a summary to stderr."""
    if melt and format not in (None, "alignment"):
        raise InputError("MELT reads only the Alignment format", "format")
    format = flags.choose_format("alignment" if melt else format, output, "alignment")
    locations = [("source", source), ("target", target)]
    locations += [("inputAlignment", input_alignment)] if input_alignment else []
    locations += [("backgroundOntology", each) for each in background_ontology or ()]

    # One match has no use for a cache.
    with flags.open_inputs(cache_bytes=0) as inputs:
        options = inputs.options(parameters, overrides)
        with stages(("fetch", "service") if url else MATCH_STAGES):
            if url:
                from ontoweld.client import Client, is_passed_on

                client = Client(url, inputs.settings)
            with stage("fetch"):
                parts = [
                    (field, place if url and is_passed_on(place) else inputs.required(place, field))
                    for field, place in locations
                ]
            output = inputs.checked(output)
            from ontoweld import alignment as alignments

            if url:
                data = client.match(parts, options, inputs.fetcher, format)
                found = alignments.read(Document("the answer", data), inputs.settings)
            else:
                found = _match([p for _, p in parts if isinstance(p, Document)], options, inputs)
                found = alignments.as_answer(found, format)
                with stage("write"):
                    data = alignments.write(found, format)

    if melt and output is None:
        descriptor, name = tempfile.mkstemp(prefix="ontoweld-", suffix=".rdf")
        os.close(descriptor)
        output = Path(name)
    emit(data, output)
    say_alignment(found, format)
    if melt and output:
        typer.echo(output.resolve().as_uri())


def _match(documents: list[Document], options: "Options", inputs: flags.Inputs) -> "Result":
    from ontoweld.api import Engine

    source, target, *others = documents
    with Engine(inputs.settings) as engine:
        return engine.match(
            source,
            target,
            input_alignment=next((d for d in others if d.field == "inputAlignment"), None),
            background=[d for d in others if d.field == "backgroundOntology"],
            options=options,
            fetcher=inputs.fetcher,
        )
