"""`ontoweld serve`."""

from typing import Annotated

import typer

from ontoweld.cli.running import read_settings


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8080,
    workers: Annotated[
        int | None,
        typer.Option(min=1, help="Processes. By default one for each core, up to 4; 1 with a GPU."),
    ] = None,
) -> None:
    """Its other settings are ONTOWELD_* environment variables."""
    settings = read_settings()
    from ontoweld import service
    from ontoweld.service.workers import default_workers

    service.serve(host, port, workers or default_workers(settings))
