"""Precision and recall against a reference, by MELT's rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

from ontoweld.alignment.model import Correspondence

Cell = tuple[str, str, str]
"""entity1, entity2 and the relation: all that MELT compares."""


@dataclass(frozen=True)
class Rates:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Counts:
    """Adding counts pools them, which gives the micro average."""

    correct: int = 0
    wrong: int = 0
    missed: int = 0

    def __add__(self, other: Self) -> "Counts":
        return Counts(
            self.correct + other.correct, self.wrong + other.wrong, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return self.correct / max(self.correct + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.correct + self.missed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(2 * self.correct + self.wrong + self.missed, 1)


@dataclass(frozen=True)
class Judgement:
    correct: frozenset[Cell]
    wrong: frozenset[Cell]
    missed: frozenset[Cell]

    def counts(self, among: Callable[[Cell], bool] = bool) -> Counts:
        return Counts(
            *(sum(map(among, cells)) for cells in (self.correct, self.wrong, self.missed))
        )


def judge(
    found: Iterable[Correspondence],
    reference: Iterable[Correspondence],
    *,
    partial: bool = False,
    relations: str = "=",
) -> Judgement:
    """Compare the cells that have one of `relations`. Direction matters; confidence does not.

    A pair that the reference marks `?` counts neither way. Against a `partial` reference, a cell
    is wrong only if the reference rejects it, or has the same relation for one of its entities;
    in a subsumption, for the narrower one.
    """
    reference = list(reference)
    unsure = {(row.entity1, row.entity2) for row in reference if row.relation == "?"}
    expected = {cell for cell in _cells(reference, relations) if cell[:2] not in unsure}
    given = {cell for cell in _cells(found, relations) if cell[:2] not in unsure}
    wrong = given - expected
    if partial:
        sources = {(entity1, relation) for entity1, _, relation in expected if relation != ">"}
        targets = {(entity2, relation) for _, entity2, relation in expected if relation != "<"}
        rejected = _cells(reference, relations, rejected=True)
        wrong = {
            (entity1, entity2, relation)
            for entity1, entity2, relation in wrong
            if (entity1, relation) in sources
            or (entity2, relation) in targets
            or (entity1, entity2, relation) in rejected
        }
    return Judgement(frozenset(given & expected), frozenset(wrong), frozenset(expected - given))


def macro_average(cases: Iterable[Counts]) -> Rates:
    """The mean of the cases' precision, of their recall and of their F1."""
    cases = list(cases)
    size = max(len(cases), 1)
    return Rates(
        sum(case.precision for case in cases) / size,
        sum(case.recall for case in cases) / size,
        sum(case.f1 for case in cases) / size,
    )


def _cells(rows: Iterable[Correspondence], relations: str, *, rejected: bool = False) -> set[Cell]:
    return {
        (row.entity1, row.entity2, row.relation)
        for row in rows
        if row.relation in relations and row.rejected == rejected
    }
