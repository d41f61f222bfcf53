"""What becomes of each proposal under a curator's verdicts, in whatever order they were given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.verdicts import Statement, reviewed, statement
from ontoweld.evolution.report import HAS_IT, Proposal

Verdict = Literal["accepted", "rejected"]

_LACKS_IT = "The pair that would follow is not in the alignment as it now stands."
_WRITTEN_ONCE = "Another edit puts in the same pair."


def outcomes(
    asserted: Sequence[Correspondence],
    proposals: Sequence[Proposal],
    verdicts: Mapping[int, Verdict],
) -> list[Proposal]:
    """Each proposal as it stands: `applied` if it is made, with the rows and the reason that hold.

    `asserted` are the old alignment's rows, and `verdicts` go by a proposal's place. An undecided
    proposal is made if it was `applied`, unless it relies on a pair that the verdicts leave out.
    """
    found = [
        replace(proposal, applied=verdicts[place] == "accepted") if place in verdicts else proposal
        for place, proposal in enumerate(proposals)
    ]
    made = [proposal for proposal in found if proposal.applied]
    taken_out = {id(proposal.old) for proposal in made}
    kept = {statement(row) for row in asserted if id(row) not in taken_out}
    present = kept | {statement(proposal.new) for proposal in made if proposal.new}
    dropped = {statement(proposal.old) for proposal in made if proposal.old}
    # An accepted one brings its pair in itself, and the undecided ones may then rely on that.
    for is_decided in (True, False):
        for place, proposal in enumerate(found):
            if proposal.follows and (place in verdicts) == is_decided:
                found[place] = _reconsidered(proposal, present, dropped, is_decided=is_decided)
                if found[place].applied and (new := found[place].new):
                    present.add(statement(new))
    return _each_pair_once(found, verdicts)


def rejections(
    proposals: Sequence[Proposal], verdicts: Mapping[int, Verdict]
) -> list[Correspondence]:
    """The rows that record the rejected additions. Any other rejection just leaves the old row."""
    return [
        reviewed(proposal.new, rejected=True)
        for place, proposal in enumerate(proposals)
        if verdicts.get(place) == "rejected" and proposal.new and not proposal.old
    ]


def _reconsidered(
    proposal: Proposal, present: set[Statement], dropped: set[Statement], *, is_decided: bool
) -> Proposal:
    """Without the pair that it relies on, a removal is a replacement, and waits for a verdict.

    A pair that the curator has taken out is not brought back.
    """
    assert proposal.follows is not None
    if (pair := statement(proposal.follows)) in present:
        return proposal
    new = None if pair in dropped else proposal.follows
    return replace(
        proposal,
        action="replace" if new and proposal.action == "remove" else proposal.action,
        new=new,
        basis="stated",
        reason=proposal.reason.replace(HAS_IT, _LACKS_IT),
        applied=proposal.applied and is_decided,
    )


def _each_pair_once(
    proposals: Sequence[Proposal], verdicts: Mapping[int, Verdict]
) -> list[Proposal]:
    """Marks the accepted rows as reviewed. Of several edits to one pair, the first writes it."""
    found = list(proposals)
    writers: dict[tuple[Statement, str | None], Proposal] = {}
    for place in sorted(range(len(found)), key=lambda place: place not in verdicts):
        proposal = found[place]
        if not (proposal.applied and (new := proposal.new)):
            continue
        first = writers.setdefault((statement(new), new.predicate), proposal)
        if first is not proposal and not _restates(proposal, first):
            found[place] = replace(proposal, new=None, reason=f"{proposal.reason} {_WRITTEN_ONCE}")
        elif place in verdicts:
            found[place] = replace(proposal, new=reviewed(new, rejected=False))
    return found


def _restates(one: Proposal, other: Proposal) -> bool:
    """Whether they edit two rows that state one pair, and each keeps its own metadata."""
    if not (one.old and other.old):
        return False
    return statement(one.old) == statement(other.old) and one.new != other.new
