"""A seeded random ontology, and the same one in every syntax."""

import csv
import io
import json
import random
from dataclasses import dataclass, field

import pyhornedowl
import rdflib
from rdflib import OWL, RDF, RDFS, BNode, Literal, URIRef
from rdflib.collection import Collection

from tests.ontology.samples import NAMESPACES, OBO

OIO = rdflib.Namespace(NAMESPACES["oio"])
RELATIONS = {"BFO:0000050": "part of", "RO:0002202": "develops from"}
WORDS = [
    "heart",
    "left",
    "valve",
    "Côté",
    "心臓",
    "a&b",
    "<1",
    'the "big"',
    "5'-end",
    "x\\y",
    "(z)",
    "a, b",
]


@dataclass
class Term:
    id: str
    label: str
    definition: str = ""
    synonyms: list = field(default_factory=list)
    parents: list = field(default_factory=list)
    genus: list = field(default_factory=list)
    relations: list = field(default_factory=list)
    replaced_by: str = ""


def iri(identifier):
    return OBO + identifier.replace(":", "_")


def make_terms(seed, count=25, plain=False):
    """`plain` keeps to what a table can say."""
    rng = random.Random(seed)

    def text():
        return " ".join(rng.sample(WORDS, rng.randint(1, 3)))

    def others(most):
        return [f"T:{n}" for n in rng.sample(range(count), rng.randint(0, most))]

    terms = [Term(f"T:{number}", text()) for number in range(count)]
    for term in terms:
        term.definition = rng.choice(["", text() + "."])
        scopes = ["EXACT", "RELATED", "NARROW", "BROAD"]
        term.synonyms = [(rng.choice(scopes), text()) for _ in range(rng.randint(0, 3))]
        term.parents = others(2)
        term.relations = [("BFO:0000050", other) for other in others(1)]
        if not plain:
            term.relations += [("RO:0002202", other) for other in others(1)]
            term.genus = others(1) if term.relations else []
        if rng.random() < 0.1:
            term.replaced_by = rng.choice([t.id for t in terms if t is not term])
    return terms


def as_graph(terms):
    graph = rdflib.Graph()
    graph.add((URIRef(OBO + "t.owl"), RDF.type, OWL.Ontology))
    for name, label in RELATIONS.items():
        graph.add((URIRef(iri(name)), RDF.type, OWL.ObjectProperty))
        graph.add((URIRef(iri(name)), RDFS.label, Literal(label)))

    def annotate(node, predicate, value):
        graph.add((predicate, RDF.type, OWL.AnnotationProperty))
        graph.add((node, predicate, value))

    for term in terms:
        node = URIRef(iri(term.id))
        graph.add((node, RDF.type, OWL.Class))
        annotate(node, RDFS.label, Literal(term.label))
        if term.definition:
            annotate(node, URIRef(OBO + "IAO_0000115"), Literal(term.definition))
        for scope, text in term.synonyms:
            annotate(node, OIO[f"has{scope.title()}Synonym"], Literal(text))
        if term.replaced_by:
            annotate(node, OWL.deprecated, Literal(True))
            annotate(node, URIRef(OBO + "IAO_0100001"), URIRef(iri(term.replaced_by)))
        restrictions = [BNode() for _ in term.relations]
        for restriction, (name, filler) in zip(restrictions, term.relations, strict=True):
            graph.add((restriction, RDF.type, OWL.Restriction))
            graph.add((restriction, OWL.onProperty, URIRef(iri(name))))
            graph.add((restriction, OWL.someValuesFrom, URIRef(iri(filler))))
        if term.genus:
            both, operands = BNode(), [URIRef(iri(term.genus[0])), *restrictions]
            graph.add((node, OWL.equivalentClass, both))
            graph.add((both, RDF.type, OWL.Class))
            graph.add((both, OWL.intersectionOf, Collection(graph, BNode(), operands).uri))
            restrictions = []
        for parent in [*(URIRef(iri(parent)) for parent in term.parents), *restrictions]:
            graph.add((node, RDFS.subClassOf, parent))
    return graph


