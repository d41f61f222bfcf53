"""IRIs, their parts, and OBO identifiers."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import urljoin

OBO = "http://purl.obolibrary.org/obo/"
OIO = "http://www.geneontology.org/formats/oboInOwl#"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
XSD = "http://www.w3.org/2001/XMLSchema#"

NO_BASE = "x-no-base:/"
"""The base of a document that has none. It is taken off again, leaving IRIs as written."""

STANDARD_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "xsd": XSD,
    "skos": SKOS,
    "oboInOwl": OIO,
    "obo": OBO,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
}

_OBO_NAMESPACE = re.compile(re.escape(OBO) + "[A-Za-z][A-Za-z0-9]*_")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def expand(identifier: str, idspaces: Mapping[str, str], unprefixed: str = NO_BASE) -> str:
    """The IRI of an OBO identifier.

    >>> expand("HP:0000118", {})
    'http://purl.obolibrary.org/obo/HP_0000118'
    """
    prefix, colon, local = identifier.partition(":")
    if not colon:
        return unprefixed + identifier
    if local.startswith("//") or prefix in ("urn", "file", "mailto", "tag"):
        return identifier
    return (idspaces.get(prefix) or STANDARD_PREFIXES.get(prefix) or f"{OBO}{prefix}_") + local


def obo_prefixes(identifiers: Iterable[str], idspaces: Mapping[str, str]) -> dict[str, str]:
    """The prefixes under which these identifiers' IRIs are written as they came."""
    used = {name.partition(":")[0] for name in identifiers if ":" in name and "://" not in name}
    found = {prefix: expand(prefix + ":", idspaces) for prefix in sorted(used.union(idspaces))}
    return {prefix: iri for prefix, iri in found.items() if iri != prefix + ":"}


def resolve(reference: str, base: str) -> str:
    """An absolute IRI unchanged, and a relative one against the base."""
    if reference.startswith("http://") or _SCHEME.match(reference):
        return reference
    base = base.partition("#")[0]
    if not reference or reference.startswith("#") or base == NO_BASE:
        return base + reference
    try:
        joined = urljoin(base, reference)
    except ValueError:
        joined = reference
    return joined if _SCHEME.match(joined) else base + reference


def local_name(iri: str) -> str:
    """What follows the last `#` or `/`, or failing those the last colon.

    >>> local_name("http://example.org/onto#Heart"), local_name("urn:onto:Heart")
    ('Heart', 'Heart')
    """
    iri = iri.rstrip("/#")
    for separator in "#/:":
        if separator in iri:
            return iri.rpartition(separator)[2]
    return iri


def namespace(iri: str) -> str:
    """The part that an ontology's own IRIs share. In OBO it includes the ID space."""
    if match := _OBO_NAMESPACE.match(iri):
        return match[0]
    return iri.rstrip("/#").removesuffix(local_name(iri))


def words(name: str) -> str:
    """The words of a property or column name, whatever its case and separators.

    >>> words("hasExactSynonym"), words("FULL_SYN")
    ('has exact synonym', 'full syn')
    """
    return " ".join(_WORD.findall(name)).lower()
