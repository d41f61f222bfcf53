"""Statements grouped by predicate: what every syntax is read into."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from ontoweld import progress
from ontoweld.errors import LimitError
from ontoweld.ontology import vocabulary
from ontoweld.ontology.arrays import Nodes, mask_of
from ontoweld.ontology.identifiers import OWL, RDF
from ontoweld.ontology.vocabulary import TYPE

MAX_WARNINGS = 20
NODES_PER_ENTITY = 10
"""Restrictions, list cells and annotated axioms are nodes too, and take memory."""
_FREE_NODES = 100_000  # so that a low limit on entities leaves room for the other nodes
_RECOUNT_GROWTH = 1.25  # counting entities again only after this growth keeps the total linear
MAX_NAMESPACE = 2048  # the customary limit on a URL
MAX_LONG_NAMES = 16 << 20
"""The characters in all long IRIs and language tags together. A prefix can multiply them."""
LONG_NAME = 256
NO_PAIRS: Nodes = np.empty((0, 2), np.intp)


class Literals(NamedTuple):
    nodes: Sequence[int]
    texts: Sequence[str]
    languages: Sequence[str | None]


def as_pairs(flat: Sequence[int]) -> Nodes:
    return np.fromiter(flat, np.intp, len(flat)).reshape(-1, 2) if flat else NO_PAIRS


def long_namespace(field: str) -> LimitError:
    return LimitError(f"a base or prefix IRI is longer than {MAX_NAMESPACE:,} characters", field)


def long_names(field: str) -> LimitError:
    cause = f"IRIs of more than {LONG_NAME} characters add up to over {MAX_LONG_NAMES >> 20} MB"
    return LimitError(cause, field)


def too_many_entities(limit: int, field: str) -> LimitError:
    return LimitError(f"there are more than {limit:,} entities (ONTOWELD_MAX_ENTITIES)", field)


class RdfGraph:
    """An RDF graph in flat lists, which readers extend directly, as a call per triple is slow."""

    def __init__(self, field: str, max_entities: int, unused: frozenset[str] = frozenset()) -> None:
        self.field, self.max_entities = field, max_entities
        self.unused = unused
        """Predicates whose literals a reader need not keep."""
        self.ids: dict[str, int] = defaultdict(count().__next__)
        """Numbers a node on first sight. IRIs have a colon, and blank nodes none."""
        self.resources: dict[str, list[int]] = defaultdict(list)
        """By predicate: subject, object, subject, object, ..."""
        self.literals: dict[str, list[Any]] = defaultdict(list)
        """By predicate: subject, text, language or None, subject, ..."""
        self.existentials: dict[str, list[int]] = defaultdict(list)
        """By property: class, filler, ... Short for a subclass of a `someValuesFrom` node."""
        self.languages: dict[str, str] = {}
        """One copy of each language tag."""
        self.prefixes: dict[str, str] = {}
        self.idspaces: dict[str, str] = {}
        """OBO's prefixes, which also apply to identifiers given as text."""
        self.syntax = ""
        self.gap = ""
        """The first warning which shows that entities may be missing from what was read."""
        self._warnings: dict[str, None] = {}
        self._unlisted = 0
        self._next_count = self._counted = 0
        self._measured, self._long_names = [0] * 5, 0

    def sibling(self) -> "RdfGraph":
        """An empty graph under the same limits."""
        return RdfGraph(self.field, self.max_entities, self.unused)

    def blank(self) -> int:
        """The number of a new blank node."""
        return self.ids[f" {len(self.ids)}"]

    def add(self, subject: int, predicate: str, target: int) -> None:
        self.resources[predicate] += (subject, target)

    def add_text(
        self, subject: int, predicate: str, text: str, language: str | None = None
    ) -> None:
        if predicate not in self.unused:
            self.literals[predicate] += (subject, text, language)

    def declare(self, subject: int, type_iri: str) -> None:
        self.resources[TYPE].extend((subject, self.ids[type_iri]))

    def add_list(self, members: Sequence[int]) -> int:
        head = self.ids[RDF + "nil"]
        for member in reversed(members):
            rest, head = head, self.blank()
            self.add(head, RDF + "first", member)
            self.add(head, RDF + "rest", rest)
        return head

    def add_relation(self, predicate: str, flat: list[int], individuals: Container[int]) -> None:
        """Add pairs as OBO means them: a fact about an individual, a restriction on a class."""
        if not individuals:
            self.existentials[predicate] += flat
            return
        for pair in zip(flat[::2], flat[1::2], strict=True):
            (self.resources if pair[0] in individuals else self.existentials)[predicate] += pair

    @property
    def nodes(self) -> int:
        return len(self.ids)

    @property
    def statements(self) -> int:
        return (
            sum(map(len, self.resources.values())) // 2 + sum(map(len, self.literals.values())) // 3
        )

    def absorb(self, module: "RdfGraph") -> None:
        """Add another document's statements, keeping its blank nodes apart from ours."""
        ids = self.ids
        number = [ids[key] if ":" in key else self.blank() for key in module.ids].__getitem__
        for predicate, flat in module.resources.items():
            self.resources[predicate] += map(number, flat)
        for predicate, flat in module.existentials.items():
            self.existentials[predicate] += map(number, flat)
        for predicate, column in module.literals.items():
            column[::3] = map(number, column[::3])
            self.literals[predicate] += column
        self.prefixes = module.prefixes | self.prefixes
        self.idspaces = module.idspaces | self.idspaces
        for warning in module._warnings:
            self.warn(warning)
        self._unlisted += module._unlisted
        self.gap = self.gap or module.gap
        self.check_size()

    def namespace(self, iri: str) -> str:
        """A base or prefix IRI, which every use copies, if it is not too long for that."""
        if len(iri) > MAX_NAMESPACE:
            raise long_namespace(self.field)
        return iri

    def check_size(self) -> None:
        """Refuse early what would exhaust memory. Readers call this between chunks."""
        progress.checkpoint()
        self._check_names()
        if self.nodes > self.max_entities and self.least_entities() > self.max_entities:
            raise too_many_entities(self.max_entities, self.field)
        if watcher := progress.watcher():
            watcher.graph_grew(self)
        if len(self.ids) > _FREE_NODES + NODES_PER_ENTITY * self.max_entities:
            cause = f"there are more than {NODES_PER_ENTITY} nodes for each entity that is allowed"
            raise LimitError(f"{cause} (ONTOWELD_MAX_ENTITIES)", self.field)

    def _check_names(self) -> None:
        tables: list[dict[str, Any]] = [
            self.ids,
            self.resources,
            self.literals,
            self.existentials,
            self.languages,
        ]
        for number, table in enumerate(tables):
            if added := len(table) - self._measured[number]:
                self._measured[number] = len(table)
                lengths = list(map(len, islice(reversed(table), added)))
                if max(lengths) > LONG_NAME:
                    self._long_names += sum(length for length in lengths if length > LONG_NAME)
        if self._long_names > MAX_LONG_NAMES:
            raise long_names(self.field)

    def least_entities(self) -> int:
        """A lower bound of the entities, which are counted exactly at the end.

        It counts the named nodes that have a type or a parent, and are no scaffolding.
        """
        kept = (TYPE, vocabulary.SUBCLASS, *vocabulary.BROADER)
        size = sum(len(self.resources.get(predicate, ())) for predicate in kept)
        if size > self._next_count:
            self._next_count = int(size * _RECOUNT_GROWTH)
            own = np.fromiter(
                (":" in key and not key.startswith(vocabulary.BUILT_IN) for key in self.ids), bool
            )
            types = self.pairs(TYPE)
            entity_types = own.copy()
            entity_types[self.numbers([*vocabulary.DECLARATIONS, OWL + "NamedIndividual"])] = True
            found = mask_of(self.pairs(*kept[1:])[:, 0], len(own))
            found[types[entity_types[types[:, 1]], 0]] = True
            found[types[np.isin(types[:, 1], self.numbers(vocabulary.NOT_ENTITIES)), 0]] = False
            self._counted = int((found & own).sum())
        return self._counted

    def warn(self, message: str) -> None:
        if len(self._warnings) < MAX_WARNINGS:
            self._warnings[message] = None
        elif message not in self._warnings:
            self._unlisted += 1

    def warn_of_gap(self, message: str) -> None:
        """Warn of something that was not read, and that may have held entities."""
        self.gap = self.gap or message
        self.warn(message)

    @property
    def warnings(self) -> list[str]:
        more = [f"{self._unlisted:,} more warnings are not listed"] if self._unlisted else []
        return [*self._warnings, *more]

    def pairs(self, *predicates: str) -> Nodes:
        """The subjects and objects of these predicates, as two columns."""
        found = [as_pairs(self.resources[p]) for p in predicates if p in self.resources]
        return np.concatenate(found) if len(found) > 1 else found[0] if found else NO_PAIRS

    def texts(self, predicate: str) -> Literals:
        column = self.literals.get(predicate, [])
        return Literals(column[::3], column[1::3], column[2::3])

    def numbers(self, iris: Iterable[str]) -> list[int]:
        """The numbers of those IRIs that occur."""
        return [self.ids[iri] for iri in iris if iri in self.ids]


def listing(items: Sequence[str], shown: int = 5) -> str:
    """Some of the items, for a message.

    >>> listing(["a", "b", "c"], shown=2)
    'a, b and 1 more'
    """
    more = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(item[:200] for item in items[:shown]) + more
