"""One reader for each family of syntaxes. All of them fill a `RdfGraph`."""

from typing import TYPE_CHECKING

from ontoweld import progress
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import NO_BASE
from ontoweld.ontology.syntaxes import (
    detect,
    functional,
    jsonld,
    obo,
    obographs,
    owlxml,
    rdf,
    rdfxml,
    table,
)

if TYPE_CHECKING:
    import rdflib

_CHECK_EVERY = 8192  # triples: often enough to cancel promptly, and too seldom to cost time
_READERS = {
    detect.RDF_XML: rdfxml.read,
    detect.TURTLE: rdf.read_turtle,
    detect.JSON_LD: jsonld.read,
    detect.OWL_XML: owlxml.read,
    detect.FUNCTIONAL: functional.read,
    detect.TABLE: table.read,
    detect.OBO: obo.read,
    detect.OBO_GRAPHS: obographs.read,
}


def parse(syntax: str, member: Member, base: str, template: RdfGraph) -> RdfGraph:
    """A file's statements, in a new graph with the template's limits."""
    graph = _READERS[syntax](member, base, template.sibling())
    graph.syntax = graph.syntax or syntax
    return graph


def copy_graph(source: "rdflib.Graph", graph: RdfGraph) -> None:
    """Add the triples and prefixes of an rdflib graph or dataset."""
    from rdflib import BNode, ConjunctiveGraph, Literal

    def number(term: object) -> int:
        text = str(term)
        if isinstance(term, BNode):
            return graph.ids[text.replace(":", " ")]
        return graph.ids[text if ":" in text else NO_BASE + text]

    everything = (None, None, None)
    triples = (
        (triple for triple, _ in source.store.triples(everything, None))
        if isinstance(source, ConjunctiveGraph)
        else source.triples(everything)
    )
    for count, (subject, predicate, value) in enumerate(triples):
        if count % _CHECK_EVERY == 0:
            progress.checkpoint()
            graph.check_size()
        if isinstance(value, Literal):
            graph.add_text(number(subject), str(predicate), str(value), value.language)
        else:
            graph.add(number(subject), str(predicate), number(value))
    graph.prefixes = {prefix: str(iri) for prefix, iri in source.namespaces()}
    graph.syntax = "RDF graph"
