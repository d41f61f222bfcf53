"""Telling a misspelt predicate from one that is merely unknown here. SSSOM allows any."""

from collections.abc import Mapping
from functools import lru_cache

from ontoweld.alignment.predicates import BUILT_IN_PREFIXES, INVERSES, MAPPING_PREDICATES
from ontoweld.ontology.identifiers import OIO, OWL, RDF, RDFS, SKOS

_PREFIXES = {space: prefix for prefix, space in BUILT_IN_PREFIXES.items()} | {OIO: "oboInOwl"}
_KNOWN = {
    iri: f"{prefix}:{iri.removeprefix(space)}"
    for iri in sorted({*MAPPING_PREDICATES, *INVERSES.values()})
    for space, prefix in _PREFIXES.items()
    if iri.startswith(space)
}
"""The CURIE of each mapping predicate."""
_BY_IRI_OR_CURIE = _KNOWN | {curie: curie for curie in _KNOWN.values()}
_BY_NAME = {curie.partition(":")[2]: curie for curie in _KNOWN.values()}
_MOST_SLIPS = 2  # with three, subClassOf would be a slip for superClassOf
_REMEMBERED = 1024  # a file has a few predicates, and each is asked about for every row


@lru_cache(_REMEMBERED)
def is_undefined(predicate: str) -> bool:
    """Whether this IRI is in a vocabulary of the W3C that has no such term.

    >>> is_undefined(SKOS + "exact"), is_undefined(SKOS + "broader"), is_undefined("urn:exact")
    (True, False, False)
    """
    if predicate in _KNOWN or not predicate.startswith((SKOS, OWL, RDFS, RDF)):
        return False
    from rdflib import namespace

    closed = namespace.SKOS, namespace.OWL, namespace.RDFS, namespace.RDF
    return not any(predicate in map(str, dir(vocabulary)) for vocabulary in closed)


@lru_cache(_REMEMBERED)
def meant_by(written: str) -> str | None:
    """The CURIE of the mapping predicate that this IRI, CURIE or bare word is a slip for, if any.

    >>> meant_by(SKOS + "exactMach"), meant_by(OWL + "exactMatch"), meant_by("skso:broadMatch")
    ('skos:exactMatch', 'skos:exactMatch', 'skos:broadMatch')
    >>> meant_by(SKOS + "exactMatch"), meant_by("https://schema.org/sameAs"), meant_by("PartOf")
    (None, None, None)
    """
    if written in _BY_IRI_OR_CURIE:
        return None
    by_name = _nearest(written.rpartition("#")[2], _BY_NAME)
    if by_name and (":" not in written or is_undefined(written)):
        return by_name
    return _nearest(written, _BY_IRI_OR_CURIE)


def _nearest(written: str, spellings: Mapping[str, str]) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extractOne(
        written, list(spellings), scorer=OSA.distance, processor=str.lower, score_cutoff=_MOST_SLIPS
    )
    return spellings[found[0]] if found else None
