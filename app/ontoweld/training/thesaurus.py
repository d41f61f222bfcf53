"""Sets of synonyms: what the encoder learns from, and what the lexicon is compiled from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.model import Link, Ontology, Scope


@dataclass(frozen=True)
class Thesaurus:
    title: str
    concepts: Sequence[Sequence[str]]
    """Each concept's distinct normalised names, its label first."""
    parents: Sequence[Sequence[int]]

    @property
    def has_synonyms(self) -> bool:
        return any(len(names) > 1 for names in self.concepts)

    @classmethod
    def from_entries(
        cls, title: str, entries: Mapping[str, tuple[Sequence[str], Iterable[str]]]
    ) -> Self:
        """From each identifier's names as written and its parents' identifiers."""
        numbers = {identifier: number for number, identifier in enumerate(entries)}
        flat = iter(normalise_all([name for names, _ in entries.values() for name in names]))
        return cls(
            title,
            [list(dict.fromkeys(filter(None, islice(flat, len(n))))) for n, _ in entries.values()],
            [[numbers[p] for p in parents if p in numbers] for _, parents in entries.values()],
        )

    @classmethod
    def from_pairs(cls, title: str, pairs: Iterable[tuple[str, str]]) -> Self:
        distinct = sorted(set(pairs))
        return cls.from_entries(title, {str(n): (pair, ()) for n, pair in enumerate(distinct)})

    @classmethod
    def from_lines(cls, title: str, path: Path) -> Self:
        """From a file with one concept on each line, its names parted by bars."""
        lines = [line for line in path.read_text("utf-8").splitlines() if line[:1] not in "#"]
        return cls.from_entries(title, {line: (line.split("|"), ()) for line in lines})

    @classmethod
    def from_ontology(cls, title: str, ontology: Ontology) -> Self:
        """Labels and exact synonyms; loose ones too where hardly any are marked exact."""
        scopes = ontology.names.scope
        unscoped = 10 * (scopes == Scope.EXACT).sum() < (scopes == Scope.RELATED).sum()
        loosest = Scope.RELATED if unscoped else Scope.EXACT
        entries = {}
        for entity, iri in enumerate(ontology.iris):
            if not ontology.deprecated[entity]:
                rows = range(*ontology.name_starts[entity : entity + 2])
                above = ontology.linked(Link.PARENT, entity) + ontology.linked(Link.PART_OF, entity)
                entries[iri] = (
                    [ontology.names.text[row] for row in rows if scopes[row] <= loosest],
                    [ontology.iris[parent] for parent in above],
                )
        return cls.from_entries(title, entries)
