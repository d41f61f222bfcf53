"""The classifier's examples: the real pipeline's candidates on each task, and which are right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ontoweld.matching.decide.constraints import borrowed
from ontoweld.matching.decide.pairs import among, as_arrays
from ontoweld.matching.evidence import Evidence, gather
from ontoweld.matching.features.glosses import TRANSLATED
from ontoweld.matching.languages.translation import translate
from ontoweld.matching.models.glossaries import Glossaries
from ontoweld.matching.models.matcher import FeatureModels
from ontoweld.matching.names.encoding import encode_with
from ontoweld.ontology.arrays import Flags, Ints
from ontoweld.options import Options
from ontoweld.training import near_misses
from ontoweld.training.corpus import Task
from ontoweld.training.holdout import Holdout, names_of
from ontoweld.training.variants import Variant, flatten, hide, with_homonyms, without_candidates

_ENCODINGS_KEPT = 8  # a few large vocabularies recur in most tasks


@dataclass(frozen=True)
class Sample:
    """One run of the pipeline on a task, and which of its candidates are right."""

    task: Task
    variant: str
    evidence: Evidence
    right: Flags
    judged: Flags
    """The reference says whether this candidate is right."""
    usable: Flags
    """Judged, and not a pair that figures are reported on."""


class Sampler:
    def __init__(
        self,
        models: FeatureModels,
        holdout: Holdout,
        random: np.random.Generator,
        glossaries: Glossaries | None = None,
    ) -> None:
        """With `glossaries`, the sides are translated, and only pairs with a gloss are usable."""
        self._glossaries = glossaries
        self._models, self._holdout, self._random = models, holdout, random
        self._encode = lru_cache(_ENCODINGS_KEPT)(lambda side: encode_with(side, models.encoder))
        self._held_ends = cache(lambda side, entity: holdout.ends(names_of(side, entity)))

    def __call__(self, task: Task, variants: Sequence[Variant]) -> Iterator[Sample]:
        """The task in each of these variants. The first must hide nothing."""
        ends = as_arrays(task.pairs)
        alone: list[Ints] = []
        for variant in variants:
            shown = with_homonyms(task, self._random) if variant.homonyms else task
            if variant.homonyms and shown is task:
                continue
            whole = self._encode(shown.source), self._encode(shown.target)
            lots = self._random.random(len(task.pairs))
            hidden = [ends[0][lots < variant.hidden], ends[1][lots > 1 - variant.hidden]]
            if variant.close:
                hidden = [np.concatenate(both) for both in zip(hidden, alone, strict=True)]
            source, target = (
                hide(flatten(side) if variant.flat else side, gone) if variant.hidden else side
                for side, gone in zip(whole, hidden, strict=True)
            )
            options = Options(background=variant.lexicon)
            if self._glossaries:
                source, target = translate(
                    source, target, self._glossaries, self._models.encoder, options
                )
                if not (source.glossed or target.glossed):
                    continue
            evidence = gather(source, target, self._models, options)
            first, second = evidence.candidates.source, evidence.candidates.target
            alone = alone or [
                without_candidates(whole[0], first, ends[0]),
                without_candidates(whole[1], second, ends[1]),
            ]
            judged, right = _judged(shown, first, second), among(first, second, shown.pairs)
            usable = self._usable(shown, evidence, judged)
            if self._glossaries:
                usable &= evidence.features[TRANSLATED]
            yield Sample(task, variant.name, evidence, right, judged, usable)

    def _usable(self, task: Task, evidence: Evidence, judged: Flags) -> Flags:
        """The judged candidates that are no reported pair under other identifiers."""
        pairs, usable = evidence.candidates, judged.copy()
        for row in np.flatnonzero(judged).tolist():
            first = self._held_ends(task.source, int(pairs.source[row]))
            second = self._held_ends(task.target, int(pairs.target[row]))
            usable[row] = not self._holdout.opposed(first, second)
        return usable


def _judged(task: Task, first: Ints, second: Ints) -> Flags:
    ends, shared = as_arrays(task.pairs), as_arrays(borrowed(task.source, task.target))
    judged = ~among(first, second, task.unsure)
    if not task.complete:
        listed = np.isin(first, ends[0]) | np.isin(second, ends[1])
        judged &= listed | among(first, second, task.wrong)
    elif task.pairs and not task.track.endswith(
        near_misses.TRACK
    ):  # a reference speaks only of the kinds that it holds
        judged &= np.isin(task.source.kinds[first], task.source.kinds[ends[0]])
    return judged & ~np.isin(first, shared[0]) & ~np.isin(second, shared[1])
