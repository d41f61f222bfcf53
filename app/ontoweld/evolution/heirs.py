"""What takes the place of a term on one side of a release, and how sure that is."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from ontoweld.evolution.diff import Diff
from ontoweld.evolution.successors import Successor, sole_successor
from ontoweld.evolution.versions import date_of
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.matching.names.provenance import home
from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.model import Link
from ontoweld.ontology.structure import grouped, reachable
from ontoweld.ontology.vocabularies import Vocabularies

# In the real histories, no release deleted as much as 2 % of its terms. A small vocabulary can
# lose more than that by a few deliberate deletions, so it takes a handful, or most of its terms.
_MOST_LOST_SHARE, _HANDFUL = 0.05, 5


class Heir(NamedTuple):
    """What becomes of one end of a row."""

    verdict: Literal["dictated", "guessed", "open", "deleted"]
    """`open` is for a person to decide."""
    iri: str | None = None
    """The live entity that takes its place or, if that is open, might."""
    why: str = ""
    """A sentence on what the release's statements alone don't explain."""
    probability: float | None = None
    """The matcher's, if it chose this entity."""
    is_namesake: bool = False


class Heirs:
    def __init__(self, diff: Diff, mapped: Iterable[str]) -> None:
        """`mapped` are the ends of the alignment's rows on this side."""
        self._diff = diff
        self.vocabulary = Vocabularies(diff.index)
        self._mapped = set(map(self.vocabulary, mapped))

    def of(self, iri: str, matches: Mapping[str, float], taken: Container[str]) -> Heir:
        """`matches` are the matcher's partners for the row's other end, best first.

        Of the terms that are `taken`, it may only choose one that the release offers.
        """
        diff, node = self._diff, self._diff.index.get(iri)
        if node is not None and diff.is_live[node]:
            return Heir("dictated", iri)
        if offered := diff.offered(iri):
            return self._within_bounds(iri, self._among(offered, matches))
        if namesake := self._namesakes.get(iri):
            heir = Heir("guessed", namesake, f"The new {namesake} has its label.", is_namesake=True)
            return self._within_bounds(iri, heir)
        found = self._matched(matches, lambda other: other not in taken and self._fits(iri, other))
        if node is None or diff.is_there[node]:
            return found._replace(verdict="open") if found else Heir("open")
        if doubt := self._doubt_of_deletion(iri):
            found = found or Heir("open")
            return found._replace(verdict="open", why=f"{doubt} {found.why}".strip())
        return found or Heir("deleted")

    @cached_property
    def losses(self) -> dict[str | None, str]:
        """In words, by vocabulary or under None for all, the losses that suggest a partial file."""
        diff = self._diff
        gone = (diff.iris[node] for node in np.flatnonzero(diff.was_live & ~diff.is_there).tolist())
        lost = [iri for iri in gone if not (diff.offered(iri) or iri in self._namesakes)]
        if not lost:
            return {}
        had = list(compress(diff.old.iris, ~diff.old.deprecated))
        if _is_implausible(set(lost), had):
            return {None: f"{len(lost):,} of the old version's {len(had):,} terms"}
        losses: dict[str | None, str] = {}
        terms = self._by_vocabulary(had)
        for space, some in self._by_vocabulary(lost).items():
            if space in self._mapped and _is_implausible(set(some), terms[space]):
                size = len(terms[space])
                losses[space] = f"{len(some):,} of the old version's {size:,} terms under {space}"
        return losses

    def _by_vocabulary(self, iris: Iterable[str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for iri in iris:
            groups[self.vocabulary(iri)].append(iri)
        return groups

    def _among(self, offered: Sequence[Successor], matches: Mapping[str, float]) -> Heir:
        if sole := sole_successor(offered):
            if not self._was_above(sole.entity, sole.of):
                return Heir("dictated", sole.entity)
            # Mostly two duplicates were merged, unless the release itself offers a closer term.
            why = "The successor was above it, and may be broader."
            return Heir("open" if offered[1:] else "dictated", sole.entity, why)
        live = {each.entity: each.how for each in offered if each.status == "live"}
        if not (heir := self._matched(matches, live.__contains__)):
            return Heir("open", next(iter(live)) if len(live) == 1 else None)
        return heir._replace(verdict="open") if live[heir.iri or ""] == "consider" else heir

    def _doubt_of_deletion(self, iri: str) -> str:
        old, new = self._diff.old, self._diff.new
        if gap := new.gap:
            return f"It may be in a part of the release that was not read ({gap})."
        if loss := self.losses.get(None) or self.losses.get(self.vocabulary(iri)):
            return f"The release lacks {loss}, so it may be an extract or cut short."
        if self._is_imported[old.index[iri]]:
            return "It is an imported term, which its own vocabulary may still have."
        if (space := self.vocabulary(iri)) not in self._vocabularies[1]:
            return f"The release has no live term under {space}, so it may have a new identifier."
        if iri in new.non_entities:
            return "The release still declares it, as an annotation property or a datatype."
        if "" < (date := date_of(new.versions)) < date_of(old.versions):
            return f"The new version, of {date}, is older than the old one."
        return ""

    @cached_property
    def _is_imported(self) -> Flags:
        return home(self._diff.old)[1]

    def _was_above(self, ancestor: str, iri: str) -> bool:
        index = self._diff.old.index
        if iri not in index or ancestor not in index:
            return False
        return index[ancestor] in reachable([index[iri]], self._old_parents)

    @cached_property
    def _old_parents(self) -> dict[int, list[int]]:
        return grouped(np.column_stack(self._diff.old.links[Link.PARENT].nonzero()))

    def _matched(self, matches: Mapping[str, float], wanted: Callable[[str], bool]) -> Heir | None:
        if (match := next(filter(wanted, matches), None)) is None:
            return None
        label = self._diff.labels[self._diff.index[match]]
        return Heir("guessed", match, f"The matcher finds “{label}”.", matches[match])

    def _within_bounds(self, iri: str, heir: Heir) -> Heir:
        if heir.iri is None or self._fits(iri, heir.iri):
            return heir
        why = f"{heir.why} {heir.iri} is in a vocabulary that the alignment does not map."
        return heir._replace(verdict="open", why=why.strip())

    def _fits(self, iri: str, heir: str) -> bool:
        """Whether the heir's vocabulary is mapped, or is the term's own under a new namespace."""
        space = self.vocabulary(heir)
        if space in self._mapped:
            return True
        before, after = self._vocabularies
        return space not in before and self.vocabulary(iri) not in after

    @cached_property
    def _vocabularies(self) -> list[set[str]]:
        """Those with live terms in the old version, and in the new one."""
        iris, masks = self._diff.iris, (self._diff.was_live, self._diff.is_live)
        return [{self.vocabulary(iris[n]) for n in np.flatnonzero(m).tolist()} for m in masks]

    @cached_property
    def _namesakes(self) -> dict[str, str]:
        """Removed terms, and the added ones that alone have the same label."""
        diff = self._diff
        if diff.is_there.all():
            return {}
        added = diff.kinds["added"] & diff.is_live
        nodes = np.flatnonzero(added | ~diff.is_there).tolist()
        groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for node, name in zip(nodes, normalise_all([diff.labels[n] for n in nodes]), strict=True):
            groups[name][int(added[node])].append(diff.iris[node])
        return {old[0]: new[0] for old, new in groups.values() if len(old) == len(new) == 1}


def _is_implausible(lost: set[str], had: Sequence[str]) -> bool:
    """`had` is in the order of the IRIs, as most files are, so a cut loses its last ones."""
    if len(lost) < _HANDFUL:
        return len(lost) > 1 and 2 * len(lost) > len(had)
    return len(lost) > _MOST_LOST_SHARE * len(had) or lost.issuperset(had[-_HANDFUL:])
