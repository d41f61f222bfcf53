"""How much memory a request needs, worked out while its inputs are read.

A file's size says too little: matching takes from 6 to over 100 times the bytes of real inputs.
Entities and names say it to within a factor of two. The numbers here were fitted to lie just above
the peaks of real files; `python -m benchmarks.speed DATA --only estimates` compares the two.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ontoweld import progress
from ontoweld.alignment import Result
from ontoweld.engine.request import Input, Request
from ontoweld.ontology.model import Link, Ontology

if TYPE_CHECKING:
    from ontoweld.io.sheets import Sheet

# What CPython spends on a string besides its characters, with its slots in a list and a dict.
_STRING_BYTES = 100
_REQUEST = 8 << 20

# While an ontology is read: for each byte of its file, and each node and statement of its graph.
TEXT, _NODE, _STATEMENT = 1, 400, 110
_PAIR = 150  # of a set of disjoint classes, while the pairs are sorted into a matrix
_TABLE_TEXT = 10  # A table is split into all its cells before the first becomes a statement.
# Once it is read. What it holds is spread over half as much again, among the parser's leavings.
_SPREAD = 1.5
_MATCHED_ENTITY, _MATCHED_NAME = 3500, 2800
_OTHER_ENTITY, _OTHER_NAME = 1000, 300
_DISJOINT_LINK = 50
# The search and the networks work in batches, which a few thousand names fill.
_BATCHED_NAME, _FULL_BATCHES = 10_000, 24 << 20
# For each matched entity: the wider search of `top_k`, each of its rows, and `details`.
_WIDER_SEARCH, _CANDIDATE, _DETAILS = 3000, 2300, 3000
# An alignment: for each byte while it is read, and then for each row until it is written.
_ALIGNMENT_TEXT, _ROW = 20, 5500
# A sheet of terms: each cell, and each byte of a workbook, which is unpacked to be written again.
_CELL, _WORKBOOK = 150, 30
# Its answers: for each row and each candidate listed in it, and for each distinct term.
_TERM_ROW, _LISTED, _TERM = 1500, 300, 3500
_TERM_TEXT = 15  # for each character, which an answer has in its IRI, its label and its name
_RANKED_TERM, _FULL_RANKING = 300_000, 150 << 20  # Terms are ranked some hundreds at a time.


def size_of(ontology: Ontology) -> int:
    """About how many bytes an ontology holds on to."""
    texts = [ontology.iris, ontology.names.text, ontology.definitions, list(ontology.merged)]
    texts += ontology.values.values()
    strings = sum(sum(map(len, column)) + _STRING_BYTES * len(column) for column in texts)
    links = (m.data.nbytes + m.indices.nbytes + m.indptr.nbytes for m in ontology.links.values())
    return int(strings + sum(links))


def rows_in(result: Result) -> int:
    """Its correspondences, and all other rows that it carries."""
    return len(result) + len(result.candidates) + len(result.left_out) + len(result.asides)


class Footprint:
    """Tells the current run's `Memory`, if it has one, what a request is known to need so far."""

    def __init__(self, request: Request[Any]) -> None:
        self._request, self._memory = request, progress.memory()
        self._matched = {
            next(filter(request.all, fields), None) for fields in request.operation.matched
        }
        self._parts: dict[tuple[str, int], int] = {}
        """The bytes for each input that has been read, by its field and identity."""

    @contextmanager
    def reading(self, field: str, *, alignment: bool = False) -> Iterator[None]:
        """Follow the reading of one input."""
        if self._memory is None:
            yield
            return
        per_entity = _MATCHED_ENTITY + _MATCHED_NAME if field in self._matched else _OTHER_ENTITY
        per_byte = _ALIGNMENT_TEXT if alignment else TEXT
        with progress.watching(_Reading(self._memory, self._total, per_byte, per_entity)):
            yield

    def add(self, field: str, given: Input, held: Ontology | Result) -> None:
        """Count what an input turned out to hold."""
        if self._memory:
            self._parts[field, id(given)] = self._for(field, held)
            inputs = self._request.inputs
            complete = all((name, id(each)) in self._parts for name, each in inputs)
            self._memory.need(self._total, final=complete)

    def add_terms(self, sheet: "Sheet", rows: int, terms: list[str], top_k: int) -> None:
        """Count a sheet with so many `rows` of these distinct `terms`, and their answers."""
        if self._memory:
            cells = max(map(len, sheet.rows)) * len(sheet.rows)
            text = sum(len(cell) for row in progress.checked(sheet.rows) for cell in row)
            held = _CELL * cells + _TABLE_TEXT * text + _WORKBOOK * len(sheet.workbook)
            held += (_TERM_ROW + _LISTED * top_k) * rows + (_TERM + _CANDIDATE * top_k) * len(terms)
            held += _TERM_TEXT * (top_k + 1) * sum(map(len, terms))
            self._parts["terms", 0] = held + min(_RANKED_TERM * len(terms), _FULL_RANKING)
            self._memory.need(self._total)

    def all_read(self) -> None:
        """Say that nothing more will be counted, where an input came from the cache unread."""
        if self._memory:
            self._memory.need(self._total, final=True)

    def add_review(self, source: Ontology, target: Ontology, result: Result) -> None:
        """Count what a review works on, which may come from the cache with no input read."""
        if self._memory:
            self._parts = {
                ("basis", 0): sum(self._for("basis", x) for x in (source, target, result))
            }
            self._memory.need(self._total, final=True)  # Decisions add little.

    @property
    def _total(self) -> int:
        return _REQUEST + sum(self._parts.values())

    def _for(self, field: str, part: Ontology | Result) -> int:
        if isinstance(part, Result):
            return _ROW * rows_in(part)
        entities, names = len(part), len(part.names.text)
        held = int(_SPREAD * size_of(part)) + _DISJOINT_LINK * part.links[Link.DISJOINT].nnz
        if field not in self._matched:
            return int(held + _OTHER_ENTITY * entities + _OTHER_NAME * names)
        options = self._request.options
        per_entity = _MATCHED_ENTITY + _DETAILS * options.details
        if options.top_k:
            per_entity += _WIDER_SEARCH + _CANDIDATE * options.top_k
        batches = min(_BATCHED_NAME * names, _FULL_BATCHES)
        return int(held + per_entity * entities + _MATCHED_NAME * names + batches)


class _Reading:
    """A `progress.Watcher` of one input, which adds its needs to the `others` of its request."""

    def __init__(
        self, memory: progress.Memory, others: int, per_byte: int, per_entity: int
    ) -> None:
        self._memory, self._others = memory, others
        self._per_byte, self._per_entity = per_byte, per_entity
        self._text = self._graph = 0

    def file_begins(self, *, streamed: bool) -> None:
        self._per_byte = TEXT if streamed else _TABLE_TEXT

    def text_read(self, size: int) -> None:
        self._text += self._per_byte * size
        self._report()

    def pairs_follow(self, count: int) -> None:
        self._graph += _PAIR * count
        self._report()

    def graph_grew(self, graph: progress.Growing) -> None:
        self._graph = max(self._graph, _NODE * graph.nodes + _STATEMENT * graph.statements)
        self._report()
        # There is no use in reading on once the entities so far are too many to work on.
        most = (self._memory.most - self._others) // self._per_entity
        if graph.nodes > most and (entities := graph.least_entities()) > most:
            self._memory.need(self._others + self._per_entity * entities)

    def _report(self) -> None:
        self._memory.need(self._others + self._text + self._graph)
