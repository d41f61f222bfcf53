"""The pairs worth classifying, each with the two names that fit best."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoweld.inference.worker import Worker
from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import (
    CLASSES,
    INDIVIDUALS,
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
    row_dots,
)
from ontoweld.ontology.model import Kind

# On the training tracks, wider settings add under 0.3 % to the recall of the final alignment.
NEAREST_NAMES = 4
PER_ENTITY = 3
FAINT, FAINTEST = 0.6, 0.45
PROPERTY_ALLOWANCE = 0.2  # domain and range can make up for a fainter name
MOST_QUERIES = 4  # names of an entity that are searched for; all of them can be found
WIDEST_GAP = 0.2
CROWD = 12  # entities that may share a name before they are no longer all paired
MOST_NAMES = 12  # compared for each entity, besides the name through which a pair was found
OTHER_LANGUAGE = 0.05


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


def find_candidates(
    one: Side, two: Side, worker: Worker, include: tuple[Ints, Ints], per_entity: int = PER_ENTITY
) -> Candidates:
    first, second = one.encoded, two.encoded
    width = len(second.ontology)
    alike = join(first.signatures, second.signatures, CROWD)
    # An entity whose label the other side has too needs no search. A better partner for it would
    # have no such twin, and finds it from there.
    twins = first.entries.is_label[alike[0]] & second.entries.is_label[alike[1]]
    ends = first.entries.entity[alike[0]], second.entries.entity[alike[1]]
    twins &= _allowed(one, two, *ends) & ~_only_acronyms(one, two, *alike)
    twins &= (per_entity <= PER_ENTITY) & one.asking[ends[0]] & two.asking[ends[1]]
    k = max(NEAREST_NAMES, per_entity + 1)
    hits = [
        alike,
        join(first.spellings, second.spellings, CROWD),
        _similar_names(one, two, ends[0][twins], worker, k),
        _similar_names(two, one, ends[1][twins], worker, k)[::-1],
    ]
    rows1, rows2 = (np.concatenate(side) for side in zip(*hits, strict=True))
    rows1, rows2 = np.divmod(distinct(rows1 * len(two.language) + rows2), len(two.language) or 1)
    found = first.entries.entity[rows1], second.entries.entity[rows2]
    usable = _asked(one, two, *found)
    rows1, rows2 = rows1[usable], rows2[usable]
    keys = found[0][usable] * width + found[1][usable]
    hit_fit = _fit(one, two, rows1, rows2)
    if per_entity > PER_ENTITY:
        near = _leading(keys, width, hit_fit, per_entity)
    else:
        near = _promising(one, keys // width, keys % width, hit_fit, per_entity)
    rows1, rows2, keys = rows1[near], rows2[near], keys[near]

    linked = [_sharing(one.technical, two.technical), _sharing(one.general, two.general)]
    linked.append(_described_alike(one, two))
    more = [(a.astype(np.int64) * width + b)[_asked(one, two, a, b)] for a, b in linked]
    wanted = _allowed(one, two, *include)
    kept = distinct(np.concatenate([*more, include[0][wanted] * width + include[1][wanted]]))
    pairs = distinct(np.concatenate([keys, kept]))
    source, target = np.divmod(pairs, width)

    pair, all1, all2 = crossed(
        first.entries.starts, source, second.entries.starts, target, MOST_NAMES
    )
    beyond = (rows1 - first.entries.starts[keys // width] >= MOST_NAMES) | (
        rows2 - second.entries.starts[keys % width] >= MOST_NAMES
    )
    pair = np.concatenate([pair, np.searchsorted(pairs, keys[beyond])])
    all1, all2 = np.concatenate([all1, rows1[beyond]]), np.concatenate([all2, rows2[beyond]])
    fit = _fit(one, two, all1, all2)
    best = group_best(pair, fit, len(pairs))
    same, short = _same(one, two, all1, all2), _only_acronyms(one, two, all1, all2)
    identical = np.bincount(pair[same & ~short], minlength=len(pairs))
    acronym = np.bincount(pair[same & short], minlength=len(pairs)) > 0

    cosine = fit[best]
    keep = (find(kept, pairs) >= 0) | (identical > 0)
    keep |= _promising(one, source, target, cosine, per_entity) & (
        pair_ranks(source, target, cosine) < per_entity
    )
    best = best[keep]
    return Candidates(
        source[keep],
        target[keep],
        all1[best],
        all2[best],
        cosine[keep],
        identical[keep],
        acronym[keep],
    )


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


def _asked(one: Side, two: Side, source: Ints, target: Ints) -> Flags:
    return _allowed(one, two, source, target) & (one.asking[source] | two.asking[target])


def _same(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Flags:
    first, second = one.encoded, two.encoded
    spelled = first.spellings[rows1] == second.spellings[rows2]
    return np.asarray(spelled | (first.signatures[rows1] == second.signatures[rows2]))


def _only_acronyms(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Flags:
    """Pairs of names that prove nothing: ASD is a heart defect to some and autism to others.

    An acronym counts as a name only where it is the label, and not if both sides spell it out.
    """
    first, second = one.encoded.entries, two.encoded.entries
    aside1, aside2 = first.acronym & ~first.is_label, second.acronym & ~second.is_label
    long1, long2 = first.acronym & first.spelled_out, second.acronym & second.spelled_out
    return np.asarray(aside1[rows1] | aside2[rows2] | (long1[rows1] & long2[rows2]))


def _fit(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Floats:
    first, second = one.encoded, two.encoded
    names1, names2 = first.entries.name[rows1], second.entries.name[rows2]
    fit = row_dots(first.name_vectors, names1, second.name_vectors, names2)
    fit[first.spellings[rows1] == second.spellings[rows2]] = 1
    fit -= first.discounts[rows1] + second.discounts[rows2]
    language1, language2 = one.language[rows1], two.language[rows2]
    fit[(language1 != language2) & (language1 != 0) & (language2 != 0)] -= OTHER_LANGUAGE
    fit[_only_acronyms(one, two, rows1, rows2)] -= 1
    return fit


def _similar_names(
    asker: Side, other: Side, skipped: Ints, worker: Worker, k: int
) -> tuple[Ints, Ints]:
    """For each of the asker's entries, the other's nearest entries of the same family."""
    mine, theirs = asker.encoded.entries, other.encoded.entries
    place = np.arange(len(mine.entity)) - mine.starts[mine.entity]
    asking = asker.asking.copy()
    asking[skipped] = False
    leading = asking[mine.entity] & (place < MOST_QUERIES) & (mine.is_label | ~mine.acronym)
    rows1, rows2 = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for family in (CLASSES, PROPERTIES, INDIVIDUALS):
        queries = np.flatnonzero((asker.family == family)[mine.entity] & leading)
        base = np.flatnonzero(
            (other.family == family)[theirs.entity] & (theirs.is_label | ~theirs.acronym)
        )
        if len(queries) and len(base):
            found = nearest(
                asker.encoded.name_vectors[mine.name[queries]],
                other.encoded.name_vectors[theirs.name[base]],
                k,
                worker,
            )
            query, rank = np.nonzero(found >= 0)
            rows1.append(queries[query])
            rows2.append(base[found[query, rank]])
    return np.concatenate(rows1), np.concatenate(rows2)


def _sharing(senses1: csr_array, senses2: csr_array) -> tuple[Ints, Ints]:
    first, second = senses1.tocoo(), senses2.tocoo()
    places1, places2 = join(first.col, second.col, CROWD)
    return first.row[places1], second.row[places2]


def _described_alike(one: Side, two: Side) -> tuple[Ints, Ints]:
    """Entities with the same definition, and individuals with the same literal value."""
    described = []
    for side in (one, two):
        ontology = side.encoded.ontology
        rows = [(entity, hash(text)) for entity, text in enumerate(ontology.definitions) if text]
        rows += [
            (entity, hash(value))
            for entity, values in ontology.values.items()
            if ontology.kinds[entity] == Kind.INDIVIDUAL
            for value in values
        ]
        entities, keys = np.array(rows, np.int64).reshape(-1, 2).T
        _, place, counts = np.unique(keys, return_inverse=True, return_counts=True)
        described.append((entities[counts[place] <= 2], keys[counts[place] <= 2]))
    (entities1, keys1), (entities2, keys2) = described
    places1, places2 = join(keys1, keys2, CROWD)
    return entities1[places1], entities2[places2]
