"""Fit an alignment that a user gave to the two ontologies that it came with."""

from collections.abc import Iterator
from dataclasses import replace

from ontoweld.alignment import curies
from ontoweld.alignment.model import Alignment, Correspondence, Explanation
from ontoweld.alignment.predicates import INVERSES, SYMBOL
from ontoweld.alignment.result import Result
from ontoweld.ontology.identifiers import expand
from ontoweld.ontology.model import Ontology

INVERSE_OF = "ext_inverse_of"
"""The column that keeps a predicate which has no inverse that we know."""


def orient(alignment: Alignment, source: Ontology, target: Ontology) -> Result:
    """Put the source's entities first, and expand CURIEs that the file left undeclared.

    The result's warnings say what was turned round.
    """
    alignment = Result.of(alignment)
    rows = [resolved(row, source, target) for row in (*alignment, *alignment.asides)]
    forward = [_has(source, row.entity1) + _has(target, row.entity2) for row in rows]
    backward = [_has(target, row.entity1) + _has(source, row.entity2) for row in rows]
    if rows and not any(forward) and not any(backward):
        warning = (
            "the given alignment names no entity of either ontology; "
            f"its first correspondence is between {rows[0].entity1 or rows[0].label1} and "
            f"{rows[0].entity2 or rows[0].label2}"
        )
        return alignment.with_warnings(warning)

    # Ontologies that import each other's terms make single rows ambiguous, so the file's
    # direction decides, except for a row that makes sense only the other way.
    backwards = sum(backward) > sum(forward)
    turn = [
        bool(back or not ahead) if backwards else bool(back and not ahead)
        for ahead, back in zip(forward, backward, strict=True)
    ]
    rows = [reverse(row) if flip else row for row, flip in zip(rows, turn, strict=True)]
    pairs, asides = rows[: len(alignment)], tuple(rows[len(alignment) :])
    oriented = replace(alignment, correspondences=pairs, asides=asides)
    if backwards:
        oriented = replace(
            oriented,
            source=alignment.target,
            target=alignment.source,
            candidates=tuple(map(reverse, alignment.candidates)),
            left_out=tuple(map(reverse, alignment.left_out)),
            coverage={},
            columns=tuple(map(other_side, alignment.columns)),
            metadata={other_side(key): value for key, value in alignment.metadata.items()},
        )
    if original := alignment.original:
        turned = {place for place, flip in enumerate(turn) if flip}
        oriented = replace(oriented, original=replace(original, turned=turned, backwards=backwards))
    if any(turn):
        warning = (
            f"{sum(turn)} of the {len(rows)} given correspondences went from the target to the "
            "source, and were turned round"
        )
        oriented = oriented.with_warnings(warning)
    return oriented.with_warnings(*_unknown_sides(pairs, source, target))


def _has(ontology: Ontology, iri: str) -> bool:
    return iri in ontology.index or iri in ontology.merged


def _unknown_sides(rows: list[Correspondence], source: Ontology, target: Ontology) -> Iterator[str]:
    """A warning for an ontology that no row names, as where one of two prefixes is wrong."""
    for name, ontology, iris in (
        ("source", source, [row.entity1 for row in rows]),
        ("target", target, [row.entity2 for row in rows]),
    ):
        if iris and not any(_has(ontology, iri) for iri in iris):
            yield f"the given alignment names no entity of the {name}; its first there is {iris[0]}"


def reverse(row: Correspondence) -> Correspondence:
    """The same statement, made from the other side."""
    metadata = {other_side(key): value for key, value in row.metadata.items()}
    if cardinality := metadata.get("mapping_cardinality"):
        metadata["mapping_cardinality"] = cardinality[::-1]
    predicate = metadata.pop(INVERSE_OF, None)
    if row.predicate and not predicate:
        predicate = INVERSES.get(row.predicate.lower())
        if predicate is None:
            metadata[INVERSE_OF] = row.predicate
    why, reason = row.explanation, row.reason
    return replace(
        row,
        entity1=row.entity2,
        entity2=row.entity1,
        label1=row.label2,
        label2=row.label1,
        relation={"<": ">", ">": "<"}.get(row.relation, row.relation),
        predicate=predicate,
        explanation=why and _reversed(why),
        metadata=metadata,
        reason=reason and replace(reason, entity1=reason.entity2, entity2=reason.entity1),
    )


def stated_relation(row: Correspondence) -> tuple[str | None, ...]:
    """What a row says of its two ends. It tells apart even relations that are unknown here."""
    return row.relation, row.predicate, row.metadata.get(SYMBOL), row.metadata.get(INVERSE_OF)


def _reversed(why: Explanation) -> Explanation:
    other = {"first": "second", "second": "first"}
    words = " ".join(other.get(word, word) for word in (why.difference or "").split())
    names, fields = (why.name2, why.name1), (why.field2, why.field1)
    return Explanation(why.evidence, *names, None, None, None, words or None, *fields, why.because)


def other_side(column: str) -> str:
    """The name of a slot once subject and object have changed places."""
    side, _, rest = column.partition("_")
    other = {"subject": "object", "object": "subject"}.get(side)
    return f"{other}_{rest}" if other and rest else column


def resolved(row: Correspondence, source: Ontology, target: Ontology) -> Correspondence:
    """The row with IRIs for the CURIEs that the file left undeclared, where they are known."""
    entity1, entity2 = _iri(row.entity1, source, target), _iri(row.entity2, target, source)
    if (entity1, entity2) == (row.entity1, row.entity2):
        return row
    return replace(row, entity1=entity1, entity2=entity2)


def _iri(identifier: str, *ontologies: Ontology) -> str:
    """The entity that a CURIE stands for, by an ontology's own prefixes or OBO's convention."""
    if (
        not identifier
        or "://" in identifier
        or any(identifier in ontology.index for ontology in ontologies)
    ):
        return identifier
    for ontology in ontologies:
        iri = expand(identifier, ontology.prefixes, ontology.prefixes.get("", ""))
        if ontology.knows(iri):
            return iri
    # An entity of another release still belongs under its neighbours' prefix.
    known = (curies.expand(identifier, ontology.prefixes) for ontology in ontologies)
    return next(filter(None, known), identifier)
