"""Running a command's request, in this process or on a service."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ontoweld.cli.flags import Overrides, location_of
from ontoweld.cli.output import stages
from ontoweld.engine.operations import R
from ontoweld.errors import InputError
from ontoweld.io.files import check_output

if TYPE_CHECKING:
    from ontoweld.alignment import Result
    from ontoweld.engine.request import Request
    from ontoweld.io.fetch import Fetcher
    from ontoweld.options import Options
    from ontoweld.settings import Settings


def read_settings(**changed: object) -> "Settings":
    from pydantic import ValidationError

    from ontoweld.settings import Settings

    try:
        return Settings().model_copy(update=changed)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(problem["msg"], f"ONTOWELD_{str(problem['loc'][0]).upper()}") from None


def gather_options(parameters: str | None, overrides: Overrides, fetcher: "Fetcher") -> "Options":
    """The options of a command that makes many requests, from `--parameters` and the flags."""
    from ontoweld.engine.parameters import read_options

    file = None if parameters is None else fetcher.fetch(location_of(parameters), "parameters")
    return read_options(file, overrides)


def run_here(request: "Request[R]", output: Path | None) -> tuple[R, bytes]:
    """The request's result, and the document that is to be written to `output`."""
    from ontoweld.io.fetch import Fetcher

    settings = read_settings(cache_bytes=0)  # One request has no use for a cache.
    with Fetcher(settings, trusted=True) as fetcher, stages(request.operation.stages):
        request = _prepare(request, output, fetcher)
        from ontoweld.engine.core import Engine

        with Engine(settings) as engine:
            result = engine.run(request, fetcher)
        _check(output, fetcher)  # Imports are inputs too, and are known only now.
        return result, request.render(result)


def run_on_service(
    request: "Request[Result]", output: Path | None, url: str
) -> "tuple[Result, bytes]":
    """The same for a match that the service at `url` does."""
    from ontoweld.engine.client import Client

    document = ask_service(request, output, url)
    return Client(url, read_settings()).read(document), document


def ask_service(request: "Request[R]", output: Path | None, url: str) -> bytes:
    """The answer of the service at `url`, for a command that is to write to `output`."""
    from ontoweld.engine.client import Client, is_passed_on
    from ontoweld.io.fetch import Fetcher

    client = Client(url, settings := read_settings(), request.operation.name)
    with Fetcher(settings, trusted=True) as fetcher, stages(("fetch", "service")):
        return client.send(_prepare(request, output, fetcher, is_passed_on), fetcher)


def _prepare(
    request: "Request[R]",
    output: Path | None,
    fetcher: "Fetcher",
    skip: Callable[[str], bool] = lambda _: False,
) -> "Request[R]":
    """Fetch the inputs, and refuse an output that is one of them or can't be written."""
    request = request.fetched(fetcher, skip)
    _check(output, fetcher)
    return request


def _check(output: Path | None, fetcher: "Fetcher") -> None:
    if output and str(output) != "-":
        from ontoweld.alignment.sssom_external import metadata_paths

        beside = [path for given in fetcher.paths for path in metadata_paths(given)]
        check_output(output, [*fetcher.paths, *beside])
