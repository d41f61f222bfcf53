"""What RDF predicates mean as relations of an alignment, and the reverse."""

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.result import Result
from ontoweld.ontology.identifiers import OIO, OWL, RDF, RDFS, SKOS, XSD, local_name
from ontoweld.ontology.model import Kind

SEMAPV = "https://w3id.org/semapv/vocab/"
SSSOM = "https://w3id.org/sssom/"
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
    f"{OIO}hasDbXref": "~",
}
SKOS_PREDICATES = {
    "=": f"{SKOS}exactMatch",
    "<": f"{SKOS}broadMatch",
    ">": f"{SKOS}narrowMatch",
    "?": f"{SKOS}mappingRelation",
    "~": f"{SKOS}relatedMatch",
}
CLOSE_MATCH = f"{SKOS}closeMatch"
DISJOINTNESS = (f"{OWL}disjointWith", f"{OWL}propertyDisjointWith", f"{OWL}complementOf")
DIFFERENCES = (f"{OWL}differentFrom", *DISJOINTNESS)
"""These say that two terms are not the same. Disjointness rules out a subsumption too."""
_INVERSE_PAIRS = (
    *((iri, iri) for iri in DIFFERENCES),
    (f"{SKOS}broadMatch", f"{SKOS}narrowMatch"),
    (f"{RDFS}subClassOf", f"{SSSOM}superClassOf"),
    (f"{SEMAPV}crossSpeciesBroadMatch", f"{SEMAPV}crossSpeciesNarrowMatch"),
    (f"{SEMAPV}crossSpeciesExactMatch", f"{SEMAPV}crossSpeciesExactMatch"),
    (f"{SEMAPV}crossSpeciesCloseMatch", f"{SEMAPV}crossSpeciesCloseMatch"),
    *((iri, iri) for iri, relation in MAPPING_PREDICATES.items() if relation not in "<>"),
)
INVERSES = {a.lower(): b for pair in _INVERSE_PAIRS for a, b in (pair, pair[::-1])}
"""The inverse of each predicate, by its IRI in lower case."""

_BY_LOWER_CASE = {iri.lower(): relation for iri, relation in MAPPING_PREDICATES.items()}
REJECTION = "%"
"""The symbol of a rejected equivalence."""
SYMBOL = "ext_relation"
"""The column that keeps a relation that we have no notion of, such as `PartOf`."""
_SPELLINGS = {
    **{iri.rpartition("#")[2].lower(): relation for iri, relation in MAPPING_PREDICATES.items()},
    **{symbol: symbol for symbol in "=<>?~%"},
    **dict.fromkeys(["", "≡", "equivalent", "equivalence", "equivrelation"], "="),
    **dict.fromkeys(["⊑", "subsumedby", "subsumedrelation"], "<"),
    **dict.fromkeys(["⊒", "subsumes", "subsumerelation"], ">"),
    "incompatrelation": "%",
}
# By local name. The last two are Wikidata's "exact match" and "equivalent class".
_IDENTITIES = {
    "equivalentclass", "equivalentproperty", "equivalentto", "sameas", "identicalto", "hasdbxref",
    "dbxref", "xref", "databasecrossreference", "p2888", "p1709",
}  # fmt: skip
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


def read_relation(written: str) -> tuple[dict[str, str | bool], dict[str, str]]:
    """The fields of a record, and its metadata, for a symbol, a word or a predicate.

    >>> read_relation("%"), read_relation("PartOf")
    (({'relation': '=', 'rejected': True}, {}), ({'relation': '~'}, {'ext_relation': 'PartOf'}))
    """
    prefix, colon, local = written.partition(":")
    if colon:
        iri = BUILT_IN_PREFIXES[prefix] + local if prefix in BUILT_IN_PREFIXES else written
        return {"relation": relation_of(iri), "predicate": iri}, {}
    # The Alignment API writes the name of a Java class.
    relation = _SPELLINGS.get(written.lower().rpartition(".rel.")[2])
    if relation == REJECTION:
        return {"relation": "=", "rejected": True}, {}
    if relation == "~" and states_identity(written):
        return {"relation": relation, "predicate": f"{OIO}hasDbXref"}, {}
    return ({"relation": relation}, {}) if relation else ({"relation": "~"}, {SYMBOL: written})


def states_identity(predicate: str) -> bool:
    """Whether a predicate says that two terms stand for one thing, in logic or more loosely.

    >>> states_identity(OIO + "hasDbXref"), states_identity(SKOS + "closeMatch")
    (True, False)
    """
    name = "".join(filter(str.isalnum, local_name(predicate).lower()))
    return name in _IDENTITIES or name.endswith("exactmatch")


def owl_equivalence(predicate: str | None, kind: Kind | None) -> str | None:
    """The predicate itself or, for one of OWL's equivalences, the one for this kind of entity."""
    is_owls = any(predicate == same for same, _ in _OWL_PREDICATES.values())
    return _OWL_PREDICATES[kind][0] if is_owls and kind in _OWL_PREDICATES else predicate


def triple_of(row: Correspondence, alignment: Result) -> tuple[str, str, str]:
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
