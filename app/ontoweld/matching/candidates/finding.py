"""The pairs worth classifying, each with the two names that fit best."""

from dataclasses import dataclass

import numpy as np

from ontoweld.inference.worker import Worker
from ontoweld.matching.candidates.fit import misread, name_fit, only_acronyms, same_name
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.candidates.sources import (
    CROWD,
    described_alike,
    namesakes,
    same_concept,
    similar_names,
)
from ontoweld.matching.decide.eligibility import (
    LEFT_OUT,
    PROPERTIES,
    compatible,
)
from ontoweld.ontology.arrays import (
    Flags,
    Floats,
    Ints,
    crossed,
    distinct,
    find,
    group_best,
    group_max,
    join,
    pair_ranks,
)
from ontoweld.progress import checkpoint

# On the training tracks, wider settings add under 0.3 % to the recall of the final alignment.
NEAREST_NAMES = 4
PER_ENTITY = 3
FAINT = 0.6  # the least fit of a pair that has a better rival
FAINTEST = 0.45  # the least fit of two entities that are each other's best
PROPERTY_ALLOWANCE = 0.2  # domain and range can make up for a fainter name
WIDEST_GAP = 0.2  # how far a pair may be behind its best rival
MOST_NAMES = 12  # compared for each entity, besides the name through which a pair was found


@dataclass(frozen=True)
class Candidates:
    """Parallel arrays, sorted by pair."""

    source: Ints
    target: Ints
    entry1: Ints
    entry2: Ints
    cosine: Floats
    """Of the two entries, less discounts for synonyms, imports and differing languages."""
    identical: Ints
    """How many names the two share, word order and inflection aside, acronyms apart."""
    acronym: Flags

    def __len__(self) -> int:
        return len(self.source)

    def take(self, rows: Flags) -> "Candidates":
        return Candidates(**{name: column[rows] for name, column in vars(self).items()})


def find_candidates(
    one: Side, two: Side, worker: Worker, include: tuple[Ints, Ints], per_entity: int = PER_ENTITY
) -> Candidates:
    """About `per_entity` pairs for each searched entity, and the allowed pairs of `include`."""
    width = len(two.family)
    rows1, rows2 = _alike_names(one, two, worker, per_entity)
    linked = [same_concept(one.technical, two.technical), same_concept(one.general, two.general)]
    linked += [described_alike(one, two), namesakes(one, two, worker)]
    keys = [(a.astype(np.int64) * width + b)[_wanted(one, two, a, b)] for a, b in linked]
    keys.append((include[0] * width + include[1])[_allowed(one, two, *include)])
    kept = distinct(np.concatenate(keys))

    found = _with_best_names(one, two, kept, rows1, rows2)
    source, target, cosine = found.source, found.target, found.cosine
    keep = (find(kept, source * width + target) >= 0) | (found.identical > 0)
    keep |= _promising(one, source, target, cosine, per_entity) & (
        pair_ranks(source, target, cosine) < per_entity
    )
    return found.take(keep)


