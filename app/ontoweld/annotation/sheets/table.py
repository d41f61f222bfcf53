"""An annotation as the user's own sheet, with the answers in new columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ontoweld.alignment import Correspondence
from ontoweld.alignment.model import RELATION_NAMES
from ontoweld.alignment.predicates import CLOSE_MATCH
from ontoweld.annotation.sheets import answer_columns
from ontoweld.annotation.sheets.answer_columns import (
    NO_MATCH,
    SEPARATOR,
    SLOTS,
    STATUS_OF_RELATION,
    SUGGESTED,
    UNMAPPED,
)
from ontoweld.annotation.sheets.result import Annotation
from ontoweld.annotation.sheets.terms import Terms
from ontoweld.io import sheet_writing
from ontoweld.io.sheet_writing import Additions, Cell
from ontoweld.matching.decide.clashes import is_sound
from ontoweld.progress import checked

_UNLIKELY = 0.01  # After the next best, a candidate below this would only clutter the sheet.

Rows = Sequence[Correspondence]


def write(annotation: Annotation, format: str) -> bytes:
    """`format` is `table` for CSV, `tsv` or `xlsx`."""
    sheet, added = annotation.terms.layout.sheet, additions(annotation)
    if format == "xlsx":
        from ontoweld.io import workbook_writing

        return workbook_writing.write(sheet, added)
    return sheet_writing.write_text(sheet, added, tabs=format == "tsv")


def additions(annotation: Annotation) -> Additions:
    """The answers go to the right of the sheet's columns, or in the place of earlier ones."""
    terms, earlier = annotation.terms, annotation.earlier
    layout, answers = terms.layout, _Answers(annotation)
    wanted = {"rejected": bool(answers.rejected), "relation": annotation.has_relations}
    slots = [slot for slot in SLOTS if wanted.get(slot, True) or slot in earlier.columns]
    free = iter(range(layout.width, layout.width + len(slots)))
    columns = [earlier.columns[s] if s in earlier.columns else next(free) for s in slots]
    stem = layout.stem(terms.column)
    headings = [answer_columns.heading(stem, earlier.number, slot) for slot in slots]

    def cells(term: int, own: Rows = ()) -> list[Cell]:
        found = answers.cells(terms.iris[term], own)
        return [found.get(slot, "") for slot in slots]

    shared = [cells(term) for term in checked(range(len(terms)))]
    rows = {row: shared[term] for row, term in terms.of_row.items()}
    rows |= {row: cells(terms.of_row[row], own) for row, own in earlier.by_row.items()}
    if (status := earlier.columns.get("status")) is not None:  # A term may have been deleted.
        empty = (row for row in range(layout.start, len(layout.sheet.rows)) if row not in rows)
        stale = [row for row in empty if layout.sheet.cell(row, status) in (SUGGESTED, UNMAPPED)]
        rows |= {row: [""] * len(slots) for row in stale}
    return Additions(
        columns,
        headings,
        rows,
        header=layout.start if layout.header is None else layout.header,
        missing_headings=_missing_headings(terms) if layout.header is None else None,
    )


def _missing_headings(terms: Terms) -> list[str]:
    known = {terms.column: "term", terms.id_column: "id"}
    return [known.get(at, f"column {at + 1}") for at in range(terms.layout.width)]


class _Answers:
    """An annotation's rows by their term."""

    def __init__(self, annotation: Annotation) -> None:
        self._best, self._id = annotation.best, annotation.vocabulary.shortener()
        self._accepted = _by_term(row for row in annotation if row.known and not row.rejected)
        self.rejected = _by_term(row for row in annotation if row.rejected and row.relation == "=")
        self._candidates = _by_term(annotation.candidates)
        if annotation.has_relations:  # A term's further rows come before its other candidates.
            for term, rows in _by_term(row for row in annotation if not row.known).items():
                listed = {row.entity2 for row in rows}
                others = (
                    row for row in self._candidates.get(term, []) if row.entity2 not in listed
                )
                self._candidates[term] = [*rows[1:], *others]
        self._no_match = {row.entity1 for row in annotation.asides if not row.rejected}

    def cells(self, term: str, own: Rows) -> dict[str, Cell]:
        """By slot. What the user accepted in this very row, `own`, stays whatever others say."""
        best, candidates = self._best.get(term), self._candidates.get(term, [])
        accepted = self._accepted.get(term, [])
        typed = {row.entity2 for row in own if not row.rejected}
        shown = [row for row in accepted if row.entity2 in typed]
        if not (shown or typed) and best and best.known:
            shown = [r for r in accepted if r.relation == best.relation and is_sound(r)]
        cells: dict[str, Cell] = {}
        if shown:
            cells = {
                "id": self._ids(shown),
                "label": SEPARATOR.join(row.label2 for row in shown),
                "relation": _known_relation(shown[0]),
                "confidence": shown[0].confidence,
                "status": STATUS_OF_RELATION.get(shown[0].relation, STATUS_OF_RELATION["~"]),
                # By this, the next round tells whether the id or the label was typed over.
                "name": shown[0].label2 if len(shown) == 1 else "",
                "difference": next((row.conflict for row in shown if row.conflict), ""),
            }
            candidates = [best, *candidates] if best and not best.known else candidates
        elif best and best.explanation and not typed:
            cells = {
                "id": self._id(best.entity2),
                "label": best.label2,
                "relation": RELATION_NAMES[best.relation],
                "confidence": best.confidence,
                "status": SUGGESTED,
                "name": best.explanation.name2,
                "difference": best.explanation.because or best.explanation.difference or "",
            }
        else:
            cells["status"] = NO_MATCH if term in self._no_match else UNMAPPED
        listed = [*candidates[:1], *(row for row in candidates[1:] if row.confidence >= _UNLIKELY)]
        cells["candidates"] = SEPARATOR.join(
            [f"{_label(row)} [{self._id(row.entity2)}] {row.confidence:.2f}" for row in listed]
        )
        if term in self.rejected:
            cells["rejected"] = self._ids(self.rejected[term])
        return cells

    def _ids(self, rows: Rows) -> str:
        return SEPARATOR.join(self._id(row.entity2) for row in rows)


def _known_relation(row: Correspondence) -> str:
    """Nothing for a link that is looser than a close match; the status says that."""
    is_loose = row.relation == "~" and row.predicate != CLOSE_MATCH
    return "" if is_loose else RELATION_NAMES.get(row.relation, "")


def _label(row: Correspondence) -> str:
    return row.label2 if row.relation == "=" else f"{RELATION_NAMES[row.relation]}: {row.label2}"


def _by_term(rows: Iterable[Correspondence]) -> dict[str, list[Correspondence]]:
    found = defaultdict(list)
    for row in rows:
        found[row.entity1].append(row)
    return dict(found)
