import pytest

from ontoweld import Alignment, Correspondence
from ontoweld.checking.check import check
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Scope
from ontoweld.options import Options


def problems(source, target, load, relation="="):
    rows = Alignment([Correspondence("a:1", "b:1", relation)])
    report = check(source.build(), target.build(), rows, Options(), load)
    assert report.passed
    return [each.problem for each in report.findings]


def named(one, other):
    return Builder().entity("a:1", one), Builder().entity("b:1", other)


@pytest.mark.parametrize(
    ("one", "other", "difference"),
    [
        ("type 1 diabetes", "Type 2 Diabetes", "another number, letter or sign"),
        ("left lung", "right lung", "a negation or an opposite"),
        ("toxic goiter", "non-toxic goiter", "a negation or an opposite"),
        ("Seal (animal)", "Seal (stamp)", "different qualifiers in brackets"),
        ("5 mW", "5 MW", "symbols in another letter case"),
    ],
)
def test_names_that_contradict_each_other_are_a_doubt(matcher, one, other, difference):
    assert problems(*named(one, other), lambda: matcher) == [
        f"The difference between “{one}” and “{other}” is {difference}."
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("tyre", "tire"),
        ("heart attack", "myocardial infarction"),
        ("type II diabetes", "diabetes type 2"),
        ("Mass (kg)", "Mass (kilograms)"),
        ("ventricular noncompaction", "Ventricular Non-Compaction Syndrome"),
        ("MYH7-related skeletal myopathy", "distal myopathy 1"),
        ("deficiency of B and NK cells", "deficiency of B and Nk cells"),
    ],
)
def test_names_that_only_differ_are_not(matcher, one, other):
    assert problems(*named(one, other), lambda: matcher) == []


def no_model():
    pytest.fail("there are no names to compare")


def test_a_shared_synonym_vouches_for_a_pair_without_any_model():
    source, target = named("muscular dystrophy 2S", "muscular dystrophy R18")
    assert problems(source.name("a:1", "Muscular dystrophy R18"), target, no_model) == []


def test_looser_links_and_labels_in_different_languages_are_not_compared():
    assert problems(*named("left lung", "right lung"), no_model, "~") == []
    source, target = named("", "")
    source.name("a:1", "type 1", Scope.LABEL, "en"), target.name("b:1", "Typ A", Scope.LABEL, "de")
    assert problems(source, target, no_model) == []
