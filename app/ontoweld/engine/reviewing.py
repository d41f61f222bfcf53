"""The operations behind a review: resuming one, and applying its decisions."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ontoweld.alignment import Result, json_format, write
from ontoweld.alignment.orientation import orient
from ontoweld.engine.reading import Reader, digest_of, size_of
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.matching.decide.resume import Resumed, resume
from ontoweld.matching.decide.review import Review
from ontoweld.ontology.model import Ontology

_BASIS_FIELDS = ("source", "target", "result")
_ROW_BYTES = 1000
"""About what a correspondence with its explanation and its strings takes in CPython."""


class Reviewed(NamedTuple):
    result: Result
    basis: str | None
    """Stands for the ontologies and the unreviewed result, while this process has them cached."""

    def write(self, format: str) -> bytes:
        if format != "json":
            return write(self.result, format)
        return json_format.write(self.result, basis=self.basis).encode()


def review(reader: Reader) -> Reviewed:
    basis = _basis(reader)
    if basis is None:
        prepared = _prepare(reader)
    else:
        prepared = reader.engine.cache.get(("review", basis), lambda: _prepare(reader), _size)
    decisions = orient(
        reader.alignment("decisions", findings=True), prepared.source, prepared.target
    )
    return Reviewed(prepared.apply(decisions, reader.request.options), basis)


def resume_export(reader: Reader, match: Callable[[Ontology, Ontology, Result], Result]) -> Resumed:
    """`match` aligns two ontologies, given an input alignment."""
    # Of the findings of the run that made the export, only its threshold still holds.
    threshold = reader.alignment("inputAlignment", findings=True).threshold
    export = replace(reader.alignment("inputAlignment"), threshold=threshold)
    sides = reader.ontology("source"), reader.ontology("target")
    return resume(orient(export, *sides), *sides, reader.request.options, match)


def _basis(reader: Reader) -> str | None:
    """A digest of the three files, alike in every process; without them, the one that was given."""
    request = reader.request
    if not request.all("result"):
        (given,) = request.all("basis")
        assert isinstance(given, Document)
        with given.open() as file:
            return file.read(2 * hashlib.sha256().digest_size).decode("latin-1")
    parts: list[object] = [request.options.label_properties, request.options.follow_imports]
    for field in _BASIS_FIELDS:
        if not (inputs := request.all(field)):
            raise InputError("missing: a result needs its two ontologies", field)
        if not isinstance(inputs[0], Document):
            return None
        parts += [digest_of(inputs[0]), inputs[0].url]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _prepare(reader: Reader) -> Review:
    if not reader.request.all("result"):
        raise InputError(f"not in this process's cache; send {', '.join(_BASIS_FIELDS)}", "basis")
    source, target = reader.ontology("source"), reader.ontology("target")
    return Review(source, target, reader.alignment("result", findings=True))


def _size(prepared: Review) -> int:
    return size_of(prepared.source) + size_of(prepared.target) + _ROW_BYTES * len(prepared)
