"""What synonyms say: the entities' own, the rest of both inputs', and the lexicons'."""

from collections.abc import Iterator

import numpy as np

from ontoweld.matching.candidates.finding import FAINT, Candidates
from ontoweld.matching.candidates.fit import other_language
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.entries import INVERSE
from ontoweld.matching.names.signatures import substitution
from ontoweld.ontology.arrays import Flags, best_rival, find, neighbours, row_dots
from ontoweld.ontology.model import Kind, Scope

_FEW_CANDIDATES = 20  # so few say nothing about the inputs' subject


def synonym_features(one: Side, two: Side, pairs: Candidates) -> Iterator[Feature]:
    """Which of the two entities' names agree, and what kind of names those are."""
    first, second = one.encoded, two.encoded
    scopes = first.entries.scope[pairs.entry1], second.entries.scope[pairs.entry2]
    fewest = np.minimum(
        np.diff(first.entries.starts)[pairs.source], np.diff(second.entries.starts)[pairs.target]
    )
    holders = np.maximum(first.ambiguity[pairs.entry1], second.ambiguity[pairs.entry2])
    yield Feature("fit", "The best names' cosine, less discounts for synonyms.", pairs.cosine)
    yield Feature(
        "same_spelling",
        "The best names differ at most in spaces.",
        first.spellings[pairs.entry1] == second.spellings[pairs.entry2],
    )
    yield Feature("identical", "The entities share a name.", np.minimum(pairs.identical, 1))
    yield Feature("identical_more", "How many they share.", np.log(pairs.identical.clip(1, 6)))
    yield Feature(
        "identical_share",
        "The share of names that are shared, for the entity with fewer.",
        np.minimum(pairs.identical / fewest, 1),
    )
    (sources, rows1), (targets, rows2) = pairs.entities
    yield Feature(
        "all_names",
        "The cosine of each entity's names taken together.",
        row_dots(first.mean_vectors(sources), rows1, second.mean_vectors(targets), rows2),
    )
    yield Feature(
        "synonyms_used",
        "How many of the two best names are synonyms rather than labels.",
        (np.array(scopes) > Scope.LOCAL_NAME).sum(0),
    )
    yield Feature(
        "loose_synonym",
        "One of them is a related, narrow or broad synonym.",
        np.maximum(*scopes) >= Scope.RELATED,
    )
    kinds = first.ontology.kinds[pairs.source], second.ontology.kinds[pairs.target]
    yield Feature(
        "alternative_label",
        "One of them is a SKOS concept's alternative label, which is often no synonym.",
        ((np.array(kinds) == Kind.CONCEPT) & (np.array(scopes) == Scope.RELATED)).any(0),
    )
    yield Feature(
        "unqualified",
        "One of them is a label without its bracketed qualifier or its path.",
        first.entries.unqualified[pairs.entry1] | second.entries.unqualified[pairs.entry2],
    )
    translated = other_language(one, two, pairs.entry1, pairs.entry2)
    spoken = [np.zeros(len(side.family), np.int64) for side in (one, two)]
    for languages, side in zip(spoken, (one, two), strict=True):
        np.bitwise_or.at(languages, side.encoded.entries.entity, side.languages)
    in_common = spoken[0][pairs.source] & spoken[1][pairs.target] != 0
    yield Feature(
        "inverse_of_a_row",
        'One is "author of", as a table\'s row or a property, and the other "has author".',
        _inverse_of_a_row(one, two, pairs),
    )
    yield Feature("other_language", "They are in different languages.", translated)
    yield Feature(
        "no_language_in_common", "So are all of the two entities' names.", translated & ~in_common
    )
    yield Feature(
        "ambiguous", "How many entities of one side have that name.", np.log(holders.clip(1, 8))
    )
    yield from of_each_end(
        "margin",
        "By how much the fit exceeds that of the entity's best other candidate.",
        *(
            (pairs.cosine - best_rival(end, pairs.cosine).clip(FAINT)).clip(-0.3, 0.3)
            for end in (pairs.source, pairs.target)
        ),
    )
    change = substitution(first.signatures[pairs.entry1], second.signatures[pairs.entry2])
    yield Feature(
        "synonymous",
        "How often the same change of words turns a label of the inputs into its synonym.",
        np.log1p(first.synonymous(change) + second.synonymous(change)).clip(0, 4),
    )
    yield Feature(
        "distinguishing",
        "How often it turns a label of the inputs into its parent's or a sibling's.",
        np.log1p(first.distinguishing(change) + second.distinguishing(change)).clip(0, 4),
    )


def _inverse_of_a_row(one: Side, two: Side, pairs: Candidates) -> Flags:
    first, second = one.encoded.entries, two.encoded.entries
    found = first.as_property[pairs.entry1] | second.as_property[pairs.entry2]
    found |= first.two_readings[pairs.entry1] | second.two_readings[pairs.entry2]
    for row in np.flatnonzero(found).tolist():
        name1 = first.texts[first.name[pairs.entry1[row]]]
        name2 = second.texts[second.name[pairs.entry2[row]]]
        found[row] = name1 != name2 and name1.removesuffix(INVERSE) == name2.removesuffix(INVERSE)
    return np.asarray(found)


def lexicon_features(
    one: Side, two: Side, pairs: Candidates, whole_inputs: bool
) -> Iterator[Feature]:
    """What each background lexicon says about the pairs that share no name."""
    # A table's "author of" is looked up as "author", which is how the property "has author" reads.
    first, second = one.encoded.entries, two.encoded.entries
    misleading = first.two_readings[first.starts[pairs.source]] & second.as_property[pairs.entry2]
    misleading |= second.two_readings[second.starts[pairs.target]] & first.as_property[pairs.entry1]
    for name, senses1, senses2 in (
        ("technical", one.technical, two.technical),
        ("general", one.general, two.general),
    ):
        counts1, counts2 = np.diff(senses1.indptr), np.diff(senses2.indptr)
        pair1, concepts1 = neighbours(senses1, pairs.source)
        pair2, concepts2 = neighbours(senses2, pairs.target)
        in_both = find(pair1 << 32 | concepts1, pair2 << 32 | concepts2) >= 0
        shared = np.bincount(pair2[in_both], minlength=len(pairs))
        known = counts1[pairs.source] * counts2[pairs.target]
        agrees = (shared > 0) & (pairs.identical == 0) & ~misleading
        trust = (known > 0).sum() / (len(known) + _FEW_CANDIDATES)
        if whole_inputs:
            trust = np.sqrt((counts1 > 0).mean() * (counts2 > 0).mean())
        yield Feature(f"{name}_agrees", f"The {name} lexicon gives both to one concept.", agrees)
        yield Feature(
            f"{name}_agreement",
            "The share of their concepts that they have in common there.",
            agrees * shared / np.sqrt(np.maximum(known, 1)),
        )
        yield Feature(
            f"{name}_trust",
            "Where it agrees, the share of all candidates that it knows: is it about this subject?",
            agrees * trust,
        )
        yield Feature(
            f"{name}_differs",
            "It knows both, as different concepts.",
            (shared == 0) & (known > 0) & (pairs.identical == 0),
        )
