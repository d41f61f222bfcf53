"""Checks of what the rows say, on their own and against each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ontoweld.alignment.misspelling import is_undefined, meant_by
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import DIFFERENCES, DISJOINTNESS
from ontoweld.alignment.records import NO_TERM_FOUND
from ontoweld.alignment.verdicts import predicate_of
from ontoweld.checking.report import Finding
from ontoweld.checking.subject import End, Subject
from ontoweld.evolution.wording import listed
from ontoweld.matching.names.normalise import normalise, stem
from ontoweld.ontology.model import Link, Scope
from ontoweld.progress import checked

_EVIDENCE_SLOTS = (
    "mapping_justification", "author_id", "author_label", "creator_id", "creator_label",
    "reviewer_id", "reviewer_label", "mapping_tool", "mapping_source", "mapping_provider",
    "match_string", "subject_match_field", "object_match_field", "curation_rule",
    "subject_source", "object_source", "ext_relation",
)  # fmt: skip
"""SSSOM states a mapping once for each piece of evidence, so rows may differ in just these."""
_LOGICAL = ("=", "<", ">")
_DECIDE = "Decide, and remove one of the two."


def check_predicates(subject: Subject) -> Iterator[Finding]:
    """Predicates that do not exist. One of a vocabulary that is unknown here may well do."""
    for written, row in checked(zip(subject.rows_as_written, subject.rows, strict=True)):
        predicate = predicate_of(written)
        if predicate and ((meant := meant_by(predicate)) or is_undefined(predicate)):
            problem = f"There is no predicate {subject.sides[0].short(predicate):.200}."
            advice = f"Write {meant}." if meant else "Use one that exists, such as skos:exactMatch."
            yield subject.finding("unknown_predicate", row, problem, advice, error=True)


def check_duplicates(subject: Subject) -> Iterator[Finding]:
    """Rows that repeat an earlier one. Stating a mapping from both sides is no repetition."""
    first: dict[Hashable, Correspondence] = {}
    for written, row in checked(zip(subject.rows_as_written, subject.rows, strict=True)):
        ends = written.entity1 or written.label1, written.entity2 or written.label2
        evidence = tuple(map(row.metadata.get, _EVIDENCE_SLOTS))
        key = ends, written.relation, written.predicate, written.rejected, evidence
        if earlier := first.get(key):
            problem = f"It repeats {subject.place(earlier)}."
            yield subject.finding("duplicate", row, problem, "Remove one.", other_rows=[earlier])
        else:
            first[key] = row


def check_pairs(subject: Subject) -> Iterator[Finding]:
    """Rows that say opposite things about one pair."""
    by_pair: dict[Hashable, dict[Hashable, Correspondence]] = defaultdict(dict)
    for row in checked(subject.alignment):
        statement = row.relation, row.predicate, row.rejected
        by_pair[row.entity1, row.entity2].setdefault(statement, row)
    for statements in checked(by_pair.values()):
        if len(statements) > 1:
            rows = list(statements.values())
            yield from _rejections(subject, rows)
            yield from _differences(subject, rows)
            yield from _relations(subject, rows)


def _rejections(subject: Subject, rows: Sequence[Correspondence]) -> Iterator[Finding]:
    """Rejecting one predicate leaves room for another: not an exact match, but a broad one."""
    rejections = {(row.relation, row.predicate): row for row in rows if row.rejected}
    by_relation = {relation: row for (relation, _), row in rejections.items()}
    for row in (row for row in rows if not row.rejected):
        alike = by_relation.get(row.relation)
        # A row without a predicate stands for every predicate of its relation.
        same = rejections.get((row.relation, row.predicate)) or rejections.get((row.relation, None))
        same = same if row.predicate else alike
        if other := same or (alike if row.relation in _LOGICAL else None):
            how = "" if same else ", under another predicate of much the same meaning"
            problem = f"This row accepts what {subject.place(other)} rejects{how}."
            yield subject.finding(
                "accepted_and_rejected", row, problem, _DECIDE, error=bool(same), other_rows=[other]
            )


def _differences(subject: Subject, rows: Sequence[Correspondence]) -> Iterator[Finding]:
    """Different terms can't be equivalent, and of disjoint ones neither is the narrower."""
    accepted = [row for row in rows if not row.rejected]
    for other in (row for row in accepted if row.predicate in DIFFERENCES):
        is_disjoint = other.predicate in DISJOINTNESS
        for row in (row for row in accepted if row.relation in (_LOGICAL if is_disjoint else "=")):
            how = "disjoint" if is_disjoint else "different"
            problem = f"This row matches terms that {subject.place(other)} says are {how}."
            yield subject.finding(
                "accepted_and_rejected", row, problem, _DECIDE, error=True, other_rows=[other]
            )


