"""Bytes in any ontology syntax to one `Ontology`."""

from ontoweld.ontology.model import Kind, Link, Ontology, Scope
from ontoweld.ontology.reader import from_graph, read

__all__ = ["Kind", "Link", "Ontology", "Scope", "from_graph", "read"]
