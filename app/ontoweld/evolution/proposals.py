"""The edits that a release calls for. Only those that it dictates are applied unasked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.orientation import stated_relation
from ontoweld.alignment.verdicts import is_subsumption, means_same
from ontoweld.evolution import claims
from ontoweld.evolution.doubts import doubts
from ontoweld.evolution.heirs import Heir, Heirs
from ontoweld.evolution.release import IriPair, Release, pairs_of
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.report import ACTIONS, HAS_IT, UNDECIDED, Action, Basis, Proposal
from ontoweld.evolution.rows import Rows
from ontoweld.evolution.scope import ReleaseScope
from ontoweld.evolution.successors import Successor, sole_successor
from ontoweld.evolution.wording import Wording
from ontoweld.matching.decide.admission import Admission, Move
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.ontology.arrays import Values
from ontoweld.options import Options
from ontoweld.progress import checked

_HAS_NO_HEIR = "Nothing takes its place."
_Statement = tuple[str | None, ...]


@dataclass(frozen=True)
class _Broken:
    """A row with an end that is not live in the new version."""

    old: Correspondence
    newly: bool
    """It is this release that retires those ends."""
    heirs: tuple[Heir, Heir]
    new: Correspondence | None
    """The row between the heirs, if there are two."""
    facts: str
    successors: Sequence[Successor]

    @property
    def basis(self) -> Basis:
        verdicts = {heir.verdict for heir in self.heirs}
        if self.newly and "deleted" in verdicts:
            return "dictated"
        if not (self.newly and self.new) or "open" in verdicts:
            return "stated"
        return "guessed" if "guessed" in verdicts else "dictated"


class Proposer:
    """Keeps track of the pairs and the entities that the proposals so far have taken."""

    def __init__(self, release: Release, rematch: Rematch, options: Options) -> None:
        self.release, self.rematch, self.options = release, rematch, options
        self.words, self.scope = Wording(release), ReleaseScope(release, options)
        self.present, self.statements = set[IriPair](), set[_Statement]()
        self.taken = set[str](), set[str]()
        """Each side's entities with a row of any relation. The matcher's heirs are the others."""
        self.paired = set[str](), set[str]()
        """Those of them with more than broader and narrower matches. Additions are for the rest."""
        for row in checked(release.asserted):
            self._take(row)
        self.heirs = Heirs(release.source, self.taken[0]), Heirs(release.target, self.taken[1])

    def propose(self, rows: Rows, removal: Values) -> list[Proposal]:
        """By action; dictated, newly broken and confident first. `removal` is as for `doubts`."""
        doubted = doubts(
            self.release, self.rematch, rows, self.words, removal, self.scope.rows, self._may_pair
        )
        found = [*self._repairs(), *doubted, *self._additions()]
        found.sort(key=lambda p: (not p.newly_broken, -p.confidence, p.entity1, p.entity2))
        return sorted(found, key=lambda p: (ACTIONS.index(p.action), p.basis != "dictated"))

    @cached_property
    def constraints(self) -> Constraints:
        """Those of the old alignment and the scope, between the new versions."""
        source, target, known = self.release.source, self.release.target, self.release.alignment
        known = replace(known, correspondences=[*known, *self._inherited_rejections()])
        constraints = Constraints.from_alignment(known, source.new, target.new, self.options)
        return replace(constraints, found_scopes=self.scope.new)

    @cached_property
    def _admission(self) -> Admission:
        return Admission(self.constraints, (self.release.source.old, self.release.target.old))

    def _inherited_rejections(self) -> Iterator[Correspondence]:
        """What a curator rejected for a term is not to be claimed unasked for its successor."""
        release = self.release
        for row in release.alignment:
            if row.rejected and (row.entity1, row.entity2) not in self.present:
                one = sole_successor(release.source.offered(row.entity1))
                two = sole_successor(release.target.offered(row.entity2))
                if one or two:
                    entity1, entity2 = one and one.entity, two and two.entity
                    yield replace(
                        row, entity1=entity1 or row.entity1, entity2=entity2 or row.entity2
                    )

    def _repairs(self) -> Iterator[Proposal]:
        """One for each broken row. What the release dictates is settled before any guess."""
        release = self.release
        intact = ((release.ends >= 0) & release.is_live[release.ends]).all(axis=1)
        wanted = np.flatnonzero(~intact & self.scope.rows)
        places = sorted(wanted.tolist(), key=lambda i: release.ends[i].tolist())
        dictated = {
            place: broken
            for place in checked(places)
            if (broken := self._examine(place)).basis == "dictated"
        }
        yield from self._settle(list(dictated.values()))
        for place in checked([place for place in places if place not in dictated]):
            # Examined anew, since the edits so far may have taken the matcher's choice.
            broken = self._examine(place)
            yield from (
                [self._review(broken)] if broken.basis == "stated" else self._settle([broken])
            )

    def _examine(self, place: int) -> _Broken:
        release, old = self.release, self.release.asserted[place]
        nodes: list[int] = release.ends[place].tolist()
        first = self.heirs[0].of(old.entity1, self._matches(old, nodes[1]), self.taken[0])
        second = self.heirs[1].of(old.entity2, self._matches(old, nodes[0]), self.taken[1])
        dead = [node for node in nodes if node >= 0 and not release.is_live[node]]
        newly = min(nodes) >= 0 and bool(release.retired[dead].all())
        offered = release.source.offered(old.entity1), release.target.offered(old.entity2)
        facts = [] if newly else ["Broken before this release."]
        for iri, node, successors in zip((old.entity1, old.entity2), nodes, offered, strict=True):
            if node < 0:
                facts.append(self.words.unknown(iri, successors))
            elif node in dead:
                facts.append(self.words.fate(node))
        facts += filter(None, (first.why, second.why))
        new = None
        if first.iri and second.iri and (first.iri != second.iri or old.entity1 == old.entity2):
            new = self._claim(old, (first.iri, second.iri), (first, second))
        return _Broken(
            old, newly, (first, second), new, " ".join(facts), [*offered[0], *offered[1]]
        )

    def _matches(self, old: Correspondence, node: int) -> dict[str, float]:
        """The matcher's partners for one end of a row, if names can speak for such a row."""
        matches = self.rematch.matches.get(node, {}) if means_same(old) else {}
        iris, inside = self.release.iris, self.scope.nodes
        return {iris[match]: chance for match, chance in matches.items() if inside[match]}

    def _claim(self, old: Correspondence, pair: IriPair, heirs: Sequence[Heir]) -> Correspondence:
        if scores := [heir.probability for heir in heirs if heir.probability is not None]:
            return claims.claim(self.release, pair, old, claims.MATCHED, min(scores))
        by_label = any(heir.is_namesake for heir in heirs)
        return claims.claim(self.release, pair, old, claims.LEXICAL if by_label else claims.CHAINED)

    def _settle(self, rows: Sequence[_Broken]) -> Iterator[Proposal]:
        """Edits that are judged together, so that of two in conflict neither wins by its place."""
        moves: dict[_Statement, Move] = {}
        groups: dict[_Statement, list[_Broken]] = defaultdict(list)
        for broken in rows:
            if broken.new and (key := _statement(broken.new)) not in self.statements:
                moves.setdefault(key, Move([], broken.new)).olds.append(broken.old)
                groups[key].append(broken)
                continue
            if broken.basis == "dictated":
                self._admission.withdraw(broken.old)
            yield self._edit("remove", broken, HAS_IT if broken.new else _HAS_NO_HEIR)
        conflicts = self._admission.admit_all(list(moves.values())) if moves else []
        for (key, move), conflict in zip(moves.items(), conflicts, strict=True):
            if conflict:
                yield from (self._review(broken, conflict) for broken in groups[key])
            else:
                self._take(move.new)
                yield self._edit("replace", groups[key][0])
                yield from (self._edit("remove", broken, HAS_IT) for broken in groups[key][1:])

    def _edit(self, action: Action, broken: _Broken, why: str = "") -> Proposal:
        return Proposal(
            action,
            broken.old,
            broken.new if action == "replace" else None,
            broken.new.confidence if broken.new else 1.0,
            f"{broken.facts} {why}".strip(),
            applied=broken.basis == "dictated" or self.options.apply_guesses,
            newly_broken=True,
            basis=broken.basis,
            successors=broken.successors,
            follows=broken.new if action == "remove" else None,
        )

    def _review(self, broken: _Broken, conflict: Reason | None = None) -> Proposal:
        """It suggests the row between the heirs, unless the alignment has that or rules it out."""
        old, new, reason, follows = broken.old, broken.new, broken.facts, None
        if new and (ruled_out := self._admission.ruled_out(new, old)):
            conflict, new = ruled_out, None
        elif new and _statement(new) in self.statements:
            reason, new, follows = f"{reason} {HAS_IT}", None, new
        elif new:
            conflict = conflict or self._admission.rival(new, old)
            new = None if (new.entity1, new.entity2) in self.present else new
        if conflict:
            reason += f" {self.words.conflict(conflict)}"
        return Proposal(
            "review",
            old,
            new,
            UNDECIDED,
            reason,
            applied=False,
            newly_broken=broken.newly,
            basis="stated",
            successors=broken.successors,
            follows=follows,
        )

    def _additions(self) -> Iterator[Proposal]:
        """The matcher's pairs for new and renamed entities, within the mapped vocabularies."""
        release = self.release
        like = claims.usual_row(release)
        for one, two, probability in checked(self.rematch.likely):
            pair = entity1, entity2 = release.iris[one], release.iris[two]
            fresh = [node for node in (one, two) if release.fresh[node]]
            if not fresh or pair in self.present or not self._may_pair(one, two):
                continue
            is_taken = entity1 in self.paired[0] or entity2 in self.paired[1]
            if is_taken and not self.options.many_to_many:
                continue
            new = claims.claim(release, pair, like, claims.MATCHED, probability)
            if self._admission.admit_all([Move([], new)]) == [None]:
                self._take(new)
                reason = " ".join([*map(self.words.summary, fresh), "The matcher pairs the two."])
                yield Proposal("add", None, new, probability, reason, self.options.apply_guesses)

    @cached_property
    def _vocabularies(self) -> set[tuple[str, str]]:
        first, second = (heirs.vocabulary for heirs in self.heirs)
        return {(first(one), second(two)) for one, two in pairs_of(self.release.alignment)}

    def _may_pair(self, one: int, two: int) -> bool:
        """Whether two nodes are in scope, and of vocabularies that the alignment maps."""
        (first, second), iris = self.heirs, self.release.iris
        is_mapped = (
            first.vocabulary(iris[one]),
            second.vocabulary(iris[two]),
        ) in self._vocabularies
        return is_mapped and bool(self.scope.nodes[[one, two]].all())

    def _take(self, row: Correspondence) -> None:
        self.statements.add(_statement(row))
        self.present.add((row.entity1, row.entity2))
        for ends in (self.taken,) if is_subsumption(row) else (self.taken, self.paired):
            ends[0].add(row.entity1)
            ends[1].add(row.entity2)


def _statement(row: Correspondence) -> _Statement:
    return row.entity1, row.entity2, *stated_relation(row)
