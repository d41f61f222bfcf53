"""Letting rows into a curated alignment as a release's proposals need."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.verdicts import is_subsumption, means_same
from ontoweld.matching.decide import reasons
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.eligibility import kinds_fit
from ontoweld.matching.decide.merger import Merger
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.model import Link, Ontology
from ontoweld.progress import checked

_ByEntity = dict[str, list[Correspondence]]


class Move(NamedTuple):
    """A new row, and the known rows that it would replace: none for an addition."""

    olds: list[Correspondence]
    new: Correspondence


class Admission:
    """The known alignment, and the rows admitted so far. New rows must join live entities."""

    def __init__(self, constraints: Constraints, curated_for: tuple[Ontology, Ontology]) -> None:
        """`curated_for` are the versions between which the known alignment was made."""
        self._constraints, self._curated_for = constraints, curated_for
        self._rejected = {(r.entity1, r.entity2) for r in constraints.known if r.rejected}
        self._not_equivalent = {*constraints.rejected, *constraints.alike}
        # By IRI, since a row whose other end is gone still holds its entity until it is edited.
        self._rows: tuple[_ByEntity, _ByEntity] = defaultdict(list), defaultdict(list)
        self._withdrawn: set[int] = set()
        """The identities of those of `_rows` that are out."""
        self._origins: dict[int, Correspondence] = {}
        """By a replacement's identity, the row that it replaces."""
        for row in constraints.known:
            if not row.rejected:
                self._hold(row)

    def ruled_out(self, row: Correspondence, replaces: Correspondence | None) -> Reason | None:
        """What keeps a row out, whichever other rows make way for it.

        A replacement may do what the curated row did: join different kinds, or be a looser link
        of an entity that has no exact match.
        """
        pair = self._pair(row)
        if (row.entity1, row.entity2) in self._rejected or (
            row.relation == "=" and pair in self._not_equivalent
        ):
            return reasons.REJECTED
        if reason := reasons.outside(pair, self._constraints):
            return reason
        reason = reasons.ruled_out(pair, self._constraints)
        if not (reason and replaces):
            return reason
        excused = row.relation != "=" if reason.code == "no_partner" else self._mixes(replaces)
        return None if excused else reason

    def rival(self, row: Correspondence, replaces: Correspondence | None) -> Reason | None:
        """Another partner of an entity that the row brings in.

        Only loose links may share an entity, and the rows that one predecessor had together, unless
        both are exact. An end that the row shares with `replaces` gains no partner, and a broader
        or narrower match is no rival of an addition.
        """
        if self._constraints.options.many_to_many:
            return None
        for side, end in enumerate(_ends(row)):
            former = _ends(replaces)[side] if replaces else None
            for other in checked(self._rows[side][end]) if end != former else ():
                if other is row or id(other) in self._withdrawn:
                    continue
                if replaces is None and is_subsumption(other):
                    continue
                is_sibling = _ends(self._origins.get(id(other), other))[side] == former
                both_exact = row.relation == other.relation == "=" and _ends(row) != _ends(other)
                is_close = means_same(row) or means_same(other)
                if both_exact or (is_close and not is_sibling):
                    return self._yields_to(other)
        return None

    def admit_all(self, moves: Sequence[Move]) -> list[Reason | None]:
        """Let rows in, or say for each why not. Two that rival each other both stay out."""
        olds = [move.olds[0] if move.olds else None for move in moves]
        found = [self.ruled_out(move.new, old) for move, old in zip(moves, olds, strict=True)]
        open_ = [at for at, reason in enumerate(found) if not reason]
        for at in open_:
            self._withdrawn.update(map(id, moves[at].olds))
            self._hold(moves[at].new)
            self._origins[id(moves[at].new)] = olds[at] or moves[at].new
        for at in checked(open_):
            found[at] = self.rival(moves[at].new, olds[at]) or self._incoherence(moves[at].new)
        for at in open_:
            if found[at]:
                self._withdrawn.difference_update(map(id, moves[at].olds))
                self.withdraw(moves[at].new)
        return found

    def withdraw(self, row: Correspondence) -> None:
        """Take a row out, so that its entities are free for others."""
        self._withdrawn.add(id(row))

    def _hold(self, row: Correspondence) -> None:
        self._rows[0][row.entity1].append(row)
        self._rows[1][row.entity2].append(row)

    def _yields_to(self, other: Correspondence) -> Reason:
        text = "{} would follow too" if id(other) in self._origins else reasons.KNOWN_PARTNER
        return reasons.known_partner(other, self._constraints, text)

    def _incoherence(self, row: Correspondence) -> Reason | None:
        """Merge an equivalence into the ontologies, or say what that would make unsatisfiable."""
        if row.relation == "=" and self._merger and (found := self._merger.add(*self._pair(row))):
            return reasons.incoherent(found, self._constraints)
        return None

    @cached_property
    def _merger(self) -> Merger | None:
        """The ontologies merged by the known pairs, unless no row can make them incoherent."""
        constraints = self._constraints
        sides = constraints.source, constraints.target
        if not constraints.options.repair or not any(o.links[Link.DISJOINT].nnz for o in sides):
            return None
        merger = Merger(*sides)
        for pair in checked(constraints.equivalent):
            merger.add(*pair, force=True)
        return merger

    def _mixes(self, curated: Correspondence) -> bool:
        """Whether a curated row joined entities of different kinds."""
        source, target = self._curated_for
        one, two = source.index.get(curated.entity1), target.index.get(curated.entity2)
        if one is None or two is None:
            return False
        return not kinds_fit(source.kinds.item(one), target.kinds.item(two))

    def _pair(self, row: Correspondence) -> Pair:
        source, target = self._constraints.source, self._constraints.target
        return source.index[row.entity1], target.index[row.entity2]


def _ends(row: Correspondence) -> tuple[str, str]:
    return row.entity1, row.entity2
