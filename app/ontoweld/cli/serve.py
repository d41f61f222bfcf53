"""`ontoweld serve`."""

from typing import Annotated

import typer

from ontoweld.cli.running import read_settings


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8080,
    workers: Annotated[int, typer.Option(min=1, help="Processes, to use more cores.")] = 1,
) -> None:
    """Its other settings are ONTOWELD_* environment variables."""
    read_settings()
    from ontoweld import service

    service.serve(host, port, workers)
