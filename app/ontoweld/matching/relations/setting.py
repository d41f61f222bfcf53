"""Two ontologies and what is matched between them: all that placing a term draws on."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.decide.pairs import ScoredPairs
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.matching.relations.hierarchy import Hierarchy
from ontoweld.matching.relations.sparse import matrix, strongest
from ontoweld.matching.relations.wording import Wording
from ontoweld.ontology.arrays import Flags, Floats, Ints, any_of, mask_of, row_dots
from ontoweld.ontology.model import Scope

NOTHING_MATCHED = ScoredPairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
_NEAREST_NAMES, _NEAREST_ENTITIES, _NEAREST_FAMILIES = 12, 16, 6
_SEARCHED_NAMES = 3  # of a term
_MOST_PARTNERS = 3  # of an entity, where it may have several


class Setting:
    """Each matrix has a row for each source entity, and a column for each target entity."""

    def __init__(
        self,
        source: Encoded,
        target: Encoded,
        terms: Ints,
        matcher: Matcher,
        lexicons: Sequence[Sequence[Lexicon]],
        matched: ScoredPairs = NOTHING_MATCHED,
        scored: ScoredPairs = NOTHING_MATCHED,
    ) -> None:
        """`terms` are the source's entities to place. `scored` is all that the matcher weighed."""
        self.source, self.target, self.matcher, self.lexicons = source, target, matcher, lexicons
        self.ours, self.theirs = Hierarchy(source.ontology), Hierarchy(target.ontology)
        self.ours.classes[list(source.nameless)] = False
        self.theirs.classes &= ~target.stubs
        self.offered = self.theirs.classes & ~_bare_identifiers(target)
        """The entities that may be a term's candidates."""
        self.terms = terms[self.ours.classes[terms]]
        self.shape = len(source.ontology), len(target.ontology)
        self.matched = strongest(matrix(*matched, self.shape), _MOST_PARTNERS)
        self.scored = matrix(*scored, self.shape)
        self.vocabulary = Vocabulary(source, target)
        self.wording = Wording(self.vocabulary, (self.ours.classes, self.theirs.classes))

    @cached_property
    def near_names(self) -> csr_array:
        """For the terms and their parents, the cosines of the entities with the nearest names."""
        one, two = self.source.entries, self.target.entries
        wanted = mask_of(self.terms, self.shape[0])
        wanted |= any_of(self.ours.children, wanted)
        rows1, rows2 = self.wording.source.rows, self.wording.target.rows
        is_early = rows1 - one.starts[one.entity[rows1]] < _SEARCHED_NAMES
        rows1 = rows1[wanted[one.entity[rows1]] & is_early]
        found = self._nearest(
            (one.entity[rows1], self.source.name_vectors[one.name[rows1]]),
            (two.entity[rows2], self.target.name_vectors[two.name[rows2]]),
            _NEAREST_NAMES,
        )
        return strongest(found, _NEAREST_ENTITIES)

    @cached_property
    def near_families(self) -> csr_array:
        """For the terms, the cosines of the classes whose children's labels are nearest."""
        parents = np.flatnonzero(np.diff(self.theirs.children.indptr))
        return self._nearest(
            (self.terms, self.source.mean_vectors(self.terms)),
            (parents, self.target.child_vectors(parents)),
            _NEAREST_FAMILIES,
        )

    def _nearest(self, asked: tuple[Ints, Floats], base: tuple[Ints, Floats], k: int) -> csr_array:
        """Both sides are entities and a vector for each."""
        if not (len(asked[0]) and len(base[0])):
            return csr_array(self.shape, dtype=np.float32)
        found = nearest(asked[1], base[1], k, self.matcher.encoder.worker)
        first, second = np.nonzero(found >= 0)[0], found[found >= 0]
        cosines = row_dots(asked[1], first, base[1], second).clip(0)
        return matrix(asked[0][first], base[0][second], cosines, self.shape)


def _bare_identifiers(side: Encoded) -> Flags:
    """Imported terms of which the ontology has just a number, so that no row could be judged."""
    names, iris = side.entries, side.ontology.iris
    is_bare = (names.scope == Scope.LOCAL_NAME) & side.imported[names.entity]
    return mask_of([e for e in names.entity[is_bare].tolist() if iris[e][-1].isdigit()], len(iris))
