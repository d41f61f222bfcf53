"""Earlier decisions: read from an annotated sheet, and fitted to the terms at hand."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ontoweld.alignment import Correspondence, Result
from ontoweld.alignment.orientation import reverse
from ontoweld.alignment.records import LITERAL, is_aside, is_literal
from ontoweld.annotation.sheets import answer_columns, headings
from ontoweld.annotation.sheets.answer_columns import ACCEPTED, REJECTED
from ontoweld.annotation.sheets.corrections import AnswerRow
from ontoweld.annotation.sheets.layout import layout_of
from ontoweld.annotation.sheets.terms import Terms, from_layout, read_whole
from ontoweld.annotation.sheets.vocabulary import Vocabulary
from ontoweld.errors import ParseError
from ontoweld.io import compression, sheets
from ontoweld.io.documents import Document
from ontoweld.io.sheet_writing import without_apostrophe
from ontoweld.ontology.graph import listing
from ontoweld.ontology.identifiers import expand
from ontoweld.options import Options
from ontoweld.progress import checked
from ontoweld.settings import Settings

_ANSWER_HEADING = re.compile(rb"(?i)[_ ]match\d*[_ ]id\b")


@dataclass(frozen=True)
class Earlier:
    """The answers that a sheet holds already for one column of terms and this vocabulary."""

    number: int
    """That in their headings or, if there are none, in those of the new ones."""
    columns: answer_columns.Group = field(default_factory=dict)
    by_row: Mapping[int, list[Correspondence]] = field(default_factory=dict)
    """What the user decided in each row."""
    warnings: Sequence[str] = ()

    @property
    def rows(self) -> list[Correspondence]:
        return [decision for decided in self.by_row.values() for decision in decided]


def in_sheet(terms: Terms, vocabulary: Vocabulary, field: str) -> Earlier:
    """Answers whose ids are all foreign are from another vocabulary, and are left alone."""
    layout, stem = terms.layout, terms.layout.stem(terms.column)
    groups = {number: group for (own, number), group in layout.answers.items() if own == stem}

    def cells(row: int, group: answer_columns.Group) -> dict[str, str]:
        return {slot: without_apostrophe(layout.sheet.cell(row, at)) for slot, at in group.items()}

    def fits(group: answer_columns.Group) -> bool:
        ids = {cells(row, {"id": group["id"]})["id"] for row in terms.of_row} - {""}
        return not ids or any(vocabulary.entity(written) is not None for written in ids)

    for number, group in groups.items():
        if answer_columns.is_ours(group) and fits(group):
            by_row, strays = {}, []
            for row, term in checked(terms.of_row.items()):
                subject = Correspondence(terms.iris[term], "", label1=terms.names[term][0])
                answer = AnswerRow(cells(row, group), vocabulary)
                strays += [str(row + 1)] * answer.has_stray_label
                try:
                    by_row[row] = list(answer.decisions(subject))
                except ValueError as error:
                    raise ParseError(str(error), field, row + 1) from None
            by_row = {row: found for row, found in by_row.items() if found}
            warning = f"labels that no entity has were ignored, in the rows {listing(strays, 20)}"
            return Earlier(number, group, by_row, [warning] if strays else [])
    return Earlier(max(groups, default=0) + 1)


def in_file(document: Document, vocabulary: Vocabulary, settings: Settings) -> Result | None:
    """The decisions in an annotated sheet; None if the document is something else."""
    members, field = compression.expand(document, settings), document.field
    member = next(members)
    head = member.head.replace(b"\0", b"")  # as UTF-16 has them
    if not (compression.is_zip(member.head) or _ANSWER_HEADING.search(head)):
        return None
    warnings: list[str] = []
    found = sheets.read(read_whole(member), field, headings.strength, warnings.append)
    layouts = [layout_of(sheet, Options()) for sheet in found]
    if not any(answer_columns.is_ours(g) for layout in layouts for g in layout.answers.values()):
        return None
    columns = [(layout, column) for layout in layouts for column in layout.annotated]
    if not columns:
        cause = "no column has the heading with which those of the answers begin; rename it back"
        raise ParseError(cause, field)
    each = (from_layout(layout, column, field, settings, []) for layout, column in columns)
    answers = [in_sheet(terms, vocabulary, field) for terms in each]
    rows = [row for earlier in answers for row in earlier.rows]
    warnings += [text for earlier in answers for text in earlier.warnings]
    if not rows:
        warnings.append(f"no row is {ACCEPTED}, {REJECTED} or corrected for this vocabulary")
    return Result(rows, warnings=warnings)


def fitted(
    given: Result, own: Iterable[Correspondence], terms: Terms, vocabulary: Vocabulary
) -> Result:
    """The decisions about these terms, each once, under the terms' and the vocabulary's IRIs.

    `own` are those in the terms' sheet. The rest of `given` is left out, with a warning.
    """
    rows, strangers, subjects = list(own), [], None
    for row in checked((*given, *given.asides)):
        subjects = subjects or _Subjects(terms, vocabulary)
        if vocabulary.entity(row.entity2) is None and not subjects.find(row):
            row = reverse(row) if subjects.find(reverse(row)) else row
        if not (found := subjects.find(row) if row.entity2 else []):
            strangers.append(row.label1 or row.entity1)
        entity = vocabulary.entity(row.entity2)
        iri = row.entity2 if entity is None else vocabulary.ontology.iris[entity]
        metadata = {slot: value for slot, value in row.metadata.items() if value != LITERAL}
        rows += [
            replace(
                row, entity1=terms.iris[t], label1=terms.names[t][0], entity2=iri, metadata=metadata
            )
            for t in found
        ]
    rows += list(_in_other_cases(rows, terms, vocabulary)) if rows else []
    distinct = {(r.entity1, r.entity2, r.relation, r.rejected): r for r in rows}.values()
    pairs = [row for row in distinct if not is_aside(row)]
    result = replace(given, correspondences=pairs, asides=list(filter(is_aside, distinct)))
    if not strangers:
        return result
    return result.with_warnings(
        f"{len(strangers):,} rows are about other terms, such as {strangers[0]!r:.100}, and were "
        "left out"
    )


def _in_other_cases(
    rows: Sequence[Correspondence], terms: Terms, vocabulary: Vocabulary
) -> Iterator[Correspondence]:
    """The decisions about "fever" again for "Fever", unless they contradict one about that."""
    variants: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for iri, names in zip(checked(terms.iris), terms.names, strict=True):
        if is_literal(iri):
            variants[vocabulary.term_key(names[0])].append((iri, names[0]))
    judged = {(row.entity1, row.entity2) for row in rows}
    settled = {row.entity1 for row in rows if not row.rejected}
    literal = (row for row in rows if is_literal(row.entity1))
    distinct = {
        (vocabulary.term_key(r.label1), r.entity2, r.relation, r.rejected): r for r in literal
    }
    for (key, *_), row in distinct.items():
        for iri, text in checked(variants[key]):
            if (iri, row.entity2) not in judged and (row.rejected or iri not in settled):
                yield replace(row, entity1=iri, label1=text)


class _Subjects:
    """Finds the terms that a decision is about."""

    def __init__(self, terms: Terms, vocabulary: Vocabulary) -> None:
        self._terms, self._key = terms, vocabulary.term_key
        self._by_iri = {iri: term for term, iri in enumerate(terms.iris)}
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for term, names in enumerate(checked(terms.names)):
            self._by_text[names[0]].append(term)
            self._by_key[self._key(names[0])].append(term)

    def find(self, row: Correspondence) -> list[int]:
        """By the id, or else by the text: as it is written or, if no term is, in another case.

        An id such as 17 may be another term's in another file, so there the text has to agree.
        """
        terms, text = self._terms, sheets.plain(row.label1)
        term = self._by_iri.get(row.entity1, self._by_iri.get(expand(row.entity1, {}, "")))
        is_global = ":" in row.entity1 and not is_literal(row.entity1)
        if term is not None and (
            is_global or text.casefold() in ("", terms.names[term][0].casefold())
        ):
            return [term]
        found = self._by_text.get(text) or self._by_key.get(self._key(text), [])
        return [term for term in found if not is_global or is_literal(terms.iris[term])]