def _alike_names(one: Side, two: Side, worker: Worker, per_entity: int) -> tuple[Ints, Ints]:
    """Parallel rows of both sides' entries whose names are equal, or near enough."""
    first, second = one.encoded, two.encoded
    equal = join(first.signatures, second.signatures, CROWD)
    # An entity whose label the other side has too needs no search. A better partner for it would
    # have no such label, and finds it from there.
    done = first.entries.is_label[equal[0]] & second.entries.is_label[equal[1]]
    ends = first.entries.entity[equal[0]], second.entries.entity[equal[1]]
    done &= _allowed(one, two, *ends) & ~only_acronyms(one, two, *equal)
    done &= ~misread(one, two, *equal)
    done &= (per_entity <= PER_ENTITY) & one.searched[ends[0]] & two.searched[ends[1]]
    k = max(NEAREST_NAMES, per_entity + 1)
    hits = [
        equal,
        join(first.spellings, second.spellings, CROWD),
        similar_names(one, two, ends[0][done], worker, k),
        similar_names(two, one, ends[1][done], worker, k)[::-1],
    ]
    rows1, rows2 = (np.concatenate(side) for side in zip(*hits, strict=True))
    rows1, rows2 = np.divmod(distinct(rows1 * len(two.language) + rows2), len(two.language) or 1)
    wanted = _wanted(one, two, first.entries.entity[rows1], second.entries.entity[rows2])
    rows1, rows2 = rows1[wanted], rows2[wanted]
    source, target = first.entries.entity[rows1], second.entries.entity[rows2]
    checkpoint()
    fit = name_fit(one, two, rows1, rows2)
    if per_entity > PER_ENTITY:
        near = _leading(source * len(two.family) + target, len(two.family), fit, per_entity)
    else:
        near = _promising(one, source, target, fit, per_entity)
    return rows1[near], rows2[near]


def _with_best_names(one: Side, two: Side, keys: Ints, rows1: Ints, rows2: Ints) -> Candidates:
    """The pairs of `keys`, and of the entities of these rows, with all their names compared."""
    first, second, width = one.encoded.entries, two.encoded.entries, len(two.family)
    ends = first.entity[rows1], second.entity[rows2]
    pairs = distinct(np.concatenate([keys, ends[0] * width + ends[1]]))
    source, target = np.divmod(pairs, width)
    pair, all1, all2 = crossed(first.starts, source, second.starts, target, MOST_NAMES)
    beyond = np.maximum(rows1 - first.starts[ends[0]], rows2 - second.starts[ends[1]]) >= MOST_NAMES
    pair = np.concatenate([pair, np.searchsorted(pairs, (ends[0] * width + ends[1])[beyond])])
    all1, all2 = np.concatenate([all1, rows1[beyond]]), np.concatenate([all2, rows2[beyond]])
    checkpoint()
    fit = name_fit(one, two, all1, all2)
    best = group_best(pair, fit, len(pairs))
    same, short = same_name(one, two, all1, all2), only_acronyms(one, two, all1, all2)
    identical = np.bincount(pair[same & ~short], minlength=len(pairs))
    acronym = np.bincount(pair[same & short], minlength=len(pairs)) > 0
    return Candidates(source, target, all1[best], all2[best], fit[best], identical, acronym)


def _promising(one: Side, source: Ints, target: Ints, cosine: Floats, per_entity: int) -> Flags:
    """Alike and not far behind a rival, or else each other's best; all, for a long list."""
    if per_entity > PER_ENTITY or not len(cosine):
        return np.ones(len(cosine), bool)
    cosine = cosine + PROPERTY_ALLOWANCE * (one.family[source] == PROPERTIES)
    best1, best2 = (group_max(side, cosine, side.max() + 1)[side] for side in (source, target))
    behind = np.maximum(best1, best2) - cosine
    return np.asarray(
        (cosine >= FAINT) & (behind <= WIDEST_GAP) | (cosine >= FAINTEST) & (behind == 0)
    )


def _leading(keys: Ints, width: int, cosine: Floats, per_entity: int) -> Flags:
    """The hits whose pair of entities is among the best for one of its ends."""
    pairs, pair = np.unique(keys, return_inverse=True)
    best = group_max(pair, cosine, len(pairs), -np.inf)
    return pair_ranks(pairs // width, pairs % width, best)[pair] < per_entity


def _allowed(one: Side, two: Side, source: Ints, target: Ints) -> Flags:
    kinds = one.encoded.ontology.kinds[source], two.encoded.ontology.kinds[target]
    family = one.family[source]
    return np.asarray((family == two.family[target]) & (family != LEFT_OUT) & compatible(*kinds))


def _wanted(one: Side, two: Side, source: Ints, target: Ints) -> Flags:
    return _allowed(one, two, source, target) & (one.searched[source] | two.searched[target])
