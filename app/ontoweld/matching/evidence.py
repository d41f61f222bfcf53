"""From two encoded ontologies to candidates and their features, in training as in service."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ontoweld.inference.threads import beside
from ontoweld.matching.candidates.finding import PER_ENTITY, Candidates, find_candidates
from ontoweld.matching.candidates.phrases import Phrases
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import families_of_both
from ontoweld.matching.features.definitions import definition_features
from ontoweld.matching.features.differences import difference_features
from ontoweld.matching.features.feature import Columns, Feature, columns
from ontoweld.matching.features.glosses import gloss_features
from ontoweld.matching.features.kingdoms import kingdom_features
from ontoweld.matching.features.names import name_features
from ontoweld.matching.features.neighbours import Neighbours
from ontoweld.matching.features.phrases import phrase_features
from ontoweld.matching.features.properties import property_features, usage_features
from ontoweld.matching.features.structure import hierarchy_features
from ontoweld.matching.features.synonyms import lexicon_features, synonym_features
from ontoweld.matching.models.differences import Differences, no_differences
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.matching.models.matcher import FeatureModels
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.privatives import is_free_of
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import Flags, Floats, Ints
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage

Ends = tuple[Ints, Ints]
"""Some entities of the source, and some of the target."""
NO_PAIRS: Ends = (np.empty(0, np.int64), np.empty(0, np.int64))
Keep = Callable[[Side, Side, Candidates], Flags]
"""Says which of the candidates that were found are to be scored."""


@dataclass(frozen=True)
class Evidence:
    """All that the classifier is shown."""

    candidates: Candidates
    features: Columns
    meanings: dict[str, str]
    differences: Floats
    """For each candidate's best names, the probability of each `Difference`."""
    neighbours: Neighbours
    denied: Flags
    """One of those names is the other, but for "-free". No classifier reads this."""


def gather(
    source: Encoded,
    target: Encoded,
    models: FeatureModels,
    options: Options,
    *,
    focus: Ends | None = None,
    include: Ends = NO_PAIRS,
    background: Sequence[Ontology] = (),
    per_entity: int = PER_ENTITY,
    keep: Keep | None = None,
) -> Evidence:
    """Find the candidates and compute their features.

    `focus` limits the entities of each side for which partners are searched, about `per_entity`
    each; `include` names pairs to take in any case. `background` is the user's own ontologies.
    """
    with stage("candidates"):
        lexicons = models.background.lexicons(options.background, background)
        families = families_of_both(source.ontology, target.ontology, options)
        searched = focus or (None, None)
        one = Side.prepare(source, families[0], options.source_language, lexicons, searched[0])
        two = Side.prepare(target, families[1], options.target_language, lexicons, searched[1])
        vocabulary = Vocabulary(source, target, models.first_release)
        phrases = Phrases.of_both(one, two, vocabulary)
        wording = None if models.first_release else (vocabulary, *phrases)
        pairs = find_candidates(one, two, wording, models.encoder.worker, include, per_entity)
        if keep:
            pairs = pairs.take(keep(one, two, pairs))
    compare = partial(_differences, vocabulary, pairs, models.differences, lexicons)
    with stage("score"), beside(compare, names=2 * len(pairs)) as differences:
        described = list(_describe(one, two, vocabulary, pairs, models))
        of_names, of_labels = differences()
        features = [
            *described,
            *phrase_features(*phrases, pairs),
            *gloss_features(source, target, pairs),
            *difference_features(of_names, of_labels, (pairs.source, pairs.target)),
        ]
        meanings = {feature.name: feature.meaning for feature in features}
        neighbours = Neighbours(one, two, pairs, models.first_release)
        first, second = (source.entries, pairs.entry1), (target.entries, pairs.entry2)
        denied = is_free_of(*first, *second) | is_free_of(*second, *first)
        return Evidence(pairs, columns(features), meanings, of_names, neighbours, denied)


def _differences(
    vocabulary: Vocabulary,
    pairs: Candidates,
    model: Differences | None,
    lexicons: Sequence[list[Lexicon]],
) -> list[Floats]:
    """Between each candidate's best names, and between its labels. Often they are the same."""
    if not model:
        return [no_differences(len(pairs))] * 2
    first, second = (side.entries for side in vocabulary.sides)
    labels1, labels2 = first.starts[pairs.source], second.starts[pairs.target]
    # An entity may have a label in each of several languages.
    labels1 = np.where(first.is_label[pairs.entry1], pairs.entry1, labels1)
    labels2 = np.where(second.is_label[pairs.entry2], pairs.entry2, labels2)
    keys = np.r_[pairs.entry1, labels1] << 32 | np.r_[pairs.entry2, labels2]
    keys, places = np.unique(keys, return_inverse=True)
    return np.split(model(vocabulary, keys >> 32, keys & 0xFFFFFFFF, lexicons)[places], 2)


def _describe(
    one: Side, two: Side, vocabulary: Vocabulary, pairs: Candidates, models: FeatureModels
) -> Iterator[Feature]:
    first, second = one.encoded, two.encoded
    yield from name_features(vocabulary, pairs, models.encoder)
    yield from synonym_features(one, two, pairs)
    yield from lexicon_features(one, two, pairs, models.first_release)
    yield from hierarchy_features(first, second, pairs)
    yield from kingdom_features(first, second, pairs)
    yield from property_features(one, two, pairs)
    yield from usage_features(first, second, pairs)
    yield from definition_features(first, second, pairs, models.first_release)
