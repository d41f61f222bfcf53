"""What the proposals of 0.1.0, which browsers have saved, leave to be read from the release."""

from collections.abc import Sequence
from dataclasses import replace

from ontoweld.alignment.model import Correspondence
from ontoweld.evolution import claims
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.evolution.report import HAS_IT, Basis, Proposal
from ontoweld.evolution.successors import sole_successor
from ontoweld.progress import checked


def completed(proposals: Sequence[Proposal], release: Release) -> list[Proposal]:
    """The proposals with their `basis`, and with `follows` where their reason says so in words."""
    rows = [*(each.new for each in proposals if each.new and each.old), *release.asserted]
    found = []
    for each in proposals:
        follows = _follows(each.old, rows, release) if each.old and HAS_IT in each.reason else None
        found.append(replace(each, follows=follows, basis=_basis(each, follows, release)))
    return found


def _follows(
    old: Correspondence, rows: Sequence[Correspondence], release: Release
) -> Correspondence | None:
    for row in checked(rows):
        first = _may_follow(row.entity1, old.entity1, release.source)
        if first and _may_follow(row.entity2, old.entity2, release.target):
            return claims.claim(release, (row.entity1, row.entity2), old, claims.CHAINED)
    return None


def _basis(proposal: Proposal, follows: Correspondence | None, release: Release) -> Basis:
    if (old := proposal.old) is None:
        return "guessed"
    ends = (old.entity1, release.source), (old.entity2, release.target)
    if proposal.action == "review":
        return "guessed" if all(_is_live(*end) for end in ends) else "stated"
    is_stated = all(_is_live(iri, diff) or sole_successor(diff.offered(iri)) for iri, diff in ends)
    return "dictated" if is_stated or not (proposal.new or follows) else "guessed"


def _may_follow(heir: str, iri: str, diff: Diff) -> bool:
    """A live term follows itself. One that was deleted without a successor may have any heir."""
    if not _is_live(heir, diff):
        return False
    if _is_live(iri, diff):
        return heir == iri
    offered = [each.entity for each in diff.offered(iri)]
    return heir in offered or not offered


def _is_live(iri: str, diff: Diff) -> bool:
    return iri in diff.index and bool(diff.is_live[diff.index[iri]])
