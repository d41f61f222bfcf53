"""A large JSON document, built a value at a time from ijson's events."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from operator import length_hint
from typing import Any

import ijson

from ontoweld.errors import ParseError
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.syntaxes.text import MAX_TOKEN, text_chunks, too_deep, too_long

OBJECT, ARRAY = "start_map", "start_array"
Events = Iterator[tuple[str, Any]]
_PIECE_BYTES = 8192  # few enough events at a time that the garbage collector stays idle
_BROKEN = (ijson.JSONError, UnicodeDecodeError)  # the second for half a surrogate pair


class Cursor:
    """Stands at the start of a value of some `kind`, which the caller reads with one method."""

    def __init__(self, member: Member, graph: RdfGraph) -> None:
        self._member, self._graph = member, graph
        self._parsed = self._held = 0  # the events so far; the bytes of the current value
        self._events = chain.from_iterable(self._batches())
        self.kind, self._scalar = next(self._events)

    def value(self) -> Any:
        self._held = 0
        try:
            return _build(self.kind, self._events) if self._scalar is None else self._scalar
        except RecursionError:
            raise too_deep(self._graph.field) from None

    def members(self) -> Iterator[str]:
        """Stand at each value of an object in turn, and give its key."""
        if self.kind != OBJECT:
            raise self.error("broken JSON: expected an object")
        while (key := next(self._events)[1]) is not None:
            self.kind, self._scalar = next(self._events)
            yield key

    def elements(self) -> Iterator[None]:
        """Stand at each element of an array in turn. Null has none; another value is the one."""
        if self.kind == ARRAY:
            for self.kind, self._scalar in self._events:  # noqa: B020
                if self.kind == "end_array":
                    return
                yield
        elif self.kind != "null":
            yield

    def finish(self) -> None:
        """Check that nothing follows the document."""
        next(self._events, None)

    def error(self, cause: str) -> ParseError:
        """An error at the line that was read last."""
        line = self._line(self._parsed - length_hint(self._batch))
        return ParseError(cause, self._graph.field, line)

    def _batches(self) -> Iterator[Events]:
        parser = ijson.basic_parse_coro(events := ijson.sendable_list(), use_float=True)
        try:
            for text in text_chunks(self._member, self._graph):
                if self._held > MAX_TOKEN:
                    raise too_long("a JSON value", self._graph.field)
                # ijson scans an unfinished string again with each piece, so a long one gets few.
                data, size = text.encode(), max(_PIECE_BYTES, self._held)
                for start in range(0, len(data), size):
                    parser.send(piece := data[start : start + size])
                    self._held, self._parsed = self._held + len(piece), self._parsed + len(events)
                    self._batch = iter(events)
                    yield self._batch
                    events.clear()
            parser.close()
        except _BROKEN as error:
            cause = str(error).splitlines()[0].replace("premature EOF", "the file is truncated")
            raise ParseError(f"broken JSON: {cause}", self._graph.field, self._line()) from None

    def _line(self, event: float = math.inf) -> int:
        """The line of an event, or of the syntax error. ijson gives none, so they are counted."""
        parser = ijson.basic_parse_coro(events := ijson.sendable_list(), use_float=True)
        number = 1
        with suppress(*_BROKEN):
            for text in text_chunks(self._member, self._graph):
                for line in text.encode().splitlines(keepends=True):
                    parser.send(line)
                    if (event := event - len(events)) <= 0:
                        return number
                    events.clear()
                    number += line.endswith(b"\n")
        return number


def _build(kind: str, events: Events) -> Any:
    """The object, array or null that starts with an event of this kind."""
    if kind == OBJECT:
        members: dict[str, Any] = {}
        for _, key in events:
            if key is None:
                return members
            kind, scalar = next(events)
            members[key] = _build(kind, events) if scalar is None else scalar
    elif kind == ARRAY:
        elements: list[Any] = []
        for kind, scalar in events:
            if kind == "end_array":
                return elements
            elements.append(_build(kind, events) if scalar is None else scalar)
    return None
