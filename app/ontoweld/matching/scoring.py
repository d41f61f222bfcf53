"""From two encoded ontologies to a probability for each candidate pair."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoweld.matching.candidates.finding import FAINT, PER_ENTITY, Candidates, find_candidates
from ontoweld.matching.candidates.fit import other_language
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import LEFT_OUT, families_of_both
from ontoweld.matching.differences.kinds import Difference, likeliest
from ontoweld.matching.features.definitions import definition_features
from ontoweld.matching.features.feature import Columns, Feature, columns
from ontoweld.matching.features.names import name_features
from ontoweld.matching.features.neighbours import Neighbours
from ontoweld.matching.features.structure import hierarchy_features, property_features
from ontoweld.matching.features.synonyms import lexicon_features, synonym_features
from ontoweld.matching.models.classifier import Round
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.lexicon import Background, Lexicon
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.matching.side_order import precedes
from ontoweld.matching.vetoes import inverse_of_a_row, names_to_compare, vetoed
from ontoweld.ontology.arrays import Flags, Floats, Ints, find
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import checkpoint, stage

Ends = tuple[Ints, Ints]
"""Some entities of the source, and some of the target."""
NO_PAIRS: Ends = (np.empty(0, np.int64), np.empty(0, np.int64))
Keep = Callable[[Side, Side, Candidates], Flags]
"""Says which of the candidates that were found are to be scored."""

_TIE = 0.06  # about what a loose synonym is discounted by
# Features of rivalry, and the values that they have for a pair without rivals.
_WITHOUT_RIVALS = (
    *((f"margin_{end}", np.maximum, 0.1) for end in ("low", "high")),
    *((f"judge_margin_{end}", np.maximum, 4.0) for end in ("low", "high")),
    *((f"rival_{end}", np.minimum, 0.0) for end in ("low", "high")),
    ("ambiguous", np.minimum, 0.0),
)
_BARRED = 0.2  # the most that a `_barred` or `vetoed` pair can score: well below the threshold
_SAME_DESCRIPTION = 0.5  # an overlap that definitions reach only by copying
_ALIKE_LETTERS = 0.7  # unrelated names rarely share more of their letters


@dataclass(frozen=True)
class Scores:
    """Parallel arrays, in an order that stays the same when source and target are swapped."""

    source: Ints
    target: Ints
    probability: Floats
    cosine: Floats
    identical: Flags
    entry1: Ints
    entry2: Ints
    """The two names that fit best, as rows of each side's entries."""
    background: Flags
    """A lexicon gives both to one concept, though they share no name."""
    difference: Ints
    """The likeliest `Difference` between those names; `NONE` if they were not compared."""
    by_structure: Flags
    """The neighbours made likely what the pair alone was not."""

    def take(self, rows: Flags) -> "Scores":
        return Scores(**{name: column[rows] for name, column in vars(self).items()})

    def swapped(self) -> "Scores":
        return replace(
            self, source=self.target, target=self.source, entry1=self.entry2, entry2=self.entry1
        )


@dataclass(frozen=True)
class Evidence:
    """All that the classifier is shown, in training as in service."""

    candidates: Candidates
    features: Columns
    meanings: dict[str, str]
    neighbours: Neighbours
    sides: tuple[Side, Side]
    vocabulary: Vocabulary
    lexicons: list[list[Lexicon]]


def gather(
    source: Encoded,
    target: Encoded,
    encoder: Encoder,
    bundled: Background,
    options: Options,
    *,
    focus: Ends | tuple[None, None] = (None, None),
    include: Ends = NO_PAIRS,
    background: Sequence[Ontology] = (),
    per_entity: int = PER_ENTITY,
    keep: Keep | None = None,
) -> Evidence:
    """Find the candidates and compute their features. `score` describes the arguments."""
    with stage("candidates"):
        lexicons = bundled.lexicons(options.background, background)
        families = families_of_both(source.ontology, target.ontology, options)
        one = Side.prepare(source, families[0], options.source_language, lexicons, focus[0])
        two = Side.prepare(target, families[1], options.target_language, lexicons, focus[1])
        candidates = find_candidates(one, two, encoder.worker, include, per_entity)
        if keep:
            candidates = candidates.take(keep(one, two, candidates))
    with stage("score"):
        vocabulary = Vocabulary(source, target)
        features = list(describe(one, two, vocabulary, candidates, encoder))
        meanings = {feature.name: feature.meaning for feature in features}
        return Evidence(
            candidates,
            columns(features),
            meanings,
            Neighbours(one, two, candidates),
            (one, two),
            vocabulary,
            lexicons,
        )


def describe(
    one: Side, two: Side, vocabulary: Vocabulary, pairs: Candidates, encoder: Encoder
) -> Iterator[Feature]:
    """Every feature that does not depend on how the other candidates are judged."""
    first, second = one.encoded, two.encoded
    of_names = list(name_features(vocabulary, pairs, encoder))
    yield from of_names
    names = columns(of_names)
    alike = (names["shared_words"] > 0) | (names["letters"] > _ALIKE_LETTERS)
    yield Feature(
        "acronym",
        "They share an acronym, and their full names are alike too.",
        pairs.acronym & (pairs.cosine >= FAINT) & alike,
    )
    yield from synonym_features(first, second, pairs)
    yield from lexicon_features(one, two, pairs)
    yield from hierarchy_features(first, second, pairs)
    yield from property_features(one, two, pairs)
    yield from definition_features(first, second, pairs)


