"""What a caller asks for, whether by HTTP, on the command line, in a batch or from Python."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Generic, Self, TypeAlias

from ontoweld.alignment import Alignment
from ontoweld.engine.operations import PARAMETERS, Operation, R
from ontoweld.engine.parameters import read_options
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.options import Options
from ontoweld.progress import stage

if TYPE_CHECKING:
    import rdflib

    from ontoweld.io.sheets import Sheet
    from ontoweld.ontology.model import Ontology

Input: TypeAlias = "str | Document | Alignment | Ontology | Sheet | rdflib.Graph"
"""A location that is yet to be fetched, a file's bytes, or something that was already read."""


@dataclass(frozen=True)
class Request(Generic[R]):
    operation: Operation[R]
    inputs: Sequence[tuple[str, Input]]
    """Each with the name of its field. A repeated field comes several times."""
    options: Options = field(default_factory=Options)
    """Those that were set win over the `parameters` field."""
    format: str = "json"
    """The format that the result is for. JSON holds all of it."""

    def __post_init__(self) -> None:
        self.operation.check([name for name, _ in self.inputs])

    def all(self, name: str) -> list[Input]:
        """The inputs of one field."""
        return [given for field, given in self.inputs if field == name]

    @property
    def documents(self) -> list[Document]:
        return [given for _, given in self.inputs if isinstance(given, Document)]

    def fetched(self, fetcher: Fetcher, skip: Callable[[str], bool] = lambda _: False) -> Self:
        """With documents for its locations, and with `parameters` read into the options.

        A location that `skip` accepts is left for another machine to fetch.
        """
        inputs, options = [], self.options
        for name, given in self.inputs:
            if isinstance(given, str) and (name == PARAMETERS.name or not skip(given)):
                with stage("fetch"):
                    given = fetcher.fetch(given, name)
            if name == PARAMETERS.name and isinstance(given, Document):
                options = read_options(given, options.model_dump(exclude_unset=True))
            else:
                inputs.append((name, given))
        return replace(self, inputs=inputs, options=options)

    def render(self, result: R) -> bytes:
        """What `Engine.run` gave for this request, as a document in its format."""
        with stage("write"):
            return self.operation.render(result, self.format)


def listed(fields: "Mapping[str, Input | list[Input] | None]") -> list[tuple[str, Input]]:
    """A request's inputs from a value, a list or None for each field.

    >>> listed({"source": "a.ttl", "inputAlignment": None, "backgroundOntology": ["b.obo"]})
    [('source', 'a.ttl'), ('backgroundOntology', 'b.obo')]
    """
    return [
        (name, given)
        for name, value in fields.items()
        for given in (value if isinstance(value, list) else [value])
        if given is not None
    ]
