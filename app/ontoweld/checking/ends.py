"""Checks of each end of a row against its ontology: is it there, live, and rightly labelled?"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.records import NO_ENTITY, is_aside
from ontoweld.alignment.verdicts import means_same
from ontoweld.checking.report import Finding
from ontoweld.checking.subject import End, Subject
from ontoweld.checking.terms import Terms, quoted
from ontoweld.evolution.successors import Successor, sole_successor, successors_of
from ontoweld.evolution.wording import listed
from ontoweld.ontology.identifiers import local_name
from ontoweld.ontology.model import Scope
from ontoweld.ontology.vocabulary import XREF
from ontoweld.progress import checked


def check_ends(subject: Subject) -> Iterator[Finding]:
    """Unknown, obsolete and merged ends, and one finding for each vocabulary that neither has."""
    lost = _LostEnds(subject)
    outside: dict[tuple[Terms, str], list[tuple[Correspondence, End]]] = defaultdict(list)
    for row, written in checked(zip(subject.rows, subject.rows_as_written, strict=True)):
        ends = subject.ends(row)
        for end, other in (ends, ends[::-1]):
            if end.is_live or end.iri in NO_ENTITY or end.iri in end.terms.ontology.non_entities:
                continue
            if end.terms.ontology.knows(end.iri):
                yield lost.retired(row, end, other, is_subject=end.iri == written.entity1)
            elif end.terms.covers(end.iri) or end.terms.meant_by(end.iri):
                yield lost.unknown(row, end)
            else:
                outside[end.terms, end.vocabulary].append((row, end))
    for (terms, vocabulary), ((row, end), *more) in outside.items():
        problem = (
            f"The {terms.side} has no term that begins with {quoted(vocabulary)}, so such ends "
            f"were not checked: in this row{f' and {len(more):,} more' if more else ' only'}."
        )
        advice = "If the prefix is mistaken, correct it; if not, check with that vocabulary too."
        yield subject.finding("other_vocabulary", row, problem, advice, end=end)


def check_ontologies(subject: Subject) -> Iterator[Finding]:
    """An alignment of other ontologies must not pass for want of anything to check."""
    source, target = subject.sides
    rows = subject.alignment.correspondences
    if rows and not any(source.covers(r.entity1) and target.covers(r.entity2) for r in rows):
        problem = (
            "No row joins a term of the source with one of the target, whose terms begin like "
            f"{quoted(source.main_namespace)} and {quoted(target.main_namespace)}."
        )
        advice = "Give the two ontologies that the alignment is between, or correct its prefixes."
        yield subject.finding("unrelated", rows[0], problem, advice, error=True)


class _LostEnds:
    """The findings for ends that are not live entities."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._successors = subject, cache(successors_of)

    def unknown(self, row: Correspondence, end: End) -> Finding:
        """It is an error only if the ontology would have to hold the term."""
        terms, certain = end.terms, True
        problem = f"The {terms.side} has no {end.name}."
        advice = "Correct the identifier or, if the term was deleted, remove the row."
        if meant := terms.meant_by(end.iri):
            advice = f"Did you mean {terms.name(meant)}?"
            if terms.short(meant) != meant:
                advice += f" Its IRI is {quoted(meant)}, and the row's is {quoted(end.iri)}."
        elif terms.ontology.gap:
            problem += (
                " But it was not read whole, as a warning says, so the term may be in the rest."
            )
            advice, certain = "Check against the whole release, with its imports followed.", False
        elif terms.borrows(end.iri):
            problem += " But it holds only some terms of that vocabulary, which is not its own."
            advice, certain = "Check the row against that vocabulary itself.", False
        elif end.label and (namesake := terms.labelled(end.label)):
            advice = f"See whether {terms.short(namesake)}, which has this label, is the same term."
        error = certain and _claims_a_link(row)
        return self._subject.finding("unknown", row, problem, advice, error=error, end=end)

    def retired(self, row: Correspondence, end: End, other: End, *, is_subject: bool) -> Finding:
        """For an end that is deprecated, or was merged into another entity."""
        terms = end.terms
        successors = self._successors(end.iri, terms.ontology)
        kind = "merged" if end.iri in terms.ontology.merged else "obsolete"
        state = "was merged away" if kind == "merged" else "is obsolete"
        problem = f"{end.name} {state} in the {terms.side}. {_offer(successors, terms)}"
        error, advice = _claims_a_link(row), self._advice(row, end, other, successors)
        # Ontologies keep their retired terms' cross-references on purpose, and links between two.
        is_own_reference = is_subject and row.predicate == XREF
        if error and self._is_record(end) and (is_own_reference or self._is_record(other)):
            why = (
                "It is the term's own cross-reference"
                if is_own_reference
                else "Both ends are obsolete"
            )
            error, advice = False, f"{why}, so the row may stay as a record. If not, remove it."
        return self._subject.finding(
            kind, row, problem, advice, error=error, end=end, successors=successors
        )

    def _is_record(self, end: End) -> bool:
        """Whether it is deprecated, and no live entity has taken its place."""
        ontology = end.terms.ontology
        deprecated = end.iri in ontology.index and not end.is_live
        return deprecated and not sole_successor(self._successors(end.iri, ontology))

    def _advice(
        self, row: Correspondence, end: End, other: End, successors: Sequence[Successor]
    ) -> str:
        sole = sole_successor(successors)
        if not _claims_a_link(row):
            return "Remove the row" + (", or restate it for a successor." if successors else ".")
        if sole is None:
            if any(each.status != "deprecated" for each in successors):
                return "Map to the successor that fits, or remove the row."
            return "Map to another term, or remove the row."
        short, place = end.terms.short(sole.entity), self._subject.place
        rows = self._rows_by_end.get((end.terms.side, sole.entity, row.relation), {})
        if same := rows.get(other.iri):
            verb = "rejects" if same.rejected else "already has"
            return f"Remove the row: {place(same)} {verb} this mapping for {short}."
        if means_same(row):
            for partner, rival in rows.items():
                if not rival.rejected and other.terms.vocabulary(partner) == other.vocabulary:
                    return (
                        f"Decide between this row and {place(rival)}, "
                        f"where {short} has another partner."
                    )
        caveat = ", unless a term to consider fits better" if successors[1:] else ""
        return f"Replace it with {short}{caveat}."

    @cached_property
    def _rows_by_end(self) -> dict[tuple[str, str, str], dict[str, Correspondence]]:
        """For a side, an IRI there and a relation: a row for each partner."""
        found: dict[tuple[str, str, str], dict[str, Correspondence]] = defaultdict(dict)
        for row in checked(self._subject.alignment):
            found["source", row.entity1, row.relation].setdefault(row.entity2, row)
            found["target", row.entity2, row.relation].setdefault(row.entity1, row)
        return found


