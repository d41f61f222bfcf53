"""JSON-LD. Oxigraph would hold a whole document, so it is given a few nodes at a time."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pyoxigraph import RdfFormat

from ontoweld.errors import LimitError, ParseError
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import MAX_NAMESPACE, RdfGraph, long_namespace
from ontoweld.ontology.syntaxes.jsonevents import ARRAY, Cursor
from ontoweld.ontology.syntaxes.rdf import broken, load
from ontoweld.ontology.syntaxes.text import MAX_NESTING, too_deep

_BATCH_NODES = 1000  # Oxigraph reads the context again for each batch
_MAX_TERM_CHAIN = 20  # Oxigraph follows a chain by recursion; real ones are two or three long
_MAX_CONTEXT_BYTES = 1 << 29
_TERM_BYTES = 200  # an estimate of Oxigraph's memory for a term, without its IRI
_ABSOLUTE = re.compile("https?://")
_WRAPPED_GRAPH = re.compile(rb'\[\s*\{[^{\[]*"@graph"')


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    contexts: dict[int, Any] = {}
    if _read(member, base, graph, contexts):  # some writers put the context last
        graph = graph.sibling()
        _read(member, base, graph, contexts)
    return graph


def _read(member: Member, base: str, graph: RdfGraph, contexts: dict[int, Any]) -> bool:
    """Read the document, and say whether a context came after the nodes that needed it."""
    cursor = Cursor(member, graph)

    def load_nodes(context: Any) -> None:
        nodes: Iterator[Any] = (cursor.value() for _ in cursor.elements())
        while batch := list(islice(nodes, _BATCH_NODES)):
            _load({"@context": context, "@graph": batch}, base, graph)

    late = False
    if cursor.kind == ARRAY and not _WRAPPED_GRAPH.search(member.head, 0, 4096):
        load_nodes({})
    else:
        for number, _ in enumerate(cursor.elements()):
            own, streamed = {}, False
            for key in cursor.members():
                if key == "@graph" and cursor.kind == ARRAY:
                    load_nodes(contexts.get(number, {}))
                    streamed = True
                    continue
                own[key] = cursor.value()
                if key == "@context":
                    late |= streamed
                    contexts[number] = own[key]
            _load(own, base, graph)
    cursor.finish()
    return late


def _load(document: dict[str, Any], base: str, graph: RdfGraph) -> None:
    _check(document, graph)
    try:
        load([json.dumps(document).encode()], RdfFormat.JSON_LD, base, graph)
    except SyntaxError as error:
        if "remote context" in str(error):
            cause = "remote JSON-LD contexts are never loaded; put the context in the file"
        else:
            cause = broken("JSON-LD", error, graph.field).cause
        raise ParseError(cause, graph.field) from None


def _check(document: dict[str, Any], graph: RdfGraph) -> None:
    """Refuse what Oxigraph would follow by recursion until its stack overflows, or copy often."""
    level: list[Any] = [document]
    longest = terms = layers = scoped = 0
    for depth in range(1, MAX_NESTING + 1):
        below: list[Any] = []
        outer, added = longest, 0
        for item in level:
            if type(item) is list:
                below += item
                continue
            below += item.values()
            if "@context" in item:
                contexts = _listed(item["@context"])
                longest = max(longest, _check_contexts(contexts, outer, graph))
                added = max(added, sum(map(len, contexts)))
                scoped = max(scoped, sum(map(_scoped_length, contexts)))
        terms, layers = terms + added, layers + bool(added)
        # Each context copies the terms in force. A term's own context may apply at every level.
        copies = depth if scoped else layers
        if terms * copies * (_TERM_BYTES + longest + scoped * depth) > _MAX_CONTEXT_BYTES:
            raise LimitError("the contexts are too large for nesting this deep", graph.field)
        if not (level := [item for item in below if type(item) in (dict, list)]):
            return
    raise too_deep(graph.field)


def _listed(context: Any) -> list[dict[str, Any]]:
    contexts = context if isinstance(context, list) else [context]
    return [terms for terms in contexts if isinstance(terms, dict)]


def _scoped_length(terms: dict[str, Any]) -> int:
    """What the terms' own contexts can add to a relative base or vocabulary when they apply."""
    scoped = (d["@context"] for d in terms.values() if isinstance(d, dict) and "@context" in d)
    return sum(
        1 if _ABSOLUTE.match(iri := str(own.get(key, ""))) else 1 + len(iri)
        for context in scoped
        for own in _listed(context)
        for key in ("@vocab", "@base")
    )


def _check_contexts(contexts: list[dict[str, Any]], longest: int, graph: RdfGraph) -> int:
    """How long a term's IRI can be, as each context may extend those of the ones before it."""
    for terms in contexts:
        needs, own = {}, {}
        for term, definition in terms.items():
            parts = definition.values() if isinstance(definition, dict) else [definition]
            iris = [graph.namespace(iri) for iri in (term, *parts) if isinstance(iri, str)]
            names = {*iris, *(iri.partition(":")[0] for iri in iris if "://" not in iri)}
            needs[term] = (names & terms.keys()) - {term}
            own[term] = max(map(len, iris))
        waiting, lengths = set(needs), dict(own)
        for _ in range(_MAX_TERM_CHAIN):
            waiting = {term for term in waiting if not waiting.isdisjoint(needs[term])}
            lengths |= {t: own[t] + max(lengths[other] for other in needs[t]) for t in waiting}
        if waiting:
            cause = f"a context defines terms by each other more than {_MAX_TERM_CHAIN} deep"
            raise LimitError(cause, graph.field)
        if (longest := longest + max(lengths.values(), default=0)) > MAX_NAMESPACE:
            raise long_namespace(graph.field)
    return longest
