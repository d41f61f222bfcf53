"""An `Ontology` made in code."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Self

import numpy as np

from ontoweld.ontology.columns import NO_KIND, Facts, assemble
from ontoweld.ontology.graph import Literals, as_pairs
from ontoweld.ontology.model import Kind, Link, Ontology, Scope


class Builder:
    """Collects entities, names and links by IRI, in any order.

    Names and links of an IRI that is never given to `entity` are dropped, except that it may be
    an outside successor.

    >>> builder = Builder().entity("x:organ").entity("x:heart", "heart", parents=["x:organ"])
    >>> ontology = builder.name("x:heart", "Herz", Scope.LABEL, "de").build()
    >>> ontology.labels, ontology.linked(Link.PARENT, 0)
    (['heart', 'organ'], [1])
    """

    def __init__(self, iri: str = "") -> None:
        self._iri = iri
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._kinds: dict[int, Kind] = {}
        self._deprecated: list[int] = []
        self._definitions: dict[int, str] = {}
        self._names: dict[Scope, list[tuple[int, str, str]]] = defaultdict(list)
        self._links: dict[Link, list[int]] = defaultdict(list)
        self._values: dict[int, list[str]] = defaultdict(list)
        self._merged: dict[str, int] = {}
        self._consider: list[tuple[str, str]] = []

    def entity(
        self,
        iri: str,
        label: str = "",
        *,
        kind: Kind = Kind.CLASS,
        synonyms: Iterable[str] = (),
        parents: Iterable[str] = (),
        definition: str = "",
        deprecated: bool = False,
        values: Iterable[str] = (),
        merged: Iterable[str] = (),
        consider: Iterable[str] = (),
    ) -> Self:
        """Add an entity, or add to one. `synonyms` are exact; `merged` are its former IRIs."""
        node = self._ids[iri]
        self._kinds[node] = min(kind, self._kinds.get(node, kind))
        self.name(iri, label, Scope.LABEL)
        for synonym in synonyms:
            self.name(iri, synonym)
        for parent in parents:
            self.link(Link.PARENT, iri, parent)
        for value in values:
            self._values[node].append(value)
        self._consider += ((iri, other) for other in consider)
        if definition:
            self._definitions[node] = definition
        if deprecated:
            self._deprecated.append(node)
        self._merged.update(dict.fromkeys(merged, node))
        return self

    def name(self, iri: str, text: str, scope: Scope = Scope.EXACT, language: str = "") -> Self:
        self._names[scope].append((self._ids[iri], text, language))
        return self

    def link(self, link: Link, start: str, end: str) -> Self:
        self._links[link] += (self._ids[start], self._ids[end])
        return self

    def build(self) -> Ontology:
        nodes = range(len(self._ids))
        iris, replaced = list(self._ids), as_pairs(self._links.get(Link.REPLACED_BY, ())).tolist()
        outside = [(iris[old], iris[new]) for old, new in replaced if new not in self._kinds]
        facts = Facts(
            iris=iris,
            kinds=np.array([self._kinds.get(node, NO_KIND) for node in nodes], np.int8),
            deprecated=np.isin(nodes, self._deprecated),
            names={
                s: [("", Literals(*zip(*rows, strict=True)))] for s, rows in self._names.items()
            },
            definitions=self._definitions,
            links={link: [as_pairs(flat)] for link, flat in self._links.items()},
            values=self._values,
            merged=self._merged,
            outside_successors=outside,
            consider=self._consider,
        )
        return assemble(facts, self._iri, "", {}, ())
