"""The arguments that commands share."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_origin

import typer

from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.io.files import check_output

if TYPE_CHECKING:
    from ontoweld.io.fetch import Fetcher
    from ontoweld.options import Options
    from ontoweld.settings import Settings

FormatName = Literal["alignment", "sssom", "json", "turtle"]
Overrides = dict[str, object]
Command = Callable[..., None]

Source = Annotated[str, typer.Argument(metavar="SOURCE", help="An ontology: a path or a URL.")]
Target = Annotated[str, typer.Argument(metavar="TARGET", help="The other ontology.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
]
Format = Annotated[
    FormatName | None, typer.Option("--format", "-f", help="By default, from FILE's ending.")
]
Parameters = Annotated[
    str | None, typer.Option(metavar="FILE", help="Options as JSON or YAML; flags win over them.")
]
Url = Annotated[
    str | None, typer.Option(metavar="SERVICE", help="Have a running service do the matching.")
]

_FORMATS: dict[str, FormatName] = {
    ".rdf": "alignment",
    ".xml": "alignment",
    ".tsv": "sssom",
    ".sssom": "sssom",
    ".json": "json",
    ".ttl": "turtle",
}
_NOT_WRITTEN = {".csv", ".xlsx", ".gz", ".bz2", ".xz", ".zip", ".jsonld", ".nt", ".obo"}


def with_options(*, only: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command a flag for each field of `Options`, and pass those used as `overrides`."""
    from ontoweld.options import Options

    flags = []
    for name, field in Options.model_fields.items():
        if only and name not in only:
            continue
        repeated = get_origin(field.annotation) is tuple
        kind: Any = list[str] if repeated else field.annotation
        default = {True: "on", False: "off"}[field.default] if kind is bool else field.default
        text = f"{field.description}  [default: {default}]" if default else field.description
        option = typer.Option(help=text, show_default=False, metavar="IRI" if repeated else None)
        flags.append(
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[kind | None, option],
            )
        )

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: object) -> None:
            given = {flag.name: values.pop(flag.name) for flag in flags}
            command(**values, overrides={k: v for k, v in given.items() if v not in (None, [])})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "overrides"]
        run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in (*own, *flags)}
        return run

    return decorate


def choose_format(named: FormatName | None, output: Path | None, default: FormatName) -> FormatName:
    ending = output.suffix.lower() if output else ""
    if named is None and ending in _NOT_WRITTEN:
        raise InputError(f"{ending} is not written; use .rdf, .tsv, .json or .ttl", "output")
    return named or _FORMATS.get(ending, default)


def read_settings() -> "Settings":
    from pydantic import ValidationError

    from ontoweld.settings import Settings

    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(problem["msg"], f"ONTOWELD_{str(problem['loc'][0]).upper()}") from None


class Inputs:
    """The files that one command reads."""

    def __init__(self, settings: "Settings", fetcher: "Fetcher") -> None:
        self.settings, self.fetcher = settings, fetcher
        self.contents: list[object] = []

    def required(self, location: str, field: str) -> Document:
        document = self.fetcher.fetch(location_of(location), field)
        self.contents.append(document.content)
        return document

    def optional(self, location: str | None, field: str) -> Document | None:
        return None if location is None else self.required(location, field)

    def options(self, parameters: str | None, overrides: Overrides) -> "Options":
        from ontoweld.parameters import read_options

        return read_options(self.optional(parameters, "parameters"), overrides)

    def checked(self, output: Path | None) -> Path | None:
        """Where to write; None for stdout. It must be none of the files read so far."""
        if output is None or str(output) == "-":
            return None
        check_output(output, self.contents)
        return output


def location_of(argument: str) -> str:
    return "/dev/stdin" if argument == "-" else argument


@contextmanager
def open_inputs(**changed_settings: object) -> Iterator[Inputs]:
    from ontoweld.io.fetch import Fetcher

    settings = read_settings().model_copy(update=changed_settings)
    with Fetcher(settings, trusted=True) as fetcher:
        yield Inputs(settings, fetcher)
