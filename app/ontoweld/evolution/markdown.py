"""A release's report for a pull request: what was edited, what needs a decision, what may help."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ontoweld.alignment.curies import Abbreviator
from ontoweld.alignment.model import Correspondence
from ontoweld.evolution.report import ChangeReport, Proposal
from ontoweld.io import markdown
from ontoweld.io.markdown import MOST_ROWS, Table

_EDITS = ("Line", "Row", "Edit", "Why", "The old row's origin")
_OPEN = ("Line", "Row", "Why", "Possible edit")
_ADDITIONS = ("New row", "Confidence", "Why")
_IRI = re.compile(r"\b\w+:\S+")
_NO_ORIGIN = "mapping_justification: semapv:UnspecifiedMatching"


def write(report: ChangeReport) -> str:
    """What must be read before merging is shown, and the rest folded away."""
    sections: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in report.proposals:
        sections[_section(proposal)].append(proposal)
    # Guesses stay best first. The rest is read beside the file.
    for section in ("dictated", "open", "old"):
        sections[section].sort(key=lambda each: (each.old and each.old.line) or 0)
    cells = _Cells(Abbreviator(report.adapted.prefixes))

    def table(
        section: str,
        title: str,
        columns: Sequence[str],
        row: Callable[[Proposal], list[str]],
        note: str,
    ) -> Table:
        proposals = sections[section]
        folded = section not in ("dictated", "guessed", "open")
        return Table(
            title, columns, list(map(row, proposals[:MOST_ROWS])), len(proposals), note, folded
        )

    updates = list(_updates(report, cells))
    tables = [
        table("dictated", "Edited, as the release dictates", _EDITS, cells.edit, ""),
        table(
            "guessed",
            "Edited on a guess",
            _EDITS,
            cells.edit,
            "The release does not call for these edits. Check each before you merge.",
        ),
        table(
            "open",
            "Needs a decision",
            _OPEN,
            cells.open,
            "The release breaks these rows. They are still in the alignment.",
        ),
        markdown.warnings_table(report.warnings),
        Table(
            "Labels and versions updated",
            ["Line", "Of", "Was", "Is"],
            updates,
            len(updates),
            folded=True,
        ),
        table(
            "old", "Broken before this release", _OPEN, cells.open, "These are left as they are."
        ),
        table(
            "doubted",
            "Suggested for a second look",
            _OPEN,
            cells.open,
            "These rows are valid, but a term of theirs has changed. Most such rows need no edit.",
        ),
        table(
            "additions",
            "Suggested additions",
            _ADDITIONS,
            cells.addition,
            "These are the matcher's guesses, best first. None is in the alignment.",
        ),
    ]
    edits, undecided = len(sections["dictated"]) + len(sections["guessed"]), len(sections["open"])
    heading = f"New release: {edits:,} edited, {undecided:,} to decide"
    summary = report.summary
    sentences = (
        f"The release breaks {report.newly_broken:,} of the {report.correspondences:,} rows; "
        f"the adapted alignment has {len(report.adapted):,}. "
        f"Changed terms: {summary['changed']:,}, of which {summary['near']:,} near the alignment."
    )
    if covered := report.adapted.coverage:
        counts = (f"{side.unmatched:,} in the {name}" for name, side in covered.items())
        sentences += f" Unmatched terms: {', '.join(counts)}."
    return markdown.report(heading, sentences, tables)


def _section(proposal: Proposal) -> str:
    if proposal.applied:
        return "dictated" if proposal.basis == "dictated" else "guessed"
    if proposal.newly_broken:
        return "open"
    if proposal.old is None:
        return "additions"
    return "old" if proposal.basis == "stated" else "doubted"


class _Cells:
    """Proposals as the rows of tables."""

    def __init__(self, prefixes: Abbreviator) -> None:
        self._prefixes = prefixes

    def edit(self, proposal: Proposal) -> list[str]:
        row = proposal.old or proposal.subject
        done = {"add": "Added", "remove": "Removed"}.get(proposal.action)
        edit = done or f"Now {self._new_ends(proposal)}"
        origin = "" if proposal.origin.endswith(_NO_ORIGIN) else proposal.origin
        return [_line(proposal.old), self._row(row), edit, self._reason(proposal), origin]

    def open(self, proposal: Proposal) -> list[str]:
        row = proposal.old or proposal.subject
        edit = "Remove the row" if proposal.action == "remove" else ""
        if proposal.new:
            edit = f"Use {self._new_ends(proposal)}"
        return [_line(row), self._row(row), self._reason(proposal), edit]

    def addition(self, proposal: Proposal) -> list[str]:
        return [self._row(proposal.subject), f"{proposal.confidence:.0%}", proposal.reason]

    def term(self, iri: str, label: str = "") -> str:
        return (self._prefixes.curie(iri) or iri) + f" “{label}”" * bool(label)

    def _row(self, row: Correspondence) -> str:
        return f"{self.term(row.entity1, row.label1)} → {self.term(row.entity2, row.label2)}"

    def _reason(self, proposal: Proposal) -> str:
        """With its IRIs as CURIEs, as the file would have them."""
        return _IRI.sub(lambda found: self.term(found[0]), proposal.reason)

    def _new_ends(self, proposal: Proposal) -> str:
        """The terms that the new row has in the place of the old row's."""
        old, new = proposal.old, proposal.new
        assert old is not None and new is not None
        ends = (old.entity1, new.entity1, new.label1), (old.entity2, new.entity2, new.label2)
        return " and ".join(self.term(iri, label) for before, iri, label in ends if iri != before)


def _updates(report: ChangeReport, cells: _Cells) -> Iterator[list[str]]:
    """What else the maintainer will see in the diff: the header's versions, and rows' labels."""
    given, adapted = report.given, report.adapted
    for slot, value in adapted.metadata.items():
        if value != given.metadata.get(slot):
            yield ["", slot, str(given.metadata.get(slot, "")), str(value)]
    before = {(row.entity1, row.entity2, row.line): row for row in (*given, *given.asides)}
    for row in (*adapted, *adapted.asides):
        if (old := before.get((row.entity1, row.entity2, row.line), row)) is not row:
            ends = (row.entity1, old.label1, row.label1), (row.entity2, old.label2, row.label2)
            yield from (
                [_line(row), cells.term(iri), was, now] for iri, was, now in ends if was != now
            )


def _line(row: Correspondence | None) -> str:
    return str(row.line) if row and row.line else ""
