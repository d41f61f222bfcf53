"""Letting rows into a curated alignment one at a time, as a release's proposals need."""

from functools import cached_property

from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.matching.decide import reasons
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.eligibility import kinds_fit
from ontoweld.matching.decide.merger import Merger
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.model import Link, Ontology
from ontoweld.progress import checked


class Admission:
    """The known alignment, and the rows admitted so far. New rows must join live entities."""

    def __init__(self, constraints: Constraints, curated_for: tuple[Ontology, Ontology]) -> None:
        """`curated_for` are the versions between which the known alignment was made."""
        self._constraints, self._curated_for = constraints, curated_for
        self._rejected = {(r.entity1, r.entity2) for r in constraints.known if r.rejected}
        # By IRI, since a row whose other end is gone still holds its entity until it is edited.
        self._matches: tuple[dict[str, Correspondence], dict[str, Correspondence]] = {}, {}
        for row in constraints.known:
            if row.relation == "=" and not row.rejected:
                self._hold(row)

    def ruled_out(self, row: Correspondence, replaces: Correspondence | None) -> Reason | None:
        """What keeps a row out, whichever other rows make way for it.

        A replacement may do what the curated row did: join different kinds, or be a looser link
        of an entity that has no exact match.
        """
        pair = self._pair(row)
        if (row.entity1, row.entity2) in self._rejected or (
            row.relation == "=" and pair in self._constraints.rejected
        ):
            return reasons.REJECTED
        reason = reasons.ruled_out(pair, self._constraints)
        if not (reason and replaces):
            return reason
        excused = row.relation != "=" if reason.code == "no_partner" else self._mixes(replaces)
        return None if excused else reason

    def admit(self, row: Correspondence, replaces: Correspondence | None = None) -> Reason | None:
        """Let a row in, or say why not. An end that it shares with `replaces` gains no partner."""
        reason = self.ruled_out(row, replaces)
        if reason or row.relation != "=":
            return reason
        if reason := self._other_partner(row, replaces):
            return reason
        if self._merger and (incoherence := self._merger.add(*self._pair(row))):
            return reasons.incoherent(incoherence, self._constraints)
        self._hold(row)
        return None

    def _other_partner(self, row: Correspondence, old: Correspondence | None) -> Reason | None:
        if self._constraints.options.many_to_many:
            return None
        ends, kept = (row.entity1, row.entity2), (old.entity1, old.entity2) if old else ("", "")
        for end, kept_end, matches in zip(ends, kept, self._matches, strict=True):
            other = matches.get(end)
            if other and end != kept_end and (other.entity1, other.entity2) != ends:
                words = f"{self._label(other.entity1, 0)!r} = {self._label(other.entity2, 1)!r}"
                text = reasons.KNOWN_PARTNER.format(words)
                return Reason("known_partner", text, other.entity1, other.entity2)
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

    def _hold(self, row: Correspondence) -> None:
        self._matches[0][row.entity1] = self._matches[1][row.entity2] = row

    def _pair(self, row: Correspondence) -> Pair:
        source, target = self._constraints.source, self._constraints.target
        return source.index[row.entity1], target.index[row.entity2]

    def _label(self, iri: str, side: int) -> str:
        ontology = (self._constraints.source, self._constraints.target)[side]
        return ontology.labels[ontology.index[iri]] if iri in ontology.index else iri
