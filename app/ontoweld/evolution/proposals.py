"""The edits that a release calls for. Only facts take a curated correspondence out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.sssom_format import TOOL
from ontoweld.alignment.verdicts import means_same
from ontoweld.evolution.doubts import doubts
from ontoweld.evolution.release import IriPair, Release, pairs_of
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.report import ACTIONS, UNDECIDED, Basis, Proposal
from ontoweld.evolution.successors import sole_successor
from ontoweld.evolution.wording import Wording, listed
from ontoweld.matching.decide.admission import Admission
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.arrays import Values, row
from ontoweld.options import Options


class _Successor(NamedTuple):
    """The live node that takes an end's place."""

    node: int
    confidence: float = 1.0
    why: str = ""


def propose(
    release: Release, rematch: Rematch, touched: Values, threshold: float, options: Options
) -> list[Proposal]:
    """By action; newly broken and confident first. `touched` and `threshold` are the network's."""
    proposer = _Proposer(release, rematch, options)
    doubted = doubts(release, rematch, proposer.words, touched, threshold)
    proposals = [*proposer.repairs(), *doubted, *proposer.additions()]
    proposals.sort(key=lambda p: (not p.newly_broken, -p.confidence, p.entity1, p.entity2))
    return sorted(proposals, key=lambda proposal: ACTIONS.index(proposal.action))


