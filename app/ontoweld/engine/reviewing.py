"""The operations behind a review: resuming one, and applying its decisions."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ontoweld.alignment import Result, json_format, write
from ontoweld.alignment.appending import only_new
from ontoweld.alignment.orientation import orient
from ontoweld.engine.footprint import rows_in, size_of
from ontoweld.engine.reading import Reader
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.matching.decide.resume import Resumed, resume
from ontoweld.matching.decide.review import Review
from ontoweld.ontology.model import Ontology

_BASIS_FIELDS = ("source", "target", "result")
_ROW_BYTES = 1000
"""About what CPython spends on a correspondence and its explanation, besides their text."""


class Reviewed(NamedTuple):
    result: Result
    basis: str | None
    """Stands for the ontologies and the unreviewed result, while this process has them cached."""

    def write(self, format: str) -> bytes:
        if format != "json":
            return write(self.result, format)
        return json_format.write(self.result, basis=self.basis).encode()


def review(reader: Reader) -> Reviewed:
    request, cache = reader.request, reader.engine.cache
    basis = _basis(reader)
    if basis is None:
        prepared = _prepare(reader)
    else:
        # An import can change while the file that names it stays the same.
        if request.options.follow_imports and request.all("result"):
            cache.discard(("review", basis))
        prepared = cache.get(("review", basis), lambda: _prepare(reader), _size)
    reader.footprint.add_review(prepared.source, prepared.target, prepared.result)
    decisions = _curated(reader, "decisions", prepared.source, prepared.target)
    result = prepared.apply(decisions, request.options)
    if request.options.only_new:
        result = only_new(result)
    return Reviewed(result.with_warnings(*(f"decisions: {w}" for w in decisions.warnings)), basis)


def resume_export(reader: Reader, match: Callable[[Ontology, Ontology, Result], Result]) -> Resumed:
    """`match` aligns two ontologies, given an input alignment."""
    if reader.request.format != "json":
        raise InputError("only JSON holds both a result and its decisions", "format")
    sides = reader.ontology("source"), reader.ontology("target")
    return resume(_curated(reader, "inputAlignment", *sides), *sides, reader.request.options, match)


def _curated(reader: Reader, field: str, source: Ontology, target: Ontology) -> Result:
    """A curator's file. Of the findings of the run that made it, only the threshold still holds."""
    given = reader.alignment(field, findings=True)
    # Reading it without findings tells this reading's warnings from that run's.
    rows = reader.alignment(field) if given.warnings else Result.without_findings(given)
    return orient(replace(rows, threshold=given.threshold), source, target)


def _basis(reader: Reader) -> str | None:
    """A digest of the three files, alike in every process; without them, the one that was given."""
    request = reader.request
    if not any(map(request.all, _BASIS_FIELDS)):
        (given,) = request.all("basis")
        assert isinstance(given, Document)
        with given.open() as file:
            return file.read(2 * hashlib.sha256().digest_size).decode("latin-1")
    parts: list[object] = [request.options.label_properties, request.options.follow_imports]
    for field in _BASIS_FIELDS:
        if not (inputs := request.all(field)):
            raise InputError(f"missing; give {', '.join(_BASIS_FIELDS)}, or only basis", field)
        if not isinstance(inputs[0], Document):
            return None
        parts += [inputs[0].sha256(), inputs[0].url]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _prepare(reader: Reader) -> Review:
    if not reader.request.all("result"):
        raise InputError(f"not in this process's cache; send {', '.join(_BASIS_FIELDS)}", "basis")
    source, target = reader.ontology("source"), reader.ontology("target")
    return Review(source, target, reader.alignment("result", findings=True))


def _size(prepared: Review) -> int:
    result = prepared.result
    rows = rows_in(result)
    text = len(json_format.write(result))
    return size_of(prepared.source) + size_of(prepared.target) + _ROW_BYTES * rows + text
