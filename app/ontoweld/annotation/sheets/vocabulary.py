"""A vocabulary ready for lookups, with its ids as a sheet shows them."""

from collections.abc import Callable
from copy import copy
from functools import cache, cached_property
from itertools import chain
from typing import Self

from ontoweld.alignment.curies import Abbreviator, own_prefixes
from ontoweld.annotation.index import Index
from ontoweld.io.sheets import plain
from ontoweld.matching.differences.writing import caseless
from ontoweld.matching.names.ignoring import Ignored
from ontoweld.ontology.identifiers import expand
from ontoweld.ontology.labels import shown_in
from ontoweld.ontology.model import Scope


class Vocabulary:
    """It may be cached, and used by several threads at once."""

    def __init__(self, index: Index, ignored: Ignored) -> None:
        """The index is without the `ignored` names."""
        self.index, self.ontology, self.ignored = index, index.ontology, ignored
        self.prefixes = own_prefixes(self.ontology)
        self.nbytes = index.nbytes + index.vocabulary.nbytes

    def shown_in(self, language: str | None) -> Self:
        """The same vocabulary, with its labels in this language where it has any."""
        if not language:
            return self
        shown = copy(self)
        shown.ontology = shown_in(self.ontology, language)
        return shown

    def entity(self, written: str) -> int | None:
        """The entity with this IRI, CURIE or former id."""
        ontology = self.ontology
        iris = written, expand(written, ontology.prefixes, "")
        found = (known.get(iri) for known in (ontology.index, ontology.merged) for iri in iris)
        return next((entity for entity in found if entity is not None), None)

    def shortener(self) -> Callable[[str], str]:
        """For one thread: from an IRI to its CURIE, where the vocabulary or OBO has a prefix."""
        abbreviate = Abbreviator(self.prefixes)

        @cache
        def short_id(iri: str) -> str:
            curie = abbreviate(iri)
            return curie if expand(curie, self.ontology.prefixes, "") == iri else iri

        return short_id

    def with_name(self, name: str) -> list[int]:
        """The live entities with this label or synonym, in any case."""
        return self.by_name.get(_folded(name), [])

    def named(self, name: str) -> list[int]:
        """Those with this label or, if there are none, those with this synonym."""
        found = self.with_name(name)
        return [entity for entity in found if _folded(name) in self._labels(entity)] or found

    def term_key(self, text: str) -> str:
        """Equal for the texts that are one term, such as "Fever" and "FEVER".

        Letter case counts in a symbol, such as "mM", and where it is all that parts two entities'
        names, such as the genes "Cat" and "CAT".
        """
        folded = _folded(text)
        spellings = {
            frozenset(name for name in self._written(entity) if _folded(name) == folded)
            for entity in self.with_name(text)
        }
        return text if len(spellings) > 1 else caseless(text)

    def _written(self, entity: int) -> list[str]:
        """Its label, and the names by which a term can match it."""
        names = self.index.names
        own = names.written[names.starts[entity] : names.starts[entity + 1]]
        return [self.index.ontology.labels[entity], *own]

    def _labels(self, entity: int) -> list[str]:
        """In every language."""
        names, rows = self.ontology.names, range(*self.ontology.name_starts[entity : entity + 2])
        return [_folded(names.text[row]) for row in rows if names.scope[row] <= Scope.LOCAL_NAME]

    def has_name(self, entity: int, name: str) -> bool:
        """Whether this is one of the names by which a term can match the entity, or once could."""
        own = self.ontology.labels[entity], *self._written(entity)
        is_own = _folded(name) in map(_folded, own)
        return is_own or bool(self.ignored([name])[0])

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """The live entities with each name, in lower case."""
        names, labels = self.index.names, self.ontology.labels
        live = (~self.ontology.deprecated).nonzero()[0].tolist()
        pairs = chain(
            ((labels[entity], entity) for entity in live),
            zip(names.written, names.entity.tolist(), strict=True),
        )
        found: dict[str, list[int]] = {}
        for name, entity in dict.fromkeys((_folded(name), entity) for name, entity in pairs):
            found.setdefault(name, []).append(entity)
        return found


def _folded(name: str) -> str:
    return plain(name).casefold()
