"""The answer for a list of terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ontoweld.alignment import Correspondence, Result, as_answer, json_format, with_caveats, write
from ontoweld.alignment.records import with_namespace
from ontoweld.ontology.graph import listing

if TYPE_CHECKING:
    from ontoweld.annotation.sheets.decisions import Earlier
    from ontoweld.annotation.sheets.terms import Terms
    from ontoweld.annotation.sheets.vocabulary import Vocabulary

TABLE_FORMATS = ("table", "tsv", "xlsx")
_UNMAPPED_SHOWN = 20
_NO_HEADINGS = (
    "the answers have no headings, since a new first row would move cells that the workbook refers"
    " to; give the sheet a header"
)


class Unmapped(NamedTuple):
    entity1: str
    label1: str
    rows: list[int]
    """The rows of the sheet that have this term, from 1 and counting the header, as it does."""


@dataclass(frozen=True, kw_only=True)
class Annotation(Result):
    """A `Result` with each term's best entity, which also knows the rows that the terms are in."""

    terms: "Terms" = field(compare=False, repr=False)
    vocabulary: "Vocabulary" = field(compare=False, repr=False)
    earlier: "Earlier" = field(compare=False, repr=False)
    best: Mapping[str, Correspondence] = field(compare=False, repr=False)
    """The answer for each term that has one, by its `entity1`."""
    has_relations: bool = False
    """Whether broader, narrower and close matches were asked for."""
    has_prefixes: bool = False
    """Whether the request chose the target's prefixes."""
    is_review: bool = False
    """A curator's export keeps its rejections in every format, so that it can be resumed."""

    @cached_property
    def answers(self) -> list[Correspondence | None]:
        """One for each row below the header, or each item of a list; None if it has no answer."""
        terms = self.terms
        rows = range(terms.layout.start, len(terms.layout.sheet.rows))
        found = map(terms.of_row.get, rows)
        return [None if term is None else self.best.get(terms.iris[term]) for term in found]

    @cached_property
    def unmapped(self) -> Sequence[Unmapped]:
        """The terms without an answer."""
        terms, found = self.terms, dict[int, list[int]]()
        for row, term in terms.of_row.items():
            if terms.iris[term] not in self.best:
                found.setdefault(term, []).append(row + 1)
        return [Unmapped(terms.iris[t], terms.names[t][0], rows) for t, rows in found.items()]

    @cached_property
    def by_prefix(self) -> tuple[dict[str, int], str | None]:
        """How many of the answers' entities have each prefix, and advice if many are imported."""
        from ontoweld.matching.decide.coverage import by_prefix

        target = self.vocabulary.ontology
        ends = {target.index[row.entity2] for row in self.best.values()}
        return by_prefix(target, ends, "target", is_chosen=self.has_prefixes)

    @property
    def summary(self) -> dict[str, Any]:
        """How many rows hold a term, how many terms there are, and which have no answer."""
        prefixes, advice = self.by_prefix
        return {
            "rows": len(self.terms.of_row),
            "terms": len(self.terms),
            "mapped": len(self.best),
            "unmapped": len(self.unmapped),
            "unmapped_terms": [term._asdict() for term in self.unmapped],
            "prefixes": prefixes,
        } | ({"advice": advice} if advice else {})

    def unmapped_in_words(self) -> str:
        terms = listing([repr(term.label1) for term in self.unmapped], _UNMAPPED_SHOWN)
        return f"{len(self.unmapped):,} unmapped" + (f": {terms}" if terms else "")

    def new_columns(self) -> dict[str, list[str | float | None]]:
        """The columns that `table` adds, each like `answers`, for `DataFrame.assign`."""
        from ontoweld.annotation.sheets.table import additions

        added, layout = additions(self), self.terms.layout
        rows = [added.rows.get(row) for row in range(layout.start, len(layout.sheet.rows))]
        return {
            heading: [cells[at] if cells and cells[at] != "" else None for cells in rows]
            for at, heading in enumerate(added.headings)
        }

    def warnings_in(self, format: str) -> Sequence[str]:
        """The warnings, and those about what this format can't hold."""
        if format not in TABLE_FORMATS:
            return with_caveats(_as_answer(self, format), format).warnings
        layout = self.terms.layout
        if format == "xlsx" and layout.header is None:
            from ontoweld.io.workbook_writing import has_room_for_headings

            if not has_room_for_headings(layout.sheet, layout.start):
                return [*self.warnings, _NO_HEADINGS]
        return self.warnings

    def as_sheet(self, format: str) -> bytes | None:
        from ontoweld.annotation.sheets import table

        return table.write(self, format) if format in TABLE_FORMATS else None

    def write(self, format: str = "table") -> bytes:
        """The user's sheet with the answers as `table` (CSV), `tsv` or `xlsx`; or an alignment."""
        if sheet := self.as_sheet(format):
            return sheet
        if format == "json":
            return json_format.write(self, summary=self.summary).encode(errors="backslashreplace")
        unmapped = [f"of {len(self.terms):,} terms, {self.unmapped_in_words()}"]
        told = replace(self, warnings=[*self.warnings, *unmapped * bool(self.unmapped)])
        return write(_as_answer(told, format), format)


def _as_answer(result: Annotation, format: str) -> Result:
    """SSSOM needs CURIEs, so there the plain id `A2` is `id:A2`."""

    def named(rows: Sequence[Correspondence]) -> list[Correspondence]:
        ends = ((row, with_namespace(row.entity1), with_namespace(row.entity2)) for row in rows)
        return [
            row if (a, b) == (row.entity1, row.entity2) else replace(row, entity1=a, entity2=b)
            for row, a, b in ends
        ]

    if format == "sssom":
        rows, asides = named(result.correspondences), named(result.asides)
        result = replace(result, correspondences=rows, asides=asides)
    return result if result.is_review else as_answer(result, format)
