"""A release's review: from the proposals that a curator saw, and the verdicts, to the export.

Nothing is predicted again, so a saved review keeps its proposals whatever the weights now say.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.records import from_record
from ontoweld.alignment.result import Result
from ontoweld.errors import InputError, ParseError
from ontoweld.evolution.adapt import adapt
from ontoweld.evolution.early_reports import completed
from ontoweld.evolution.outcomes import Verdict, outcomes, rejections
from ontoweld.evolution.release import IriPair, Release
from ontoweld.evolution.report import Action, Basis, Proposal
from ontoweld.evolution.scope import ReleaseScope
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.coverage import coverage
from ontoweld.options import Options
from ontoweld.progress import checked


class ShownProposal(BaseModel):
    """What is read of a proposal in the JSON report."""

    action: Action
    reason: str
    applied: bool
    old: dict[str, Any] | None
    new: dict[str, Any] | None
    follows: dict[str, Any] | None = None
    basis: Basis | None = None
    """None in a report that a browser saved with 0.1.0."""


class Report(BaseModel):
    proposals: list[ShownProposal]
    warnings: list[str] = []


class Verdicts(BaseModel):
    """The proposals by their places in the report, from 0."""

    model_config = ConfigDict(extra="forbid")

    accepted: set[NonNegativeInt] = set()
    rejected: set[NonNegativeInt] = set()


class Adapted(NamedTuple):
    alignment: Result
    outcomes: Sequence[Proposal]
    """One for each of the report's proposals."""


class ReleaseReview:
    """A report's proposals, made ready for one set of verdicts after another."""

    def __init__(self, release: Release, report: Report) -> None:
        """Raises InputError if a proposal is about a row that the alignment lacks."""
        self.release, self._warnings = release, report.warnings
        unclaimed: dict[IriPair, list[Correspondence]] = defaultdict(list)
        for row in checked(release.asserted):
            unclaimed[row.entity1, row.entity2].append(row)
        found = [_proposal(shown, unclaimed) for shown in checked(report.proposals)]
        is_early = any(shown.basis is None for shown in report.proposals)
        self.proposals = completed(found, release) if is_early else found

    def apply(self, given: Verdicts, options: Options) -> Adapted:
        """The alignment is the one of the report, but for the verdicts."""
        verdicts = _by_place(given, len(self.proposals))
        found = outcomes(self.release.asserted, self.proposals, verdicts)
        alignment = adapt(self.release, found, rejections(self.proposals, verdicts))
        source, target = self.release.source.new, self.release.target.new
        constraints = Constraints.from_alignment(self.release.alignment, source, target, options)
        constraints = replace(constraints, found_scopes=ReleaseScope(self.release, options).new)
        described = replace(
            alignment,
            source=source.summary,
            target=target.summary,
            warnings=self._warnings,
            coverage=coverage(alignment, constraints),
        )
        return Adapted(described.with_warnings(*alignment.warnings), found)


def _by_place(given: Verdicts, count: int) -> dict[int, Verdict]:
    if both := given.accepted & given.rejected:
        raise InputError(f"proposal {min(both)} is both accepted and rejected", "decisions")
    if (last := max(given.accepted | given.rejected, default=-1)) >= count:
        raise InputError(f"there is no proposal {last}; the report has {count}", "decisions")
    verdicts: dict[int, Verdict] = dict.fromkeys(given.accepted, "accepted")
    return verdicts | dict.fromkeys(given.rejected, "rejected")


def _proposal(shown: ShownProposal, unclaimed: Mapping[IriPair, list[Correspondence]]) -> Proposal:
    """The proposal with the alignment's own row as `old`, which is taken from `unclaimed`."""
    try:
        old, new, follows = (
            None if record is None else from_record(record)
            for record in (shown.old, shown.new, shown.follows)
        )
    except ValueError as error:
        raise ParseError(str(error), "report") from None
    if old:
        if not (rows := unclaimed.get((old.entity1, old.entity2))):
            cause = f"it has changed since the report, and lacks {old.entity1} with {old.entity2}"
            raise InputError(f"{cause}; predict the changes again", "alignment")
        # A file may state a pair in several rows, each with its own predicate or metadata.
        likeness = [_likeness(row, old) for row in rows]
        old = rows.pop(likeness.index(max(likeness)))
    basis = shown.basis or "guessed"
    return Proposal(
        shown.action, old, new, 1.0, shown.reason, shown.applied, basis=basis, follows=follows
    )


def _likeness(row: Correspondence, other: Correspondence) -> list[bool]:
    slots = ("relation", "predicate", "metadata", "confidence")
    return [getattr(row, slot) == getattr(other, slot) for slot in slots]