def as_obo(terms):
    def escape(text):
        return text.replace("\\", "\\\\").replace('"', '\\"')

    lines = ["format-version: 1.4", "ontology: t"]
    for term in terms:
        lines += ["", "[Term]", f"id: {term.id}", f"name: {escape(term.label)}"]
        lines += [f'def: "{escape(term.definition)}" [PMID:1]'] if term.definition else []
        lines += [f'synonym: "{escape(text)}" {scope} []' for scope, text in term.synonyms]
        lines += [f"is_a: {parent} ! a parent" for parent in term.parents]
        lines += [f"intersection_of: {genus}" for genus in term.genus]
        tag = "intersection_of" if term.genus else "relationship"
        lines += [f"{tag}: {RELATIONS[r].replace(' ', '_')} {end}" for r, end in term.relations]
        if term.replaced_by:
            lines += ["is_obsolete: true", f"replaced_by: {term.replaced_by}"]
    for name, label in RELATIONS.items():
        lines += ["", "[Typedef]", f"id: {label.replace(' ', '_')}", f"name: {label}"]
        lines += [f"xref: {name}"]
    return "\n".join(lines) + "\n"


def as_obo_graphs(terms):
    nodes = [
        {"id": iri(name), "lbl": label, "type": "PROPERTY"} for name, label in RELATIONS.items()
    ]
    edges, definitions = [], []
    for term in terms:
        synonyms = [{"pred": f"has{s.title()}Synonym", "val": text} for s, text in term.synonyms]
        meta = {"definition": {"val": term.definition}, "synonyms": synonyms}
        if term.replaced_by:
            values = [{"pred": OBO + "IAO_0100001", "val": term.replaced_by}]
            meta |= {"deprecated": True, "basicPropertyValues": values}
        nodes.append({"id": iri(term.id), "lbl": term.label, "type": "CLASS", "meta": meta})
        edges += [{"sub": iri(term.id), "pred": "is_a", "obj": iri(p)} for p in term.parents]
        if term.genus:
            some = [{"propertyId": iri(r), "fillerId": iri(end)} for r, end in term.relations]
            genus = [iri(term.genus[0])]
            definitions += [
                {"definedClassId": iri(term.id), "genusIds": genus, "restrictions": some}
            ]
        else:
            edges += [
                {"sub": iri(term.id), "pred": iri(r), "obj": iri(e)} for r, e in term.relations
            ]
    graph = {"id": OBO + "t.owl", "nodes": nodes, "edges": edges}
    return json.dumps({"graphs": [graph | {"logicalDefinitionAxioms": definitions}]}, indent=1)


def as_table(terms, delimiter=","):
    scopes = ["EXACT", "RELATED", "NARROW", "BROAD"]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    headings = ["id", "label", "definition", "parents", "part of", "replaced by"]
    writer.writerow([*headings, *(f"{scope} synonyms" for scope in scopes)])
    for term in terms:
        wholes = "|".join(end for _, end in term.relations)
        row = [term.id, term.label, term.definition, "|".join(term.parents), wholes]
        synonyms = ("|".join(text for s, text in term.synonyms if s == scope) for scope in scopes)
        writer.writerow([*row, term.replaced_by, *synonyms])
    return text.getvalue()


def serialisations(graph):
    """By the name that the reader gives each. rdflib and Horned-OWL write them, not our code."""
    dataset = rdflib.Dataset()
    named = dataset.graph(URIRef(OBO + "t.owl"))
    named += graph
    owl = pyhornedowl.open_ontology_from_string(graph.serialize(format="xml"), "rdf")
    return [
        ("RDF/XML", graph.serialize(format="xml")),
        ("Turtle", graph.serialize(format="turtle")),
        ("Turtle", graph.serialize(format="longturtle")),
        ("Turtle", graph.serialize(format="n3")),
        ("N-Triples", graph.serialize(format="nt")),
        ("N-Quads", dataset.serialize(format="nquads")),
        ("TriG", dataset.serialize(format="trig")),
        ("JSON-LD", graph.serialize(format="json-ld")),
        ("JSON-LD", graph.serialize(format="json-ld", auto_compact=True)),
        ("JSON-LD", dataset.serialize(format="json-ld")),
        ("OWL/XML", owl.save_to_string("owx")),
        ("OWL functional syntax", owl.save_to_string("ofn")),
    ]


def every_syntax(terms):
    return [
        *serialisations(as_graph(terms)),
        ("OBO", as_obo(terms)),
        ("OBO Graphs", as_obo_graphs(terms)),
    ]
