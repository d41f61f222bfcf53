"""What RDF predicates mean as relations of an alignment, and the reverse."""

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.ontology.model import Kind

OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SEMAPV = "https://w3id.org/semapv/vocab/"
SSSOM = "https://w3id.org/sssom/"
OBO = "http://purl.obolibrary.org/obo/"
OWN = "urn:ontoweld:alignment#"

BUILT_IN_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
    "semapv": SEMAPV,
    "sssom": SSSOM,
    "linkml": "https://w3id.org/linkml/",
}

MAPPING_PREDICATES = {
    f"{SKOS}exactMatch": "=",
    f"{OWL}equivalentClass": "=",
    f"{OWL}equivalentProperty": "=",
    f"{OWL}sameAs": "=",
    f"{SKOS}broadMatch": "<",
    f"{RDFS}subClassOf": "<",
    f"{RDFS}subPropertyOf": "<",
    f"{SKOS}narrowMatch": ">",
    f"{SSSOM}superClassOf": ">",
    f"{SKOS}mappingRelation": "?",
    f"{SKOS}closeMatch": "~",
    f"{SKOS}relatedMatch": "~",
    "http://www.geneontology.org/formats/oboInOwl#hasDbXref": "~",
}
SKOS_PREDICATES = {
    "=": f"{SKOS}exactMatch",
    "<": f"{SKOS}broadMatch",
    ">": f"{SKOS}narrowMatch",
    "?": f"{SKOS}mappingRelation",
    "~": f"{SKOS}relatedMatch",
}

_BY_LOWER_CASE = {iri.lower(): relation for iri, relation in MAPPING_PREDICATES.items()}
_PROPERTY = (f"{OWL}equivalentProperty", f"{RDFS}subPropertyOf")
_OWL_PREDICATES = {
    Kind.CLASS: (f"{OWL}equivalentClass", f"{RDFS}subClassOf"),
    Kind.OBJECT_PROPERTY: _PROPERTY,
    Kind.DATA_PROPERTY: _PROPERTY,
    Kind.RDF_PROPERTY: _PROPERTY,
    Kind.INDIVIDUAL: (f"{OWL}sameAs", None),
}


def relation_of(predicate: str) -> str:
    """A predicate that we don't know is a loose link, never an equivalence.

    >>> relation_of(SKOS + "exactmatch"), relation_of(SEMAPV + "crossSpeciesExactMatch")
    ('=', '~')
    """
    return _BY_LOWER_CASE.get(predicate.lower(), "~")


def triple_of(row: Correspondence, alignment: Alignment) -> tuple[str, str, str]:
    """The statement that a correspondence makes: in OWL, or in SKOS for concepts."""
    if row.predicate:
        return row.entity1, row.predicate, row.entity2
    # A class may be matched with a concept, and OWL would turn that concept into a class.
    thesaurus = alignment.target is not None and "concept" in alignment.target.counts
    if row.kind in _OWL_PREDICATES and not (thesaurus and row.kind == Kind.CLASS):
        same, narrower = _OWL_PREDICATES[row.kind]
        if row.relation == "=":
            return row.entity1, same, row.entity2
        if narrower and row.relation == "<":
            return row.entity1, narrower, row.entity2
        if narrower and row.relation == ">":
            return row.entity2, narrower, row.entity1
    return row.entity1, SKOS_PREDICATES[row.relation], row.entity2
