"""The pairs worth classifying, each with the two names that fit best."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ontoweld.inference.threads import beside
from ontoweld.inference.worker import Worker
from ontoweld.matching.candidates.fit import name_fit, only_acronyms, other_language, same_name
from ontoweld.matching.candidates.phrases import Phrases, with_modifiers
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.candidates.sources import (
    CROWD,
    described_alike,
    namesakes,
    same_concept,
    similar_names,
    similar_senses,
)
from ontoweld.matching.candidates.spelling import abbreviated, coded, misspelt
from ontoweld.matching.decide.eligibility import (
    LEFT_OUT,
    PROPERTIES,
    compatible,
)
from ontoweld.matching.names.vocabulary import Vocabulary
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
LANGUAGE_ALLOWANCE = 0.15  # the encoder puts translations further apart than synonyms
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

    @property
    def entities(self) -> list[tuple[Ints, Ints]]:
        """For each side, the entities that are in some pair, and each pair's place among them."""
        return [np.unique(end, return_inverse=True) for end in (self.source, self.target)]


def find_candidates(
    one: Side,
    two: Side,
    wording: tuple[Vocabulary, Phrases, Phrases] | None,
    worker: Worker,
    include: tuple[Ints, Ints],
    per_entity: int,
) -> Candidates:
    """About `per_entity` pairs for each searched entity, and the allowed pairs of `include`.

    With `wording`, typos, codes, abbreviations and added modifiers are looked for too.
    """
    width = len(two.family)
    equal = join(one.encoded.signatures, two.encoded.signatures, CROWD)
    unmatched = _without_same_label(one, two, *equal)
    searched = unmatched if per_entity <= PER_ENTITY else (one.searched, two.searched)
    search = partial(_alike_names, one, two, equal, searched, worker, per_entity)
    with beside(search, names=len(one.languages) + len(two.languages)) as alike:
        linked = _linked(one, two, wording, equal, unmatched, worker)
        rows1, rows2 = alike()
    keys = [(a.astype(np.int64) * width + b)[_wanted(one, two, a, b)] for a, b in linked]
    keys.append((include[0] * width + include[1])[_allowed(one, two, *include)])
    kept = distinct(np.concatenate(keys))

    found = _with_best_names(one, two, kept, rows1, rows2)
    source, target, cosine = found.source, found.target, found.cosine
    keep = (find(kept, source * width + target) >= 0) | (found.identical > 0)
    allowance = _allowance(one, two, found.entry1, found.entry2)
    keep |= _promising(source, target, cosine, allowance, per_entity) & (
        pair_ranks(source, target, cosine) < per_entity
    )
    return found.take(keep)


def _linked(
    one: Side,
    two: Side,
    wording: tuple[Vocabulary, Phrases, Phrases] | None,
    equal: tuple[Ints, Ints],
    unmatched: tuple[Flags, Flags],
    worker: Worker,
) -> list[tuple[Ints, Ints]]:
    """The pairs of entities that come up in other ways than by equal or near names."""
    linked = [same_concept(one.technical, two.technical), same_concept(one.general, two.general)]
    linked += [described_alike(one, two), namesakes(one, two, worker)]
    if one.encoded.glossed or two.encoded.glossed:
        linked.append(similar_senses(one, two, worker))
    if wording:
        linked += _spelt_alike(one, two, wording[0], *equal)
        source, target = with_modifiers(one, *wording[1:])
        free = unmatched[0][source] | unmatched[1][target]
        linked.append((source[free], target[free]))
    return linked


def _same_labels(one: Side, two: Side, rows1: Ints, rows2: Ints) -> tuple[Ints, Ints]:
    """The pairs of entities whose labels are among these rows of equal names."""
    first, second = one.encoded.entries, two.encoded.entries
    source, target = first.entity[rows1], second.entity[rows2]
    same = first.is_label[rows1] & second.is_label[rows2] & _allowed(one, two, source, target)
    same &= ~only_acronyms(one, two, rows1, rows2) & ~other_language(one, two, rows1, rows2)
    return source[same], target[same]


def _without_same_label(one: Side, two: Side, rows1: Ints, rows2: Ints) -> tuple[Flags, Flags]:
    """An entity whose label the other side has too needs no search.

    A better partner for it would have no such label, and finds it from there.
    """
    source, target = _same_labels(one, two, rows1, rows2)
    both = one.searched[source] & two.searched[target]
    searched = one.searched.copy(), two.searched.copy()
    searched[0][source[both]] = searched[1][target[both]] = False
    return searched


def _spelt_alike(
    one: Side, two: Side, vocabulary: Vocabulary, rows1: Ints, rows2: Ints
) -> list[tuple[Ints, Ints]]:
    """Entities without a namesake whose labels differ by a typo, a code or an abbreviation."""
    labels = []
    for side, matched in zip((one, two), _same_labels(one, two, rows1, rows2), strict=True):
        free = side.family != LEFT_OUT
        free[matched] = False
        entries = side.encoded.entries
        labels.append(np.flatnonzero(entries.is_label & free[entries.entity]))
    found = (way(vocabulary, (labels[0], labels[1])) for way in (misspelt, coded, abbreviated))
    return [(one.encoded.entries.entity[a], two.encoded.entries.entity[b]) for a, b in found]


def _alike_names(
    one: Side,
    two: Side,
    equal: tuple[Ints, Ints],
    searched: tuple[Flags, Flags],
    worker: Worker,
    per_entity: int,
) -> tuple[Ints, Ints]:
    """Parallel rows of both sides' entries whose names are equal, or near enough."""
    first, second = one.encoded, two.encoded
    k = max(NEAREST_NAMES, per_entity + 1)
    search_back = partial(similar_names, two, one, searched[1], worker, k)
    with beside(search_back, names=len(one.languages) + len(two.languages)) as back:
        hits = [
            equal,
            join(first.spellings, second.spellings, CROWD),
            similar_names(one, two, searched[0], worker, k),
            back()[::-1],
        ]
    rows1, rows2 = (np.concatenate(side) for side in zip(*hits, strict=True))
    rows1, rows2 = np.divmod(distinct(rows1 * len(two.languages) + rows2), len(two.languages) or 1)
    wanted = _wanted(one, two, first.entries.entity[rows1], second.entries.entity[rows2])
    rows1, rows2 = rows1[wanted], rows2[wanted]
    source, target = first.entries.entity[rows1], second.entries.entity[rows2]
    checkpoint()
    fit = name_fit(one, two, rows1, rows2)
    if per_entity > PER_ENTITY:
        near = _leading(source * len(two.family) + target, len(two.family), fit, per_entity)
    else:
        near = _promising(source, target, fit, _allowance(one, two, rows1, rows2), per_entity)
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


def _allowance(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Floats:
    """How much fainter than usual these pairs of names may be."""
    is_property = one.family[one.encoded.entries.entity[rows1]] == PROPERTIES
    translated = other_language(one, two, rows1, rows2)
    return np.where(is_property, PROPERTY_ALLOWANCE, LANGUAGE_ALLOWANCE * translated)


def _promising(
    source: Ints, target: Ints, cosine: Floats, allowance: Floats, per_entity: int
) -> Flags:
    """Alike and not far behind a rival, or else each other's best; all, for a long list."""
    if per_entity > PER_ENTITY or not len(cosine):
        return np.ones(len(cosine), bool)
    cosine = cosine + allowance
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
