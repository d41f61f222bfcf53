"""The cells of a table of terms that refer to other terms: by id, by another code, or by label."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from ontoweld.errors import ParseError
from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import expand
from ontoweld.ontology.syntaxes.table_columns import LABEL_KEY, Column

Cell = tuple[int, int, str]
"""The node of a row's term, the row's line, and the text."""


@dataclass(frozen=True)
class Index:
    """The terms by their cells in one column."""

    heading: str
    key: str
    """As in `Column`."""
    terms: dict[str, int | None]
    """None for a value that several terms have."""

    @classmethod
    def of(cls, heading: str, key: str, values: Iterable[tuple[int, str]]) -> "Index":
        terms: dict[str, int | None] = {}
        for node, value in values:
            if terms.setdefault(value, node) != node:
                terms[value] = None
        return cls(heading, key, terms)

    def find(self, name: str) -> int | None:
        if self.key == LABEL_KEY:
            return self.terms.get(name.casefold())
        # A column of numbers with gaps is saved as decimals by data frame libraries.
        return self.terms.get(name if name in self.terms else name.removesuffix(".0"))


def add_links(
    graph: RdfGraph, column: Column, heading: str, cells: list[Cell], indexes: list[Index]
) -> None:
    """Add what one column says. `indexes` are those of the id, any other codes, and the labels."""
    references = [
        (node, line, name) for node, line, cell in cells for name in _names(cell, indexes)
    ]
    targets = _resolve(references, column, heading, indexes, graph.field)
    is_part = column.predicate == vocabulary.PART_OF
    pairs = (graph.existentials if is_part else graph.resources)[column.predicate]
    for node, line, name in references:
        target = targets.get(name)
        if target is None and ":" in name and " " not in name:
            target = graph.ids[expand(name, {})]
        if target is None:
            graph.warn(f"line {line} refers to {name[:100]!r}, which is no single term")
        else:
            pairs += (node, target)


def _names(cell: str, indexes: list[Index]) -> list[str]:
    """The terms that a cell lists. A comma parts them, unless it belongs to an id or a label."""
    names: list[str] = []
    for part in map(str.strip, re.split("[|;\n]", cell)):
        whole = (
            "," not in part
            or "://" in part
            or any(part in index.terms or part.casefold() in index.terms for index in indexes)
        )
        names += [part] if whole else map(str.strip, part.split(","))
    return [name for name in names if name]


def _resolve(
    references: list[Cell], column: Column, heading: str, indexes: list[Index], field: str
) -> dict[str, int]:
    """The term for each name that has one.

    The heading decides which index is meant ("Parent code"), or else that only one has all the
    names. Otherwise any may serve, and a name that two give to different terms is an error.
    """
    names = {name for _, _, name in references}
    readings = [
        (index, {name: term for name in names if (term := index.find(name)) is not None})
        for index in indexes
    ]
    named = [(index, found) for index, found in readings if found and index.key == column.key]
    complete = [(index, found) for index, found in readings if len(found) == len(names)]
    if named:  # a label among codes, or an id among labels, is still understood
        _, others = readings[0 if column.key == LABEL_KEY else -1]
        return others | _agreed(named, references, heading, field)
    return _agreed(complete or readings, references, heading, field)


def _agreed(
    readings: list[tuple[Index, dict[str, int]]], references: list[Cell], heading: str, field: str
) -> dict[str, int]:
    """The readings together, if no two give a name to different terms."""
    for (first, ours), (second, theirs) in combinations(readings, 2):
        if clashes := {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]}:
            line, name = next((line, name) for _, line, name in references if name in clashes)
            cause = (
                f"the column {heading!r:.60} is ambiguous: {name!r:.60} is one term's "
                f"{first.heading!r:.60} and another's {second.heading!r:.60}; say which in its "
                'heading, as in "parent id", "parent code" or "parent label"'
            )
            raise ParseError(cause, field, line)
    return {name: term for _, found in readings for name, term in found.items()}
