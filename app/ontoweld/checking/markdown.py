"""A check's report for a pull request."""

from ontoweld.checking.report import CheckReport
from ontoweld.io import markdown
from ontoweld.io.markdown import MOST_ROWS, Table


def write(report: CheckReport) -> str:
    """A table for each kind of finding. Errors are shown, and doubts folded away."""
    tables = [
        Table(
            f"{severity.capitalize()}: {title[0].lower()}{title[1:]}",
            ["Line", "Row", "Problem", "What to do"],
            [
                [str(each.row.line or ""), each.row.text, each.problem, each.advice]
                for each in findings[:MOST_ROWS]
            ],
            len(findings),
            folded=severity == "doubt",
        )
        for (severity, title), findings in report.groups.items()
    ]
    sides = {"source": report.source, "target": report.target}
    warnings = [f"{side}: {text}" for side, read in sides.items() for text in read.warnings]
    tables.append(markdown.warnings_table([*report.warnings, *warnings]))
    summary = f"{report.tally.capitalize()}."
    if report.doubts:
        summary += " Doubts are worth a look, but don't fail the check."
    heading = f"Alignment check {'passed' if report.passed else 'failed'}"
    return markdown.report(heading, summary, tables)
