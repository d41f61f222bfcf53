"""Tasks between two languages, from vocabularies that are labelled in several."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Link, Ontology, Scope
from ontoweld.training.corpus import Corpus, Task

TRACK = "translations"
_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl")  # those of which the encoder knows most words
_FEWEST_LABELS = 40
_LINKS_KEPT = 0.5  # or the two sides would have the very same structure


def translation_tasks(corpus: Corpus, random: np.random.Generator) -> Iterator[Task]:
    """Each vocabulary's English labels against its labels in another language."""
    for title, whole in corpus.vocabularies.items():
        counts = Counter(whole.names.language)
        for language in _LANGUAGES:
            if min(counts["en"], counts[language]) >= _FEWEST_LABELS:
                source, target = (_in_language(whole, tag, random) for tag in ("en", language))
                pairs = [
                    (entity, target.index[other])
                    for entity, iri in enumerate(source.iris)
                    if (other := iri.replace("en", language, 1)) in target.index
                ]
                yield Task(TRACK, f"{title}/{language}", source, target, pairs, complete=True)


def _in_language(whole: Ontology, tag: str, random: np.random.Generator) -> Ontology:
    builder, names = Builder(), whole.names
    for row in np.flatnonzero(names.scope == Scope.LABEL).tolist():
        if names.language[row] == tag and not whole.deprecated[entity := names.entity[row]]:
            builder.entity(f"{tag}:{entity}", kind=Kind(whole.kinds[entity]))
            builder.name(f"{tag}:{entity}", names.text[row], Scope.LABEL, tag)
    for link in (Link.PARENT, Link.DOMAIN, Link.RANGE):
        for start, end in zip(*whole.links[link].nonzero(), strict=True):
            if random.random() < _LINKS_KEPT:
                builder.link(link, f"{tag}:{start}", f"{tag}:{end}")
    return builder.build()