def _relations(subject: Subject, rows: Sequence[Correspondence]) -> Iterator[Finding]:
    """A looser link, such as a cross-reference, goes with any relation."""
    accepted = {row.relation: row for row in rows if row.relation in _LOGICAL and not row.rejected}
    if len(accepted) > 1:
        *earlier, row = accepted.values()
        words = {"=": "equivalent to", "<": "narrower than", ">": "broader than"}
        one, two = subject.ends(row)
        others = listed([f"{words[o.relation]} it on {subject.place(o)}" for o in earlier])
        problem = f"{one.name} is {words[row.relation]} {two.name} here, but {others}."
        advice = "Keep the relation that holds."
        yield subject.finding("several_relations", row, problem, advice, other_rows=earlier)


def check_exact_matches(subject: Subject) -> Iterator[Finding]:
    """Terms with several exact matches in one vocabulary, which makes those the same thing."""
    if subject.options.many_to_many:
        return
    for side in (0, 1):
        for rows in checked(_matches_by_term(subject, side).values()):
            by_vocabulary = defaultdict(list)
            for row in checked(rows) if len(rows) > 1 else ():
                ends = subject.ends(row)
                # A lost end has a finding of its own, and is often the rival's former identifier.
                if all(end.is_live or not end.terms.covers(end.iri) for end in ends):
                    partner = ends[1 - side]
                    by_vocabulary[partner.vocabulary].append(row)
            for rivals in by_vocabulary.values():
                partners = [subject.ends(row)[1 - side] for row in rivals]
                if len(rivals) > 1 and not _stated_equivalent(partners):
                    yield _several(subject, rivals, side, partners)


def _several(
    subject: Subject, rows: Sequence[Correspondence], side: int, partners: Sequence[End]
) -> Finding:
    *earlier, row = rows
    term = subject.ends(row)[side]
    names = [
        partner.name + (f" (line {each.line})" if each.line else "")
        for partner, each in zip(partners, rows, strict=True)
    ]
    problem = f"{term.name} has {len(rows):,} exact matches: {listed(names)}."
    advice = "Keep one, and make the others broad, narrow or close matches, or remove them."
    # In "1:n", the subject has several objects.
    declared = all(
        r.metadata.get("mapping_cardinality", "").split(":")[side - 1] == "n" for r in rows
    )
    error = term.is_live and all(partner.is_live for partner in partners) and not declared
    if error and _are_namesakes(partners):
        error, problem = False, f"{problem} They share a name, so they may be duplicates."
    return subject.finding(
        "several_exact_matches", row, problem, advice, error=error, end=term, other_rows=earlier
    )


def _are_namesakes(ends: Sequence[End]) -> bool:
    """Whether these live entities all have one name, but for word order and inflection."""
    ontology, names = ends[0].terms.ontology, []
    for end in checked(ends):
        texts = end.terms.names(ontology.index[end.iri], Scope.EXACT)
        names.append({frozenset(map(stem, normalise(text).split())) for text, _ in texts})
    return any(set.intersection(*names))


def _stated_equivalent(ends: Sequence[End]) -> bool:
    """Whether their own ontology says that all are equivalent to one of them."""
    terms = ends[0].terms
    entities = {terms.live(end.iri) for end in ends}
    return any(
        entities <= {entity, *terms.ontology.linked(Link.EQUIVALENT, entity)}
        for entity in entities
        if entity is not None
    )


def check_unmatched(subject: Subject) -> Iterator[Finding]:
    """Terms that have an exact match, though a row says that none was found."""
    asides = [row for row in subject.alignment.asides if row.relation == "=" and not row.rejected]
    for side, searched in enumerate(("object_source", "subject_source")) if asides else ():
        matches = _matches_by_term(subject, side)
        for row in checked(asides):
            term, missing = subject.ends(row)[side], subject.ends(row)[1 - side]
            for match in matches.get(term.iri, ()) if missing.iri == NO_TERM_FOUND else ():
                partner = subject.ends(match)[1 - side]
                # A file of several vocabularies says in which of them nothing was found.
                sources = {each.metadata.get(searched) for each in (row, match)} - {None}
                if partner.is_live and len(sources) < 2:
                    problem = (
                        f"This row says that {term.name} has no match, "
                        f"but {subject.place(match)} matches it with {partner.name}."
                    )
                    advice = "Remove one of the two, unless this one is about another vocabulary."
                    yield subject.finding(
                        "matched_and_unmatched", row, problem, advice, end=term, other_rows=[match]
                    )
                    break


def _matches_by_term(subject: Subject, side: int) -> dict[str, list[Correspondence]]:
    """The exact matches of each IRI of the source (0) or the target (1)."""
    found = defaultdict(list)
    for row in checked(subject.exact_matches):
        found[row.entity2 if side else row.entity1].append(row)
    return found
