"""The operations: what each takes, computes and answers with.

The routes, their OpenAPI description and the commands' arguments are made from these declarations.
The command line's help reads them too, so anything slow to import is imported where it is used.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ontoweld import matching
from ontoweld.alignment import FORMATS, Result, as_answer, write
from ontoweld.alignment.original import TABLE, not_a_table
from ontoweld.errors import InputError

if TYPE_CHECKING:
    from ontoweld.annotation.sheets.result import Annotation
    from ontoweld.checking.report import CheckReport
    from ontoweld.engine.reading import Reader
    from ontoweld.engine.reviewing import Reviewed
    from ontoweld.evolution.report import ChangeReport
    from ontoweld.matching.decide.resume import Resumed
    from ontoweld.ontology.model import Ontology, Summary

R = TypeVar("R")
"""The type of an operation's result."""


@dataclass(frozen=True)
class Field:
    """An input file: `newSource` over HTTP is `--new-source` on the command line."""

    name: str
    description: str
    required: bool = False
    repeated: bool = False
    text: bool = False
    """Its value is the text itself, and never a location."""
    terms: bool = False
    """In a JSON request, its value may be a list of terms."""


@dataclass(frozen=True, kw_only=True)
class Operation(Generic[R]):
    name: str
    description: str
    """For the HTTP API's documentation."""
    fields: Sequence[Field]
    one_of: Sequence[str] = ()
    """Optional fields of which at least one must be given."""
    matched: Sequence[Sequence[str]] = ()
    """For each side, the fields of which the first that is given has its entities matched."""
    stages: Sequence[str]
    """In the order in which they begin, for progress bars and jobs."""
    compute: "Callable[[Reader], R]"
    render: Callable[[R, str], bytes]
    """From a result and a format's name to the document."""
    format: str = "alignment"
    """The format of the answer, unless the caller names one."""
    formats: Sequence[str] = tuple(FORMATS)
    """Those of `answers.ANSWERS` that the caller may name."""

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    def check(self, given: Sequence[str]) -> None:
        """Raise InputError if a request with these fields lacks one, or repeats one."""
        for field in self.fields:
            if not field.repeated and given.count(field.name) > 1:
                raise InputError("given more than once", field.name)
        for group in (*([field.name] for field in self.fields if field.required), self.one_of):
            if group and not any(name in given for name in group):
                cause = f"missing; give {' or '.join(group)}" if group[1:] else "missing"
                raise InputError(f"{cause}: a file or a URL is needed", group[0])


PARAMETERS = Field(
    "parameters", "A JSON or YAML map of options, by MELT's keys or ours. Options set directly win."
)


def _match(reader: "Reader") -> Result:
    given = reader.alignment("inputAlignment")
    source, target = reader.ontology("source"), reader.ontology("target")
    from ontoweld.alignment.appending import only_new
    from ontoweld.alignment.credit import with_credit_in_known_rows
    from ontoweld.alignment.orientation import orient

    known = orient(given, source, target)
    result = with_credit_in_known_rows(_align(reader, source, target, known))
    if reader.request.options.only_new:
        result = only_new(result, known)
    return as_answer(result, reader.request.format)


def _align(reader: "Reader", source: "Ontology", target: "Ontology", known: Result) -> Result:
    engine, options = reader.engine, reader.request.options
    background = reader.ontologies("backgroundOntology")
    from ontoweld.alignment.curies import own_prefixes
    from ontoweld.matching.decide.scope import Scopes
    from ontoweld.ontology.labels import shown_in

    relations = options.relations == "all"
    if options.method == "bento2020":
        if relations:
            raise InputError("bento2020 finds only equivalences", "relations")
        from ontoweld.engine import baseline

        found = baseline.match(source, target, engine.bento, options, known, background)
    else:
        encoded = reader.encoded(source), reader.encoded(target)
        model = engine.relations if relations else None
        found = matching.match(*encoded, engine.matcher, options, known, background, model)
    shown = partial(shown_in, language=options.label_language)
    return replace(
        found,
        prefixes=own_prefixes(target) | own_prefixes(source) | dict(known.prefixes),
        columns=known.columns,
        ontologies=(shown(source), shown(target)) if options.details else None,
        scopes=Scopes.of(source, target, options) if options.details else (None, None),
    ).with_warnings(
        *(f"inputAlignment: {text}" for text in known.warnings),
        *(f"backgroundOntology: {text}" for other in background for text in other.warnings),
    )


