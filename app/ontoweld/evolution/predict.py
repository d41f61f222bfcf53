"""The pipeline: from two versions and an alignment to ranked changes and proposed edits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ontoweld.alignment.model import Alignment
from ontoweld.alignment.orientation import orient
from ontoweld.evolution.adapt import adapt
from ontoweld.evolution.describe import Describer
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.graph import build_graph
from ontoweld.evolution.predictor import Predictor
from ontoweld.evolution.proposals import propose
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import rematch
from ontoweld.evolution.report import ChangeReport
from ontoweld.matching import Encoded, Matcher
from ontoweld.ontology.arrays import any_of
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage


def predict(
    source: Ontology,
    target: Ontology,
    new_source: Encoded,
    new_target: Encoded,
    alignment: Alignment,
    matcher: Matcher,
    predictor: Predictor,
    options: Options,
) -> ChangeReport:
    """For a side that has no new version, pass its ontology and that ontology encoded."""
    with stage("diff"):
        alignment = orient(alignment, source, target)
        diffs = Diff(source, new_source.ontology), Diff(target, new_target.ontology)
        release = Release(*diffs, alignment)
    matches = rematch(release, new_source, new_target, matcher, options)
    with stage("graph"):
        graph = build_graph(release, matches)
    with stage("predict"):
        partners = np.flatnonzero(any_of(release.partners, release.changed))
        probabilities, touched = predictor.predict(graph, release.near, also=partners)
    with stage("propose"):
        proposals = propose(release, matches, touched, predictor.threshold, options)
        describer = Describer(release, matches, touched)
        warnings = (*alignment.warnings, *_warnings(release))
        read = {"source": source.summary, "target": target.summary}
        read |= {"newSource": diffs[0].new.summary, "newTarget": diffs[1].new.summary}
        return ChangeReport(
            changes=describer.changes(probabilities, predictor.threshold),
            proposals=[describer.labelled(proposal) for proposal in proposals],
            adapted=replace(
                adapt(alignment, proposals),
                source=read["newSource"],
                target=read["newTarget"],
                warnings=warnings,
            ),
            other_changes=describer.others(),
            read=read,
            correspondences=len(alignment),
            threshold=predictor.threshold,
            warnings=warnings,
        )


def _warnings(release: Release) -> Iterator[str]:
    sides = (("source", "newSource", release.source), ("target", "newTarget", release.target))
    for field, new_field, diff in sides:
        yield from (f"{field}: {warning}" for warning in diff.old.warnings)
        yield from (f"{new_field}: {w}" for w in diff.new.warnings if w not in diff.old.warnings)
        if 2 * (removed := int(diff.kinds["removed"].sum())) > len(diff.old):
            yield (
                f"{new_field} lacks {removed} of the {len(diff.old)} entities of {field}:"
                " check that it is a version of the same ontology, and complete"
            )
    if not release.asserted:
        yield "the alignment asserts no correspondence, so no change is near one"
    elif unknown := int((release.ends < 0).any(axis=1).sum()):
        yield f"{unknown} of the correspondences name an entity that neither version has"
