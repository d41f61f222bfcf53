"""The repaired alignments, judged by the HermiT reasoner."""

import io
import shutil

import owlready2
import pytest
from rdflib import OWL, RDF, RDFS, Graph, URIRef

from ontoweld import ontology
from ontoweld.io.documents import Document
from ontoweld.ontology.model import Kind, Link
from tests.matching.samples import align

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def unsatisfiable(graph):
    world = owlready2.World()
    merged = world.get_ontology("urn:example:merged")
    merged.load(
        fileobj=io.BytesIO(graph.serialize(format="nt", encoding="utf-8")), format="ntriples"
    )
    owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
    return {found.iri for found in world.inconsistent_classes()} - {str(OWL.Nothing)}


def merge(graph, sides, found, tag=""):
    """Add the subsumption and disjointness of both sides, and the equivalences of classes."""
    for side in sides:
        for iri, kind in zip(side.iris, side.kinds, strict=True):
            if kind == Kind.CLASS:
                graph.add((URIRef(iri + tag), RDF.type, OWL.Class))
        for link, predicate in (
            (Link.PARENT, RDFS.subClassOf),
            (Link.EQUIVALENT, OWL.equivalentClass),
            (Link.DISJOINT, OWL.disjointWith),
        ):
            for one, other in zip(*side.links[link].nonzero(), strict=True):
                if side.kinds[one] == side.kinds[other] == Kind.CLASS:
                    graph.add(
                        (URIRef(side.iris[one] + tag), predicate, URIRef(side.iris[other] + tag))
                    )
    for row in found:
        if row.kind == Kind.CLASS:
            graph.add((URIRef(row.entity1 + tag), OWL.equivalentClass, URIRef(row.entity2 + tag)))
    return graph


def read(*paths):
    return [ontology.read(Document(path.name, path)) for path in paths]


def test_hermit_finds_incoherence_before_repair_and_none_after(matcher, examples):
    sides = read(examples / "source.ttl", examples / "target.owl")
    loose = {"threshold": 0.0, "many_to_many": True}
    assert unsatisfiable(merge(Graph(), sides, align(matcher, *sides, repair=False, **loose)))
    assert unsatisfiable(merge(Graph(), sides, align(matcher, *sides, **loose))) == set()


@pytest.mark.data
@pytest.mark.parametrize("track", ["anatomy", "conference"])
def test_alignments_of_the_oaei_tracks_are_coherent(matcher, data, track):
    graph = Graph()
    for case in sorted((data / "test" / track).iterdir()):
        sides = read(case / "source.rdf", case / "target.rdf")
        merge(graph, sides, align(matcher, *sides), f"--{case.name}")
    assert (None, OWL.disjointWith, None) in graph
    assert unsatisfiable(graph) == set()