MATCH = Operation(
    name="match",
    description="Match two ontologies, as MELT's web interface has it.\n\n"
    "Without `format` the answer follows the encoding. Multipart gives Alignment XML, a "
    "URL-encoded form gives the bare URL of the stored Alignment XML, and JSON gives JSON.",
    fields=[
        Field("source", "The first ontology; its entities go in `entity1`.", required=True),
        Field("target", "The second ontology; its entities go in `entity2`.", required=True),
        Field("inputAlignment", "Correspondences that are already known, or rejected."),
        PARAMETERS,
        Field("backgroundOntology", "Ontologies whose synonyms may link the two.", repeated=True),
    ],
    matched=(["source"], ["target"]),
    stages=("fetch", "read", "encode", "candidates", "score", "select", "repair", "write"),
    compute=_match,
    render=write,
)


def _annotate(reader: "Reader") -> "Annotation":
    from ontoweld.engine.annotating import annotate

    return annotate(reader)


ANNOTATE = Operation(
    name="annotate",
    description="Give each term of a list or a sheet its best entity in a vocabulary.\n\n"
    "Without `format` the answer follows the encoding, as for `/match`. With `table` (CSV), `tsv` "
    "or `xlsx` it is the caller's own sheet, with the answers in new columns.",
    fields=[
        Field(
            "source",
            "The terms: one on each line, a CSV, TSV or .xlsx sheet, or an ontology.",
            required=True,
            terms=True,
        ),
        Field("target", "The vocabulary: an ontology, or a table of terms.", required=True),
        Field("inputAlignment", "Earlier decisions: an alignment, or an annotated sheet."),
        *MATCH.fields[3:],
    ],
    matched=(["target"],),
    stages=("fetch", "read", "encode", "index", "rank", "write"),
    compute=_annotate,
    render=lambda annotation, format: annotation.write(format),
    formats=(*FORMATS, "table", "tsv", "xlsx"),
)


def _prepare_vocabulary(reader: "Reader") -> "Summary":
    from ontoweld.engine.annotating import read_vocabulary

    return read_vocabulary(reader).ontology.summary


VOCABULARIES = Operation(
    name="vocabularies",
    description="Store a vocabulary, so that later requests need not upload it.\n\n"
    "The answer's `target` stands for the file in any field of any request.",
    fields=[Field("target", "An ontology, or a table of terms.", required=True)],
    matched=ANNOTATE.matched,
    stages=ANNOTATE.stages[:4],
    compute=_prepare_vocabulary,
    render=lambda summary, _: json.dumps(asdict(summary)).encode(),
    format="json",
    formats=("json",),
)
"""Only the service has it, and stores the file once this has read it."""
STORED = "vocabulary:"
"""How the location of a stored vocabulary begins."""


def _review(reader: "Reader") -> "Reviewed":
    from ontoweld.engine.reviewing import review

    return review(reader)


REVIEW = Operation(
    name="review",
    description="Apply a curator's decisions, or another threshold, to the result of a match.\n\n"
    "Nothing is scored again. The JSON answer has a `basis`, which later requests may send in "
    "place of `source`, `target` and `result`.",
    fields=[
        Field("source", "The first ontology."),
        Field("target", "The second ontology."),
        Field("result", "Their alignment: the JSON of `/match` or `/resume`, best with `topK`."),
        Field(
            "basis", "From an earlier answer. If it is refused, send the files again.", text=True
        ),
        Field("decisions", "An alignment whose rows are each accepted, or else `rejected`."),
        PARAMETERS,
    ],
    one_of=("result", "basis"),
    stages=("fetch", "read", "select", "repair", "write"),
    compute=_review,
    render=lambda reviewed, format: reviewed.write(format),
    format="json",
)


def _resume(reader: "Reader") -> "Resumed":
    from ontoweld.engine.reviewing import resume_export

    return resume_export(reader, partial(_align, reader))


RESUME = Operation(
    name="resume",
    description="Match two ontologies to go on with an exported review.\n\n"
    "The answer is the result as JSON, free of verdicts, with the export's under `decisions`. "
    "`/review` makes the export of those two again.",
    fields=[
        replace(field, description="The export, or any known alignment.", required=True)
        if field.name == "inputAlignment"
        else field
        for field in MATCH.fields
    ],
    matched=MATCH.matched,
    stages=MATCH.stages,
    compute=_resume,
    render=lambda resumed, _: resumed.to_json(),
    format="json",
)


