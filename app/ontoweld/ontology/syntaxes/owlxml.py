"""OWL/XML."""

from typing import Any

from ontoweld.errors import ParseError
from ontoweld.io import xmlsafe
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import OWL, STANDARD_PREFIXES, resolve
from ontoweld.ontology.syntaxes.axioms import DECLARED, MalformedError, Term, add_axiom
from ontoweld.ontology.syntaxes.text import MAX_NESTING, too_deep

_XML = "{http://www.w3.org/XML/1998/namespace}"


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    root = xmlsafe.root(member.chunks(), graph.field)
    iri, version = root.get("ontologyIRI"), root.get("versionIRI")
    # Like the OWL API, take the ontology's IRI where there is no xml:base.
    base = graph.namespace(resolve(root.get(_XML + "base") or iri or "", base))
    header = graph.ids[resolve(iri, base)] if iri else graph.blank()
    graph.declare(header, OWL + "Ontology")
    if version:
        graph.add(header, OWL + "versionIRI", graph.ids[resolve(version, base)])
    terms = _Terms(graph, base)
    for batch in xmlsafe.batches(member.chunks(), root.tag, graph.field):
        for element in batch:
            try:
                if element.tag.endswith("}Prefix"):
                    namespace = graph.namespace(resolve(element.get("IRI", ""), base))
                    graph.prefixes[element.get("name", "")] = namespace
                else:
                    add_axiom(graph, terms.axiom(element), header)
            except MalformedError as error:
                line: Any = element.sourceline
                raise ParseError(f"broken OWL/XML: {error}", graph.field, line) from None
        graph.check_size()
    return graph


class _Terms:
    def __init__(self, graph: RdfGraph, base: str) -> None:
        self.graph, self.base = graph, base

    def axiom(self, element: xmlsafe.Element) -> Term:
        name = element.tag.rpartition("}")[2]
        if name == "Import":
            return [name, resolve((element.text or "").strip(), self.base)]
        axiom = [name, *(self.term(child, 2) for child in element)]
        if name == "Declaration" and len(element):
            axiom[-1] = [element[-1].tag.rpartition("}")[2], axiom[-1]]
        return axiom

    def term(self, element: xmlsafe.Element, depth: int) -> Any:
        name = element.tag.rpartition("}")[2]
        if name in DECLARED:
            if (iri := element.get("IRI")) is not None:
                return resolve(iri, self.base)
            return self.expand(element.get("abbreviatedIRI", ""))
        if name == "Literal":
            return element.text or "", element.get(_XML + "lang")
        if name == "IRI":
            return resolve((element.text or "").strip(), self.base)
        if name == "AbbreviatedIRI":
            return self.expand((element.text or "").strip())
        if name == "AnonymousIndividual":
            return "_" + element.get("nodeID", "").replace(":", " ")
        if depth > MAX_NESTING:
            raise too_deep(self.graph.field)
        term: Term = [name, *(self.term(child, depth + 1) for child in element)]
        if name.endswith("Cardinality"):
            term.insert(1, (element.get("cardinality", "0"), None))
        return term

    def expand(self, abbreviated: str) -> str:
        if not abbreviated:
            raise MalformedError("an entity has no IRI")
        prefix, local = abbreviated.split(":", 1) if ":" in abbreviated else ("", abbreviated)
        if not (iri := self.graph.prefixes.get(prefix) or STANDARD_PREFIXES.get(prefix)):
            raise MalformedError(f"the prefix {prefix[:100]}: is not declared")
        return iri + local
