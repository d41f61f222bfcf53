"""From two encoded ontologies to a probability for each candidate pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoweld.matching.candidates.finding import PER_ENTITY
from ontoweld.matching.ceilings import CEILING, ceilings, outplaced, substituted
from ontoweld.matching.decide.eligibility import LEFT_OUT, families_of_both
from ontoweld.matching.differences.kinds import likeliest
from ontoweld.matching.evidence import NO_PAIRS, Ends, Evidence, Keep, gather
from ontoweld.matching.features.feature import Columns, columns
from ontoweld.matching.features.glosses import TRANSLATED
from ontoweld.matching.models.classifier import Round
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.side_order import precedes
from ontoweld.ontology.arrays import Flags, Floats, Ints, find
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import checkpoint, stage

_TIE = 0.06  # about what a loose synonym is discounted by
# Features of rivalry, and the values that they have for a pair without rivals.
_WITHOUT_RIVALS = (
    *((f"margin_{end}", np.maximum, 0.1) for end in ("low", "high")),
    *((f"judge_margin_{end}", np.maximum, 4.0) for end in ("low", "high")),
    *((f"rival_{end}", np.minimum, 0.0) for end in ("low", "high")),
    *((f"rival_{kin}", np.minimum, 0.0) for kin in ("above", "below")),
    ("ambiguous", np.minimum, 0.0),
    ("same_meaning_rival", np.minimum, 0.0),
)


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
    """The likeliest `Difference` between those names."""
    by_structure: Flags
    """The neighbours made likely what the pair alone was not."""

    def take(self, rows: Flags) -> "Scores":
        return Scores(**{name: column[rows] for name, column in vars(self).items()})

    def swapped(self) -> "Scores":
        return replace(
            self, source=self.target, target=self.source, entry1=self.entry2, entry2=self.entry1
        )


def probabilities(
    evidence: Evidence,
    rounds: Sequence[Round],
    encoder: Encoder,
    settled: Floats | None = None,
    rivals: bool = True,
    for_glosses: Sequence[Round] = (),
) -> list[Floats]:
    """Each round's probabilities. Where `settled` is not NaN it stands, and guides the others.

    The rounds `for_glosses` score the pairs of which a name was translated.
    """
    found: list[Floats] = []
    ceiling = ceilings(evidence)
    for number, one in enumerate(rounds):
        checkpoint()
        features = evidence.features | (columns(evidence.neighbours(found[-1])) if found else {})
        shown = features if rivals else _unrivalled(features)
        if TRANSLATED not in shown:
            probability = one(shown, encoder.worker)
        else:
            probability = _with_glosses(
                shown, one, for_glosses[min(number, len(for_glosses) - 1)], encoder
            )
        probability = np.minimum(probability, ceiling)
        if found:
            np.minimum(probability, CEILING, out=probability, where=substituted(features))
        if found and rivals:
            probability[outplaced(evidence.candidates, features)] *= CEILING
        found.append(
            probability if settled is None else np.where(settled >= 0, settled, probability)
        )
        del features  # or two rounds' would add up at the peak of a large match
    return found


def _with_glosses(features: Columns, plain: Round, for_glosses: Round, encoder: Encoder) -> Floats:
    """Only the plain classifier has seen definitions, so it has a say where both ends have one."""
    translated = features[TRANSLATED]
    probability = for_glosses(features, encoder.worker) * translated
    if (usual := ~translated | features["described"]).any():
        probability = np.maximum(probability, plain(features, encoder.worker) * usual)
    return np.asarray(probability)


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
    accepted: Ends = NO_PAIRS,
    rejected: Ends = NO_PAIRS,
    background: Sequence[Ontology] = (),
    per_entity: int = PER_ENTITY,
    keep: Keep | None = None,
) -> Scores:
    """Classify the candidates that `gather` finds with these arguments.

    `accepted` and `rejected` pairs get the probability 1 and 0, and guide their neighbours.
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
        matcher,
        # Wanted or not, classes are the evidence for properties and individuals.
        options.model_copy(update={"matching_classes": True}),
        focus=focus,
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
        rounds = probabilities(
            evidence,
            matcher.classifier.rounds,
            matcher.encoder,
            settled,
            not options.many_to_many,
            matcher.translator.classifier.rounds if matcher.translator else (),
        )
        alone, final = rounds[0], rounds[-1]
        in_background = features["technical_agrees"] | features["general_agrees"]
        scores = Scores(
            source=pairs.source,
            target=pairs.target,
            probability=final,
            cosine=pairs.cosine,
            identical=pairs.identical > 0,
            entry1=pairs.entry1,
            entry2=pairs.entry2,
            background=in_background,
            difference=likeliest(evidence.differences),
            by_structure=(alone < matcher.threshold / 2) & (final > alone),
        )
        if options.matching_classes:
            return scores
        one, two = families_of_both(source.ontology, target.ontology, options)
        return scores.take((one[pairs.source] != LEFT_OUT) & (two[pairs.target] != LEFT_OUT))
