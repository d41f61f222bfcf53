"""The public functions, on paths, URLs, bytes and rdflib graphs."""

import os
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from ontoweld import alignment as alignments
from ontoweld import ontology as ontologies
from ontoweld.alignment.model import Alignment
from ontoweld.alignment.result import Result
from ontoweld.api.engine import Engine
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.parameters import option_name, read_options
from ontoweld.progress import stage
from ontoweld.settings import Settings

if TYPE_CHECKING:
    from rdflib import Graph

    from ontoweld.evolution.report import ChangeReport

__all__ = ["Engine", "match", "predict_changes", "read_alignment"]

File: TypeAlias = str | os.PathLike[str] | bytes
"""A path, a URL, or a file's content."""

_engines: dict[Settings, Engine] = {}
_lock = threading.Lock()


def match(
    source: "File | Graph",
    target: "File | Graph",
    *,
    input_alignment: File | Alignment | None = None,
    background_ontologies: "Sequence[File | Graph]" = (),
    parameters: File | Mapping[str, object] | None = None,
    **options: object,
) -> Result:
    """Align two ontologies. `options` are fields of `Options`, and win over `parameters`."""
    if not isinstance(background_ontologies, list | tuple):
        raise TypeError("background_ontologies must be a list")
    engine = _engine()
    with Fetcher(engine.settings, trusted=True) as fetcher:
        inputs = _Inputs(fetcher, engine.settings, parameters, options)
        known = input_alignment
        return engine.match(
            inputs.ontology(source, "source"),
            inputs.ontology(target, "target"),
            input_alignment=None if known is None else inputs.alignment(known, "inputAlignment"),
            background=[inputs.ontology(o, "backgroundOntology") for o in background_ontologies],
            options=inputs.options,
            fetcher=fetcher,
        )


def predict_changes(
    source: "File | Graph",
    target: "File | Graph",
    alignment: File | Alignment,
    *,
    new_source: "File | Graph | None" = None,
    new_target: "File | Graph | None" = None,
    parameters: File | Mapping[str, object] | None = None,
    **options: object,
) -> "ChangeReport":
    """Say what a new release of one side, or of both, means for their alignment."""
    engine = _engine()
    with Fetcher(engine.settings, trusted=True) as fetcher:
        inputs = _Inputs(fetcher, engine.settings, parameters, options)
        return engine.predict_changes(
            inputs.ontology(source, "source"),
            inputs.ontology(target, "target"),
            inputs.alignment(alignment, "alignment"),
            new_source=None if new_source is None else inputs.ontology(new_source, "newSource"),
            new_target=None if new_target is None else inputs.ontology(new_target, "newTarget"),
            options=inputs.options,
            fetcher=fetcher,
        )


def read_alignment(file: File) -> Result:
    """An alignment in any of the formats that are read."""
    settings = Settings()
    with Fetcher(settings, trusted=True) as fetcher:
        return alignments.read(_document(file, "alignment", fetcher), settings)


def _engine() -> Engine:
    """Calls share their models and cache for as long as the environment stays the same."""
    settings = Settings()
    with _lock:
        return _engines.setdefault(settings, Engine(settings))


def _document(file: File, field: str, fetcher: Fetcher) -> Document:
    if isinstance(file, bytes):
        return Document(field, file)
    if not isinstance(file, str | os.PathLike):
        raise TypeError(f"{field} can't be of type {type(file).__name__}")
    with stage("fetch"):
        return fetcher.fetch(os.fspath(file), field)


class _Inputs:
    """Turns one call's arguments into what the engine takes."""

    def __init__(
        self,
        fetcher: Fetcher,
        settings: Settings,
        parameters: File | Mapping[str, object] | None,
        keywords: Mapping[str, object],
    ) -> None:
        self._fetcher, self._settings = fetcher, settings
        for keyword in keywords:
            if option_name(keyword) is None:
                raise TypeError(f"{keyword!r} is none of {', '.join(Options.model_fields)}")
        if parameters is None or isinstance(parameters, Mapping):
            self.options = read_options(None, {**(parameters or {}), **keywords})
        else:
            self.options = read_options(_document(parameters, "parameters", fetcher), keywords)

    def ontology(self, given: "File | Graph", field: str) -> Document | Ontology:
        if not isinstance(given, str | os.PathLike | bytes):
            from rdflib import Graph

            if isinstance(given, Graph):
                with stage("read"):
                    return ontologies.from_graph(
                        given, field, self.options, self._settings, fetch=self._fetcher.fetch_import
                    )
        return _document(given, field, self._fetcher)

    def alignment(self, given: File | Alignment, field: str) -> Document | Alignment:
        return given if isinstance(given, Alignment) else _document(given, field, self._fetcher)
