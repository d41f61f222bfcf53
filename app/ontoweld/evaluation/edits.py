"""A release's proposals against what the curators did, and against what its files state."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import IriPair, Release, pairs_of
from ontoweld.evolution.report import ChangeReport
from ontoweld.ontology.arrays import row


@dataclass(frozen=True)
class Edits:
    """Pairs that the proposals name, against those that the curators edited."""

    proposed: int
    curated: int
    agreed: int

    @property
    def precision(self) -> float | None:
        return self.agreed / self.proposed if self.proposed else None

    @property
    def recall(self) -> float | None:
        return self.agreed / self.curated if self.curated else None


@dataclass(frozen=True)
class Applied:
    """The pairs that the adapted alignment adds or removes, and how many of them are borne out."""

    edits: int
    by_curators: int
    """The curators made the same edit."""
    by_statements: int
    """The new version names that one successor, or lacks the term and names none."""
    by_either: int

    @property
    def share(self) -> float | None:
        return self.by_either / self.edits if self.edits else None


def compare(report: ChangeReport, release: Release, curated: set[IriPair]) -> dict[str, Edits]:
    """By sort of proposal. `curated` are the pairs of the curators' next alignment.

    `added`, `removed` and `all` are the applied edits, where a replacement is one of each.
    `proposed additions` are the `add` proposals, against the curators' additions that no
    replacement makes. The reviews are set against the curators' removals that no applied edit
    makes: `model's reviews` for pairs whose ends are both live, `reviews of broken rows` for the
    rest, and `reviewed` for both.
    """
    old, adapted = pairs_of(release.alignment), pairs_of(report.adapted)
    named: dict[str, set[IriPair]] = {"add": set(), "review": set(), "replace": set()}
    for proposal in report.proposals:
        named.setdefault(proposal.action, set()).add((proposal.entity1, proposal.entity2))
    is_intact = ((release.ends >= 0) & release.is_live[release.ends]).all(axis=1)
    intact = {(r.entity1, r.entity2) for r in compress(release.asserted, np.asarray(is_intact))}
    left = (old & adapted) - curated
    compared = {
        "added": (adapted - old, curated - old),
        "removed": (old - adapted, old - curated),
        "all": (adapted ^ old, curated ^ old),
        "proposed additions": (named["add"], curated - old - named["replace"]),
        "reviewed": (named["review"], left),
        "model's reviews": (named["review"] & intact, left & intact),
        "reviews of broken rows": (named["review"] - intact, left - intact),
    }
    return {
        name: Edits(len(ours), len(theirs), len(ours & theirs))
        for name, (ours, theirs) in compared.items()
    }


def audit(adapted: set[IriPair], release: Release, curated: set[IriPair]) -> Applied:
    """Judged from the pairs and the ontologies alone, whatever the proposals say of themselves."""
    old = pairs_of(release.alignment)
    justified: set[IriPair] = set()
    for pair in old - adapted:
        sides = list(zip((release.source, release.target), pair, strict=True))
        first, second = (_stated_heirs(diff, iri) for diff, iri in sides)
        if any(_is_deleted(diff, iri) for diff, iri in sides):
            justified.add(pair)
        elif len(first) == len(second) == 1 and (moved := (first[0], second[0])) in adapted:
            justified |= {pair, moved}
    edits = adapted ^ old
    agreed, justified = edits & (curated ^ old), edits & justified
    return Applied(len(edits), len(agreed), len(justified), len(agreed | justified))


def _stated_heirs(diff: Diff, iri: str) -> list[str]:
    """A live term itself, or else the live ends of its replaced-by and merge chains."""
    if (node := diff.index.get(iri)) is None:
        return []
    return [iri] if diff.is_live[node] else [diff.iris[n] for n in row(diff.successors, node)]


def _is_deleted(diff: Diff, iri: str) -> bool:
    new = diff.new
    mentions = new.index, new.merged, new.outside_successors, new.consider
    return iri in diff.old.index and not new.gap and not any(iri in each for each in mentions)
