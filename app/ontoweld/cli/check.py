"""`ontoweld check`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ontoweld.cli import flags
from ontoweld.cli.output import emit, say, say_read, say_warnings
from ontoweld.cli.running import ask_service, run_here
from ontoweld.engine.operations import CHECK

if TYPE_CHECKING:
    from ontoweld.checking.report import CheckReport
    from ontoweld.engine.request import Request

INVALID_STATUS = 3
"""Apart from 1 and 2, so that a CI job can tell a faulty alignment from a failure to run."""
SHOWN_FINDINGS = 10  # of each kind, so that no kind scrolls the others off the screen


@flags.with_request(
    CHECK,
    only=(
        "many_to_many",
        "repair",
        "background",
        "source_language",
        "target_language",
        "label_properties",
        "follow_imports",
    ),
)
def check(
    request: "Request[CheckReport]",
    output: flags.Output = None,
    format: Annotated[Literal["json", "markdown"] | None, flags.FORMAT] = None,
    url: flags.Url = None,
) -> None:
    """Exits with 3 if the alignment has errors, with 0 if it has none or only doubts, and with 1 if
    it could not be checked. The report goes to stdout or FILE, and the findings to stderr."""
    request = flags.in_format(request, format, output)
    report, document = _on_service(request, output, url) if url else run_here(request, output)
    # On a terminal, a report that nobody asked for would bury the findings.
    if output or format or not sys.stdout.isatty():
        emit(document, output)
    _summarise(report)
    if not report.passed:
        raise typer.Exit(INVALID_STATUS)


def _on_service(
    request: "Request[CheckReport]", output: Path | None, url: str
) -> "tuple[CheckReport, bytes]":
    """The service is asked for JSON, since the exit status and the summary need all findings."""
    from ontoweld.checking.report import CheckReport
    from ontoweld.engine.client import ServiceError

    answer = ask_service(replace(request, format="json"), output, url)
    try:
        report = CheckReport.from_json(answer)
    except ValueError:
        raise ServiceError("the service's answer is not the report of a check") from None
    return report, request.render(report)


def _summarise(report: "CheckReport") -> None:
    say_read("source", report.source)
    say_read("target", report.target)
    say_warnings(report.warnings)
    # The errors go last, where a terminal or a CI log ends.
    groups = sorted(report.groups.items(), key=lambda group: group[0][0] == "error")
    for (severity, title), findings in groups:
        say("")
        say(f"{severity}: {title} ({len(findings):,})")
        for each in findings[:SHOWN_FINDINGS]:
            say(f"  {f'line {each.row.line}: ' if each.row.line else ''}{each.row.text}")
            say(f"    {each.problem}")
            say(f"    {each.advice}")
        if more := len(findings[SHOWN_FINDINGS:]):
            say(f"  and {more:,} more in the JSON")
    say("")
    say(f"{'passed' if report.passed else 'failed'}; {report.tally}")
