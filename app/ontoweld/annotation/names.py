"""The names under which a vocabulary's live entities can be found."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontoweld.annotation.negation import SIGNS, negations, sign_in_words
from ontoweld.annotation.tidying import one_gender
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import MAX_NAME_CHARACTERS, normalise_all
from ontoweld.ontology.arrays import Flags, Ints, number
from ontoweld.ontology.model import Link, Ontology, Scope

_OBSOLETE = re.compile(r"^obsolete[\s:_]+|\s*[(\[]obsolete[)\]]$", re.IGNORECASE)


class Names(NamedTuple):
    """A row for each name of each live entity, by entity, its label first."""

    entity: Ints
    written: list[str]
    text: Ints
    """Equal for names that are the same once normalised."""
    scope: Ints
    acronym: Flags
    negations: Ints
    """How many it has."""
    starts: Ints
    """Entity `e` has the rows from `starts[e]` to `starts[e + 1]`; a deprecated one has none."""


def collect_names(vocabulary: Encoded) -> tuple[Names, list[str]]:
    """The names that the matcher uses, and former ones; and each of them normalised."""
    entries = vocabulary.entries
    texts = list(map(entries.texts.__getitem__, entries.name.tolist()))
    single = {
        row: one_gender(sign_in_words(name[:MAX_NAME_CHARACTERS]))
        for row, name in enumerate(entries.written)
        if "/" in name or "*" in name or name.endswith(SIGNS)
    }
    single = {row: name for row, name in single.items() if name != entries.written[row]}
    for row, text in zip(single, normalise_all(list(single.values())), strict=True):
        texts[row] = text or texts[row]

    former = list(_former_names(vocabulary.ontology))
    written = [*entries.written, *(name for _, name in former)]
    texts += [text or "?" for text in normalise_all([_OBSOLETE.sub("", n) for _, n in former])]
    entity = np.append(entries.entity, [heir for heir, _ in former]).astype(np.int64)
    order = np.argsort(entity, kind="stable")
    texts = list(map(texts.__getitem__, order.tolist()))
    names = Names(
        entity=entity[order],
        written=list(map(written.__getitem__, order.tolist())),
        text=number(texts)[1],
        scope=np.append(entries.scope, np.full(len(former), Scope.RELATED, np.int8))[order],
        acronym=np.append(entries.acronym, np.zeros(len(former), bool))[order],
        negations=negations(texts),
        starts=np.searchsorted(entity[order], np.arange(len(vocabulary.ontology) + 1)),
    )
    return names, texts


def _former_names(ontology: Ontology) -> Iterator[tuple[int, str]]:
    """Live entities, and the label of each obsolete one that they alone replace."""
    for entity in np.flatnonzero(ontology.deprecated).tolist():
        heirs = ontology.linked(Link.REPLACED_BY, entity)
        if len(heirs) == 1 and not ontology.deprecated[heirs[0]]:
            yield heirs[0], ontology.labels[entity]
