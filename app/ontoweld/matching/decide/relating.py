"""Which broader, narrower and close matches may join an alignment's equivalences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontoweld.alignment.model import Reason
from ontoweld.matching.decide import reasons
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import Pair, ScoredPairs, as_arrays
from ontoweld.matching.decide.repair import known_merger
from ontoweld.matching.models.relations import Outcome
from ontoweld.matching.relations.features import Candidates
from ontoweld.matching.relations.setting import Setting
from ontoweld.matching.relations.wording import WHOLE
from ontoweld.ontology.arrays import Flags, Floats, Ints, row
from ontoweld.progress import checked

SURE = 0.6
"""A less likely equivalence is given as a close match. In the training cases, these are 4 % of the
equivalences, but a quarter of those of terms that have none."""
_MOST = {"<": 2, ">": 3, "~": 1}
_LEAST_NEAREST = 0.08
"""A broader term that is less likely than this to be the nearest is given only for want of any."""


class Related(NamedTuple):
    term: int
    entity: int
    relation: str
    confidence: float
    row: int
    """Its place among the candidates."""


def open_terms(constraints: Constraints, found: ScoredPairs) -> Ints:
    """The source's entities in scope that have no equivalent, known or `found` in scope."""
    scopes = constraints.scopes
    wanted = np.ones(len(constraints.source), bool) if scopes[0] is None else scopes[0].copy()
    wanted[found.source[scopes.contain(found.source, found.target)]] = False
    wanted[[*as_arrays(constraints.held)[0], *constraints.no_partner[0]]] = False
    return np.flatnonzero(wanted)


class Chooser:
    def __init__(self, setting: Setting, constraints: Constraints, threshold: float) -> None:
        self._setting, self._constraints, self._threshold = setting, constraints, threshold
        self._descendants = setting.ours.ancestors.T.tocsr()
        self._is_taken = setting.matched.sum(0) > 0
        self._is_top = 2 * setting.theirs.ancestors.sum(0) > setting.theirs.classes.sum()
        self._ruled_out: set[tuple[int, int | None, str | None]] = set()
        """Statements by the input alignment, in which None stands for any entity or relation."""
        for known in checked(constraints.known):
            term = constraints.source.index.get(known.entity1)
            entity = constraints.target.index.get(known.entity2)
            if term is None or entity is None or constraints.target.deprecated[entity]:
                continue
            if not known.rejected:
                self._ruled_out |= {(term, entity, None), (term, None, known.relation)}
            else:  # What is not the same may well be broader, but is not worth calling close.
                self._ruled_out.add((term, entity, known.relation.replace("=", "~")))

    def __call__(self, found: Candidates, chances: Floats) -> list[Related]:
        """The rows to propose among these candidates, given their chances of each `Outcome`.

        A term's rows of one relation are never above one another, since one would follow from the
        other. Of broader terms that are likely enough, the likeliest to be the nearest goes first.
        """
        term, entity = found.term, found.entity
        nearest, narrower = chances[:, Outcome.NEAREST], chances[:, Outcome.NARROWER]
        holds = np.c_[nearest + chances[:, Outcome.HIGHER], narrower, chances[:, Outcome.SAME]]
        kind, confidence = holds.argmax(1), holds.max(1)
        merit = np.where(kind == 0, nearest, confidence)
        usable = (confidence >= self._threshold) & self._constraints.scopes.contain(term, entity)
        rows = np.flatnonzero(usable & self._are_grounded(found, kind))
        rows = rows[np.lexsort((-merit[rows], term[rows]))]
        chosen: dict[tuple[int, str], list[Related]] = defaultdict(list)
        for at in checked(rows.tolist()):
            new = Related(term.item(at), entity.item(at), "<>~"[kind[at]], confidence.item(at), at)
            earlier = chosen[new.term, new.relation]
            if earlier and (len(earlier) == _MOST[new.relation] or merit[at] < _LEAST_NEAREST):
                continue
            if not any(self._are_nested(new.entity, old.entity) for old in earlier):
                earlier += [new] * (self._is_allowed(new) and self._is_news(new))
        return [each for group in chosen.values() for each in group]

    def _are_grounded(self, found: Candidates, kind: Ints) -> Flags:
        """Two sorts of row need more than a likeness, as they are often wrong without.

        A class that most of the target is under would take any term of any field. And a narrower
        term must have all of the term's words, or it may be narrower only in most cases.
        """
        features = found.features
        is_linked = features["ancestor"] + features["within"] + features["siblings"] > 0
        is_broad = ~self._is_top[found.entity] | is_linked
        return np.choose(kind, [is_broad, features["best_had"] > WHOLE, np.ones(len(kind), bool)])

    def _line(self, entity: int) -> set[int]:
        """A target entity and its ancestors."""
        return {entity, *row(self._setting.theirs.ancestors, entity)}

    def _are_nested(self, one: int, other: int) -> bool:
        return one in self._line(other) or other in self._line(one)

    def _is_allowed(self, new: Related) -> bool:
        """Whether the input alignment leaves room for it."""
        term, entity, relation = new[:3]
        keys = (term, entity, relation), (term, entity, None), (term, None, relation)
        if not self._ruled_out.isdisjoint(keys):
            return False
        constraints = self._constraints
        holders = {known.entity1 for known in constraints.settled.holders((term, entity))}
        if relation == "~":
            return not (holders or self._is_taken[entity] or entity in constraints.no_partner[1])
        return constraints.source.iris[term] not in holders

    def _is_news(self, new: Related) -> bool:
        """Whether it neither follows from the equivalences nor puts the term above itself."""
        setting, line = self._setting, self._line(new.entity)
        if own := row(setting.matched, new.term):  # Its equivalent is out of scope.
            return new.relation == "<" and any(new.entity in self._line(each) for each in own)
        if not line.isdisjoint(self._partners(row(self._descendants, new.term))):
            return False
        above = self._partners(row(setting.ours.ancestors, new.term))
        return new.relation == "<" or not any(new.entity in self._line(each) for each in above)

    def _partners(self, terms: Sequence[int]) -> Iterator[int]:
        return (partner for term in terms for partner in row(self._setting.matched, term))


def incoherent_rows(
    rows: Sequence[Related], equivalent: Sequence[Pair], constraints: Constraints
) -> dict[Related, Reason]:
    """Those that make a class unsatisfiable, beside the equivalences and the likelier ones."""
    if not (constraints.options.repair and rows and (found := known_merger(constraints))):
        return {}
    merger, relations, removed = found[0], dict(constraints.subsumptions), {}
    for pair in checked(equivalent):
        merger.add(*pair, force=True)
    for new in checked(sorted(rows, key=lambda each: -each.confidence)):
        if new.relation != "~":
            relations[new.term, new.entity] = new.relation
            if incoherence := merger.add(new.term, new.entity, new.relation):
                removed[new] = reasons.incoherent(incoherence, constraints, relations)
    return removed
