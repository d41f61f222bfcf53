"""What the types and annotation properties of the common modelling styles mean."""

from enum import Enum, auto
from functools import lru_cache

from ontoweld.ontology.identifiers import (
    OBO,
    OIO,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SKOSXL,
    XSD,
    local_name,
    words,
)
from ontoweld.ontology.model import Kind, Scope

_DC, _TERMS = "http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/"
_NCIT = ("http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#", OBO + "NCIT_")
_SCHEMA = ("http://schema.org/", "https://schema.org/")
_SHACL, _SWRL = "http://www.w3.org/ns/shacl#", "http://www.w3.org/2003/11/swrl"

BUILT_IN = (OWL, RDF, RDFS, XSD, SKOS, SKOSXL, OIO, _SHACL, _SWRL, "http://www.w3.org/XML/1998/")

TYPE, LABEL, COMMENT = RDF + "type", RDFS + "label", RDFS + "comment"
SUBCLASS, SUBPROPERTY = RDFS + "subClassOf", RDFS + "subPropertyOf"
DEFINITION, REPLACED_BY = OBO + "IAO_0000115", OBO + "IAO_0100001"
DEPRECATED, XREF, ALT_ID = OWL + "deprecated", OIO + "hasDbXref", OIO + "hasAlternativeId"
CONSIDER, VERSION = OIO + "consider", OWL + "versionInfo"
ABBREVIATION = OBO + "OMO_0003000"
PART_OF = OBO + "BFO_0000050"
SYNONYMS = {
    scope: f"{OIO}has{scope.title()}Synonym" for scope in ("EXACT", "RELATED", "NARROW", "BROAD")
}

DOMAINS = (RDFS + "domain", *(base + "domainIncludes" for base in _SCHEMA))
RANGES = (RDFS + "range", *(base + "rangeIncludes" for base in _SCHEMA))
INVERSES = (OWL + "inverseOf", *(base + "inverseOf" for base in _SCHEMA))
BROADER = (SKOS + "broader", SKOS + "broaderTransitive")
NARROWER = (SKOS + "narrower", SKOS + "narrowerTransitive")
EQUIVALENCES = (OWL + "equivalentClass", OWL + "equivalentProperty", OWL + "sameAs")
SYNONYM_TYPES = (OIO + "hasSynonymType", *(base + "P383" for base in _NCIT))

