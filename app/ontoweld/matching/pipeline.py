"""The matcher from end to end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.matching.candidates.finding import PER_ENTITY
from ontoweld.matching.decide.eligibility import LEFT_OUT, families
from ontoweld.matching.decide.given import Given, Pair, among, as_arrays, borrowed, partnerless
from ontoweld.matching.decide.repair import Merger, has_disjointness
from ontoweld.matching.decide.selection import assign
from ontoweld.matching.explain import explain
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded, encode_with
from ontoweld.matching.scoring import Scores, score
from ontoweld.ontology.arrays import Flags, Ints, pair_ranks
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage


def encode(ontology: Ontology, matcher: Matcher) -> Encoded:
    with stage("encode"):
        return encode_with(ontology, matcher.encoder)


def match(
    source: Encoded,
    target: Encoded,
    matcher: Matcher,
    options: Options,
    known: Alignment | None = None,
    background: Sequence[Ontology] = (),
) -> Result:
    one, two = source.ontology, target.ontology
    threshold = matcher.threshold if options.threshold is None else options.threshold
    known = Alignment([]) if known is None else known
    given = Given.from_rows(known.correspondences, one, two, options.many_to_many)
    shared = borrowed(one, two)
    settled = [*given.accepted, *shared]
    scorer = partial(
        score, source, target, matcher, options,
        accepted=as_arrays(settled), rejected=as_arrays(given.rejected), background=background,
    )  # fmt: skip

    scores = scorer()
    with stage("select"):
        closed = [*settled, *given.rejected]
        single1, single2 = partnerless(known.asides, one, two)
        allowed = _open(scores, closed) & ~np.isin(scores.source, single1)
        allowed &= ~np.isin(scores.target, single2)
        chosen = _select(scores, allowed, settled, threshold, options.many_to_many)
    with stage("repair"):
        coherent = _repair(chosen, scores, one, two, given, shared) if options.repair else chosen
        found = explain(coherent, scores, _open(scores, given.rejected), source, target)
    candidates = _shortlist(scorer, scores, coherent, closed, source, target, options.top_k)

    warnings = []
    if shared:
        warnings.append(
            f"{len(shared)} entities have the same IRI on both sides and need no correspondence"
        )
    if conflicts := sum(row.conflict is not None for row in given.rows):
        warnings.append(f"{conflicts} rows of the input alignment are in conflict; each says how")
    if not found and not given.accepted:
        warnings.append(
            f"no correspondences: {_why_empty(scores, chosen, one, two, options, threshold)}"
        )
    return Result(
        [*given.rows, *found],
        source=one.summary,
        target=two.summary,
        warnings=warnings,
        candidates=candidates,
        threshold=threshold,
        metadata=known.metadata,
        asides=known.asides,
    )


def _open(scores: Scores, closed: Sequence[Pair]) -> Flags:
    return ~among(scores.source, scores.target, closed)


def _select(
    scores: Scores, allowed: Flags, settled: Sequence[Pair], threshold: float, many_to_many: bool
) -> Ints:
    if many_to_many:
        return np.flatnonzero(allowed & (scores.probability >= threshold))
    taken1, taken2 = as_arrays(settled)
    rows = np.flatnonzero(
        allowed & ~np.isin(scores.source, taken1) & ~np.isin(scores.target, taken2)
    )
    ends = scores.source[rows], scores.target[rows]
    return rows[assign(*ends, scores.probability[rows], threshold)]


def _repair(
    rows: Ints, scores: Scores, one: Ontology, two: Ontology, given: Given, shared: Sequence[Pair]
) -> Ints:
    """The rows that can join the merged ontologies, likeliest first. Given pairs all stay."""
    if not has_disjointness(one, two):
        return rows
    merger = Merger(one, two)
    for pair in shared:
        merger.add(*pair, force=True)
    for pair in given.accepted:
        if (harmed := merger.add(*pair, force=True)) is not None:
            given.flag(pair, f"with the other given pairs it makes {harmed!r} unsatisfiable")
    rows = rows[np.argsort(-scores.probability[rows], kind="stable")]
    pairs = zip(scores.source[rows].tolist(), scores.target[rows].tolist(), strict=True)
    return np.compress([merger.add(*pair) is None for pair in pairs], rows)


def _shortlist(
    scorer: Callable[..., Scores],
    scores: Scores,
    chosen: Ints,
    closed: Sequence[Pair],
    source: Encoded,
    target: Encoded,
    k: int,
) -> list[Correspondence]:
    """Each entity's best other pairs, from a search of its own that cannot move the alignment."""
    if not k:
        return []
    wide = scorer(include=(scores.source, scores.target), per_entity=max(k, PER_ENTITY) + 1)
    keys = wide.source << 32 | wide.target
    order = np.argsort(keys)
    places = order[np.searchsorted(keys, scores.source << 32 | scores.target, sorter=order)]
    probability = wide.probability.copy()
    probability[places] = scores.probability
    offered = _open(wide, closed)
    allowed = offered.copy()
    allowed[places[chosen]] = False
    rows = np.flatnonzero(allowed)
    merit = probability[rows] + 1e-3 * wide.cosine[rows].astype(float) - 1e-14 * rows
    top = pair_ranks(wide.source[rows], wide.target[rows], merit) < k
    return explain(rows[top], replace(wide, probability=probability), offered, source, target)


def _why_empty(
    scores: Scores, chosen: Ints, one: Ontology, two: Ontology, options: Options, threshold: float
) -> str:
    if not set(families(one, options).tolist()) & set(families(two, options).tolist()) - {LEFT_OUT}:
        return "the two have no kind of entity in common that the parameters allow"
    if len(chosen):
        return "every likely pair would make a class unsatisfiable"
    if not len(scores.source):
        return "no names of the two are alike"
    best = scores.probability.max()
    if best >= threshold:
        return "every likely pair is already settled"
    return f"the best pair has confidence {best:.2f}, below the threshold {threshold:g}"
