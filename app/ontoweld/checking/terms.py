"""The identifiers in an alignment, as one of its two ontologies sees them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ontoweld.alignment.curies import Abbreviator, own_prefixes
from ontoweld.evolution.report import Side
from ontoweld.matching.names.provenance import authority, home
from ontoweld.ontology.identifiers import OBO, expand, local_name, namespace
from ontoweld.ontology.model import Ontology, Scope
from ontoweld.ontology.vocabularies import Vocabularies

_LONGEST_QUOTE = 200  # characters; a label or an IRI is repeated in every finding about it
_BEGINNINGS = ("https://", "http://", "www.", OBO.removeprefix("http://"))
_PUNCTUATION = str.maketrans("#/:_-.", " " * 6)
_PADDING = re.compile(" 0+")


def quoted(text: str) -> str:
    return f"“{_cut(text)}”"


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


class Terms:
    """What the source or the target says of the IRIs on its side of the rows."""

    def __init__(self, side: Side, ontology: Ontology, prefixes: Abbreviator) -> None:
        self.side, self.ontology, self._prefixes = side, ontology, prefixes
        self.vocabulary = Vocabularies(ontology.index)

    def live(self, iri: str) -> int | None:
        """The number of the entity, unless there is none or it is deprecated."""
        entity = self.ontology.index.get(iri)
        return None if entity is None or self.ontology.deprecated[entity] else entity

    def covers(self, iri: str) -> bool:
        """Whether it is of a vocabulary of which the ontology has any term."""
        return self.ontology.knows(iri) or ":" not in iri or self._has_vocabulary_of(iri)

    def _has_vocabulary_of(self, iri: str) -> bool:
        # A CURIE whose prefix nobody declared may be an OBO identifier.
        return any(self.vocabulary(each) in self._vocabularies for each in (iri, expand(iri, {})))

    def borrows(self, iri: str) -> bool:
        """Whether it is of another ontology, of which this one holds only the terms it needs."""
        if not self._has_vocabulary_of(iri):
            return False
        spellings = {authority(each).lower() for each in (iri, expand(iri, {}, ""))}
        return bool(self._own_authority) and self._own_authority not in spellings

    def meant_by(self, iri: str) -> str | None:
        """The one entity whose IRI differs only in case, punctuation, scheme or leading zeros."""
        return self._by_loose_spelling.get(_loosely_spelt([iri])[0])

    def labelled(self, label: str) -> str | None:
        """The one live entity with this label, in any case."""
        return self._by_label.get(label.lower())

    def names(self, entity: int, loosest: Scope) -> list[tuple[str, str]]:
        """The text and the language tag of each of an entity's names, up to a scope."""
        names = self.ontology.names
        own = range(*self.ontology.name_starts[entity : entity + 2].tolist())
        return [(names.text[n], names.language[n]) for n in own if names.scope.item(n) <= loosest]

    def name(self, iri: str, label: str = "") -> str:
        """An identifier with the ontology's label for it, or else with `label`."""
        if (entity := self.ontology.index.get(iri)) is not None:
            label = self.ontology.labels[entity]
        short = self.short(iri)
        return f"{short} {quoted(label)}" if label and not iri.endswith(label) else short

    def short(self, iri: str) -> str:
        """A CURIE by the alignment's prefixes or the ontology's; failing those, as little as tells
        an entity from the ontology's others."""
        curie = self._prefixes.curie(iri) or self._own_prefixes.curie(iri)
        is_own = not curie and self.ontology.knows(iri) and namespace(iri) == self.main_namespace
        return _cut(curie or (local_name(iri) if is_own else iri))

    @cached_property
    def main_namespace(self) -> str:
        """That of the middle IRI, which is that of most entities if any is."""
        iris = self.ontology.iris
        return namespace(iris[len(iris) // 2]) if iris else ""

    @cached_property
    def _vocabularies(self) -> set[str]:
        return set(map(self.vocabulary, (*self.ontology.iris, *self.ontology.merged)))

    @cached_property
    def _own_prefixes(self) -> Abbreviator:
        return Abbreviator(own_prefixes(self.ontology))

    @cached_property
    def _own_authority(self) -> str:
        """That of its own terms, in lower case; empty if it is a collection of several."""
        # An OBO ontology may hold more imported terms than its own, but is named after its own.
        name = re.match(rf"{re.escape(OBO)}\w+", self.ontology.iri.lower())
        if name and any(iri.lower().startswith(f"{name[0]}_") for iri in self.ontology.iris):
            return name[0]
        most, foreign = home(self.ontology)
        return most.lower() if foreign.any() else ""

    @cached_property
    def _by_loose_spelling(self) -> dict[str, str | None]:
        return _unique(zip(_loosely_spelt(self.ontology.iris), self.ontology.iris, strict=True))

    @cached_property
    def _by_label(self) -> dict[str, str | None]:
        ontology = self.ontology
        entities = zip(ontology.labels, ontology.iris, ontology.deprecated.tolist(), strict=True)
        return _unique((label.lower(), iri) for label, iri, retired in entities if not retired)


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """The value of each key; None for a key that comes twice."""
    found: dict[str, str | None] = {}
    for key, value in pairs:
        found[key] = None if key in found else value
    return found


def _loosely_spelt(iris: Sequence[str]) -> list[str]:
    """The IRIs without what people and spreadsheets get wrong in them.

    >>> _loosely_spelt(["https://purl.obolibrary.org/obo/HP_0000118", "hp:118"])
    ['hp 118', 'hp 118']
    """
    text = "".join("\n" + iri.replace("\n", " ") for iri in iris).lower()
    for beginning in _BEGINNINGS:
        text = text.replace("\n" + beginning, "\n")
    return _PADDING.sub(" ", text.translate(_PUNCTUATION)).split("\n")[1:]