def _claims_a_link(row: Correspondence) -> bool:
    """A rejection, or a note that a term has no partner, misleads nobody once the term is gone."""
    return not row.rejected and not (is_aside(row) and row.entity1 and row.entity2)


def _offer(successors: Sequence[Successor], terms: Terms) -> str:
    """What the ontology offers in place of a term, in sentences."""
    notes = {"live": "", "deprecated": " (obsolete too)", "outside": " (not in this ontology)"}
    firm: list[str] = []
    tentative: list[str] = []
    for each in successors:
        names = tentative if each.how == "consider" else firm
        names.append(terms.name(each.entity) + notes[each.status])
    sentences = []
    if firm:
        sentences.append(f"Its {'successors are' if firm[1:] else 'successor is'} {listed(firm)}.")
    if tentative:
        sentences.append(f"The release says to consider {listed(tentative)}.")
    return " ".join(sentences) or "It has no successor."


def check_labels(subject: Subject) -> Iterator[Finding]:
    """Labels that the ontology does not give, in any language. Case and spacing don't count."""
    for row in checked(subject.rows):
        if row.label1 or row.label2:
            for end in subject.ends(row):
                if stale := _stale(end):
                    yield subject.finding("stale_label", row, *stale, end=end)


def _stale(end: End) -> tuple[str, str] | None:
    """The problem with an end's label, if it has one, and the advice."""
    ontology, entity = end.terms.ontology, end.terms.live(end.iri)
    if entity is None or not end.label or end.label == ontology.labels[entity]:
        return None
    labels, names = (
        {_plain(text) for text, _ in end.terms.names(entity, loosest)}
        for loosest in (Scope.LABEL, max(Scope))
    )
    if not labels or _plain(end.label) in (*labels, _plain(local_name(end.iri))):
        return None
    problem = f"The row has the label {quoted(end.label)} for {end.name}"
    if _plain(end.label) in names:
        return f"{problem}, of which that is only a synonym.", "Update the label."
    if namesake := end.terms.labelled(end.label):
        advice = f"It is the label of {end.terms.short(namesake)}: correct it, or the identifier."
        return f"{problem}.", advice
    return f"{problem}.", "Update the label, if this is still the term that you mean."


def _plain(label: str) -> str:
    """Without what typing adds: case, spacing, a full stop, or another encoding of a letter."""
    text = unicodedata.normalize("NFKC", label).replace("_", " ")
    return " ".join(text.split()).casefold().removesuffix(".")
