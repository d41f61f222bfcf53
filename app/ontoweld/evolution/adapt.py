"""The old alignment with the applied edits made, and its labels and versions brought up to date."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontoweld.alignment.amending import amend
from ontoweld.alignment.credit import credited, own_slots
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.release import Release
from ontoweld.evolution.report import Proposal
from ontoweld.evolution.versions import new_versions
from ontoweld.ontology.model import Ontology, Scope


def adapt(
    release: Release, proposals: Sequence[Proposal], rejections: Sequence[Correspondence] = ()
) -> Result:
    """Every other row stays as it is, in its place. The warnings are only about the adapting.

    `rejections` are further rows, which come last.
    """
    alignment = Result.of(release.alignment)
    applied = [proposal for proposal in proposals if proposal.applied]
    # By identity: a file may state one pair in several rows, each with its own metadata.
    own = own_slots(alignment.metadata)
    outcome = {id(p.old): p.new and credited(p.new, own) for p in applied if p.old}
    first, second = _Renames(release.source), _Renames(release.target)
    changed: dict[int, Correspondence | None] = {}
    for place, old in enumerate((*alignment, *alignment.asides)):
        row = outcome.get(id(old), old)
        if row and (row.entity1 in first.iris or row.entity2 in second.iris):
            labels = first.label(row.entity1, row.label1), second.label(row.entity2, row.label2)
            if labels != (row.label1, row.label2):
                row = replace(row, label1=labels[0], label2=labels[1])
        if row is not old:
            changed[place] = row
    added = [proposal.new for proposal in applied if proposal.new and not proposal.old]
    added = [credited(row, own) for row in (*added, *rejections)]
    versions, warnings = new_versions(alignment.metadata, release)
    adapted = amend(alignment, changed, added, versions, list(own)).with_warnings(*warnings)
    return replace(adapted, edits=tuple(_edit(each) for each in applied if each.old or each.new))


class _Renames:
    """The terms of one side that are live in both versions, under different labels."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        renamed = diff.kinds["label"] & diff.was_live & diff.is_live
        self.iris = {diff.iris[node] for node in np.flatnonzero(renamed).tolist()}

    def label(self, iri: str, written: str) -> str:
        """A row's label for a term: the new one in its language, unless the old one still holds."""
        if not written or iri not in self.iris:
            return written
        before, after = (_labels(version, iri) for version in (self._diff.old, self._diff.new))
        if not after or any(text == written for text, _ in after):
            return written
        if was := [label for label in before if label[0].casefold() == written.casefold()]:
            if was[0] in after:
                return written
            return next((text for text, language in after if language == was[0][1]), after[0][0])
        # Either the curators chose a synonym, or the label was out of date already.
        new = self._diff.new
        names = map(str.casefold, new.names.text[_span(new, iri)])
        return written if written.casefold() in names else after[0][0]


def _span(ontology: Ontology, iri: str) -> slice:
    """Where an entity's names are."""
    entity = ontology.index[iri]
    return slice(*ontology.name_starts[entity : entity + 2].tolist())


def _labels(ontology: Ontology, iri: str) -> list[tuple[str, str]]:
    """An entity's labels, each with its language."""
    names, span = ontology.names, _span(ontology, iri)
    found = zip(names.text[span], names.language[span], names.scope[span], strict=True)
    return [(text, language) for text, language, scope in found if scope == Scope.LABEL]


def _edit(proposal: Proposal) -> str:
    rows = " by ".join(_statement(row) for row in (proposal.old, proposal.new) if row)
    effect = "add" if not proposal.old else "replace" if proposal.new else "remove"
    return f"{effect} {rows}: {proposal.reason}"


def _statement(row: Correspondence) -> str:
    return f"{row.entity1} {row.relation} {row.entity2}"
