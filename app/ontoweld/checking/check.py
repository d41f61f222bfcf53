"""From an alignment and its two ontologies to a report."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ontoweld.alignment.model import Alignment
from ontoweld.checking.coherence import check_coherence
from ontoweld.checking.ends import check_ends, check_labels, check_ontologies
from ontoweld.checking.names import check_names
from ontoweld.checking.report import TITLES, CheckReport
from ontoweld.checking.rows import (
    check_duplicates,
    check_exact_matches,
    check_pairs,
    check_predicates,
    check_unmatched,
)
from ontoweld.checking.subject import Subject
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import stage

if TYPE_CHECKING:
    from ontoweld.matching import Matcher


def check(
    source: Ontology,
    target: Ontology,
    alignment: Alignment,
    options: Options,
    matcher: "Callable[[], Matcher]",
) -> CheckReport:
    """`matcher` loads the models, which only some exact matches need."""
    with stage("check"):
        subject = Subject(alignment, source, target, options)
        findings = [
            *check_ontologies(subject),
            *check_ends(subject),
            *check_labels(subject),
            *check_predicates(subject),
            *check_duplicates(subject),
            *check_pairs(subject),
            *check_exact_matches(subject),
            *check_unmatched(subject),
            *check_coherence(subject),
            *check_names(subject, matcher),
        ]
    order = {kind: place for place, kind in enumerate(TITLES)}
    findings.sort(key=lambda each: (each.severity != "error", order[each.kind], each.row.line or 0))
    warnings = [*subject.alignment.warnings, *["the alignment has no rows"] * (not subject.rows)]
    return CheckReport(findings, len(subject.rows), source.summary, target.summary, warnings)
