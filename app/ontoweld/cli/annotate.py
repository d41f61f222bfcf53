"""`ontoweld annotate`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from ontoweld.cli import flags
from ontoweld.cli.output import counted, emit, say, say_read, say_warnings, say_with_prefixes
from ontoweld.cli.running import ask_service, run_here
from ontoweld.engine.operations import ANNOTATE
from ontoweld.options import SCOPE_OPTIONS, TERM_OPTIONS

if TYPE_CHECKING:
    from ontoweld.annotation.sheets.result import Annotation
    from ontoweld.engine.request import Request

FormatName: TypeAlias = Literal[tuple(ANNOTATE.formats)]  # type: ignore[valid-type]

_OPTIONS = (
    *TERM_OPTIONS, "threshold", "relations", "top_k", "background", "details", "matching_classes",
    "matching_object_properties", "matching_data_properties", "matching_rdf_properties",
    "matching_instances", "matching_instance_types", "non_matching_instance_types",
    "source_language", "target_language", "label_properties", "follow_imports", *SCOPE_OPTIONS,
)  # fmt: skip
_TABLES = {".csv": "table", ".tsv": "tsv", ".tab": "tsv", ".xlsx": "xlsx"}


@flags.with_request(ANNOTATE, only=_OPTIONS)
def annotate(
    request: "Request[Annotation]",
    output: flags.Output = None,
    format: Annotated[FormatName | None, flags.FORMAT] = None,
    url: flags.Url = None,
) -> None:
    """With a FILE that ends in .csv, .tsv or .xlsx, the answer is your own sheet with new columns.

    It goes to stdout or FILE, and a summary with the unmapped terms to stderr.
    """
    table = _table_format(output) if format in (None, "table") else None
    request = replace(request, format=table) if table else flags.in_format(request, format, output)
    if url:
        return emit(ask_service(request, output, url), output)
    result, document = run_here(request, output)
    emit(document, output)
    assert result.source and result.target
    say(f"source ({result.source.syntax}): {counted(len(result.terms.of_row), 'row')} with a term")
    say_warnings(f"source: {warning}" for warning in result.source.warnings)
    say_read("target", result.target)
    say_warnings(result.warnings_in(request.format))
    terms, mapped = counted(len(result.terms), "term"), f"{len(result.best):,} mapped"
    prefixes, advice = result.by_prefix
    chosen = counted(sum(prefixes.values()), "term")
    say_with_prefixes(f"target: {chosen} matched", prefixes, advice)
    say(f"{terms}: {mapped}, {result.unmapped_in_words()}")


def _table_format(output: Path | None) -> str | None:
    if output is None or output.name.lower().endswith(".sssom.tsv"):
        return None
    return _TABLES.get(output.suffix.lower())
