"""Reviewing a list: each distinct term with its candidates, and the sheet under the decisions.

The candidates are ranked once, as if nothing were decided. So a term's answer follows from them and
from its own decisions alone, and a decision that came with the sheet can be taken back.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from ontoweld import progress
from ontoweld.alignment import Correspondence, Result
from ontoweld.alignment.records import NO_TERM_FOUND, is_aside, is_literal
from ontoweld.alignment.verdicts import is_suggestion, reviewed, statement
from ontoweld.annotation.sheets import decisions, pipeline
from ontoweld.annotation.sheets.pipeline import Rank, Ranked
from ontoweld.annotation.sheets.result import Annotation
from ontoweld.annotation.sheets.terms import Terms
from ontoweld.annotation.sheets.vocabulary import Vocabulary
from ontoweld.errors import InputError
from ontoweld.options import Options


class Candidate(BaseModel):
    entity: str
    confidence: float = Field(ge=0, le=1)
    name: str
    """The entity's name that matched."""
    difference: str


class Decision(BaseModel):
    """An entity that is accepted or rejected for a term; `sssom:NoTermFound` if nothing fits."""

    entity: str = Field(min_length=1)
    relation: str = Field("=", pattern="^[=<>~?]$")
    rejected: bool = False
    conflict: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)
    """Only a decision that came from a file has this and the rest, and keeps them."""
    predicate: str | None = None
    metadata: dict[str, str] = {}


class Item(BaseModel):
    """What a curator decides once: the terms with one `Vocabulary.term_key`, whatever their ids."""

    id: str
    """The same in every list with this term."""
    names: list[str] = Field(min_length=1)
    terms: list[str]
    """Their IRIs."""
    rows: list[int]
    """Where the sheet has them, from 1."""
    candidates: list[Candidate]
    decisions: list[Decision]


class TermReview(BaseModel):
    threshold: float = Field(ge=0, le=1)
    """From this confidence up, an undecided term's best unrejected candidate is its answer."""
    items: list[Item]


def suggest(
    terms: Terms, given: Result, vocabulary: Vocabulary, rank: Rank, options: Options
) -> tuple[TermReview, Sequence[str]]:
    """The review and its warnings. Its decisions are those in the sheet and in `given`.

    The undecided rows of an earlier export are no decisions.
    """
    assert options.threshold is not None
    with progress.stage("read"):
        earlier = decisions.in_sheet(terms, vocabulary, "source")
        given = replace(
            given,
            correspondences=[row for row in given if not is_suggestion(row)],
            asides=[row for row in given.asides if not is_suggestion(row)],
        )
        known = decisions.fitted(given, earlier.rows, terms, vocabulary)
        decided: dict[str, list[Decision]] = defaultdict(list)
        for row in (*pipeline.lookup_of(known, vocabulary, options).known, *known.asides):
            decided[row.entity1].append(_decision(row))
        groups = _identical(terms, vocabulary, decided)
        rows: dict[int, list[int]] = defaultdict(list)
        for place, term in terms.of_row.items():
            rows[term].append(place + 1)
    with progress.stage("rank"):
        undecided = pipeline.lookup_of(Result([]), vocabulary, options)
        ranked = dict(pipeline.ranked(terms, undecided, rank, options))
    iris = vocabulary.ontology.iris
    items = [
        Item(
            id=id,
            names=list(terms.names[group[0]]),
            terms=[terms.iris[term] for term in group],
            rows=sorted(place for term in group for place in rows[term]),
            candidates=[
                Candidate(
                    entity=iris[entity],
                    confidence=round(confidence, 3),
                    name=name,
                    difference=difference,
                )
                for entity, confidence, name, difference in ranked[group[0]]
            ],
            decisions=decided[terms.iris[group[0]]],
        )
        for id, group in progress.checked(groups.items())
    ]
    warnings = [*earlier.warnings, *(f"inputAlignment: {text}" for text in known.warnings)]
    return TermReview(threshold=options.threshold, items=items), warnings


