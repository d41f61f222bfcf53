"""The operations behind the page's reviews of a list of terms and of a release.

Only the service has them. As in `operations.py`, the code that does the work is imported on use.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from ontoweld.alignment import FORMATS
from ontoweld.alignment.original import TABLE
from ontoweld.engine.operations import ANNOTATE, CHANGES, PARAMETERS, REVIEW, Field, Operation

if TYPE_CHECKING:
    from ontoweld.annotation.sheets.result import Annotation
    from ontoweld.engine.adapting import Adaptation
    from ontoweld.engine.reading import Reader

_TERMS, _VOCABULARY = ANNOTATE.fields[:2]
(_BASIS,) = (field for field in REVIEW.fields if field.name == "basis")


def _write_json(document: dict[str, Any], format: str) -> bytes:
    return to_json(document)


def _list_columns(reader: "Reader") -> dict[str, Any]:
    from ontoweld.engine.term_reviewing import list_columns

    return list_columns(reader)


COLUMNS = Operation(
    name="columns",
    description="List the sheets and columns of a file of terms, with their first cells.",
    fields=[_TERMS, PARAMETERS],
    stages=("fetch", "read", "write"),
    compute=_list_columns,
    render=_write_json,
    format="json",
    formats=("json",),
)


def _suggest(reader: "Reader") -> dict[str, Any]:
    from ontoweld.engine.term_reviewing import suggest

    return suggest(reader)


SUGGEST = replace(
    COLUMNS,
    name="suggest",
    description="Begin the review of a list of terms.\n\n"
    "Each of the answer's `items` is a distinct term, with its `candidates` as if nothing were "
    "decided, and with the `decisions` that the sheet or `inputAlignment` holds.",
    fields=ANNOTATE.fields,
    matched=ANNOTATE.matched,
    stages=ANNOTATE.stages,
    compute=_suggest,
)


def _search(reader: "Reader") -> dict[str, Any]:
    from ontoweld.engine.term_reviewing import search

    return search(reader)


SEARCH = replace(
    SUGGEST,
    name="search",
    description="Find a vocabulary's entities by an id, by parts of a name, or by a like name.\n\n"
    "The answer has a `basis`, which later requests may send in place of `target`.",
    fields=[
        Field("text", "What to look for.", required=True, text=True),
        replace(_VOCABULARY, required=False),
        _BASIS,
        PARAMETERS,
    ],
    one_of=("target", "basis"),
    compute=_search,
)


def _answer(reader: "Reader") -> "Annotation":
    from ontoweld.engine.term_reviewing import answer

    return answer(reader)


ANSWER = replace(
    ANNOTATE,
    name="answer",
    description="Write a reviewed list of terms as `/annotate` does. Nothing is ranked again.",
    fields=[
        _TERMS,
        _VOCABULARY,
        Field("review", "The JSON of `/suggest`, with the curator's `decisions`.", required=True),
        PARAMETERS,
    ],
    compute=_answer,
    format="table",
)


def _adapt(reader: "Reader") -> "Adaptation":
    from ontoweld.engine.adapting import adapt

    return adapt(reader)


ADAPT = Operation(
    name="adapt",
    description="Apply a curator's verdicts to the proposals of `/changes`.\n\n"
    "Nothing is predicted again. The answer is the adapted alignment, written as by `/changes`. "
    "Its JSON also has each proposal's outcome, the findings of `/check`, and a `basis`, which "
    "later requests may send in place of all files but `decisions`.",
    fields=[
        *(replace(field, required=False) for field in CHANGES.fields if field != PARAMETERS),
        Field("report", "The JSON of `/changes` for these files: its `proposals` and `warnings`."),
        _BASIS,
        Field("decisions", "JSON: the places of the `accepted` and the `rejected` proposals."),
        PARAMETERS,
    ],
    one_of=("report", "basis"),
    stages=("fetch", "read", "check", "write"),
    compute=_adapt,
    render=lambda adaptation, format: adaptation.write(format),
    format="json",
    formats=(*FORMATS, TABLE),
)

REVIEW_OPERATIONS: tuple[Operation[Any], ...] = (COLUMNS, SUGGEST, SEARCH, ANSWER, ADAPT)
