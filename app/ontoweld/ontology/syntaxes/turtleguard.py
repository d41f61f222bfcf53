"""Refuses the Turtle that would make Oxigraph abort the process.

Oxigraph copies a namespace at every use, holds the terms of each open bracket, and copies and frees
nested triple terms by recursion. It does all that before it gives us a statement to count.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ontoweld.errors import LimitError, ParseError
from ontoweld.ontology.graph import MAX_LONG_NAMES, MAX_NAMESPACE, long_namespace
from ontoweld.ontology.syntaxes.text import MAX_TOKEN, too_long

MAX_TRIPLE_TERMS = 1000
MAX_BRACKETS = 10_000

_STRING = rb'"""(?:[^"\\]++|\\.?|"(?!""))*+(?:""")?|"(?:[^"\\]++|\\.?)*+"?'
# IRIs, comments, escapes and strings: inside them, brackets and keywords mean nothing.
_OPAQUE = re.compile(
    rb"(<[^>]*+>?|#[^\r\n]*+|\\.?|%b|%b)" % (_STRING, _STRING.replace(b'"', b"'")), re.DOTALL
)
_GAP = b'"'
"""Stands for each such token in the code around them."""
_KEYWORD = re.compile(rb'base(?<![\w:-]base)(?=[\s"])|prefix(?<![\w:-]prefix)(?=[\s"])|@prefix')
_ARROW = re.compile(rb"<[=-]")
_ABSOLUTE = re.compile(rb"<[A-Za-z][A-Za-z0-9+.-]*+:")
_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
_OVERLAP = 16  # longer than any keyword


def guarded(texts: Iterable[str], field: str) -> Iterator[bytes]:
    guard = Guard(field)
    for text in texts:
        chunk = text.encode()
        guard.check(chunk)
        yield chunk


class Guard:
    """Checks one document, a chunk at a time."""

    def __init__(self, field: str) -> None:
        self._field = field
        self._rest = self._tail = b""
        self._triple_terms = self._depth = self._base = self._copied = 0
        self._directive = b""
        """The keyword that still waits for its IRI."""

    def check(self, chunk: bytes) -> None:
        self._count_triple_terms(chunk)
        if len(self._rest) > MAX_TOKEN:
            raise too_long("a literal or IRI", self._field)
        data = (self._rest + chunk).replace(b"<<", b"((")
        parts = _OPAQUE.split(data)
        # In N3, Oxigraph takes these for arrows or for IRIs, depending on their escapes.
        if _ARROW.search(data) and any(_ARROW.match(t) and b"\\" in t for t in parts[1::2]):
            raise ParseError("an N3 arrow (<= or <-) before a backslash is not read", self._field)
        # The chunk may end inside a token or a keyword, so its end is read again with the next.
        if len(parts) > 1 and len(parts[-1]) < _OVERLAP:
            self._rest, overlap = parts.pop(-2) + parts.pop(), b""
            parts[-1] += b" "
        else:
            self._rest = overlap = parts[-1][-_OVERLAP:]
        code, tokens = _GAP.join(parts[::2]).lower(), parts[1::2]
        self._follow_brackets(code.removesuffix(overlap.lower()))
        self._follow_directives(code, tokens)

    def _count_triple_terms(self, chunk: bytes) -> None:
        window = self._tail + chunk
        self._triple_terms += window.count(b"<<(")
        self._tail = window[-2:]
        if self._triple_terms > MAX_TRIPLE_TERMS:
            cause = f"there are more than {MAX_TRIPLE_TERMS:,} RDF 1.2 triple terms"
            raise LimitError(cause, self._field)

    def _follow_brackets(self, code: bytes) -> None:
        if steps := code.replace(b">>", b"))").translate(_STEPS, _NOT_BRACKETS):
            depths = self._depth + np.frombuffer(steps, np.int8).cumsum()
            if depths.max() > MAX_BRACKETS:
                cause = f"the content is nested more than {MAX_BRACKETS:,} deep"
                raise LimitError(cause, self._field)
            self._depth = int(depths[-1])

    def _follow_directives(self, code: bytes, tokens: list[bytes]) -> None:
        position = start = 0
        for keyword in _KEYWORD.finditer(code) if b"base" in code or b"prefix" in code else ():
            stop = start + code.count(_GAP, position, keyword.start())
            self._declare(tokens[start:stop])
            position, start, self._directive = keyword.start(), stop, keyword[0]
        self._declare(tokens[start:])

    def _declare(self, tokens: list[bytes]) -> None:
        """Give the first IRI among the tokens to the directive that waits, if one does."""
        if not (iri := self._directive and next((t for t in tokens if t[:1] == b"<"), None)):
            return
        inherited = 0 if _ABSOLUTE.match(iri) else self._base
        length = inherited + len(iri) - len("<>")
        if length > MAX_NAMESPACE:
            raise long_namespace(self._field)
        if self._directive == b"base":
            self._base = length
        self._directive = b""
        self._copied += inherited
        if self._copied > MAX_LONG_NAMES:
            cause = f"prefixes relative to the base add up to over {MAX_LONG_NAMES >> 20} MB"
            raise LimitError(cause, self._field)
