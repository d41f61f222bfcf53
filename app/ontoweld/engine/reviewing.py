"""The operations behind a review: resuming one, and applying its decisions."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ontoweld.alignment import Result, json_format, write
from ontoweld.alignment.appending import only_new
from ontoweld.alignment.orientation import orient
from ontoweld.engine.basis import by_basis
from ontoweld.engine.footprint import rows_in, size_of
from ontoweld.engine.parameters import option_name, read_options
from ontoweld.engine.reading import Reader
from ontoweld.errors import InputError
from ontoweld.io.documents import Document
from ontoweld.matching.decide.resume import Resumed, resume
from ontoweld.matching.decide.review import Review
from ontoweld.ontology.model import Ontology
from ontoweld.options import UNCARRIED_OPTIONS, Options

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
    request = reader.request
    prepared, basis = by_basis(
        reader, lambda: _prepare(reader), _size, ("source", "target", "result")
    )
    reader.footprint.add_review(prepared.source, prepared.target, prepared.result)
    decisions = orient(_curated(reader, "decisions"), prepared.source, prepared.target)
    options = _over(prepared.result, "result", request.options)
    result = prepared.apply(decisions, options)
    if prepared.result.threshold is not None:
        result = replace(result, options=_carried(options))
    if request.options.only_new:
        result = only_new(result)
    return Reviewed(result.with_warnings(*(f"decisions: {w}" for w in decisions.warnings)), basis)


def resume_export(reader: Reader, match: Callable[[Ontology, Ontology, Result], Result]) -> Resumed:
    """`match` aligns two ontologies, given an input alignment."""
    if reader.request.format != "json":
        raise InputError("only JSON holds both a result and its decisions", "format")
    export = _curated(reader, "inputAlignment")
    sides = _sides_of(export, "inputAlignment", reader)
    options = reader.request.options
    result, decisions = resume(orient(export, *sides), *sides, options, match)
    return Resumed(replace(result, options=_carried(options)), decisions)


def _curated(reader: Reader, field: str) -> Result:
    """A curator's file. Its warnings are this reading's, and not those of the run that made it."""
    given = reader.alignment(field, findings=True)
    warnings = reader.alignment(field).warnings if given.warnings else ()
    return replace(given, warnings=warnings, candidates=(), left_out=())


def _sides_of(carrier: Result, field: str, reader: Reader) -> tuple[Ontology, Ontology]:
    """The two ontologies. From here on, the reader also has the options that `carrier` carries."""
    reader.request = replace(reader.request, options=_over(carrier, field, reader.request.options))
    return reader.ontology("source"), reader.ontology("target")


def _over(carrier: Result, field: str, asked: Options) -> Options:
    """The options that were `asked` for, and otherwise those that the file in `field` carries."""
    carried = {k: v for k, v in carrier.options.items() if option_name(k) not in UNCARRIED_OPTIONS}
    document = Document(field, json.dumps(carried).encode())
    return read_options(document, asked.model_dump(exclude_unset=True))


def _carried(options: Options) -> dict[str, Any]:
    left_out = set(UNCARRIED_OPTIONS)
    return options.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=left_out)


def _prepare(reader: Reader) -> Review:
    result = reader.alignment("result", findings=True)
    return Review(*_sides_of(result, "result", reader), result)


def _size(prepared: Review) -> int:
    result = prepared.result
    rows = rows_in(result)
    text = len(json_format.write(result))
    return size_of(prepared.source) + size_of(prepared.target) + _ROW_BYTES * rows + text