def classify(
    evidence: Evidence,
    rounds: Sequence[Round],
    encoder: Encoder,
    settled: Floats | None = None,
    rivals: bool = True,
) -> list[Floats]:
    """Each round's probabilities. Where `settled` is not NaN it stands, and guides the others."""
    found: list[Floats] = []
    for one in rounds:
        checkpoint()
        features = evidence.features | (columns(evidence.neighbours(found[-1])) if found else {})
        probability = one(features if rivals else _unrivalled(features), encoder.worker)
        found.append(
            probability if settled is None else np.where(settled >= 0, settled, probability)
        )
    return found


def _unrivalled(features: Columns) -> Columns:
    """Where an entity may have several partners, those tied for best are no rivals."""
    tied = features["margin_low"] > -_TIE
    return features | {
        name: np.where(tied, better(features[name], value), features[name])
        for name, better, value in _WITHOUT_RIVALS
        if name in features
    }


def score(
    source: Encoded,
    target: Encoded,
    matcher: Matcher,
    options: Options,
    *,
    focus: Ends | None = None,
    include: Ends | None = None,
    compare_included: bool = False,
    accepted: Ends = NO_PAIRS,
    rejected: Ends = NO_PAIRS,
    background: Sequence[Ontology] = (),
    per_entity: int = PER_ENTITY,
    keep: Keep | None = None,
) -> Scores:
    """Find and classify candidates.

    `focus` limits the entities of each side for which partners are searched; `include` names pairs
    to score in any case, and with `compare_included` they get their kind of difference however
    unlikely they are. `accepted` and `rejected` pairs are settled.
    """
    include = include or NO_PAIRS
    # Ties and samples fall by entity number, so the sides always go through in the same order.
    if precedes(target.ontology, source.ontology):
        languages = {
            "source_language": options.target_language,
            "target_language": options.source_language,
        }
        return score(
            target,
            source,
            matcher,
            options.model_copy(update=languages),
            focus=focus and focus[::-1],
            include=include[::-1],
            compare_included=compare_included,
            accepted=accepted[::-1],
            rejected=rejected[::-1],
            background=background,
            per_entity=per_entity,
            keep=keep,
        ).swapped()

    wanted1, wanted2 = (
        np.concatenate([a, b]).astype(np.int64) for a, b in zip(include, accepted, strict=True)
    )
    evidence = gather(
        source,
        target,
        matcher.encoder,
        matcher.background,
        # Wanted or not, classes are the evidence for properties and individuals.
        options.model_copy(update={"matching_classes": True}),
        focus=focus or (None, None),
        include=(wanted1, wanted2),
        background=background,
        per_entity=per_entity,
        keep=keep,
    )
    with stage("score"):
        pairs, features, width = evidence.candidates, evidence.features, len(target.ontology)
        settled = np.full(len(pairs), np.nan, np.float32)
        for value, (first, second) in ((1, accepted), (0, rejected)):
            places = find(pairs.source * width + pairs.target, first * width + second)
            settled[places[places >= 0]] = value
        rounds = classify(
            evidence, matcher.classifier.rounds, matcher.encoder, settled, not options.many_to_many
        )
        alone, final = rounds[0], rounds[-1]
        in_background = features["technical_agrees"] | features["general_agrees"]
        compared = final > _BARRED
        if compare_included:
            compared |= np.isin(pairs.source * width + pairs.target, wanted1 * width + wanted2)
        differences, entry1, entry2 = _differences(evidence, compared, matcher)
        contradicted = vetoed(differences, source, target, entry1, entry2)
        contradicted &= features["description"] < _SAME_DESCRIPTION
        contradicted |= inverse_of_a_row(source, target, pairs)
        barred = (_barred(evidence) | contradicted) & ~in_background & (settled != 1)
        scores = Scores(
            source=pairs.source,
            target=pairs.target,
            probability=np.where(barred, np.minimum(final, _BARRED), final),
            cosine=pairs.cosine,
            identical=pairs.identical > 0,
            entry1=entry1,
            entry2=entry2,
            background=in_background,
            difference=likeliest(differences),
            by_structure=(alone < matcher.threshold / 2) & (final > alone),
        )
        if options.matching_classes:
            return scores
        one, two = families_of_both(source.ontology, target.ontology, options)
        return scores.take((one[pairs.source] != LEFT_OUT) & (two[pairs.target] != LEFT_OUT))


def _differences(evidence: Evidence, likely: Flags, matcher: Matcher) -> tuple[Floats, Ints, Ints]:
    """Each pair's probability of each `Difference`, and the two names that were compared.

    Only the `likely` pairs are compared, and only within one language, as the network learned.
    """
    pairs, (one, two) = evidence.candidates, evidence.sides
    rows = np.flatnonzero(likely & ~other_language(one, two, pairs.entry1, pairs.entry2))
    entry1, entry2 = pairs.entry1.copy(), pairs.entry2.copy()
    found = np.zeros((len(pairs), len(Difference)), np.float32)
    found[:, Difference.NONE] = 1
    if matcher.differences:
        compared = entry1[rows], entry2[rows] = names_to_compare(
            one.encoded, two.encoded, pairs, rows
        )
        found[rows] = matcher.differences(evidence.vocabulary, *compared, evidence.lexicons)
    return found, entry1, entry2


def _barred(evidence: Evidence) -> Flags:
    """Pairs that share no name, and only an acronym, or differ in a number or letter (type 1, 2).

    Training has too few of these for the classifier to refuse them every time.
    """
    pairs, features = evidence.candidates, evidence.features
    marked = (features["own_markers_low"] > 0) & (features["description"] < _SAME_DESCRIPTION)
    return np.asarray((pairs.identical == 0) & (pairs.acronym & ~features["acronym"] | marked))
