"""`ontoweld changes`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import console, counted, emit, printable, say, say_read, say_warnings
from ontoweld.cli.running import run_here
from ontoweld.engine.operations import CHANGES

if TYPE_CHECKING:
    from ontoweld.engine.request import Request
    from ontoweld.evolution.report import ChangeReport

BROKEN_STATUS = 3
SHOWN_ROWS = 15


@flags.with_request(
    CHANGES,
    only=(
        "threshold",
        "many_to_many",
        "repair",
        "source_language",
        "target_language",
        "label_properties",
        "follow_imports",
    ),
)
def changes(
    request: "Request[ChangeReport]",
    output: flags.Output = None,
    format: flags.Format = None,
    fail_on_broken: Annotated[
        bool,
        typer.Option(
            "--fail-on-broken",
            help=f"Exit with {BROKEN_STATUS} if the release breaks a correspondence.",
        ),
    ] = False,
) -> None:
    """In JSON, the result is the report; in another format, it is the adapted alignment."""
    report, document = run_here(flags.in_format(request, format, output), output)
    # On a terminal, a report that nobody asked for would bury the summary.
    if output or format or not sys.stdout.isatty():
        emit(document, output)
    _summarise(report)
    if fail_on_broken and report.newly_broken:
        raise typer.Exit(BROKEN_STATUS)


def _summarise(report: "ChangeReport") -> None:
    for field, read in report.read.items():
        say_read(field, read)
    say_warnings(report.warnings)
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
        ["Proposal", "Source", "Target", "Reason"],
        [
            [
                each.action,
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
