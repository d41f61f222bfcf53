"""What a scope and the known rows mean for the search: where to look, and who is a rival."""

import numpy as np

from ontoweld.inference.worker import Worker
from ontoweld.matching.candidates.finding import NEAREST_NAMES, Candidates
from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import among
from ontoweld.matching.decide.scope import Scopes
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Flags, Ints, any_of, distinct, mask_of, reached
from ontoweld.ontology.model import Link, Scope

_WORTH_NARROWING = 0.5  # for a larger share of a side, the extra search costs what it saves
_CONTEXT = (Link.DOMAIN, Link.RANGE, Link.INVERSE, Link.OTHER)


def focus_on(
    scopes: Scopes, source: Encoded, target: Encoded, worker: Worker
) -> tuple[Ints, Ints] | None:
    """The entities of each side to search partners for; None for all.

    They are the smaller scope with its neighbours, and on the other side whatever has a name near
    one of theirs. Searching back from there finds the rivals that a whole search would.
    """
    sides = source, target
    limited = [
        (int(flags.sum()), at, flags) for at, flags in enumerate(scopes) if flags is not None
    ]
    if not limited:
        return None
    _, at, flags = min(limited, key=lambda each: each[:2])
    own, other = sides[at], sides[1 - at]
    wanted = _with_context(own, flags)
    if wanted.mean() > _WORTH_NARROWING or not len(other.name_vectors):
        return None
    names = distinct(own.entries.name[wanted[own.entries.entity]])
    near = nearest(own.name_vectors[names], other.name_vectors, NEAREST_NAMES, worker)
    is_near = mask_of(near[near >= 0], len(other.name_vectors))[other.entries.name]
    mine, theirs = np.flatnonzero(wanted), distinct(other.entries.entity[is_near])
    return (theirs, mine) if at else (mine, theirs)


def _with_context(side: Encoded, entities: Flags) -> Flags:
    """With their ancestors and direct neighbours, whose matches are evidence for theirs."""
    found = reached([side.above], entities) | any_of(side.above, entities)
    for links in map(side.ontology.links.__getitem__, _CONTEXT):
        found |= any_of(links + links.T, entities)
    return np.asarray(found & ~side.ontology.deprecated)


def contenders(
    constraints: Constraints, include: tuple[Ints, Ints], one: Side, two: Side, pairs: Candidates
) -> Flags:
    """The candidates to keep, among them all of `include`.

    A pair that is out of scope, or known in another namespace, is a rival like any other: "heart"
    is no "heart cell" if there is a "heart" elsewhere. But it must not hold down an open pair whose
    names mean the same, since the caller has said which of the two is wanted.
    """
    # The sides may have been swapped for scoring.
    is_swapped = one.encoded.ontology.iris is not constraints.source.iris
    source, target = (pairs.target, pairs.source) if is_swapped else (pairs.source, pairs.target)
    inside = constraints.scopes.contain(source, target)
    is_open = inside & ~constraints.settled.bars(source, target)
    is_open &= ~among(source, target, constraints.decided)
    rows = np.flatnonzero(is_open)
    rows = rows[_mean_the_same(one, two, pairs, rows)]
    aside = ~inside
    if constraints.settled:
        aside |= among(source, target, constraints.held)
    aside &= np.isin(source, source[rows]) | np.isin(target, target[rows])
    return np.asarray(~aside | np.isin(source << 32 | target, include[0] << 32 | include[1]))


def _mean_the_same(one: Side, two: Side, pairs: Candidates, rows: Ints) -> Flags:
    """Whether they share a label or an exact synonym, or a lexicon gives both to one concept."""
    scopes = one.encoded.entries.scope[pairs.entry1], two.encoded.entries.scope[pairs.entry2]
    same = ((pairs.identical > 0) & (np.maximum(*scopes) <= Scope.EXACT))[rows]
    for senses1, senses2 in ((one.technical, two.technical), (one.general, two.general)):
        same |= senses1[pairs.source[rows]].multiply(senses2[pairs.target[rows]]).sum(1) > 0
    return np.asarray(same)
