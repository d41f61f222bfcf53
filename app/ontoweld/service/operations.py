"""The work that the service does: what each kind takes, and how it turns that into a document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ontoweld import alignment
from ontoweld.api import Engine
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.options import Options
from ontoweld.progress import CHANGE_STAGES, MATCH_STAGES, stage
from ontoweld.settings import Settings

BACKGROUND = "backgroundOntology"
"""The one field that may be repeated."""
PARAMETERS = "parameters"
_PARAMETERS_HELP = "A JSON or YAML map of options, by MELT's keys or the query parameters' names."


@dataclass(frozen=True)
class Call:
    """A request whose inputs are all at hand."""

    documents: Sequence[Document]
    options: Options
    format: alignment.Format
    fetcher: Fetcher
    settings: Settings

    def get(self, field: str) -> Document | None:
        return next((document for document in self.documents if document.field == field), None)

    def __getitem__(self, field: str) -> Document:
        return next(document for document in self.documents if document.field == field)


@dataclass(frozen=True)
class Operation:
    name: str
    fields: Mapping[str, str]
    """Their names and descriptions."""
    required: Sequence[Sequence[str]]
    """At least one field of each group must be given."""
    stages: Sequence[str]
    compute: Callable[[Engine, Call], bytes]


def _match(engine: Engine, call: Call) -> bytes:
    result = engine.match(
        call["source"],
        call["target"],
        options=call.options,
        input_alignment=call.get("inputAlignment"),
        background=[document for document in call.documents if document.field == BACKGROUND],
        fetcher=call.fetcher,
    )
    with stage("write"):
        return alignment.write(alignment.as_answer(result, call.format), call.format)


def _predict_changes(engine: Engine, call: Call) -> bytes:
    report = engine.predict_changes(
        call["source"],
        call["target"],
        call["alignment"],
        new_source=call.get("newSource"),
        new_target=call.get("newTarget"),
        options=call.options,
        fetcher=call.fetcher,
    )
    with stage("write"):
        if call.format == "json":
            return report.to_json()
        return alignment.write(report.adapted, call.format)


def _convert(engine: Engine, call: Call) -> bytes:
    with stage("read"):
        given = alignment.read(call["alignment"], call.settings)
    with stage("write"):
        return alignment.write(given, call.format)


MATCH = Operation(
    "match",
    {
        "source": "The first ontology; its entities go in `entity1`.",
        "target": "The second ontology; its entities go in `entity2`.",
        "inputAlignment": "Correspondences that are already known, or rejected.",
        PARAMETERS: _PARAMETERS_HELP,
        BACKGROUND: "Ontologies whose synonyms may link the two.",
    },
    [["source"], ["target"]],
    MATCH_STAGES,
    _match,
)
CHANGES = Operation(
    "changes",
    {
        "source": "The old version of the first ontology.",
        "target": "The old version of the second ontology.",
        "alignment": "The alignment between the old versions.",
        "newSource": "The new version of the first ontology. Give this, `newTarget` or both.",
        "newTarget": "The new version of the second ontology.",
        PARAMETERS: _PARAMETERS_HELP,
    },
    [["source"], ["target"], ["alignment"], ["newSource", "newTarget"]],
    CHANGE_STAGES,
    _predict_changes,
)
CONVERT = Operation(
    "convert",
    {"alignment": "An alignment in any format that is read."},
    [["alignment"]],
    ("fetch", "read", "write"),
    _convert,
)
