"""The pipeline: from two versions and an alignment to ranked changes and proposed edits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontoweld.alignment.model import Alignment
from ontoweld.alignment.orientation import orient
from ontoweld.evolution.adapt import adapt
from ontoweld.evolution.describe import Describer
from ontoweld.evolution.diff import Diff
from ontoweld.evolution.graph import build_graph
from ontoweld.evolution.heirs import Heirs
from ontoweld.evolution.predictor import Predictor
from ontoweld.evolution.proposals import Proposer
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import rematch
from ontoweld.evolution.report import ChangeReport
from ontoweld.evolution.rows import row_evidence
from ontoweld.matching import Encoded, Matcher
from ontoweld.matching.decide.coverage import coverage
from ontoweld.matching.names.ignoring import without_names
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
        release = Release(*diffs, alignment, options.label_language)
    scorer, learned = predictor.scorer or matcher, (new_source, new_target)
    if scorer is not matcher:
        with stage("encode"):
            learned = new_source.by(scorer.encoder), new_target.by(scorer.encoder)
    matches = rematch(release, *learned, scorer, options)
    with stage("graph"):
        rows = row_evidence(release, matches)
        graph = build_graph(release, matches, rows)
    with stage("predict"):
        probabilities, touched = predictor.predict(graph, release.near)
    # The network reads the scores as it learned them; the proposals are today's matcher's.
    first, second, unknown = without_names(new_source, new_target, options.ignore_names)
    is_same = (first, second) == learned
    offered = matches if is_same else rematch(release, first, second, matcher, options)
    with stage("propose"):
        proposer = Proposer(release, offered, options)
        rows = rows if is_same else row_evidence(release, offered)
        proposals = proposer.propose(rows, predictor.removal(rows))
        describer = Describer(release, proposer.words, offered, touched)
        adapted = adapt(release, proposals)
        warnings = (*alignment.warnings, *_warnings(release, proposer.heirs), *adapted.warnings)
        warnings += (*unknown, *proposer.scope.warnings(), *predictor.warnings(matcher))
        read = {"source": source.summary, "target": target.summary}
        read |= {"newSource": diffs[0].new.summary, "newTarget": diffs[1].new.summary}
        return ChangeReport(
            changes=describer.changes(probabilities, predictor.threshold),
            proposals=[describer.labelled(proposal) for proposal in proposals],
            adapted=replace(
                adapted,
                source=read["newSource"],
                target=read["newTarget"],
                warnings=warnings,
                coverage=coverage(adapted, proposer.constraints),
            ),
            other_changes=describer.others(),
            read=read,
            correspondences=len(alignment),
            threshold=predictor.threshold,
            given=alignment,
            warnings=warnings,
        )


def _warnings(release: Release, heirs: Sequence[Heirs]) -> Iterator[str]:
    sides = (("source", "newSource", release.source), ("target", "newTarget", release.target))
    for (field, new_field, diff), side in zip(sides, heirs, strict=True):
        yield from (f"{field}: {warning}" for warning in diff.old.warnings)
        yield from (f"{new_field}: {w}" for w in diff.new.warnings if w not in diff.old.warnings)
        for loss in side.losses.values():
            yield (
                f"{new_field} lacks {loss}, so no row is removed for them:"
                " check that it is a version of the same ontology, and complete"
            )
    others = [*(row for row in release.alignment if row.rejected), *release.alignment.asides]
    ends = release.nodes((row.entity1, row.entity2) for row in others)
    if stale := int(((ends >= 0) & release.retired[ends]).any(axis=1).sum()):
        yield (
            f"{stale} of the rows that reject a pair or give no partner name a term that this"
            " release retires; they are left as they are"
        )
    if not release.asserted:
        yield "the alignment asserts no correspondence, so no change is near one"
    elif unknown := int((release.ends < 0).any(axis=1).sum()):
        yield f"{unknown} of the correspondences name an entity that neither version has"
