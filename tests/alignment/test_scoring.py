import pytest

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.scoring import Counts, Rates, judge, macro_average


def rows(text):
    """`a=b` is an equivalence, and `a%b` a rejected one."""
    return [
        Correspondence(a, b, relation.replace("%", "="), 0.1, rejected=relation == "%")
        for a, relation, b in text.split()
    ]


@pytest.mark.parametrize(
    ("found", "reference", "partial", "expected"),
    [
        ("a=A b=B b=B c=X", "a=A b=B c=C d=D", False, Counts(2, 1, 2)),
        ("A=a", "a=A", False, Counts(0, 1, 1)),
        ("a=A b=B", "a=A b?B", False, Counts(1, 0, 0)),
        ("a=A b<B c%C", "a<A c=C", False, Counts(0, 1, 1)),
        ("a=A a=X y=A y=X", "a=A", True, Counts(1, 2, 0)),
        ("b=B c=C", "a=A b%B", True, Counts(0, 1, 1)),
    ],
)
def test_cells_are_judged_as_melt_does(found, reference, partial, expected):
    assert judge(rows(found), rows(reference), partial=partial).counts() == expected


def test_other_relations_count_when_asked_for():
    assert judge(rows("a<A b>B"), rows("a<A b=B"), relations="=<>").counts() == Counts(1, 1, 1)


def test_rates_of_nothing_are_zero():
    assert (Counts().precision, Counts().recall, Counts().f1) == (0, 0, 0)


def test_micro_pools_the_cells_and_macro_averages_the_cases():
    large, small = Counts(6, 2, 2), Counts(1, 0, 0)
    assert (large + small).f1 == pytest.approx(7 / 9)
    assert macro_average([large, small]) == Rates(0.875, 0.875, 0.875)
