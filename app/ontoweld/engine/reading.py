"""From a request's fields to ontologies, encodings and alignments, by way of the cache."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from ontoweld import alignment as alignments
from ontoweld import matching, progress
from ontoweld import ontology as ontologies
from ontoweld.alignment import Alignment, Result
from ontoweld.engine.footprint import Footprint, size_of
from ontoweld.engine.request import Input, Request
from ontoweld.errors import ParseError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.ontology.model import Ontology
from ontoweld.progress import stage

if TYPE_CHECKING:
    from ontoweld.engine.core import Engine

Model = TypeVar("Model", bound=BaseModel)


class Reader:
    """What an operation works with: the engine, one fetched request, and that request's inputs."""

    def __init__(self, engine: "Engine", request: Request[Any], fetcher: Fetcher) -> None:
        self.engine, self.request, self._fetcher = engine, request, fetcher
        self.footprint = Footprint(request)
        self._by_key: dict[Hashable, Ontology] = {}
        """The ontologies read so far that may be cached, by all that determines them."""

    def alignment(self, field: str, *, findings: bool = False) -> Result:
        """The field's alignment, which is empty if none was given.

        `findings` keeps what the run that made it found, such as its warnings and candidates.
        """
        given = next(iter(self.request.all(field)), Alignment([]))
        if isinstance(given, Alignment):
            return Result.of(given) if findings else Result.without_findings(given)
        if not isinstance(given, Document):
            raise _wrong_type(field, given)
        with stage("read"), self.footprint.reading(field, alignment=True):
            read = alignments.read(given, self.engine.settings, findings=findings)
        self.footprint.add(field, given, read)
        return read

    def json(self, field: str, model: type[Model]) -> Model | None:
        """The field's JSON document, if one was given. Raises ParseError if it doesn't fit."""
        if (given := next(iter(self.request.all(field)), None)) is None:
            return None
        if not isinstance(given, Document):
            raise _wrong_type(field, given)
        with stage("read"), self.footprint.reading(field), given.open() as file:
            data = file.read()
            if watcher := progress.watcher():
                watcher.file_begins(streamed=False)
                watcher.text_read(len(data))
            try:
                return model.model_validate_json(data)
            except ValidationError as error:
                first = error.errors()[0]
                place = "".join(f"{part!s:.40}: " for part in first["loc"])
                raise ParseError(place + first["msg"], field) from None

    def ontology(self, field: str) -> Ontology:
        """The ontology of a required field."""
        return self.ontologies(field)[0]

    def ontologies(self, field: str) -> list[Ontology]:
        """Those of an optional or repeated field. A file that comes twice gives one object."""
        found = []
        for given in self.request.all(field):
            with self.footprint.reading(field):
                found.append(self._read(given, field))
            self.footprint.add(field, given, found[-1])
        return found

    def encoded(self, ontology: Ontology) -> "matching.Encoded":
        """An ontology from this reader, with the vectors of its names."""
        matcher = self.engine.matcher
        key = next((key for key, read in self._by_key.items() if read is ontology), None)
        if key is None:
            return matching.encode(ontology, matcher)
        return self.engine.cache.get(
            (key, repr(matcher.describe())),
            lambda: matching.encode(ontology, matcher),
            lambda encoded: encoded.nbytes,
        )

    def key_of(self, given: Input) -> Hashable | None:
        """All that determines the ontology in an input; None if it may not be cached."""
        options = self.request.options
        # An import can change while the file that names it stays the same.
        if options.follow_imports or not isinstance(given, Document):
            return None
        return given.sha256(), given.url, options.label_properties

    def _read(self, given: Input, field: str) -> Ontology:
        if isinstance(given, Ontology):
            return given
        options, settings = self.request.options, self.engine.settings
        fetch = self._fetcher.fetch_import
        with stage("read"):
            if not isinstance(given, Document):
                import rdflib

                if not isinstance(given, rdflib.Graph):
                    raise _wrong_type(field, given)
                return ontologies.from_graph(given, field, options, settings, fetch=fetch)

            def read() -> Ontology:
                return ontologies.read(given, options, settings, fetch=fetch)

            if (key := self.key_of(given)) is None:
                return read()
            if key not in self._by_key:
                self._by_key[key] = self.engine.cache.get(key, read, size_of)
            return self._by_key[key]


def _wrong_type(field: str, given: object) -> TypeError:
    return TypeError(f"{field} can't be of type {type(given).__name__}")