def answer(
    terms: Terms, review: TermReview, vocabulary: Vocabulary, options: Options
) -> Annotation:
    """The terms' annotation under the review's decisions, in place of any that the sheet holds.

    Raises InputError if the review is of other terms, or of another vocabulary.
    """
    options = options.model_copy(update={"threshold": review.threshold})
    items = _item_of_each(terms, review)
    rows = [
        _row(iri, names[0], decision)
        for iri, names, item in zip(progress.checked(terms.iris), terms.names, items, strict=True)
        for decision in item.decisions
    ]
    known = Result([row for row in rows if not is_aside(row)], asides=list(filter(is_aside, rows)))
    open_ = (
        (term, _unrejected(item, vocabulary))
        for term, item in enumerate(progress.checked(items))
        if all(decision.rejected for decision in item.decisions)
    )
    earlier = decisions.in_sheet(terms, vocabulary, "source")
    earlier = replace(earlier, by_row=dict(_accepted_by_row(terms, known, earlier)), warnings=())
    lookup = pipeline.lookup_of(known, vocabulary, options)
    found = pipeline.annotation(terms, earlier, known, lookup, open_, vocabulary, options)
    return replace(found, is_review=True)


def _decision(row: Correspondence) -> Decision:
    return Decision(
        entity=NO_TERM_FOUND if is_aside(row) else row.entity2,
        relation=row.relation,
        rejected=row.rejected,
        conflict=row.conflict,
        confidence=row.confidence,
        predicate=row.predicate,
        metadata=dict(row.metadata),
    )


def _row(iri: str, text: str, decision: Decision) -> Correspondence:
    row = Correspondence(iri, decision.entity, decision.relation, label1=text, rated=False)
    row = replace(reviewed(row, rejected=decision.rejected), rated=True)
    if decision.confidence is None:
        return row
    return replace(
        row,
        confidence=decision.confidence,
        predicate=decision.predicate,
        metadata=decision.metadata,
    )


def _identical(
    terms: Terms, vocabulary: Vocabulary, decided: Mapping[str, Sequence[Decision]]
) -> dict[str, list[int]]:
    """The terms of each item, by its id. Those that were decided differently stay apart."""
    alike: dict[str, dict[frozenset[object], list[int]]] = defaultdict(dict)
    for term, (iri, names) in enumerate(
        zip(progress.checked(terms.iris), terms.names, strict=True)
    ):
        # Synonyms can tell two ids apart, but a decision on a bare text holds whatever they are.
        text = "\t".join(map(vocabulary.term_key, names[:1] if is_literal(iri) else names))
        said = frozenset((d.entity, d.relation, d.rejected) for d in decided.get(iri, ()))
        alike[text].setdefault(said, []).append(term)
    return {
        text if len(groups) == 1 else f"{text}\n{terms.iris[group[0]]}": group
        for text, groups in alike.items()
        for group in groups.values()
    }


def _item_of_each(terms: Terms, review: TermReview) -> list[Item]:
    items = {iri: item for item in progress.checked(review.items) for iri in item.terms}
    for iri, names in zip(progress.checked(terms.iris), terms.names, strict=True):
        if iri not in items or items[iri].names[0].casefold() != names[0].casefold():
            cause = f"it has changed since the review began, which lacks {names[0]!r:.60}"
            raise InputError(f"{cause}; annotate it again", "source")
    return [items[iri] for iri in terms.iris]


def _unrejected(item: Item, vocabulary: Vocabulary) -> Ranked:
    index = vocabulary.ontology.index
    rejected = {decision.entity for decision in item.decisions if decision.relation == "="}
    left = [candidate for candidate in item.candidates if candidate.entity not in rejected]
    if lost := next((each.entity for each in left if each.entity not in index), None):
        cause = f"it has changed since the review began, and lacks {lost:.200}"
        raise InputError(f"{cause}; annotate the terms again", "target")
    return [(index[each.entity], each.confidence, each.name, each.difference) for each in left]


def _accepted_by_row(
    terms: Terms, known: Result, earlier: decisions.Earlier
) -> Iterator[tuple[int, list[Correspondence]]]:
    """What each row shows: all that is accepted for its term, of the closest relation.

    Rows of one term that came with different answers keep them, until the term is decided anew.
    """
    accepted: dict[str, list[Correspondence]] = defaultdict(list)
    typed: dict[str, list[Correspondence]] = defaultdict(list)
    for rows, by_term in (((*known, *known.asides), accepted), (earlier.rows, typed)):
        for row in rows:
            by_term[row.entity1] += [] if row.rejected else [row]
    as_typed = {
        iri
        for iri, rows in typed.items()
        if set(map(statement, rows)) == set(map(statement, accepted[iri]))
    }
    for place, term in progress.checked(terms.of_row.items()):
        iri = terms.iris[term]
        own = [row for row in earlier.by_row.get(place, ()) if not row.rejected]
        if own and iri in as_typed:
            yield place, own
        elif found := accepted[iri]:
            relation = min(found, key=lambda row: (is_aside(row), row.relation != "=")).relation
            yield place, [row for row in found if row.relation == relation]
