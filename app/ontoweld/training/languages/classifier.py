"""The examples from which the classifier for glosses learns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

from ontoweld.training.corpus import Task
from ontoweld.training.languages import tasks
from ontoweld.training.languages.parallel import Filter
from ontoweld.training.name_pairs import NamePair
from ontoweld.training.samples import Sample, Sampler
from ontoweld.training.variants import VARIANTS, WHOLE

_ALTERED = [
    variant for variant in VARIANTS[1:] if not variant.homonyms
]  # these have no definitions


def gloss_samples(
    cases: Iterable[Task],
    languages: Sequence[str],
    labelled: Mapping[str, Sequence[NamePair]],
    usable: Filter,
    sampler: Sampler,
    random: Random,
) -> Iterator[Sample]:
    """Each task whole; those with a hierarchy also in one other variant, as there are many."""
    for task in tasks.schema_tasks(cases, languages, usable):
        yield from sampler(task, [WHOLE, random.choice(_ALTERED)])
    for language in languages:
        for task in tasks.name_tasks(language, labelled, usable, random):
            yield from sampler(task, [WHOLE])
