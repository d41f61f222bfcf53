"""Annotating from end to end: the decisions so far, a ranking for the other terms, the answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ontoweld import progress
from ontoweld.alignment import Correspondence, Result
from ontoweld.alignment.model import Evidence, Explanation
from ontoweld.annotation.ranking import Ranking
from ontoweld.annotation.sheets import decisions
from ontoweld.annotation.sheets.result import Annotation
from ontoweld.annotation.sheets.terms import Terms
from ontoweld.annotation.sheets.vocabulary import Vocabulary
from ontoweld.inference.threads import ahead
from ontoweld.matching.decide.clashes import with_clash
from ontoweld.matching.decide.lookup import Lookup
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Ontology
from ontoweld.ontology.syntaxes.detect import TABLE
from ontoweld.options import Options

_QUERIES_AT_ONCE = 1024  # under a second of work between two reports of progress
_NO_TERMS = Builder().build()  # Building even this would be a good part of one term's time.

Rank = Callable[[Sequence[Sequence[str]], Options, list[tuple[int, int]]], Ranking]
"""`ranking.rank` for one vocabulary: from terms' names, the options and the rejected pairs."""
Ranked = list[tuple[int, float, str, str]]
"""A term's entities, best first: each with its confidence, matching name and difference."""


def annotate(
    terms: Terms, given: Result, vocabulary: Vocabulary, rank: Rank, options: Options
) -> Annotation:
    """Each term's best entity. `given` is the input alignment; `options` must name a threshold."""
    with progress.stage("read"):
        earlier = decisions.in_sheet(terms, vocabulary, "source")
        known = decisions.fitted(given, earlier.rows, terms, vocabulary)
        lookup = lookup_of(known, vocabulary, options)
    rankings = ranked(terms, lookup, rank, options)
    return annotation(terms, earlier, known, lookup, rankings, vocabulary, options)


def lookup_of(known: Result, vocabulary: Vocabulary, options: Options) -> Lookup:
    """What these decisions fix. They must be `fitted` to the terms and the vocabulary."""
    subjects = {row.entity1: [row.label1] for row in (*known, *known.asides)}
    decided = as_ontology(subjects.items()) if subjects else _NO_TERMS
    return Lookup(known, decided, vocabulary.ontology, options)


def annotation(
    terms: Terms,
    earlier: decisions.Earlier,
    known: Result,
    lookup: Lookup,
    rankings: Iterable[tuple[int, Ranked]],
    vocabulary: Vocabulary,
    options: Options,
) -> Annotation:
    """The `known` decisions, with an answer or a clash from its entities for each ranked term."""
    new, candidates = dict[str, Correspondence](), list[Correspondence]()
    clashes: dict[tuple[str, str], str] = {}
    with progress.stage("rank"):
        for term, own in rankings:
            rows = _correspondences(terms.iris[term], terms.names[term][0], own, vocabulary)
            if lookup.is_contestable(terms.iris[term]):
                clashes |= lookup.clash(rows)
                continue
            answer, others = lookup.choose(rows)
            if answer:
                new[answer.entity1] = answer
            candidates += others
    decided = [with_clash(row, clashes) for row in lookup.known]
    warnings = [*earlier.warnings, *(f"inputAlignment: {text}" for text in known.warnings)]
    if conflicts := sum(row.conflict is not None for row in decided):
        warnings.append(f"earlier decisions in conflict: {conflicts}; each says how")
    return Annotation(
        in_order(terms, [*new.values(), *decided]),
        prefixes=vocabulary.prefixes | terms.prefixes | dict(known.prefixes),
        metadata={key: value for key, value in known.metadata.items() if key != "subject_type"},
        columns=known.columns,
        asides=known.asides,
        source=terms.summary,
        target=vocabulary.ontology.summary,
        warnings=warnings,
        candidates=candidates,
        threshold=options.threshold,
        ontologies=_described(terms, vocabulary) if options.details else None,
        terms=terms,
        vocabulary=vocabulary,
        earlier=earlier,
        has_prefixes=bool(options.target_prefixes),
        best={iri: with_clash(row, clashes) for iri, row in lookup.answers.items()} | new,
    )


def ranked(
    terms: Terms, lookup: Lookup, rank: Rank, options: Options
) -> Iterator[tuple[int, Ranked]]:
    """Each open or contestable term with its entities. Equal terms are ranked once."""
    alike: dict[tuple[tuple[str, ...], frozenset[int]], list[int]] = {}
    for term, iri in enumerate(progress.checked(terms.iris)):
        if not lookup.is_settled(iri) or lookup.is_contestable(iri):
            alike.setdefault((tuple(terms.names[term]), lookup.rejected(iri)), []).append(term)
    queries = list(alike)
    # The runner-up is part of an answer's explanation, even if no candidates are asked for.
    options = options.model_copy(update={"top_k": max(options.top_k, 1)})
    starts = range(0, len(queries), _QUERIES_AT_ONCE)

    def rank_from(start: int) -> Ranking:
        piece = queries[start : start + _QUERIES_AT_ONCE]
        rejected = [(at, entity) for at, (_, refused) in enumerate(piece) for entity in refused]
        return rank([names for names, _ in piece], options, rejected)

    for start, found in zip(starts, ahead(rank_from, starts), strict=True):
        piece = queries[start : start + _QUERIES_AT_ONCE]
        columns = found.entity.tolist(), found.confidence.tolist(), found.name, found.difference
        by_query: list[Ranked] = [[] for _ in piece]
        for at, row in zip(found.term.tolist(), zip(*columns, strict=True), strict=True):
            by_query[at].append(row)
        for query, own in zip(piece, by_query, strict=True):
            yield from ((term, own) for term in alike[query])
        progress.advance((start + len(piece)) / len(queries))


def _correspondences(
    iri: str, text: str, ranked: Ranked, vocabulary: Vocabulary
) -> list[Correspondence]:
    """A term's rows, best first. The first names the second as its runner-up."""
    iris, labels, folded = vocabulary.ontology.iris, vocabulary.ontology.labels, text.casefold()
    rows: list[Correspondence] = []
    for entity, confidence, name, difference in ranked:
        evidence: Evidence = "similar"
        if name.casefold() == folded:
            evidence = (
                "identical" if name == vocabulary.index.ontology.labels[entity] else "synonym"
            )
        if rows or len(ranked) == 1:
            why = Explanation(evidence, text, name, None, None, None, difference)
        else:
            rival = iris[ranked[1][0]], labels[ranked[1][0]], round(ranked[1][1], 3)
            why = Explanation(evidence, text, name, *rival, difference)
        rows.append(
            Correspondence(
                iri,
                iris[entity],
                confidence=round(confidence, 3),
                label1=text,
                label2=labels[entity],
                explanation=why,
            )
        )
    return rows


def in_order(terms: Terms, rows: list[Correspondence]) -> list[Correspondence]:
    places = {iri: term for term, iri in enumerate(terms.iris)}
    return sorted(rows, key=lambda row: (places[row.entity1], row.rejected))


def as_ontology(terms: Iterable[tuple[str, Sequence[str]]]) -> Ontology:
    """Terms, each an IRI and its names, as a table of terms, which has no kinds of entity."""
    builder = Builder()
    for iri, (label, *synonyms) in progress.checked(terms):
        builder.entity(iri, label, synonyms=synonyms)
    return replace(builder.build(), syntax=TABLE)


def _described(terms: Terms, vocabulary: Vocabulary) -> tuple[Ontology, Ontology]:
    return as_ontology(zip(terms.iris, terms.names, strict=True)), vocabulary.ontology