class _Proposer:
    """Keeps track of the pairs and the nodes that the proposals so far have taken."""

    def __init__(self, release: Release, rematch: Rematch, options: Options) -> None:
        self.release, self.rematch, self.options = release, rematch, options
        self.words = Wording(release)
        self.present = pairs_of(release.alignment)
        self.origins = {_statement(r): (r.entity1, r.entity2) for r in release.asserted}
        """For each statement of the adapted alignment, the old pair that it comes from."""
        self.successors: dict[tuple[int, int, bool], _Successor | None] = {}
        self.taken = release.mapped.copy()
        """The nodes with a row of any relation. The matcher suggests only the others."""

    @cached_property
    def admission(self) -> Admission:
        source, target, known = self.release.source, self.release.target, self.release.alignment
        constraints = Constraints.from_alignment(known, source.new, target.new, self.options)
        return Admission(constraints, (source.old, target.old))

    def repairs(self) -> Iterator[Proposal]:
        """One for each correspondence with an end that is not live in the new version."""
        release = self.release
        broken = ~((release.ends >= 0) & release.is_live[release.ends]).all(axis=1)
        rows = np.flatnonzero(broken).tolist()
        # Stated successors choose before the matcher does, whatever the order of the rows.
        stated = np.diff(release.successors.indptr)[release.ends].any(axis=1)
        for i in sorted(rows, key=lambda i: (not stated[i], *release.ends[i].tolist())):
            old = release.asserted[i]
            repair = self._repair(old, *release.ends[i].tolist())
            offered = release.source.offered(old.entity1), release.target.offered(old.entity2)
            basis: Basis = "stated" if repair.action == "review" else "dictated"
            if repair.action == "replace" and not any(map(sole_successor, offered)):
                basis = "guessed"
            yield replace(repair, basis=basis, successors=[*offered[0], *offered[1]])

    def _repair(self, old: Correspondence, one: int, two: int) -> Proposal:
        release = self.release
        if min(one, two) < 0:
            return self._unknown(old, one, two)

        dead = [node for node in (one, two) if not release.is_live[node]]
        newly = bool(release.retired[dead].all())
        facts = " ".join(map(self.words.fate, dead))
        first, second = self._successor_of(old, one, two), self._successor_of(old, two, one)
        new, confidence = None, UNDECIDED
        if first and second:
            confidence = min(first.confidence, second.confidence)
            new = self._moved(old, first.node, second.node, confidence)
            facts = " ".join(filter(None, [facts, first.why, second.why]))

        def review(reason: str, new: Correspondence | None = None) -> Proposal:
            return Proposal("review", old, new, UNDECIDED, reason, False, newly)

        if new and (conflict := self.admission.ruled_out(new, old)):
            return review(f"{facts} {_blocked(conflict)}")
        if not newly:
            return review(f"Broken before this release. {facts}", self._if_open(new, old))
        successors = [len(row(release.successors, node)) for node in dead]
        removed = release.kinds["removed"][dead]
        if any(not count and not gone for count, gone in zip(successors, removed, strict=True)):
            return review(facts, self._if_open(new, old))
        if not (first and second and new):
            if max(successors) > 1:
                return review(f"{facts} No one successor stands out.")
            return Proposal(
                "remove", old, None, 1.0, f"{facts} Nothing takes its place.", True, True
            )
        origin = old.entity1, old.entity2
        if self.origins.get(_statement(new), origin) != origin:
            reason = f"{facts} The alignment has the pair that would follow already."
            return Proposal("remove", old, None, confidence, reason, True, True)
        if conflict := self.admission.admit(new, replaces=old):
            return review(f"{facts} {_blocked(conflict)}", new)
        self.origins[_statement(new)] = origin
        self.present.add((new.entity1, new.entity2))
        self.taken[[first.node, second.node]] = True
        return Proposal("replace", old, new, confidence, facts, True, True)

    def _unknown(self, old: Correspondence, one: int, two: int) -> Proposal:
        """An end that neither version has may have been merged away long ago."""
        release = self.release
        missing = [iri for iri, node in ((old.entity1, one), (old.entity2, two)) if node < 0]
        reason, new = f"Broken before this release: neither version has {listed(missing)}.", None
        if one < 0:
            one = release.source.new.merged.get(old.entity1, -1)
        if two < 0 and old.entity2 in release.target.new.merged:
            two = release.target.new.merged[old.entity2] + release.offset
        if min(one, two) >= 0 and release.is_live[[one, two]].all():
            reason += " An earlier release merged it into another entity."
            new = self._if_open(self._moved(old, one, two, 1.0), old)
        return Proposal("review", old, new, UNDECIDED, reason, applied=False)

    def _successor_of(self, old: Correspondence, node: int, partner: int) -> _Successor | None:
        """Rows that state the same pair get the same successor."""
        key = node, partner, means_same(old)
        if key not in self.successors:
            self.successors[key] = self._find_successor(*key)
        return self.successors[key]

    def _find_successor(self, node: int, partner: int, by_matching: bool) -> _Successor | None:
        if self.release.is_live[node]:
            return _Successor(node)
        successors = row(self.release.successors, node)
        if len(successors) == 1:
            return _Successor(successors[0])
        if not successors and (namesake := self._namesakes.get(node)) is not None:
            return _Successor(
                namesake, 1.0, f"The new {self.release.iris[namesake]} has its label."
            )
        if not by_matching:
            return None
        for match, probability in self.rematch.matches.get(partner, {}).items():
            if match in successors or not (successors or self.taken[match]):
                return _Successor(
                    match, probability, f"The matcher finds {self.words.name(match)}."
                )
        return None

    def additions(self) -> Iterator[Proposal]:
        """The matcher's pairs for new and renamed entities, in the alignment's own predicate."""
        release = self.release
        usual = Counter((r.relation, r.predicate) for r in release.asserted if r.relation in "=~")
        relation, predicate = max(usual, key=lambda k: (usual[k], str(k)), default=("=", None))
        for one, two, probability in self.rematch.likely:
            pair = self._pair(one, two)
            fresh = [node for node in (one, two) if release.fresh[node]]
            if not fresh or pair in self.present:
                continue
            if not self.options.many_to_many and (self.taken[one] or self.taken[two]):
                continue
            new = Correspondence(
                *pair,
                relation,
                probability,
                predicate=predicate,
                label1=release.labels[one],
                label2=release.labels[two],
                metadata={
                    "mapping_justification": "semapv:CompositeMatching",
                    "mapping_tool": TOOL,
                },
            )
            if self.admission.admit(new):
                continue
            self.taken[[one, two]] = True
            reason = " ".join([*map(self.words.summary, fresh), "The matcher pairs the two."])
            yield Proposal("add", None, new, probability, reason, applied=True)

    @cached_property
    def _namesakes(self) -> dict[int, int]:
        """Removed nodes and the added ones that alone have the same label: a change of IRI."""
        release = self.release
        added = release.kinds["added"] & release.is_live
        nodes = np.flatnonzero(added | release.kinds["removed"]).tolist()
        groups: dict[tuple[bool, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for node, name in zip(
            nodes, normalise_all([release.labels[n] for n in nodes]), strict=True
        ):
            groups[node < release.offset, name][int(added[node])].append(node)
        return {old[0]: new[0] for old, new in groups.values() if len(old) == len(new) == 1}

    def _moved(self, old: Correspondence, one: int, two: int, confidence: float) -> Correspondence:
        """`old` with new ends, its predicate and its metadata."""
        entity1, entity2 = self._pair(one, two)
        return replace(
            old,
            entity1=entity1,
            entity2=entity2,
            label1=self.release.labels[one],
            label2=self.release.labels[two],
            confidence=min(old.confidence, confidence),
            explanation=None,
        )

    def _if_open(self, new: Correspondence | None, old: Correspondence) -> Correspondence | None:
        """`new`, unless the alignment has it or rules it out as the replacement of `old`."""
        if not new or (new.entity1, new.entity2) in self.present:
            return None
        return None if self.admission.ruled_out(new, old) else new

    def _pair(self, one: int, two: int) -> IriPair:
        return self.release.iris[one], self.release.iris[two]


def _blocked(conflict: Reason) -> str:
    return f"The pair that would follow is in conflict: {conflict.text}."


def _statement(row: Correspondence) -> tuple[str, str, str, str | None]:
    return row.entity1, row.entity2, row.relation, row.predicate
