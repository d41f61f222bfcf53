"""The terms that a curator has given a partner, and that get no other in its namespace."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ontoweld.alignment.model import Correspondence
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.arrays import Flags, Ints
from ontoweld.ontology.model import Ontology
from ontoweld.ontology.namespaces import Namespaces
from ontoweld.progress import checked


class Settled:
    def __init__(self, rows: Iterable[Correspondence], source: Ontology, target: Ontology) -> None:
        """`rows` are accepted and identity-like.

        A partner that was retired settles nothing, as the term needs a new one. A partner that the
        ontology lacks does, since it may be of a later release, or outside an extract.
        """
        self._sides = source, target
        self._rows: list[dict[int, dict[str, Correspondence]]] = [{}, {}]
        """For each side, by entity and by the partner's namespace."""
        for row in checked(rows):
            iris = row.entity1, row.entity2
            if any(map(_is_retired, iris, self._sides)):
                continue
            for side, ontology in enumerate(self._sides):
                if (entity := ontology.index.get(iris[side])) is not None:
                    space = self._spaces[1 - side](iris[1 - side])
                    self._rows[side].setdefault(entity, {}).setdefault(space, row)

    def __bool__(self) -> bool:
        return any(self._rows)

    @cached_property
    def _spaces(self) -> list[Namespaces]:
        return list(map(Namespaces, self._sides))

    def holders(self, pair: Pair) -> Iterator[Correspondence]:
        """The known rows that keep these two apart: at most one for each of them."""
        for side, other in ((0, 1), (1, 0)):
            if rows := self._rows[side].get(pair[side]):
                space = self._spaces[other](self._sides[other].iris[pair[other]])
                if space in rows:
                    yield rows[space]

    def bars(self, source: Ints, target: Ints) -> Flags:
        """Whether each pair has `holders`."""
        if not self:
            return np.zeros(len(source), bool)
        barred = np.isin(source, list(self._rows[0])) | np.isin(target, list(self._rows[1]))
        pairs = zip(source[barred].tolist(), target[barred].tolist(), strict=True)
        barred[barred.copy()] = [any(self.holders(pair)) for pair in checked(pairs)]
        return barred


def _is_retired(iri: str, ontology: Ontology) -> bool:
    entity = ontology.index.get(iri)
    return ontology.knows(iri) if entity is None else bool(ontology.deprecated[entity])
