"""The old alignment with the proposed edits made."""

from collections.abc import Sequence
from dataclasses import replace

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.evolution.report import Proposal


def adapt(alignment: Alignment, proposals: Sequence[Proposal]) -> Result:
    """Every row that no applied proposal names stays as it is, in its place."""
    applied = [proposal for proposal in proposals if proposal.applied]
    # By identity: a file may state one pair in several rows, each with its own metadata.
    outcome = {id(proposal.old): proposal.new for proposal in applied if proposal.old}
    rows = [outcome.get(id(row), row) for row in alignment]
    rows += [proposal.new for proposal in applied if not proposal.old]
    return replace(
        Result.without_findings(alignment),
        correspondences=[row for row in rows if row],
        edits=tuple(map(_edit, applied)),
    )


def _edit(proposal: Proposal) -> str:
    rows = " by ".join(_statement(row) for row in (proposal.old, proposal.new) if row)
    return f"{proposal.action} {rows}: {proposal.reason}"


def _statement(row: Correspondence) -> str:
    return f"{row.entity1} {row.relation} {row.entity2}"
