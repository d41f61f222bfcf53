"""The operation behind a release's review: the alignment and its findings under the verdicts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from ontoweld.alignment import Result, json_format, write
from ontoweld.alignment.orientation import orient
from ontoweld.alignment.records import to_record
from ontoweld.checking.check import check
from ontoweld.checking.report import TITLES, Finding
from ontoweld.engine.basis import by_basis
from ontoweld.engine.footprint import rows_in, size_of
from ontoweld.engine.reading import Reader
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.evolution.report import Proposal
from ontoweld.evolution.review import Adapted, ReleaseReview, Report, Verdicts

_ROW_BYTES = 2000
"""About what a row of a curated file takes, with its metadata and its text in that file."""


class Adaptation(NamedTuple):
    adapted: Adapted
    findings: Sequence[Finding]
    """What `check` finds in the adapted alignment. Only JSON has them."""
    basis: str | None

    def write(self, format: str) -> bytes:
        alignment, outcomes = self.adapted
        if format != "json":
            return write(alignment, format)
        return json_format.write(
            alignment,
            outcomes=list(map(_outcome, outcomes)),
            findings=[asdict(each) | {"title": TITLES[each.kind]} for each in self.findings],
            basis=self.basis,
        ).encode(errors="backslashreplace")


def adapt(reader: Reader) -> Adaptation:
    review, basis = by_basis(
        reader,
        lambda: _prepare(reader),
        _size,
        required=("source", "target", "alignment", "report"),
        optional=("newSource", "newTarget"),
    )
    release, request = review.release, reader.request
    sides = release.source.new, release.target.new
    reader.footprint.add_review(*sides, Result.of(release.alignment))
    adapted = review.apply(reader.json("decisions", Verdicts) or Verdicts(), request.options)
    if request.format != "json":
        return Adaptation(adapted, (), basis)
    checked = _without_lines(adapted.alignment)
    report = check(*sides, checked, request.options, lambda: reader.engine.matcher)
    return Adaptation(adapted, report.findings, basis)


def _prepare(reader: Reader) -> ReleaseReview:
    report, given = reader.json("report", Report), reader.alignment("alignment")
    assert report is not None
    source, target = reader.ontology("source"), reader.ontology("target")
    (new_source,) = reader.ontologies("newSource") or [source]
    (new_target,) = reader.ontologies("newTarget") or [target]
    diffs = Diff(source, new_source), Diff(target, new_target)
    return ReleaseReview(Release(*diffs, orient(given, source, target)), report)


def _size(review: ReleaseReview) -> int:
    release = review.release
    versions = {each for diff in (release.source, release.target) for each in (diff.old, diff.new)}
    rows = rows_in(Result.of(release.alignment)) + len(review.proposals)
    return sum(map(size_of, versions)) + _ROW_BYTES * rows


def _without_lines(alignment: Result) -> Result:
    """The edits have moved the rows, so a finding has to name them by their entities."""
    rows, asides = (
        [replace(row, line=None) for row in part] for part in (alignment, alignment.asides)
    )
    return Result(rows, asides=asides, prefixes=alignment.prefixes, metadata=alignment.metadata)


def _outcome(proposal: Proposal) -> dict[str, Any]:
    told = {slot: getattr(proposal, slot) for slot in ("action", "applied", "basis", "reason")}
    return told | {"new": proposal.new and to_record(proposal.new)}
