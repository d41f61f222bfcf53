"""`ontoweld changes`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from ontoweld.alignment import FORMATS, Result
from ontoweld.alignment.original import TABLE
from ontoweld.cli import flags
from ontoweld.cli.output import (
    console,
    counted,
    emit,
    printable,
    say,
    say_coverage,
    say_read,
    say_warnings,
)
from ontoweld.cli.running import run_here
from ontoweld.engine.operations import CHANGES
from ontoweld.errors import InputError
from ontoweld.io.files import check_output
from ontoweld.options import RELEASE_OPTIONS, SCOPE_OPTIONS

if TYPE_CHECKING:
    from ontoweld.engine.request import Request
    from ontoweld.evolution.report import ChangeReport

BROKEN_STATUS = 3
SHOWN_ROWS = 15
_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".txt")

FormatName: TypeAlias = Literal[tuple(CHANGES.formats)]  # type: ignore[valid-type]


@flags.with_request(
    CHANGES,
    only=(
        "threshold",
        *RELEASE_OPTIONS,
        "many_to_many",
        "repair",
        "source_language",
        "target_language",
        "label_properties",
        "follow_imports",
        *SCOPE_OPTIONS,
        "list_unmatched",
    ),
)
def changes(
    request: "Request[ChangeReport]",
    output: flags.Output = None,
    format: Annotated[FormatName | None, flags.FORMAT] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Also make the edits in the file ALIGNMENT itself.")
    ] = False,
    fail_on_broken: Annotated[
        bool,
        typer.Option(
            "--fail-on-broken",
            help=f"Exit with {BROKEN_STATUS} if the release breaks a correspondence.",
        ),
    ] = False,
) -> None:
    """In JSON or Markdown, the result is the report; otherwise it is the adapted alignment."""
    path = _editable(request) if in_place else None
    report, document = run_here(_in_format(request, format, output), output)
    if path:
        _edit(path, report.adapted)
    # On a terminal, a report that nobody asked for would bury the summary.
    if output or format or not (in_place or sys.stdout.isatty()):
        emit(document, output)
    _summarise(report)
    if fail_on_broken and report.newly_broken:
        raise typer.Exit(BROKEN_STATUS)


def _in_format(
    request: "Request[ChangeReport]", named: str | None, output: Path | None
) -> "Request[ChangeReport]":
    """An output that ends as the alignment's own table does is that table with the edits."""
    if output and not named and not output.name.lower().endswith(FORMATS["sssom"].suffixes[0]):
        ending, (given,) = output.suffix.lower(), request.all("alignment")
        if ending in _TABLE_ENDINGS and ending in Path(str(given).lower()).suffixes:
            named = TABLE
        elif ending == ".csv":
            raise InputError(".csv is written only if the alignment is one; use .tsv", "output")
    return flags.in_format(request, named, output)


def _editable(request: "Request[ChangeReport]") -> Path:
    """The alignment's path, if it is a file that may be written."""
    (given,) = request.all("alignment")
    path = Path(str(given)).expanduser()
    if given == flags.location_of("-") or not path.is_file():
        raise InputError(f"--in-place needs the path of a file, and {path} is none", "alignment")
    check_output(path, [])
    return path


def _edit(path: Path, adapted: Result) -> None:
    original, amended = adapted.original, adapted.amended
    if not (original and amended and original.data == path.read_bytes()):
        raise InputError(
            "--in-place edits only uncompressed CSV, TSV and Alignment XML, and this file would be"
            " written anew; name another with --output",
            "alignment",
        )
    if amended.data != original.data:
        emit(amended.data, path)


def _summarise(report: "ChangeReport") -> None:
    for field, read in report.read.items():
        say_read(field, read)
    said = {f"{field}: {text}" for field, read in report.read.items() for text in read.warnings}
    say_warnings(warning for warning in report.warnings if warning not in said)
    summary = report.summary
    kinds = summary["kinds"]
    _table(
        ["Change", "Source", "Target"],
        [
            [kind, *(f"{kinds[side].get(kind, 0):,}" for side in ("source", "target"))]
            for kind in sorted({*kinds["source"], *kinds["target"]})
        ],
    )
    _table(
        ["Probability", "Side", "Entity", "Changes"],
        [
            [f"{each.probability:.2f}", each.side, each.label, ", ".join(each.kinds)]
            for each in report.changes
            if each.needs_change
        ],
    )
    _table(
        ["Proposal", "Applied", "Source", "Target", "Reason"],
        [
            [
                each.action,
                "yes" if each.applied else "no",
                each.subject.label1 or each.entity1,
                each.subject.label2 or each.entity2,
                each.reason,
            ]
            for each in report.proposals
        ],
    )
    say(
        f"changed entities: {summary['changed']:,}, of which {summary['near']:,} near the "
        f"alignment and {summary['needs_change']:,} likely to need an edit"
    )
    say("proposals: " + ", ".join(f"{n:,} {action}" for action, n in summary["proposals"].items()))
    guesses = sum(p.action != "review" and not p.applied for p in report.proposals)
    hint = f"; --apply-guesses would apply {guesses:,} more" if guesses else ""
    say(f"applied: {counted(summary['applied'], 'edit')}{hint}")
    say_coverage(report.adapted)
    total = counted(report.correspondences, "correspondence")
    say(f"newly broken: {report.newly_broken:,} of {total}")


def _table(columns: list[str], rows: list[list[str]]) -> None:
    from rich.table import Table

    if rows:
        more = f"and {len(rows) - SHOWN_ROWS:,} more in the JSON" if rows[SHOWN_ROWS:] else None
        table = Table(*columns, caption=more)
        for row in rows[:SHOWN_ROWS]:
            table.add_row(*map(printable, row))
        console().print(table)
