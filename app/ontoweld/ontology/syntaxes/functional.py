"""OWL functional syntax."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ontoweld.errors import ParseError
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import OWL, STANDARD_PREFIXES, resolve
from ontoweld.ontology.syntaxes.axioms import MalformedError, Term, add_axiom
from ontoweld.ontology.syntaxes.text import MAX_NESTING, MAX_TOKEN, text_chunks, too_deep, too_long

# A literal or an IRI that is never closed takes the rest of the text, so matching stays linear.
_TOKEN = re.compile(
    r"""\s*+(
        [^\s()<"\#=]++(?:\s*+\()?
      | <[^>]*+>?
      | "(?:[^"\\]++|\\.?)*+(?:"(?:@[\w-]*+|\^(?:\^(?:<[^>]*+>?|[^\s()]*+))?)?)?
      | \#[^\r\n]*+
      | \S
    )""",
    re.VERBOSE | re.DOTALL,
)
_LITERAL = re.compile(r'"((?:[^"\\]++|\\.)*+)"(?:@([\w-]*))?', re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\])')


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    parser = _Parser(graph, base)
    line, text = 1, ""
    for line, text, tokens in _batches(member, graph):
        remaining = iter(tokens)
        try:
            parser.feed(remaining)
        except MalformedError as error:
            read_so_far = len(tokens) - sum(1 for _ in remaining)
            [failed] = islice(_TOKEN.finditer(text), read_so_far - 1, read_so_far)
            line += text.count("\n", 0, failed.start(1))
            raise ParseError(f"broken functional syntax: {error}", graph.field, line) from None
    if parser.stack or parser.header is None:
        cause = "broken functional syntax: the file is truncated, or a parenthesis is not closed"
        raise ParseError(cause, graph.field, line + text.count("\n"))
    return graph


def _batches(member: Member, graph: RdfGraph) -> Iterator[tuple[int, str, list[str]]]:
    """Pieces of text with their first line and their tokens, none cut by the end of a chunk."""
    rest, line = "", 1
    for chunk in text_chunks(member, graph):
        text = rest + chunk
        trimmed = text.rstrip()
        tokens = _TOKEN.findall(trimmed)
        cut = len(trimmed) - len(tokens.pop()) if tokens else len(text)
        rest = text[cut:]
        if len(rest) > MAX_TOKEN:
            raise too_long("a literal or IRI", graph.field, line)
        yield line, text, tokens
        line += text.count("\n", 0, cut)
    yield line, rest, _TOKEN.findall(rest.rstrip())


class _Parser:
    def __init__(self, graph: RdfGraph, base: str) -> None:
        self.graph, self.base = graph, base
        self.stack: list[Term] = []
        self.header: int | None = None

    def feed(self, tokens: Iterator[str]) -> None:
        stack, graph = self.stack, self.graph
        operands: dict[str, Any] = {}
        for token in tokens:
            if token == ")":
                if not stack:
                    raise MalformedError("a parenthesis closes nothing")
                term = stack.pop()
                if not stack:
                    self.close_outermost(term)
                    operands.clear()
                elif len(stack) > 1:
                    stack[-1].append(term)
                else:
                    add_axiom(graph, term, self.ontology(stack[0]))
            elif token in operands and stack:
                stack[-1].append(operands[token])
            elif token[0] == "#":
                continue
            elif token[-1] == "(" and token[0] not in '"<':
                if len(stack) >= MAX_NESTING:
                    raise too_deep(graph.field)
                stack.append([token[:-1].rstrip()])
            elif not stack:
                raise MalformedError(f"expected Prefix or Ontology but found {token[:100]}")
            elif stack[0][0] == "Prefix":
                stack[-1].append(token)
            else:
                operands[token] = operand = self.operand(token)
                stack[-1].append(operand)

    def operand(self, token: str) -> str | tuple[str, str | None]:
        if token[0] == '"':
            if not (match := _LITERAL.match(token)):
                raise MalformedError("the file is truncated, or a literal is not closed")
            return _ESCAPE.sub(r"\1", match[1]) if "\\" in token else match[1], match[2]
        if token[0] == "<":
            if token[-1] != ">":
                raise MalformedError("the file is truncated, or an IRI is not closed")
            return resolve(token[1:-1], self.base)
        if token.isdecimal():
            return token, None
        prefix, colon, local = token.partition(":")
        if prefix == "_":
            return token.replace(":", " ")
        if not colon:
            raise MalformedError(f"the file is truncated, or {token[:100]} is misplaced")
        if not (iri := self.graph.prefixes.get(prefix) or STANDARD_PREFIXES.get(prefix)):
            raise MalformedError(f"the prefix {prefix[:100]}: is not declared")
        return iri + local

    def close_outermost(self, term: Term) -> None:
        match term:
            case ["Prefix", str(name), "=", str(iri)] if iri.startswith("<"):
                namespace = self.graph.namespace(resolve(iri[1:-1], self.base))
                self.graph.prefixes[name.removesuffix(":")] = namespace
            case _:
                self.ontology(term)

    def ontology(self, term: Term) -> int:
        """The node of the ontology, declared when first needed."""
        if term[0] != "Ontology":
            raise MalformedError("expected Prefix(name:=<IRI>) or Ontology(...)")
        if self.header is None:
            graph = self.graph
            iris = [graph.ids[iri] for iri in term[1:3] if isinstance(iri, str)]
            self.header = iris[0] if iris else graph.blank()
            graph.declare(self.header, OWL + "Ontology")
            for version in iris[1:]:
                graph.add(self.header, OWL + "versionIRI", version)
        return self.header
