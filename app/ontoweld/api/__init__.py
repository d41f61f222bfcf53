"""The public functions, on paths, URLs, bytes and rdflib graphs."""

import os
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ontoweld.alignment import Alignment, Result
from ontoweld.engine.core import Engine
from ontoweld.engine.operations import (
    ANNOTATE,
    CHANGES,
    CHECK,
    CONVERT,
    MATCH,
    PARAMETERS,
    RESUME,
    REVIEW,
    Operation,
    R,
)
from ontoweld.engine.parameters import option_name, read_options
from ontoweld.engine.request import Input, Request, listed
from ontoweld.inference.process import collecting_rarely
from ontoweld.io.documents import Document
from ontoweld.options import Options
from ontoweld.settings import Settings

if TYPE_CHECKING:
    import rdflib

    from ontoweld.annotation.sheets.result import Annotation
    from ontoweld.checking.report import CheckReport
    from ontoweld.evolution.report import ChangeReport
    from ontoweld.matching.decide.resume import Resumed

File: TypeAlias = str | os.PathLike[str] | bytes
"""A path, a URL, or a file's content."""
Parameters: TypeAlias = File | Mapping[str, object] | None

_engines: dict[Settings, Engine] = {}
_lock = threading.Lock()


def match(
    source: "File | rdflib.Graph",
    target: "File | rdflib.Graph",
    *,
    input_alignment: File | Alignment | None = None,
    background_ontologies: "Sequence[File | rdflib.Graph]" = (),
    parameters: Parameters = None,
    **options: object,
) -> Result:
    """Align two ontologies. `options` are fields of `Options`, and win over `parameters`."""
    fields = _match_fields(source, target, input_alignment, background_ontologies)
    return _run(MATCH, fields, parameters, options)


def annotate(
    source: "File | rdflib.Graph | Iterable[str | None]",
    target: "File | rdflib.Graph",
    *,
    input_alignment: File | Alignment | None = None,
    background_ontologies: "Sequence[File | rdflib.Graph]" = (),
    parameters: Parameters = None,
    **options: object,
) -> "Annotation":
    """Give each term its best entity in the vocabulary `target`.

    `source` is a file, a list of strings, a data frame's column, or a data frame.
    """
    fields = _match_fields(_terms(source), target, input_alignment, background_ontologies)
    return _run(ANNOTATE, fields, parameters, options)


def review(
    source: "File | rdflib.Graph",
    target: "File | rdflib.Graph",
    result: File | Alignment,
    decisions: File | Alignment | None = None,
    *,
    parameters: Parameters = None,
    **options: object,
) -> Result:
    """A match's result under a curator's decisions: rows that are accepted, or else `rejected`."""
    fields = {"source": source, "target": target, "result": result, "decisions": decisions}
    return _run(REVIEW, fields, parameters, options).result


def resume(
    source: "File | rdflib.Graph",
    target: "File | rdflib.Graph",
    export: File | Alignment,
    *,
    background_ontologies: "Sequence[File | rdflib.Graph]" = (),
    parameters: Parameters = None,
    **options: object,
) -> "Resumed":
    """Match again, and give the result and the decisions from which `review` makes this export."""
    fields = _match_fields(source, target, export, background_ontologies)
    return _run(RESUME, fields, parameters, options)


def predict_changes(
    source: "File | rdflib.Graph",
    target: "File | rdflib.Graph",
    alignment: File | Alignment,
    *,
    new_source: "File | rdflib.Graph | None" = None,
    new_target: "File | rdflib.Graph | None" = None,
    parameters: Parameters = None,
    **options: object,
) -> "ChangeReport":
    """Say what a new release of one side, or of both, means for their alignment."""
    old = {"source": source, "target": target, "alignment": alignment}
    new = {"newSource": new_source, "newTarget": new_target}
    return _run(CHANGES, old | new, parameters, options)


def check(
    source: "File | rdflib.Graph",
    target: "File | rdflib.Graph",
    alignment: File | Alignment,
    *,
    parameters: Parameters = None,
    **options: object,
) -> "CheckReport":
    """Find the errors and doubts in an alignment, against these releases of its ontologies."""
    fields = {"source": source, "target": target, "alignment": alignment}
    return _run(CHECK, fields, parameters, options)


def read_alignment(file: File) -> Result:
    """An alignment in any of the formats that are read."""
    return _run(CONVERT, {"alignment": file}, None, {})


def _terms(source: Any) -> Any:
    """Values in memory as a sheet, and a file or a graph as it is."""
    rdflib = sys.modules.get("rdflib")
    is_graph = rdflib and isinstance(source, rdflib.Graph)
    if is_graph or isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable):
        return source
    from ontoweld.annotation.sheets.terms import as_sheet

    frame: Any = source
    if hasattr(source, "columns"):
        # In pandas, several columns may have one name.
        named = frame.items() if hasattr(frame, "items") else ((n, frame[n]) for n in frame.columns)
        return as_sheet((str(name), values) for name, values in named)
    return as_sheet([(str(getattr(source, "name", None) or "term"), source)])


def _match_fields(source: Any, target: Any, known: Any, background: Any) -> dict[str, Any]:
    if not isinstance(background, list | tuple):
        raise TypeError("background_ontologies must be a list")
    sides = {"source": source, "target": target}
    return sides | {"inputAlignment": known, "backgroundOntology": list(background)}


def _run(
    operation: Operation[R],
    fields: Mapping[str, Any],
    parameters: Parameters,
    keywords: Mapping[str, object],
) -> R:
    """Make a request of one call's arguments, and give its result."""
    for keyword in keywords:
        if option_name(keyword) is None:
            raise TypeError(f"{keyword!r} is none of {', '.join(Options.model_fields)}")
    if isinstance(parameters, Mapping):
        keywords = {**parameters, **keywords}
    elif isinstance(parameters, str | os.PathLike | bytes | None):
        fields = {PARAMETERS.name: parameters, **fields}
    else:
        raise TypeError(f"parameters can't be of type {type(parameters).__name__}")
    inputs = [(field, _input(field, value)) for field, value in listed(fields)]
    with collecting_rarely():
        return _engine().run(Request(operation, inputs, read_options(None, keywords)))


def _input(field: str, value: "Input | File") -> Input:
    if isinstance(value, bytes):
        return Document(field, value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _engine() -> Engine:
    """Calls share their models and cache for as long as the environment stays the same."""
    settings = Settings()
    with _lock:
        return _engines.setdefault(settings, Engine(settings))
