"""The terms to annotate, from a list, a sheet or an ontology."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from ontoweld import progress
from ontoweld.alignment.curies import own_prefixes
from ontoweld.alignment.records import from_json, literal_iri
from ontoweld.annotation.sheets import headings
from ontoweld.annotation.sheets.layout import Layout, find_column, find_layout, mostly_words
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import compression, sheets, tables
from ontoweld.io.documents import Document
from ontoweld.io.sheet_writing import without_apostrophe
from ontoweld.io.sheets import Sheet
from ontoweld.matching.decide.eligibility import LEFT_OUT, families
from ontoweld.ontology import vocabulary
from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.identifiers import SKOS, expand, obo_prefixes
from ontoweld.ontology.model import Ontology, Scope, Summary
from ontoweld.ontology.syntaxes import detect
from ontoweld.ontology.syntaxes.table_columns import ID, recognise
from ontoweld.options import Options
from ontoweld.settings import Settings

_MOST_NAMES = 100  # for one term, whose repeated rows may each bring other synonyms
_JSON_LIST = re.compile(rb'\s*\[\s*(?:"|null\b|\]\s*\Z)')
_ONTOLOGY = re.compile(rb"[:=]|</")  # which every syntax has, and "[absent]" or "<5 years" has not
_OTHER_NAMES = (
    vocabulary.LABEL,
    SKOS + "altLabel",
    vocabulary.SYNONYMS["EXACT"],
    vocabulary.ABBREVIATION,
)


@dataclass(frozen=True)
class Terms:
    """A sheet, and the distinct terms in one of its columns, numbered as they first come."""

    layout: Layout
    column: int
    id_column: int | None
    iris: Sequence[str]
    """From the sheet's ids; `literal_iri` for a term without one."""
    names: Sequence[Sequence[str]]
    """For each term: the term itself, and then any synonyms."""
    of_row: dict[int, int]
    """The term in each row of the sheet that has one."""
    summary: Summary
    prefixes: dict[str, str] = field(default_factory=dict)
    language: str | None = None

    def __len__(self) -> int:
        return len(self.iris)


def table_bytes(document: Document, settings: Settings) -> bytes | None:
    """The content of a list or a table; None if the document is an ontology."""
    members, again = (compression.expand(document, settings) for _ in range(2))
    member = next(members)
    if member.name and len(list(islice(again, 2))) > 1:
        return None  # an ontology in several modules
    if not _JSON_LIST.match(member.head):
        syntax = detect.detect(member)
        if syntax != detect.TABLE and _ONTOLOGY.search(member.head):
            return None
    return read_whole(member)


def read_whole(member: compression.Member) -> bytes:
    """A table's bytes, within the limit for tables and the memory that the work may have."""
    if watcher := progress.watcher():
        watcher.file_begins(streamed=False)
    data = bytearray()
    for chunk in member.chunks():
        data += chunk
        if len(data) > tables.MAX_BYTES:
            raise LimitError(f"a list of terms may hold {tables.MAX_BYTES >> 20} MB", member.field)
    return bytes(data)


def from_file(data: bytes, field: str, options: Options, settings: Settings) -> Terms:
    """The terms in a text file, a CSV or TSV file, a workbook, or a JSON list of strings."""
    if (values := json_list(data)) is not None:
        return from_sheet(as_sheet([("term", values)]), field, options, settings)
    warnings: list[str] = []
    strength = partial(headings.strength, named=options.column)
    found = sheets.read(data, field, strength, warnings.append)
    layout = find_layout(found, options, field, warnings.append)
    return from_layout(
        layout, find_column(layout, options.column, field), field, settings, warnings
    )


def as_sheet(columns: Iterable[tuple[str, Iterable[object]]]) -> Sheet:
    """Columns of values under their headings. None, NaN and pandas' NA are blanks.

    >>> as_sheet([("term", ["fever", None, float("nan"), 7])]).rows
    [('term',), ('fever',), ('',), ('',), ('7',)]
    """

    def text(value: object) -> str:
        if isinstance(value, str):
            return str(value)
        if isinstance(value, bytes | list | tuple | dict | set):
            raise TypeError(f"a term can't be of type {type(value).__name__}")
        return "" if str(value) in ("None", "nan", "<NA>", "NaT") else str(value)

    cells = ([heading, *map(text, values)] for heading, values in columns)
    return Sheet(list(zip(*cells, strict=True)))


def from_sheet(sheet: Sheet, field: str, options: Options, settings: Settings) -> Terms:
    """The terms in what `as_sheet` gave."""
    if not sheet.rows:
        raise ParseError("there are no terms", field)
    layout = Layout(sheet, 0, 1)
    column = find_column(layout, options.column, field) if len(sheet.rows[0]) > 1 else 0
    return from_layout(layout, column, field, settings, [])