def _outline(reader: "Reader") -> dict[str, Any]:
    from ontoweld.matching.decide.outline import outline

    return outline(reader.ontology("ontology"))


OUTLINE = Operation(
    name="outline",
    description="List an ontology's prefixes and its hierarchy, from which to choose a scope.",
    fields=[Field("ontology", "An ontology, or a table of terms.", required=True), PARAMETERS],
    stages=("fetch", "read", "write"),
    compute=_outline,
    render=lambda found, _: json.dumps(found).encode(),
    format="json",
    formats=("json",),
)


def _predict_changes(reader: "Reader") -> "ChangeReport":
    engine, alignment = reader.engine, reader.alignment("alignment")
    if reader.request.format == TABLE and not (alignment.original and alignment.original.layout):
        raise not_a_table()
    source, target = reader.ontology("source"), reader.ontology("target")
    (new_source,) = reader.ontologies("newSource") or [source]
    (new_target,) = reader.ontologies("newTarget") or [target]
    predictor = engine.predictor
    from ontoweld.evolution.predict import predict

    first, second = reader.encoded(new_source), reader.encoded(new_target)
    # An unchanged side is known by being the same object, and an encoding from the cache may hold
    # an earlier reading of the file.
    source = first.ontology if new_source is source else source
    target = second.ontology if new_target is target else target
    options = reader.request.options
    return predict(source, target, first, second, alignment, engine.matcher, predictor, options)


_REPORTS = ("json", "markdown")


def _write_findings(report: "ChangeReport | CheckReport", format: str) -> bytes:
    return report.to_json() + b"\n" if format == "json" else report.to_markdown().encode()


def _write_report(report: "ChangeReport", format: str) -> bytes:
    return _write_findings(report, format) if format in _REPORTS else write(report.adapted, format)


CHANGES = Operation(
    name="changes",
    description="Predict which correspondences a new release breaks, and propose edits.\n\n"
    "The answer is a report in JSON or Markdown or, with any other `format`, the adapted "
    "alignment. In the format that it came in, or as `table` for any CSV or TSV, only the edits "
    "change its bytes.",
    fields=[
        Field("source", "The old version of the first ontology.", required=True),
        Field("target", "The old version of the second ontology.", required=True),
        Field("alignment", "The alignment between the old versions.", required=True),
        Field("newSource", "The new version of the first ontology. Give either side's, or both."),
        Field("newTarget", "The new version of the second ontology."),
        PARAMETERS,
    ],
    one_of=("newSource", "newTarget"),
    matched=(["newSource", "source"], ["newTarget", "target"]),
    stages=(
        "fetch", "read", "diff", "encode", "candidates", "score", "graph", "predict", "propose",
        "write",
    ),
    compute=_predict_changes,
    render=_write_report,
    format="json",
    formats=(*FORMATS, TABLE, "markdown"),
)  # fmt: skip


def _check(reader: "Reader") -> "CheckReport":
    alignment = reader.alignment("alignment")
    source, target = reader.ontology("source"), reader.ontology("target")
    from ontoweld.checking.check import check

    return check(source, target, alignment, reader.request.options, lambda: reader.engine.matcher)


CHECK = Operation(
    name="check",
    description="Say whether an alignment is valid against these releases of its ontologies.\n\n"
    "The answer is a report of errors and doubts, in JSON or Markdown. Its status is 200 whatever "
    "was found; `passed` is false if there are errors.",
    fields=[
        Field("source", "The first ontology.", required=True),
        Field("target", "The second ontology.", required=True),
        Field("alignment", "The alignment between them.", required=True),
        PARAMETERS,
    ],
    stages=("fetch", "read", "check", "write"),
    compute=_check,
    render=_write_findings,
    format="json",
    formats=_REPORTS,
)


def _convert(reader: "Reader") -> Result:
    return reader.alignment("alignment", findings=True)


CONVERT = Operation(
    name="convert",
    description="Write an alignment in another format: Alignment XML, or JSON for a JSON request.",
    fields=[Field("alignment", "An alignment in any format that is read.", required=True)],
    stages=("fetch", "read", "write"),
    compute=_convert,
    render=write,
)

OPERATIONS: Sequence[Operation[Any]] = (
    MATCH, ANNOTATE, REVIEW, RESUME, OUTLINE, CHANGES, CHECK, CONVERT,
)  # fmt: skip
