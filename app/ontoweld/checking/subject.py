"""The alignment that is checked, with its two ontologies."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ontoweld.alignment.curies import Abbreviator
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.orientation import orient, resolved
from ontoweld.checking.report import Finding, Row, Severity
from ontoweld.checking.terms import Terms
from ontoweld.evolution.successors import Successor
from ontoweld.matching.decide.pairs import Pair
from ontoweld.ontology.identifiers import local_name
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options
from ontoweld.progress import checked, checkpoint


class End(NamedTuple):
    """One of a row's two entities."""

    terms: Terms
    iri: str
    label: str
    """As the row gives it."""

    @property
    def name(self) -> str:
        return self.terms.name(self.iri, self.label)

    @property
    def vocabulary(self) -> str:
        return self.terms.vocabulary(self.iri)

    @property
    def is_live(self) -> bool:
        return self.terms.live(self.iri) is not None


class Subject:
    def __init__(
        self, alignment: Alignment, source: Ontology, target: Ontology, options: Options
    ) -> None:
        self.source, self.target, self.options = source, target, options
        self._given = alignment
        self.alignment = orient(alignment, source, target)
        """From the source to the target."""
        prefixes = Abbreviator(alignment.prefixes)
        self.sides = Terms("source", source, prefixes), Terms("target", target, prefixes)

    @cached_property
    def rows(self) -> list[Correspondence]:
        """The correspondences, and then the rows with a literal or without a partner."""
        return [*self.alignment, *self.alignment.asides]

    @cached_property
    def rows_as_written(self) -> list[Correspondence]:
        """Each of `rows` in the direction that the file gives it."""
        given = checked((*self._given, *self._given.asides))
        return [resolved(row, self.source, self.target) for row in given]

    @cached_property
    def exact_matches(self) -> list[Correspondence]:
        """The first accepted row of each pair that is said to be equivalent."""
        first: dict[tuple[str, str], Correspondence] = {}
        for row in checked(self.alignment):
            if row.relation == "=" and not row.rejected:
                first.setdefault((row.entity1, row.entity2), row)
        return list(first.values())

    @cached_property
    def live_matches(self) -> dict[Pair, Correspondence]:
        """Those of `exact_matches` that join two live entities, by the entities' numbers."""
        found = {}
        for row in checked(self.exact_matches):
            one, two = self.sides[0].live(row.entity1), self.sides[1].live(row.entity2)
            if one is not None and two is not None:
                found[one, two] = row
        return found

    def ends(self, row: Correspondence) -> tuple[End, End]:
        source, target = self.sides
        return End(source, row.entity1, row.label1), End(target, row.entity2, row.label2)

    def cite(self, row: Correspondence) -> Row:
        source, target = self.sides
        predicate = local_name(row.predicate)[:40] if row.predicate else row.relation
        words = (
            source.short(row.entity1),
            "Not" * row.rejected,
            predicate,
            target.short(row.entity2),
        )
        text = " ".join(filter(None, words))
        return Row(row.line, row.entity1, row.entity2, row.relation, row.rejected, text)

    def place(self, row: Correspondence) -> str:
        return self.cite(row).place

    def finding(
        self,
        kind: str,
        row: Correspondence,
        problem: str,
        advice: str,
        *,
        error: bool = False,
        end: End | None = None,
        successors: Sequence[Successor] = (),
        other_rows: Iterable[Correspondence] = (),
    ) -> Finding:
        """A doubt about a row, unless it is an `error`."""
        checkpoint()
        severity: Severity = "error" if error else "doubt"
        side, entity = (end.terms.side, end.iri) if end else (None, None)
        others = [self.cite(other) for other in other_rows]
        return Finding(
            kind, severity, self.cite(row), problem, advice, side, entity, list(successors), others
        )
