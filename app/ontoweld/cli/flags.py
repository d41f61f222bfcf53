"""The arguments that commands share, and those made from the options and an operation's fields."""

import inspect
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, get_origin

import typer

from ontoweld.alignment import FORMATS
from ontoweld.engine.answers import ANSWERS
from ontoweld.engine.operations import PARAMETERS, Field, Operation, R
from ontoweld.errors import InputError

if TYPE_CHECKING:
    from ontoweld.engine.request import Request

Overrides = dict[str, object]
Command = Callable[..., None]

FormatName: TypeAlias = Literal[tuple(FORMATS)]  # type: ignore[valid-type]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
]
FORMAT = typer.Option("--format", "-f", help="By default, from FILE's ending.")
Format = Annotated[FormatName | None, FORMAT]
Parameters = Annotated[str | None, typer.Option(metavar="FILE", help=PARAMETERS.description)]
Url = Annotated[
    str | None, typer.Option(metavar="SERVICE", help="Have a running service do the work.")
]

_KNOWN_ENDINGS = {"csv", "xlsx", "gz", "bz2", "xz", "zip", "jsonld", "nt", "obo"}.union(
    *(answer.extensions for answer in ANSWERS.values())
)
"""A file with one of these promises a format, so it is not written in another."""


def with_options(*more: str) -> Callable[[Command], Command]:
    """Give a command a flag for each option of matching and of `more`, passed as `overrides`."""
    flags = _option_flags() + (_option_flags(more) if more else [])
    return lambda command: _extended(command, flags, "overrides", lambda used: used)


def with_request(
    operation: Operation[Any], *, only: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Give a command the operation's fields and the options, and pass them as `request`.

    `only` names the options to offer, if not all those for matching.
    """
    fields = {_snake_case(field.name): field for field in operation.fields}
    added = [_field_argument(name, field) for name, field in fields.items()]
    if PARAMETERS in operation.fields:
        added += _option_flags(only)

    def request(used: dict[str, Any]) -> object:
        from ontoweld.engine.parameters import read_options
        from ontoweld.engine.request import Request, listed

        one_of = list(map(_snake_case, operation.one_of))
        if one_of and not used.keys() & one_of:
            names = ", ".join(f"--{name.replace('_', '-')}" for name in one_of)
            raise typer.BadParameter(f"give {names}, or both")
        given = listed({field.name: used.pop(name, None) for name, field in fields.items()})
        inputs = [(field, location_of(str(argument))) for field, argument in given]
        return Request(operation, inputs, read_options(None, used), operation.format)

    return lambda command: _extended(command, added, "request", request)


def in_format(request: "Request[R]", named: str | None, output: Path | None) -> "Request[R]":
    """The request for the format that `--format` names, or else the output's ending."""
    ending = output.suffix.lower()[1:] if output else ""
    offered = {name: ANSWERS[name].extensions for name in request.operation.formats}
    by_ending = (name for name, extensions in offered.items() if ending in extensions)
    chosen = named or next(by_ending, None)
    if chosen is None and ending in _KNOWN_ENDINGS:
        *others, last = (f".{extensions[0]}" for extensions in offered.values())
        raise InputError(f".{ending} is not written; use {', '.join(others)} or {last}", "output")
    return replace(request, format=chosen or request.format)


def location_of(argument: str) -> str:
    return "/dev/stdin" if argument == "-" else argument


def _extended(
    command: Command,
    added: Sequence[inspect.Parameter],
    name: str,
    gather: Callable[[dict[str, Any]], object],
) -> Command:
    """Typer sees the `added` parameters in place of `name`, whose value `gather` makes of them."""

    @wraps(command)
    def run(**values: object) -> None:
        given = {parameter.name: values.pop(parameter.name) for parameter in added}
        used = {key: value for key, value in given.items() if value not in (None, [])}
        command(**values, **{name: gather(used)})

    own = inspect.signature(command).parameters.values()
    parameters = [*(p.replace(kind=p.KEYWORD_ONLY) for p in own if p.name != name), *added]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def _field_argument(name: str, field: Field) -> inspect.Parameter:
    """A required field is a positional argument, and any other is a flag."""
    if field.required:
        text = f"{field.description} A path, a URL, or - for stdin."
        argument = Annotated[str, typer.Argument(metavar=name.upper(), help=text)]
        return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=argument)
    text = field.description + (" May be repeated." if field.repeated else "")
    return _flag(name, list[str] if field.repeated else str, metavar="FILE", help=text)


def _option_flags(only: Collection[str] = ()) -> list[inspect.Parameter]:
    from ontoweld.options import RELEASE_OPTIONS, TERM_OPTIONS, Options

    flags = []
    for name, field in Options.model_fields.items():
        if name not in only and (only or name in TERM_OPTIONS + RELEASE_OPTIONS):
            continue
        repeated = get_origin(field.annotation) is tuple
        kind: Any = list[str] if repeated else field.annotation
        default = {True: "on", False: "off"}[field.default] if kind is bool else field.default
        text = f"{field.description}  [default: {default}]" if default else field.description
        metavar = {"prefixes": "PREFIX", "names": "NAME"}.get(name.rpartition("_")[2], "IRI")
        flags.append(_flag(name, kind, help=text, metavar=metavar if repeated else None))
    return flags


def _flag(name: str, kind: Any, **settings: Any) -> inspect.Parameter:
    option = Annotated[kind | None, typer.Option(show_default=False, **settings)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)


def _snake_case(name: str) -> str:
    return re.sub("[A-Z]", r"_\g<0>", name).lower()
