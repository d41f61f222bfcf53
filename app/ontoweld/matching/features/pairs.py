"""The evidence for each candidate that does not depend on how other candidates are judged."""

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import FAINT, Candidates
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import INDIVIDUALS, PROPERTIES
from ontoweld.matching.features.names import (
    Features,
    NameComparison,
    both,
    shared_numbering,
    weighted_overlap,
)
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.signatures import substitution
from ontoweld.ontology.arrays import Floats, Ints, best_rival, row_dots, unit
from ontoweld.ontology.model import Link, Scope

_OF_LABELS = ["cosine", "judge", "letters", "same_words", "own_markers_low", "own_markers_high"]
_OF_LABELS += ["overlap_low", "overlap_high"]


def describe(one: Side, two: Side, pairs: Candidates, encoder: Encoder) -> Features:
    names = _names(one.encoded, two.encoded, pairs, encoder)
    # A shared acronym is not even seen unless the full names are alike too.
    supported = (pairs.cosine >= FAINT) & ((names["shared_words"] > 0) | (names["letters"] > 0.7))
    return {
        **names,
        "acronym": pairs.acronym & supported,
        **_entries(one, two, pairs),
        **_thesaurus(one.encoded, two.encoded, pairs),
        **_background(one, two, pairs),
        **_hierarchy(one.encoded, two.encoded, pairs),
        **_properties(one, two, pairs),
        **_descriptions(one.encoded, two.encoded, pairs),
    }


def _names(first: Encoded, second: Encoded, pairs: Candidates, encoder: Encoder) -> Features:
    """The best pair of names in full, and the pair of labels in brief. Often they are the same."""
    names1 = first.entries.name[np.concatenate([pairs.entry1, first.entries.starts[pairs.source]])]
    names2 = second.entries.name[
        np.concatenate([pairs.entry2, second.entries.starts[pairs.target]])
    ]
    width = max(len(second.entries.texts), 1)
    keys, places = np.unique(names1 * width + names2, return_inverse=True)
    comparison = NameComparison(first, second, encoder)
    compared = comparison(*np.divmod(keys, width))
    best, labels = places[: len(pairs)], places[len(pairs) :]
    found = {name: values[best] for name, values in compared.items()}
    found |= {f"label_{name}": compared[name][labels] for name in _OF_LABELS}
    chosen = names1[: len(pairs)], names2[: len(pairs)]
    found |= comparison.unexplained((pairs.source, pairs.target), chosen)
    # "Guided tour" may well be "tour" if it is the only kind of tour there is.
    kinds = [
        side.head_counts[side.words.heads[n]]
        for side, n in zip((first, second), chosen, strict=True)
    ]
    found["only_of_its_kind"] = (
        found["same_head"] * ~found["same_words"] / np.maximum(*kinds).clip(1)
    )
    judged = found["judge"] + 10
    margins = [judged - best_rival(end, judged).clip(6) for end in (pairs.source, pairs.target)]
    return found | both("judge_margin", margins[0].clip(-8, 8), margins[1].clip(-8, 8))


def _entries(one: Side, two: Side, pairs: Candidates) -> Features:
    first, second = one.encoded, two.encoded
    scopes = first.entries.scope[pairs.entry1], second.entries.scope[pairs.entry2]
    counts = (
        np.diff(first.entries.starts)[pairs.source],
        np.diff(second.entries.starts)[pairs.target],
    )
    margins = [
        pairs.cosine - best_rival(end, pairs.cosine).clip(FAINT)
        for end in (pairs.source, pairs.target)
    ]
    ambiguity = first.ambiguity[pairs.entry1], second.ambiguity[pairs.entry2]
    return {
        "fit": pairs.cosine,
        "same_spelling": first.spellings[pairs.entry1] == second.spellings[pairs.entry2],
        "identical": np.minimum(pairs.identical, 1),
        "identical_more": np.log(np.clip(pairs.identical, 1, 6)),
        "identical_share": np.minimum(pairs.identical / np.minimum(*counts), 1),
        "all_names": row_dots(first.mean_vectors, pairs.source, second.mean_vectors, pairs.target),
        "synonyms_used": (np.array(scopes) > Scope.LOCAL_NAME).sum(0),
        "loose_synonym": np.maximum(*scopes) >= Scope.RELATED,
        "ambiguous": np.log(np.minimum(np.maximum(*ambiguity), 8)),
        **both("margin", margins[0].clip(-0.3, 0.3), margins[1].clip(-0.3, 0.3)),
    }


