"""Which broader, narrower and close matches may join an alignment's equivalences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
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
from ontoweld.matching.relations.sparse import at, overlaps, row_maxima, with_values
from ontoweld.matching.relations.wording import WHOLE
from ontoweld.ontology.arrays import Flags, Floats, Ints, degrees, entries, incidence, row
from ontoweld.progress import checked

SURE = 0.6
"""A less likely equivalence is given as a close match. In `broader/train` these are 2 % of the
equivalences, and a quarter of those given to terms that have none."""
_MOST = {"<": 2, ">": 3, "~": 1}
_LEAST_NEAREST = 0.08
"""A broader term that is less likely than this to be the nearest is given only for want of any,
unless it is a parent's partner."""
_CAUTION, _WANTED = 0.15, 0.8
"""A broader term's merit is its chance of being the nearest, plus this share of its confidence's
lead over the wanted one. On tracks left out, less caution loses more true rows than it
gains nearest terms."""
_AGREEING = 0.8
"""Where this share of the matches around a term keep their place in the hierarchy, its ancestors'
partners are trusted at least halfway to that share. Trusting them everywhere gives false rows."""
_PARENT = 0.95  # an `ancestor` vote from here up is for the sure partner of a parent
_TRUST = 0.75
"""A parent's partner is broader with at least this share of the agreement around the term. On
tracks left out, that gains 0.005 in nearest terms and costs 0.008 in true rows."""
_SAME_LEVEL = 0.75  # an ancestor's nearness halves with each level, and varies less within one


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


def _has(found: Candidates, *names: str) -> Flags:
    """Which candidates have any of these features."""
    return np.asarray(sum(found.features[name] for name in names)) > 0


def _likelihoods(found: Candidates, chances: Floats, is_curated: Flags) -> tuple[Floats, Floats]:
    """Each candidate's chance of being the nearest broader term, and those of `<`, `>` and `~`.

    A candidate `is_curated` if the input alignment matches it with an ancestor of the term.
    """
    # However alike the names are, an ancestor's partner is broader and not the same.
    is_above, same = found.features["ancestor"] > 0, chances[:, Outcome.SAME]
    nearest = chances[:, Outcome.NEAREST] + is_above * same
    broader = nearest + chances[:, Outcome.HIGHER]
    agreement = np.where(is_curated, 1, found.features["agree_any_here"] * is_above)
    broader = np.maximum(broader, (agreement > _AGREEING) * (broader + agreement) / 2)
    broader = np.maximum(broader, (found.features["ancestor"] > _PARENT) * _TRUST * agreement)
    return nearest, np.c_[broader, chances[:, Outcome.NARROWER], same * ~is_above]


class Chooser:
    def __init__(self, setting: Setting, constraints: Constraints, threshold: float) -> None:
        self._setting, self._constraints, self._threshold = setting, constraints, threshold
        self._descendants = setting.ours.ancestors.T.tocsr()
        self._curated = setting.ours.ancestors @ incidence(
            *as_arrays(constraints.held), setting.shape
        )
        self._is_taken = setting.matched.sum(0) > 0
        scope, classes = constraints.scopes.target, setting.theirs.classes
        in_scope = (classes if scope is None else classes & scope).astype(np.float32)
        self._is_top = 2 * (in_scope @ setting.theirs.ancestors) > in_scope.sum() - in_scope
        """The classes that most other classes of the target's scope are under."""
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
        other. Of broader terms that are likely enough, the one with the most merit goes first.
        """
        term, entity = found.term, found.entity
        nearest, holds = _likelihoods(found, chances, at(self._curated, term, entity) > 0)
        kind, confidence = holds.argmax(1), holds.max(1)
        merit = np.where(kind == 0, nearest + _CAUTION * (confidence - _WANTED), confidence)
        usable = self._constraints.scopes.contain(term, entity) & self._are_grounded(found, kind)
        usable &= confidence >= self._threshold
        rows = np.flatnonzero(usable & ~self._are_too_high(found, usable))
        # A top class says next to nothing, so it comes last.
        rows = rows[np.lexsort((-merit[rows], self._is_top[entity[rows]], kind[rows], term[rows]))]
        is_slight = (merit < _LEAST_NEAREST) & (found.features["ancestor"] <= _PARENT)
        # Beside what a curator has said of the term's ancestors, a mere likeness is mostly noise.
        is_likeness = ~_has(found, "ancestor", "siblings", "within")
        is_slight |= self._is_top[entity] | (is_likeness & (degrees(self._curated)[term] > 0))
        chosen: dict[tuple[int, str], list[Related]] = defaultdict(list)
        for place in checked(rows.tolist()):
            pair, relation = (term.item(place), entity.item(place)), "<>~"[kind[place]]
            new = Related(*pair, relation, confidence.item(place), place)
            earlier = chosen[new.term, new.relation]
            if earlier and (len(earlier) == _MOST[new.relation] or is_slight[place]):
                continue
            is_nested = any(self._are_nested(new.entity, old.entity) for old in earlier)
            if not is_nested and self._is_allowed(new) and self._is_news(new):
                earlier.append(new)
        return [each for group in chosen.values() for each in group]

    def _are_grounded(self, found: Candidates, kind: Ints) -> Flags:
        """A narrower term must have all of the term's words, or it may be so only in most cases.

        It must also be in the term's branch: on tracks left out, seven in ten others are false.
        """
        is_narrow = (found.features["best_had"] > WHOLE) & self._in_same_branch(found)
        # Where only two synonyms are alike, two close matches in three are false.
        is_close = found.features["best_labels"] > 0
        return np.choose(kind, [self._may_be_broader(found), is_narrow, is_close])

    def _may_be_broader(self, found: Candidates) -> Flags:
        """Where more than a likeness speaks for it, or nothing speaks against it."""
        has = partial(_has, found)
        # A top class would take any term of any field: a "16-cell" stage is no cell.
        is_named = has("within") & (has("parent_name") | ~has("term_parents"))
        # With its nearest matched ancestor elsewhere, a "precursor stream" is no precursor cell.
        fits = has("within", "ancestor_under", "best_head", "heads_under")
        fits |= self._in_same_branch(found)
        # Nor is a "neuron support cell" a neuron, whose name is only a modifier in it.
        is_modifier = has("within") & ~has("best_head", "head_in_heads", "ancestor_under")
        fits &= ~(is_modifier & has("ancestor_best"))
        is_plausible = np.where(self._is_top[found.entity], is_named, fits)
        return has("ancestor", "siblings") | is_plausible

    def _in_same_branch(self, found: Candidates) -> Flags:
        """Which are under the partner of one of the term's nearest matched ancestors, if any."""
        setting, (terms, place) = self._setting, np.unique(found.term, return_inverse=True)
        partners = setting.ours.nearness[terms] @ with_values(setting.matched, 1)
        best = row_maxima(partners)
        nearest = with_values(partners, partners.data > _SAME_LEVEL * best[entries(partners)[0]])
        is_under = overlaps(nearest, place, setting.theirs.ancestors, found.entity) > 0
        return np.asarray(is_under | (best[place] == 0))

    def _are_too_high(self, found: Candidates, usable: Flags) -> Flags:
        """Which are above a `usable` partner of the term's ancestor, and so follow from that."""
        firm = usable & (found.features["ancestor"] > 0)
        partners = incidence(found.term[firm], found.entity[firm], self._setting.shape)
        return at(partners @ self._setting.theirs.ancestors, found.term, found.entity) > 0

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