DECLARATIONS = {
    OWL + "Class": Kind.CLASS,
    RDFS + "Class": Kind.CLASS,
    OWL + "DeprecatedClass": Kind.CLASS,
    OWL + "ObjectProperty": Kind.OBJECT_PROPERTY,
    OWL + "DatatypeProperty": Kind.DATA_PROPERTY,
    RDF + "Property": Kind.RDF_PROPERTY,
    OWL + "FunctionalProperty": Kind.RDF_PROPERTY,
    OWL + "DeprecatedProperty": Kind.RDF_PROPERTY,
    SKOS + "Concept": Kind.CONCEPT,
}
OBJECT_CHARACTERISTICS = tuple(
    f"{OWL}{name}Property"
    for name in (
        "Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive", "InverseFunctional"
    )
)  # fmt: skip
NOT_ENTITIES = (
    *(OWL + name for name in ("Ontology", "AnnotationProperty", "OntologyProperty", "Axiom")),
    *(OWL + name for name in ("Annotation", "AllDisjointClasses", "AllDifferent", "DataRange")),
    *(OIO + name for name in ("Synonym", "SynonymType", "Definition", "DbXref", "Subset")),
    *(SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(_SHACL + name for name in ("NodeShape", "PropertyShape")),
    RDFS + "Datatype",
    RDF + "List",
    RDF + "Statement",
    SKOSXL + "Label",
    _SWRL + "#Variable",
    _SWRL + "#Imp",
)
"""Types whose instances are a file's scaffolding, unless also declared as something else."""

UNUSED = frozenset(
    {
        *(OIO + name for name in ("id", "hasOBONamespace", "created_by", "creation_date")),
        *(OIO + name for name in ("source", "inSubset", "hasURI")),
        *(OBO + name for name in ("ECO_0000218", "IAO_0000116", "IAO_0000117", "IAO_0000119")),
        *(base + name for base in _NCIT for name in ("P378", "P384", "P385", "P386")),
    }
)
"""Bookkeeping that makes up much of a large file and tells a matcher nothing."""


class Role(Enum):
    """What an annotation property says, other than giving a name of some `Scope`."""

    TITLE = auto()
    """The label of an entity that has no other; otherwise an exact synonym."""
    DEFINITION = auto()
    DESCRIPTION = auto()
    """The definition of an entity that has no other."""
    DEPRECATED = auto()
    STATUS = auto()
    OBSOLESCENCE_REASON = auto()
    REPLACED_BY = auto()
    REPLACES = auto()
    CONSIDER = auto()
    """What might stand in for an obsolete entity, for a person to decide."""


_BY_IRI: dict[str, Scope | Role] = {
    LABEL: Scope.LABEL,
    SKOS + "prefLabel": Scope.LABEL,
    SKOSXL + "prefLabel": Scope.LABEL,
    OBO + "IAO_0000111": Role.TITLE,
    OBO + "IAO_0000118": Scope.EXACT,
    OBO + "IAO_0000589": Scope.EXACT,
    ABBREVIATION: Scope.ABBREVIATION,
    DEFINITION: Role.DEFINITION,
    REPLACED_BY: Role.REPLACED_BY,
    OBO + "IAO_0000231": Role.OBSOLESCENCE_REASON,
    OBO + "IAO_0000600": Role.DESCRIPTION,
    COMMENT: Role.DESCRIPTION,
    SKOS + "scopeNote": Role.DESCRIPTION,
    _DC + "title": Role.TITLE,
    _TERMS + "title": Role.TITLE,
    _TERMS + "alternative": Scope.EXACT,
    _DC + "description": Role.DESCRIPTION,
    _TERMS + "description": Role.DESCRIPTION,
    _TERMS + "replaces": Role.REPLACES,
    "http://xmlns.com/foaf/0.1/name": Role.TITLE,
    **{base + "name": Role.TITLE for base in _SCHEMA},
    **{base + "description": Role.DESCRIPTION for base in _SCHEMA},
    **{base + "P108": Role.TITLE for base in _NCIT},
    **{base + "P90": Scope.EXACT for base in _NCIT},
    **{base + "P107": Scope.EXACT for base in _NCIT},
    **{base + "P97": Role.DEFINITION for base in _NCIT},
    **{base + "P325": Role.DESCRIPTION for base in _NCIT},
    **{base + "P310": Role.STATUS for base in _NCIT},
}

# FMA, NCIt, EFO and ORDO have each moved these between namespaces, so the local name decides.
_SPELLINGS: dict[Scope | Role, str] = {
    Role.TITLE: "label, pref label, preferred label, preferred name, preferred term",
    Scope.EXACT: "exact synonym, alt label, alternative label, alternative term, alternate name, "
    "alternative name, full syn, display name, non english equivalent, latin name",
    Scope.RELATED: "related synonym, synonym, synonyms, hidden label",
    Scope.NARROW: "narrow synonym",
    Scope.BROAD: "broad synonym",
    Scope.ABBREVIATION: "abbreviation, abbrev, acronym, symbol",
    Role.DEFINITION: "definition, def",
    Role.DESCRIPTION: "alt definition",
    Role.DEPRECATED: "deprecated, is deprecated, obsolete, is obsolete",
    Role.STATUS: "term status, concept status",
    Role.OBSOLESCENCE_REASON: "reason for obsolescence, deprecated in version",
    Role.REPLACED_BY: "replaced by, is replaced by, superseded by, term replaced by",
    Role.CONSIDER: "consider",
}
_BY_NAME = {name: role for role, names in _SPELLINGS.items() for name in names.split(", ")}
ONLY_AS_TEXT = ("label", "symbol")
"""Pointing to a resource, these mean something else: a record's label, a country's symbol."""


def spelling(predicate: str) -> str:
    return words(local_name(predicate)).removeprefix("has ")


@lru_cache(maxsize=4096)
def meaning(predicate: str) -> Scope | Role | None:
    """What an annotation with this property says about its subject.

    >>> meaning("http://purl.org/sig/ont/fma/synonym")
    <Scope.RELATED: 3>
    """
    if predicate in _BY_IRI:
        return _BY_IRI[predicate]
    return _BY_NAME.get(spelling(predicate))


def marks_abbreviation(synonym_type: str) -> bool:
    """Whether a synonym type, by its IRI, identifier or description, is that of abbreviations."""
    name = words(local_name(synonym_type))
    return (
        synonym_type.endswith(("OMO_0003000", "OMO:0003000", "OMO_0003012", "OMO:0003012"))
        or name == "ab"
        or "abbrev" in name
        or "acronym" in name
    )
