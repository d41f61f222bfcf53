"""Where a term's names and its matched relatives point to in the target's hierarchy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.relations.setting import Setting
from ontoweld.matching.relations.sparse import (
    best_columns,
    overlaps,
    shares,
    strongest,
    with_values,
)
from ontoweld.ontology.arrays import Ints, entries
from ontoweld.progress import checkpoint

_SHARPNESS = 12  # a name whose cosine is lower by 0.06 has half the say
_PARENTS_KEPT, _ANCESTORS_KEPT = 16, 48  # of a group's tally; the rest have next to no share


class Vote(NamedTuple):
    name: str
    meaning: str
    tally: csr_array
    """A row for each term, and a column for each target entity."""
    nominates: int = 0
    """So many of a term's best become its candidates."""


class _Groups(NamedTuple):
    """For some groups of target entities: the share of each that lies under each class."""

    directly: csr_array
    anywhere: csr_array


class Poll:
    """Tallies what is the same for all terms once, and then gives the votes of some at a time."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        ours, theirs, matched = setting.ours, setting.theirs, setting.matched
        self._of_children = self._groups(ours.children @ matched)
        self._of_descendants = self._groups(csr_array(ours.nearness.T) @ matched)
        self._of_parts = self._groups(ours.parts @ matched)
        self._of_their_parts = self._groups(theirs.parts)
        self._of_regions = self._groups(csr_array(_close(ours.surroundings).T) @ matched)
        self._of_their_regions = self._groups(csr_array(_close(theirs.surroundings).T))
        self._of_heads = self._groups(csr_array(setting.wording.target.heads.T))
        self._of_words = self._groups(csr_array(setting.wording.target.of_names.T))
        self._within = setting.wording.within()
        self._partner = best_columns(csr_array(matched.T))

    def _groups(self, members: csr_array) -> _Groups:
        checkpoint()
        members, theirs = shares(members, prior=1), self._setting.theirs
        return _Groups(
            strongest(members @ theirs.parents, _PARENTS_KEPT),
            strongest(members @ theirs.ancestors, _ANCESTORS_KEPT),
        )

    def __call__(self, terms: Ints) -> Iterator[Vote]:
        yield from self._by_names(terms)
        yield from self._by_ancestors(terms)
        ours, wording = self._setting.ours, self._setting.wording
        parents, wholes = shares(ours.parents[terms]), shares(ours.wholes[terms])
        their_wholes = shares(wholes @ self._setting.matched)
        itself = csr_array((np.ones(len(terms)), terms, np.arange(len(terms) + 1)), parents.shape)
        heads = shares(wording.source.heads[terms] + wording.source.label_heads[terms])
        words = wording.weighted(wording.source.of_names[terms])
        ancestors = shares(ours.nearness[terms])
        regions = shares(_close(ours.surroundings[terms]))
        their_regions = shares(regions @ self._setting.matched)
        named = shares(self._within[terms], prior=0.1)
        for name, who, voters, groups, nominates in (
            ("siblings", "partners of the term's siblings", parents, self._of_children, 5),
            ("cousins", "partners of all under its ancestors", ancestors, self._of_descendants, 4),
            ("children", "partners of its children", itself, self._of_children, 2),
            ("fellow_parts", "partners of its whole's parts", wholes, self._of_parts, 3),
            ("their_parts", "parts of its whole's partner", their_wholes, self._of_their_parts, 3),
            ("region", "partners of all within its surroundings", regions, self._of_regions, 4),
            ("their_region", "terms in their partners", their_regions, self._of_their_regions, 3),
            ("named_region", "terms in what its name names", named, self._of_their_regions, 2),
            ("heads", "target's terms with its head word", heads, self._of_heads, 4),
            ("words", "target's terms with its words", words, self._of_words, 4),
        ):
            meaning = f"The share of the {who} that are directly, or anywhere, under the candidate."
            yield Vote(name, meaning, voters @ groups.directly, nominates)
            yield Vote(f"{name}_under", meaning, voters @ groups.anywhere, 1)

    def _by_names(self, terms: Ints) -> Iterator[Vote]:
        setting, theirs = self._setting, self._setting.theirs
        names, within, scored = (
            setting.near_names[terms],
            self._within[terms],
            setting.scored[terms],
        )
        yield Vote("name", "The cosine of the nearest names.", names, 6)
        yield Vote("within", "How much of a term's name is the candidate's whole name.", within, 5)
        yield Vote("scored", "The matcher's probability of an equivalence.", scored, 2)
        meaning = "The cosine with the labels of the candidate's children, if among the nearest."
        yield Vote("family", meaning, setting.near_families[terms], 4)
        say = _say(names)
        meaning = "The share of the nearest names that are directly, or anywhere, under it."
        yield Vote("names", meaning, say @ theirs.parents, 8)
        yield Vote("names_under", meaning, say @ theirs.ancestors, 3)
        meaning = "The same, the nearer to it counting for more."
        yield Vote("names_near", meaning, say @ theirs.nearness, 8)

        place, entity = entries(say)
        partner, above = self._partner[entity], setting.source.above
        are_siblings = (partner >= 0) & (overlaps(above, terms[place], above, partner) > 0)
        meaning = "The share of the nearest names that are its children, and the term's siblings."
        siblings = shares(with_values(say, say.data * are_siblings), prior=0.05)
        yield Vote("named_siblings", meaning, siblings @ theirs.parents, 2)
        meaning = "The names within the term's, and its likely equivalents, that are under it."
        yield Vote("within_under", meaning, shares(within, 0.5) @ theirs.nearness, 1)
        yield Vote("scored_under", meaning, scored @ theirs.parents, 2)

    def _by_ancestors(self, terms: Ints) -> Iterator[Vote]:
        setting, ours, theirs = self._setting, self._setting.ours, self._setting.theirs
        partners = ours.nearness[terms] @ setting.matched
        meaning = "How near an ancestor of the term the candidate is matched with."
        yield Vote("ancestor", meaning, partners, 5)
        meaning = "How far it is above the partners of the term's ancestors."
        yield Vote("ancestor_under", meaning, partners @ theirs.nearness, 2)
        parents = shares(ours.parents[terms])
        meaning = "How likely it is the equivalent of a parent, and how near their names are."
        yield Vote("parent_scored", meaning, ours.parents[terms] @ setting.scored, 2)
        names = parents @ self._within + parents @ with_values(
            setting.near_names, setting.near_names.data**4
        )
        yield Vote("parent_name", meaning, names, 3)
        meaning = "The share of the names nearest to the parents' that are under it."
        yield Vote("parent_names", meaning, parents @ _say(setting.near_names) @ theirs.parents, 2)
        wholes = ours.wholes[terms] @ setting.matched
        yield Vote("whole", "It is matched with a whole that the term is part of.", wholes, 1)
        meaning = "How near one of the term's wholes or ancestors it is matched with."
        yield Vote("surrounding", meaning, ours.surroundings[terms] @ setting.matched)
        meaning = "It is matched with a descendant of the term."
        yield Vote("descendant", meaning, csr_array(ours.nearness[:, terms].T) @ setting.matched)


def _close(nearness: csr_array) -> csr_array:
    """The nearer count for yet more, or the many under a high class would drown them."""
    return with_values(nearness, nearness.data**2)


def _say(cosines: csr_array) -> csr_array:
    """Each near name's share in its term's vote."""
    say = with_values(cosines, np.exp(_SHARPNESS * (cosines.data - 1)))
    return shares(say)
