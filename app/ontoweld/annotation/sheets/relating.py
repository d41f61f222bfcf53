"""Broader, narrower and close matches for the terms of a list that have no sure answer."""

from collections.abc import Sequence
from dataclasses import replace

from ontoweld.alignment import Correspondence
from ontoweld.annotation.sheets.pipeline import as_ontology, in_order
from ontoweld.annotation.sheets.result import Annotation
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.relating import SURE, open_terms
from ontoweld.matching.decide.scope import Scopes, target_scope
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.models.relations import Relations
from ontoweld.matching.names.ignoring import without_names
from ontoweld.matching.pipeline import encode
from ontoweld.matching.relations.rows import as_close, differs_by, with_relations
from ontoweld.matching.relations.setting import NOTHING_MATCHED, Setting
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage

_SURE_DESPITE_WORDS = 0.9
"""An answer's confidence says that a curator would take it, and for a "folding chair" many would
take "chair". So where a name adds words, it must be this high to stand as an equivalence."""


def _is_doubtful(row: Correspondence) -> bool:
    adds_words = differs_by(row, Difference.NARROWER, Difference.RELATED)
    return not row.known and row.confidence < (_SURE_DESPITE_WORDS if adds_words else SURE)


def relate(
    annotation: Annotation,
    matcher: Matcher,
    model: Relations,
    options: Options,
    background: Sequence[Ontology],
) -> Annotation:
    """Each such term is placed by its own names alone, and its likeliest row is its answer."""
    annotation = replace(annotation, has_relations=True)
    terms, vocabulary = annotation.terms, annotation.vocabulary
    doubtful = {iri: as_close(row) for iri, row in annotation.best.items() if _is_doubtful(row)}
    kept = {iri: row for iri, row in annotation.best.items() if iri not in doubtful}
    named = zip(terms.iris, terms.names, strict=True)
    source = as_ontology((iri, names) for iri, names in named if iri not in kept)
    if not (len(source) and options.matching_classes):
        return annotation
    # In a sheet, to reject an entity is to ask for another, whatever the relation.
    refused = [replace(r, relation=each) for r in annotation if r.rejected for each in "<>~"]
    constraints = replace(
        Constraints.from_alignment(
            replace(annotation, correspondences=refused), source, vocabulary.ontology, options
        ),
        found_scopes=Scopes(None, target_scope(vocabulary.ontology, options)),
    )
    target = vocabulary.index.vocabulary
    encoded, _, _ = without_names(encode(source, matcher), target, options.ignore_names)
    with stage("rank"):
        lexicons = matcher.background.lexicons(options.background, background)
        placed = open_terms(constraints, NOTHING_MATCHED)
        setting = Setting(encoded, target, placed, matcher, lexicons)
        assert annotation.threshold is not None
        found = with_relations(
            list(doubtful.values()), setting, model, constraints, annotation.threshold
        )
    # A list's terms have no kind.
    rows: list[Correspondence] = [replace(row, kind=None) for row in found.chosen]
    others = [row for row in annotation if row.known or row.entity1 not in doubtful]
    return replace(
        annotation,
        correspondences=in_order(terms, [*rows, *others]),
        best={row.entity1: row for row in reversed(rows)} | kept,
    )