def from_layout(
    layout: Layout, column: int, field: str, settings: Settings, warnings: list[str]
) -> Terms:
    """The terms in one column. Rows with the same id and text have the same term."""
    sheet = layout.sheet
    texts = _texts(layout, column, field, settings, warnings.append)
    id_column = _id_column(layout, column, texts, warnings.append)
    synonyms = _synonym_columns(layout, column)
    numbers: dict[str, int] = {}
    names: list[list[str]] = []
    of_row, written = {}, []
    for row, text in progress.checked(texts.items()):
        given = "" if id_column is None else sheet.cell(row, id_column)
        iri = expand(given, {}, "") if given else literal_iri(text)
        of_row[row] = term = numbers.setdefault(iri, len(numbers))
        if term == len(names):
            names.append([text])
            written.append(given)
        for at, separators in synonyms:
            more = filter(None, map(str.strip, re.split(separators, sheet.cell(row, at))))
            names[term] = list(dict.fromkeys([*names[term], *more]))[:_MOST_NAMES]
    heading = layout.headings.get(column, "")
    language = next((each.language for each in recognise([heading])), None)
    summary = Summary(
        iri="",
        syntax=f"column {layout.describe(column)}" if layout.width > 1 or heading else "list",
        counts={"term": len(names)},
        deprecated=0,
        labelled=1.0,
        languages=[language.lower()] if language else [],
        warnings=tuple(warnings),
    )
    prefixes = obo_prefixes((name for name in written if " " not in name), {})
    iris = list(numbers)
    return Terms(layout, column, id_column, iris, names, of_row, summary, prefixes, language)


def from_ontology(ontology: Ontology, options: Options, scope: Flags | None = None) -> Terms:
    """The live entities in scope that are of the wanted kinds, as a sheet of ids and labels."""
    wanted = families(ontology, options) != LEFT_OUT
    entities = np.flatnonzero(wanted if scope is None else wanted & scope).tolist()
    starts, text = ontology.name_starts.tolist(), ontology.names.text
    is_exact = (ontology.names.scope <= Scope.EXACT).tolist()
    names = [
        [text[at] for at in range(starts[e], starts[e + 1]) if is_exact[at] or at == starts[e]]
        for e in progress.checked(entities)
    ]
    iris = [ontology.iris[entity] for entity in entities]
    layout = Layout(as_sheet([("id", iris), ("label", [own[0] for own in names])]), 0, 1)
    of_row = {term + 1: term for term in range(len(iris))}
    return Terms(layout, 1, 0, iris, names, of_row, ontology.summary, own_prefixes(ontology))


def json_list(data: bytes) -> list[str | None] | None:
    """None for any other content, such as lines of text of which the first is in brackets."""
    if _JSON_LIST.match(data):
        with suppress(ValueError, RecursionError):
            values: list[str | None] = from_json(data)
            if all(isinstance(value, str | None) for value in values):
                return values
    return None


def _texts(
    layout: Layout, column: int, field: str, settings: Settings, warn: tables.Warn
) -> dict[int, str]:
    """The term of each row that has one. A repeat of the header has none."""
    sheet, header = layout.sheet, layout.header
    if len(sheet.rows) - layout.start > settings.max_entities:
        cause = f"there are more than {settings.max_entities:,} rows (ONTOWELD_MAX_ENTITIES)"
        raise LimitError(cause, field)
    if unsolved := [row for row, at in sheet.unsolved if at == column and row >= layout.start]:
        from ontoweld.io.workbooks import unsolved_formula

        cell = f"{sheets.column_letters(column)}{min(unsolved) + 1}"
        raise unsolved_formula(cell, sheet.name, field)
    texts, heading = {}, layout.headings.get(column)
    width = len(sheet.rows[header]) if header is not None and sheet.delimiter == "," else None
    for row in progress.checked(range(layout.start, len(sheet.rows))):
        if width and any(map(str.strip, sheet.rows[row][width:])):
            cause = "the row has more cells than the header; quote any cell that holds a comma"
            raise ParseError(cause, field, row + 1)
        text = sheet.cell(row, column)
        is_repeat = text == heading and layout.width > 1 and sheet.filled(row) == layout.headings
        if text and text not in tables.ERROR_VALUES and not is_repeat:
            texts[row] = without_apostrophe(text)
    if not texts:
        raise ParseError(f"there are no terms in the column {layout.describe(column)}", field)
    above = [sheet.cell(row, column) for row in range(layout.start if header is None else header)]
    if (header is None or layout.width == 1) and (titles := list(filter(None, above))):
        warn(f"{len(titles)} rows at the top were taken for titles, the first {titles[0]!r:.60}")
    return texts


def _id_column(layout: Layout, column: int, texts: dict[int, str], warn: tables.Warn) -> int | None:
    """The column of the terms' own ids, if there is one. A patient's id is not a term's."""
    if layout.header is None:
        codes = layout.samples.get(0, [])
        has_ids = list(layout.samples) == [0, column] and not mostly_words(codes)
        found = [0] if has_ids and not any(" " in code for code in codes) else []
    else:
        headed = recognise([layout.headings.get(at, "") for at in range(layout.width)])
        ranked = sorted((each.rank, each.position) for each in headed if each.predicate == ID)
        found = [at for _, at in ranked if at != column]
    if not found:
        return None
    first: dict[str, str] = {}
    for row, text in progress.checked(texts.items()):
        given = layout.sheet.cell(row, found[0])
        if given and (first.setdefault(given, text) != text or given in tables.ERROR_VALUES):
            if layout.header is not None:
                warn(f"the id {given!r:.60} has several terms, so the terms go by their text")
            return None
    return found[0]


def _synonym_columns(layout: Layout, column: int) -> list[tuple[int, str]]:
    """The columns with other names of the terms, each with a pattern for what parts its names."""
    if not headings.is_label(layout.headings.get(column, "")):
        return []
    headed = recognise([layout.headings.get(at, "") for at in range(layout.width)])
    return [
        (each.position, "\0" if each.predicate == vocabulary.LABEL else "[|;]")
        for each in headed
        if each.predicate in _OTHER_NAMES and each.position != column
        if each.predicate != vocabulary.LABEL or each.language
    ]
