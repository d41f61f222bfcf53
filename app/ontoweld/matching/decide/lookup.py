"""Deciding for a list of terms, where each gets its best entity whatever the others get."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.verdicts import is_identity
from ontoweld.matching.decide import reasons
from ontoweld.matching.decide.clashes import Clashes, clash_among
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.eligibility import LEFT_OUT, families
from ontoweld.matching.decide.scope import target_scope
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options


def answerable(vocabulary: Encoded, options: Options) -> Flags:
    """The entities that a term may get: of a wanted kind, in scope, and with a name to match on."""
    wanted = families(vocabulary.ontology, options) != LEFT_OUT
    wanted[list(vocabulary.nameless)] = False
    scope = target_scope(vocabulary.ontology, options)
    return np.asarray(wanted if scope is None else wanted & scope)


class Lookup:
    """What earlier decisions fix for each term, by its IRI, and which new row is its answer."""

    def __init__(
        self, known: Alignment, terms: Ontology, vocabulary: Ontology, options: Options
    ) -> None:
        """`terms` need hold only those that `known` names. `options` must name a threshold."""
        assert options.threshold is not None
        self._threshold, self._top_k = options.threshold, options.top_k
        shared = options.model_copy(update={"many_to_many": True})
        constraints = Constraints.from_alignment(known, terms, vocabulary, shared)
        self.known = reasons.flag_conflicts(constraints, {})
        """The earlier decisions, each with any conflict that it is in."""
        valid = [row for row in self.known if not (row.rejected or row.conflict)]
        valid.sort(key=lambda row: (row.relation != "=", -row.confidence))
        self.answers = {row.entity1: row for row in reversed(valid)}
        """For each term that a curator has mapped: the row, an equivalence if there is one."""
        self._linked = {(row.entity1, row.entity2) for row in valid}
        self._scope, self._index = target_scope(vocabulary, options), vocabulary.index
        self._without = {terms.iris[term] for term in constraints.no_partner[0]}
        self._rejected: dict[str, set[int]] = defaultdict(set)
        for term, entity in constraints.rejected:
            self._rejected[terms.iris[term]].add(entity)

    def is_settled(self, term: str) -> bool:
        """Whether a curator has mapped it, or found that nothing fits."""
        return term in self.answers or term in self._without

    def is_contestable(self, term: str) -> bool:
        """Whether a curator has given it an equivalent that the matcher could have offered."""
        if (known := self.answers.get(term)) is None or not is_identity(known):
            return False
        return self._scope is None or bool(self._scope[self._index[known.entity2]])

    def clash(self, rows: Sequence[Correspondence]) -> Clashes:
        """From the rows of a term that `is_contestable`, best first."""
        if not rows or (rows[0].entity1, rows[0].entity2) in self._linked:
            return {}
        return clash_among(self.answers[rows[0].entity1], rows)

    def rejected(self, term: str) -> frozenset[int]:
        """The entities that must not be offered for it."""
        return frozenset(self._rejected.get(term, ()))

    def choose(
        self, rows: Sequence[Correspondence]
    ) -> tuple[Correspondence | None, Sequence[Correspondence]]:
        """Of an open term's rows, best first: its answer if it has one, and the next best."""
        if rows and rows[0].confidence >= self._threshold:
            return rows[0], rows[1 : self._top_k + 1]
        return None, rows[: self._top_k]