def _thesaurus(first: Encoded, second: Encoded, pairs: Candidates) -> Features:
    """Does the change from one name to the other keep the meaning, elsewhere in these inputs?"""
    change = substitution(first.signatures[pairs.entry1], second.signatures[pairs.entry2])
    return {
        "synonymous": np.log1p(first.synonymous(change) + second.synonymous(change)).clip(0, 4),
        "distinguishing": np.log1p(
            first.distinguishing(change) + second.distinguishing(change)
        ).clip(0, 4),
    }


def _background(one: Side, two: Side, pairs: Candidates) -> Features:
    found: Features = {}
    for name, senses1, senses2 in (
        ("technical", one.technical, two.technical),
        ("general", one.general, two.general),
    ):
        counts1, counts2 = np.diff(senses1.indptr), np.diff(senses2.indptr)
        shared = np.diff(senses1[pairs.source].multiply(senses2[pairs.target]).indptr)
        known = counts1[pairs.source] * counts2[pairs.target]
        # A lexicon that knows most of both inputs is about their subject, and its word counts.
        coverage = np.sqrt((counts1 > 0).mean() * (counts2 > 0).mean())
        news = pairs.identical == 0
        agrees = (shared > 0) & news
        found |= {
            f"{name}_agrees": agrees,
            f"{name}_agreement": agrees * shared / np.sqrt(np.maximum(known, 1)),
            f"{name}_trust": agrees * coverage,
            f"{name}_differs": (shared == 0) & (known > 0) & news,
        }
    return found


def _hierarchy(first: Encoded, second: Encoded, pairs: Candidates) -> Features:
    def alike(vectors1: Floats, vectors2: Floats) -> Floats:
        return row_dots(vectors1, pairs.source, vectors2, pairs.target)

    def has(links1: csr_array, links2: csr_array) -> tuple[Ints, Ints]:
        return np.diff(links1.indptr)[pairs.source] > 0, np.diff(links2.indptr)[pairs.target] > 0

    labels1, labels2 = first.label_vectors, second.label_vectors
    parents1, parents2 = first.parent_vectors, second.parent_vectors
    return {
        "parents": alike(parents1, parents2),
        "superclasses": alike(first.superclass_vectors, second.superclass_vectors),
        "children": alike(first.child_vectors, second.child_vectors),
        "have_parents": np.minimum(*has(first.above, second.above)),
        **both("have_children", *has(first.below, second.below)),
        **both("like_parent", alike(labels1, parents2), alike(parents1, labels2)),
    }


def _properties(one: Side, two: Side, pairs: Candidates) -> Features:
    first, second = one.encoded, two.encoded
    family = one.family[pairs.source]
    found: Features = {"property": family == PROPERTIES, "individual": family == INDIVIDUALS}
    rows = np.flatnonzero(found["property"])
    source, target = pairs.source[rows], pairs.target[rows]
    for link in (Link.DOMAIN, Link.RANGE):
        vectors1 = unit(first.ontology.links[link][source].astype("f") @ first.label_vectors)
        vectors2 = unit(second.ontology.links[link][target].astype("f") @ second.label_vectors)
        found[f"{link}_unlike"] = np.zeros(len(pairs), np.float32)
        found[f"{link}_alike"] = np.zeros(len(pairs), np.float32)
        cosine = np.einsum("ij,ij->i", vectors1, vectors2)
        found[f"{link}_alike"][rows] = cosine
        found[f"{link}_unlike"][rows] = (1 - cosine) * (vectors1.any(1) & vectors2.any(1))
    return found


def _descriptions(first: Encoded, second: Encoded, pairs: Candidates) -> Features:
    found = {name: np.zeros(len(pairs), np.float32) for name in ("described", "description")}
    if not all(any(s.ontology.definitions) or s.ontology.values for s in (first, second)):
        return found
    words1, words2 = first.descriptions, second.descriptions
    vocabulary, places = shared_numbering(words1.vocabulary, words2.vocabulary)
    bags1, bags2 = words1.bags, words2.bags
    bags1 = csr_array((bags1.data, bags1.indices, bags1.indptr), (bags1.shape[0], len(vocabulary)))
    bags2 = csr_array(
        (bags2.data, places[bags2.indices], bags2.indptr), (bags2.shape[0], len(vocabulary))
    ).sorted_indices()
    has1, has2 = np.diff(bags1.indptr) > 0, np.diff(bags2.indptr) > 0
    counts = np.bincount(np.concatenate([bags1.indices, bags2.indices]), minlength=len(vocabulary))
    rarity = np.log((has1.sum() + has2.sum() + 1) / counts.clip(1)) ** 2
    rows = np.flatnonzero(has1[pairs.source] & has2[pairs.target])
    share1, share2 = weighted_overlap(bags1[pairs.source[rows]], bags2[pairs.target[rows]], rarity)
    found["described"][rows], found["description"][rows] = 1, np.sqrt(share1 * share2)
    return found
