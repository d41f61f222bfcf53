import hashlib
import io
import lzma
import re

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, URIRef

from ontoweld.io.documents import Document
from ontoweld.ontology import Kind, Link, read
from ontoweld.ontology.vocabulary import BUILT_IN

pytestmark = pytest.mark.data

DECLARED = {
    Kind.CLASS: (OWL.Class, RDFS.Class),
    Kind.OBJECT_PROPERTY: (OWL.ObjectProperty,),
    Kind.DATA_PROPERTY: (OWL.DatatypeProperty,),
    Kind.CONCEPT: (SKOS.Concept,),
}


def distinct_ontologies(data):
    paths = [*data.rglob("source.*"), *data.rglob("target.*"), *data.glob("corpus/ontologies/*")]
    by_content = {hashlib.sha256(path.read_bytes()).digest(): path for path in sorted(paths)}
    return [path for path in by_content.values() if ".tar" not in path.suffixes]


def compare_with_rdflib(ontology, content, path):
    syntax = "xml" if ontology.syntax == "RDF/XML" else "turtle"
    content = content.replace(b'rdf:ID="', b'rdf:about="#')  # rdflib refuses a repeated ID
    graph = rdflib.Graph(store="SimpleMemory").parse(io.BytesIO(content), format=syntax)
    ours = {*ontology.index, *ontology.merged}
    taken = set()
    for kind, types in DECLARED.items():
        nodes = {node for name in types for node in graph.subjects(RDF.type, name)}
        declared = {str(node) for node in nodes if isinstance(node, URIRef)}
        declared = {iri for iri in declared if not iri.startswith(BUILT_IN)} - taken
        taken |= declared
        assert declared <= ours, path
        found = {iri for iri, k in zip(ontology.iris, ontology.kinds, strict=True) if k == kind}
        assert len(found & declared) == len(declared & ontology.index.keys()), (path, kind)
        # The others are used without a declaration, so rdflib must at least have seen them.
        for node in map(URIRef, found - declared):
            assert (node, None, None) in graph or (None, None, node) in graph, (path, node)

    def between_entities(predicate):
        pairs = ((str(a), str(b)) for a, b in graph.subject_objects(predicate) if a != b)
        return [(a, b) for a, b in pairs if a in ontology.index and b in ontology.index]

    for child, parent in between_entities(RDFS.subClassOf) + between_entities(SKOS.broader):
        assert ontology.index[parent] in ontology.linked(Link.PARENT, ontology.index[child]), path
    names = set(zip(ontology.names.entity.tolist(), ontology.names.text, strict=True))
    for node, label in graph.subject_objects(RDFS.label):
        if str(node) in ontology.index and isinstance(label, rdflib.Literal) and label.strip():
            assert (ontology.index[str(node)], label.strip()) in names, (path, node)


def test_every_ontology_loads_and_agrees_with_an_independent_count(data):
    paths = distinct_ontologies(data)
    assert paths
    for path in paths:
        ontology = read(Document("source", path))
        content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        # rdflib is slow, and the releases of one history are all written by the same converter.
        earlier = "history" in path.relative_to(data).parts and path.parent != max(
            path.parents[1].iterdir()
        )
        if ontology.syntax in ("RDF/XML", "Turtle") and not earlier:
            compare_with_rdflib(ontology, content, path)
        elif ontology.syntax == "OBO":
            terms = set(re.findall(rb"\[Term\]\s+id: (\S+)", content))
            assert len(terms) <= (ontology.kinds == Kind.CLASS).sum() + len(ontology.merged), path


def test_a_release_in_obo_and_in_owl_is_the_same_ontology(data):
    obo, owl = (
        read(Document("source", data / f"corpus/ontologies/xao.{ending}.xz"))
        for ending in ("obo", "owl")
    )
    assert (obo.iris, obo.names.text, obo.definitions) == (
        owl.iris,
        owl.names.text,
        owl.definitions,
    )
    assert all((obo.links[link] != owl.links[link]).nnz == 0 for link in Link)
