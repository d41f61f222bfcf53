"""From nodes and probabilities to the changes that a curator reads."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from ontoweld.alignment.model import Correspondence
from ontoweld.evolution.arrays import Values, row, total
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.report import SIDES, Change, Difference, Mention, Proposal, Side, State
from ontoweld.evolution.wording import Wording
from ontoweld.matching.arrays import group_best, neighbours
from ontoweld.ontology.model import Link

MOST_RELATIVES = 10
"""How many correspondences of its parents and children a change lists."""
_WORTH_NAMING = 0.05  # the probability of being touched from which a relative enters the reason


class Describer:
    def __init__(self, release: Release, rematch: Rematch, touched: Values) -> None:
        self.release, self.touched, self.words = release, touched, Wording(release)
        self.rows: dict[int, list[int]] = defaultdict(list)
        for number, ends in enumerate(release.ends.tolist()):
            for end in ends:
                self.rows[end].append(number)
        self.matches = rematch.matches
        self._brief: dict[int, Correspondence] = {}

    def changes(self, probabilities: NDArray[np.float64], threshold: float) -> list[Change]:
        """One for each of the release's `near`, most probable first."""
        release, near = self.release, self.release.near
        owners, members = neighbours(release.family, near)
        suspects = members[group_best(owners, self.touched[members], len(near))].tolist()
        own = np.bincount(release.ends[release.ends >= 0], minlength=len(release))
        counts = total(release.family, own.astype(np.float32))[near].astype(int).tolist()
        mapped = release.family.multiply(release.mapped[None, :]).tocsr()
        mapped.eliminate_zeros()
        mapped.sort_indices()
        changes = []
        for node, probability, suspect, count in zip(
            near.tolist(), probabilities.round(6).tolist(), suspects, counts, strict=True
        ):
            relatives = (self.rows[each] for each in row(mapped, node) if each != node)
            rows = [
                *self.rows.get(node, ()),
                *islice(chain.from_iterable(relatives), MOST_RELATIVES),
            ]
            diff, number = release.locate(node)
            changes.append(
                Change(
                    *self._difference(node),
                    probability=probability,
                    needs_change=probability >= threshold,
                    reason=self._reason(node, suspect, count),
                    correspondences=[self._abridge(each) for each in rows],
                    correspondence_count=count,
                    old=_state(diff, number, new=False),
                    new=_state(diff, number, new=True),
                )
            )
        return sorted(changes, key=lambda change: (-change.probability, change.side, change.entity))

    def others(self) -> list[Difference]:
        nodes = sorted(self.words.kinds.keys() - set(self.release.near.tolist()))
        return [Difference(*self._difference(node)) for node in nodes]

    def labelled(self, proposal: Proposal) -> Proposal:
        if proposal.old is None:
            return proposal
        label1, label2 = self.release.labels_of(proposal.old)
        return replace(proposal, old=replace(proposal.old, label1=label1, label2=label2))

    def _difference(self, node: int) -> tuple[Side, str, str, list[str]]:
        release = self.release
        side = SIDES[node >= release.offset]
        return side, release.iris[node], release.labels[node], self.words.kinds[node]

    def _abridge(self, number: int) -> Correspondence:
        if number not in self._brief:
            whole = self.release.asserted[number]
            label1, label2 = self.release.labels_of(whole)
            self._brief[number] = Correspondence(
                whole.entity1, whole.entity2, whole.relation, label1=label1, label2=label2
            )
        return self._brief[number]

    def _reason(self, node: int, suspect: int, count: int) -> str:
        own = len(self.rows.get(node, ()))
        if own:
            stake = f"It has {_correspondences(own)}."
        else:
            stake = f"Its parents and children have {_correspondences(count)}."
        sentences = [self.words.summary(node), stake, *self._signs(node)]
        if suspect != node and self.touched[suspect] >= _WORTH_NAMING:
            role = "parent" if suspect in row(self.release.parents, node) else "child"
            sentences.append(f"An edit is likeliest at its {role} {self.words.name(suspect)}.")
            if self.release.changed[suspect]:
                sentences.append(self.words.summary(suspect))
            sentences += self._signs(suspect)
        return " ".join(sentences)

    def _signs(self, node: int) -> list[str]:
        """What the other side says about a node."""
        release, words = self.release, self.words
        partners = row(release.partners, node)
        signs = [f"Its partner {words.fate(each)}" for each in partners if release.retired[each]][
            :1
        ]
        for match in islice(self.matches.get(node, ()), 1):
            signs.append(
                f"The matcher pairs it with {words.name(match)}, which the alignment does not."
            )
        return signs


def _correspondences(count: int) -> str:
    return "a correspondence" if count == 1 else f"{count} correspondences"


def _state(diff: Diff, node: int, *, new: bool) -> State | None:
    if not (diff.is_there if new else diff.was_there)[node]:
        return None
    ontology, entity = (diff.new, node) if new else (diff.old, int(diff.old_of_node[node]))
    labels, iris, deprecated = ontology.labels, ontology.iris, bool(ontology.deprecated[entity])
    successors = []
    if deprecated:
        successors = (
            row(diff.successors, node) if new else ontology.linked(Link.REPLACED_BY, entity)
        )
    starts = ontology.name_starts
    return State(
        label=labels[entity],
        synonyms=list(dict.fromkeys(ontology.names.text[starts[entity] + 1 : starts[entity + 1]])),
        definition=ontology.definitions[entity],
        parents=[
            Mention(iris[each], labels[each]) for each in ontology.linked(Link.PARENT, entity)
        ],
        deprecated=deprecated,
        successors=[Mention(iris[each], labels[each]) for each in successors],
    )
