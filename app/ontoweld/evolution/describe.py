"""From nodes and probabilities to the changes that a curator reads."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.report import (
    SIDES,
    Change,
    Concerned,
    Difference,
    Mention,
    Proposal,
    Side,
    State,
)
from ontoweld.evolution.wording import Wording
from ontoweld.ontology.arrays import Values, any_of, group_best, neighbours, row, total
from ontoweld.ontology.model import Link, Ontology
from ontoweld.progress import checkpoint

MOST_RELATIVES = 10
"""How many correspondences of its parents and children a change lists."""
# A reason names a relative whose probability of an edit is over twice the prior of one in fifty.
_LEAST_NAMED_PROBABILITY = 0.05


class Describer:
    """`touched` is each node's probability of being an end of an edited correspondence."""

    def __init__(self, release: Release, words: Wording, rematch: Rematch, touched: Values) -> None:
        self.release, self.touched, self.matches = release, touched, rematch.matches
        self.words = words
        self.partner_retired = any_of(release.partners, release.retired)
        self.own: dict[int, list[Concerned]] = defaultdict(list)
        """The correspondences of each node in the family of a change."""
        wanted = any_of(release.family, release.changed)[release.ends] & (release.ends >= 0)
        rows = np.flatnonzero(wanted.any(axis=1))
        for number, ends in zip(rows.tolist(), release.ends[rows].tolist(), strict=True):
            whole = release.asserted[number]
            brief = Concerned(
                whole.entity1, whole.entity2, whole.relation, *release.labels_of(whole)
            )
            for end in ends:
                self.own[end].append(brief)

    def changes(self, probabilities: NDArray[np.float64], threshold: float) -> list[Change]:
        """One for each of the release's `near`, most probable first."""
        release, near = self.release, self.release.near
        owners, members = neighbours(release.family, near)
        likeliest = members[group_best(owners, self.touched[members], len(near))]
        likeliest = np.where(self.touched[likeliest] >= _LEAST_NAMED_PROBABILITY, likeliest, near)
        own = np.bincount(release.ends[release.ends >= 0], minlength=len(release))
        counts = total(release.family, own.astype(np.float32))[near].astype(int)
        diffs = release.source, release.target
        before = {diff: _Version(diff.old, diff.old.links[Link.REPLACED_BY]) for diff in diffs}
        after = {diff: _Version(diff.new, diff.successors) for diff in diffs}
        breaks = (release.retired & release.mapped).tolist()
        changes = []
        for node, probability, relative, count, family in zip(
            near.tolist(),
            probabilities.round(6).tolist(),
            likeliest.tolist(),
            counts.tolist(),
            map(_Rows(release.family), near.tolist()),
            strict=True,
        ):
            relatives = chain.from_iterable(self.own.get(n, ()) for n in family if n != node)
            diff, number = release.locate(node)
            former = diff.old_of_node.item(number)
            changes.append(
                Change(
                    *self._difference(node),
                    probability=probability,
                    needs_change=probability >= threshold or breaks[node],
                    reason=self._reason(node, relative, count),
                    correspondences=[*self.own.get(node, ()), *islice(relatives, MOST_RELATIVES)],
                    correspondence_count=count,
                    old=before[diff].state(former) if former >= 0 else None,
                    new=after[diff].state(number) if diff.is_there[number] else None,
                )
            )
        return sorted(changes, key=lambda change: (-change.probability, change.side, change.entity))

    def others(self) -> list[Difference]:
        """The differences that are not near the alignment."""
        nodes = sorted(self.words.kinds.keys() - set(self.release.near.tolist()))
        return [Difference(*self._difference(node)) for node in nodes]

    def labelled(self, proposal: Proposal) -> Proposal:
        """The proposal with the latest labels on its old row."""
        if proposal.old is None:
            return proposal
        label1, label2 = self.release.labels_of(proposal.old)
        return replace(proposal, old=replace(proposal.old, label1=label1, label2=label2))

    def _difference(self, node: int) -> tuple[Side, str, str, list[str]]:
        checkpoint()
        release = self.release
        side = SIDES[node >= release.offset]
        return side, release.iris[node], release.shown[node], self.words.kinds[node]

    def _reason(self, node: int, relative: int, count: int) -> str:
        if own := len(self.own.get(node, ())):
            mapped = f"It has {_correspondences(own)}."
        else:
            mapped = f"Its parents and children have {_correspondences(count)}."
        sentences = [self.words.summary(node), mapped, *self._evidence(node)]
        if relative != node:
            role = "parent" if relative in row(self.release.parents, node) else "child"
            sentences.append(f"An edit is likeliest at its {role} {self.words.name(relative)}.")
            if self.release.changed[relative]:
                sentences.append(self.words.summary(relative))
            sentences += self._evidence(relative)
        return " ".join(sentences)

    def _evidence(self, node: int) -> list[str]:
        """Sentences on a node's retired partner, and on a match that the alignment lacks."""
        release, sentences = self.release, []
        if self.partner_retired[node]:
            lost = next(each for each in row(release.partners, node) if release.retired[each])
            sentences.append(f"Its partner {self.words.fate(lost)}")
        if node in self.matches:
            match = self.words.name(next(iter(self.matches[node])))
            sentences.append(f"The matcher pairs it with {match}, which the alignment does not.")
        return sentences


def _correspondences(count: int) -> str:
    return "a correspondence" if count == 1 else f"{count} correspondences"


class _Rows:
    """A matrix as lists, which are several times faster to slice one row at a time."""

    def __init__(self, matrix: csr_array) -> None:
        matrix = matrix.sorted_indices()
        self.starts: list[int] = matrix.indptr.tolist()
        self.columns: list[int] = matrix.indices.tolist()

    def __call__(self, row: int) -> list[int]:
        return self.columns[self.starts[row] : self.starts[row + 1]]


class _Version:
    """Gives the `State` of entities in one version of an ontology."""

    def __init__(self, ontology: Ontology, successors: csr_array) -> None:
        self.ontology, self.starts = ontology, ontology.name_starts.tolist()
        self.deprecated = ontology.deprecated.tolist()
        self.parents, self.successors = _Rows(ontology.links[Link.PARENT]), _Rows(successors)
        self.mentions: dict[int, Mention] = {}

    def state(self, entity: int) -> State:
        label, *synonyms = self.ontology.names.text[self.starts[entity] : self.starts[entity + 1]]
        deprecated = self.deprecated[entity]
        return State(
            label,
            list(dict.fromkeys(synonyms)),
            self.ontology.definitions[entity],
            list(map(self._mention, self.parents(entity))),
            deprecated,
            list(map(self._mention, self.successors(entity))) if deprecated else (),
        )

    def _mention(self, entity: int) -> Mention:
        if entity not in self.mentions:
            self.mentions[entity] = Mention(
                self.ontology.iris[entity], self.ontology.labels[entity]
            )
        return self.mentions[entity]
